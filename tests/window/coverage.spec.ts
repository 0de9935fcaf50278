import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { createCli } from '../support/cli.ts';
import { CAMERA } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { button, heading, linkFolder, reviewAndApply, smallPhoto } from './support/steps.ts';

test('a phone is not backed up until its hidden, unlinked and unreadable files are linked or left out', async ({
  launch,
  place,
}) => {
  for (const [seed, folder] of [CAMERA, 'Chat/Images/Sent', 'Trip'].entries())
    place.put(`${folder}/${seed}.jpg`, await smallPhoto(seed));
  place.put('Chat/Images/Sent/.nomedia', '');
  writeFileSync(Buffer.from(join(place.folder, CAMERA, 'caf\xe9.jpg'), 'latin1'), 'misnamed');
  const window = await launch();
  const { page } = window;
  const press = (name: string | RegExp) =>
    page.getByRole('dialog').last().getByRole('button', { name, exact: true }).click();
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 1);
  await expect(heading(page, '3 items are not backed up')).toBeVisible();
  await window.goTo('Camera');
  await expect(page.getByText(/^Only in the folder\s*1$/)).toBeVisible();

  await window.goTo('Old phone');
  await button(page, 'Decide…').click();
  await expect(page.getByText('Chat/Images/Sent', { exact: true })).toBeVisible();
  await press(/^Leave out DCIM/);
  await press('Show files in Trip');
  await press('Leave out Trip/2.jpg');
  await press('Back to all folders');
  await press('Back up Chat/Images/Sent');
  await press('Link album');
  await expect(page.getByText('Nothing here to decide')).toBeVisible();
  await press('Close');
  await reviewAndApply(page, 1);
  await expect(page.getByText(/^2 items safe in your library, 2 left out/)).toBeVisible();

  await button(page, 'Leave out…').click();
  await page.getByRole('dialog').getByText('Left out', { exact: true }).click();
  await press('Undo leaving out Trip/2.jpg');
  await press('Close');
  await expect(heading(page, '1 item is not backed up')).toBeVisible();

  await window.goTo('Home');
  await button(page, /Back up or leave out/).click();
  await press('Leave out Trip');
  await expect(page.getByText('Nothing here to decide')).toBeVisible();
  await press('Close');
  await expect(button(page, /Back up or leave out/)).toBeHidden();
  await window.goTo('Old phone');
  await expect(button(page, /^Trip.*Left out$/)).toBeVisible();
});

test('the last-copy banner leaves once each preview is deleted, given up, or its phone forgotten', async ({
  launch,
  place,
}) => {
  for (const [seed, name] of ['a', 'b', 'c'].entries())
    place.put(`${CAMERA}/${name}.jpg`, await samplePhoto({ seed }));
  const cli = await createCli({
    folder: place.folder,
    env: { ALBUMEN_HOME: place.home, ALBUMEN_LIBRARY: place.library },
  });
  for (const words of [
    ['settings', 'previewEdge', '640'],
    ['link', CAMERA, '--mode', 'move', '--keep-days', '0'],
    ['apply'],
  ])
    await cli.text(...words);
  const photos = await cli.json('photos');
  cli.remove();
  const window = await launch();
  const { page } = window;
  const banner = page.getByText(/last cop(y|ies)/i).first();
  const dialog = page.getByRole('dialog');
  const trash = async (n: number) => {
    await window.call('trash.put', { photoId: photos[n].id });
    await expect(banner).toBeVisible();
  };

  await window.goTo('Old phone');
  await trash(0);
  rmSync(join(place.folder, CAMERA, 'a.jpg'));
  await button(page, 'Check again').click();
  await expect(banner).toBeHidden();

  await trash(1);
  await window.goTo('Trash');
  await button(page, 'Empty the trash…').click();
  await dialog.getByLabel('Give up this last copy').check();
  await expect(dialog.getByText(/1 original will be lost, .*b\.jpg/)).toBeVisible();
  await dialog.getByRole('button', { name: 'Delete for good' }).click();
  await expect(banner).toBeHidden();

  rmSync(place.folder, { recursive: true });
  await trash(2);
  await window.call('phones.refreshAll');
  await window.goTo('Old phone');
  await button(page, 'Gone for good…').click();
  await expect(dialog.getByText(/lost when it is next emptied.*c\.jpg/)).toBeVisible();
  await dialog.getByRole('button', { name: 'Forget' }).click();
  await expect(banner).toBeHidden();
  await expect(page.getByRole('navigation').getByText('Old phone')).toBeHidden();
});
