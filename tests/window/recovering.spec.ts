import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { CAMERA, LONG_AGO, sha256 } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { albumIn, cropped, inLibrary } from './support/library.ts';
import { apply, button, heading, linkFolder, reviewAndApply, toast, waiting } from './support/steps.ts';

const FREED = ['rated.jpg', 'tagged.jpg', 'changed.jpg', 'moved.jpg'];
const KEPT = ['edited.jpg', 'deleted.jpg'];

test('decisions can be made at once, and taken back', async ({ launch, place }) => {
  const originals: Record<string, Buffer> = {};
  for (const [seed, name] of [...FREED, ...KEPT].entries()) {
    const [width, height] = FREED.includes(name) ? [1200, 900] : [480, 360];
    originals[name] = Buffer.from(await samplePhoto({ seed, width, height }));
    if (FREED.includes(name)) place.put(`${CAMERA}/${name}`, originals[name]);
  }
  const window = await launch();
  const { page, goTo, call } = window;
  const pathOf = (name: string) => join(place.folder, CAMERA, name);
  const read = (name: string) => readFileSync(pathOf(name));
  let changes = 0;
  const put = (name: string, bytes: Uint8Array) =>
    place.put(`${CAMERA}/${name}`, bytes, LONG_AGO + ++changes);
  const main = page.getByRole('main');
  const dialog = page.getByRole('dialog');
  const option = (name: string) => page.getByRole('option', { name });
  const checkPhone = async () => {
    await goTo('Old phone');
    await button(page, 'Check again').click();
  };

  await call('app.save', { previewEdge: 640, keepDays: 0 });
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 4);

  await test.step('Home says that what could be freed is an estimate', async () => {
    await goTo('Home');
    await expect(main.getByText('Could be freed').locator('..')).toContainText('a rough estimate');
    await button(page, 'Free up space').click();
    await apply(page, 4);
    for (const name of FREED) expect(statSync(pathOf(name)).size).toBeLessThan(originals[name].length);
  });

  for (const name of KEPT) put(name, originals[name]);
  await checkPhone();
  await reviewAndApply(page, 2);

  const [edit, secondEdit] = [
    await cropped(originals['edited.jpg'], 400, 300),
    await cropped(originals['edited.jpg'], 380, 280),
  ];
  await test.step('Replacements says how old its check is, and checks again', async () => {
    await goTo('Replacements');
    await expect(heading(page, 'No edits are waiting')).toBeVisible();
    await expect(main.getByText('Checked just now')).toBeVisible();
    put('edited.jpg', edit);
    await button(page, 'Check again').click();
    await button(page, 'Replace').click();
    await expect(heading(page, 'No edits are waiting')).toBeVisible();
  });

  await test.step('restoring a replaced version asks what is meant', async () => {
    await goTo('Trash');
    await option('edited.jpg').click();
    await button(page, 'Restore').click();
    await expect(dialog).toContainText('another version of edited.jpg');
    await dialog.getByRole('button', { name: 'Revert to it' }).click();
    await expect(heading(page, 'The trash is empty')).toBeVisible();
    const album = albumIn(place.library, 'Camera');
    expect(album['edited.jpg']).toBe(sha256(originals['edited.jpg']));
    expect(Object.keys(album)).toHaveLength(6);
  });

  await test.step('a second edit after that revert is no conflict', async () => {
    put('edited.jpg', secondEdit);
    await goTo('Replacements');
    await button(page, 'Check again').click();
    await expect(button(page, 'Replace')).toBeVisible();
    await expect(main.getByText('conflict')).toBeHidden();
  });

  await test.step('keeping the older of two versions is logged as that', async () => {
    // Going back to the first edit after the second is stored does make the two rivals.
    await goTo('Old phone');
    await reviewAndApply(page, 1);
    await goTo('Photos');
    await option('edited.jpg').dblclick();
    await button(page, 'Versions 3').click();
    await option('Version 2').click();
    await button(page, 'Revert to version 2').click();
    await expect(toast(page, 'Version 2 of edited.jpg is current')).toBeVisible();
    while (await dialog.count()) await page.keyboard.press('Escape');
    await goTo('Replacements');
    await button(page, 'Save as a conflict').click();
    await waiting(page, 'Conflicts', 1).click();
    await button(page, /^Keep this/)
      .first()
      .click();
    await goTo('Trash');
    await expect(option('edited.jpg')).toContainText('An earlier version was kept in its place');
  });

  await test.step('a deleted photo goes back to where it was', async () => {
    rmSync(pathOf('deleted.jpg'));
    await checkPhone();
    await button(page, 'Review changes').click();
    await main.getByRole('checkbox').first().check();
    await apply(page, 1);
    await goTo('Trash');
    await option('deleted.jpg').click();
    await button(page, 'Restore').click();
    await expect(main).toContainText(`deleted.jpg used to be on Old phone, in ${CAMERA}.`);
    await goTo('Photos');
    await option('deleted.jpg').click();
    await button(page, 'Send to phone…').click();
    await dialog.getByRole('button', { name: /^Put back/ }).click();
    await apply(page, 1);
    expect(read('deleted.jpg')).toEqual(originals['deleted.jpg']);
  });

  const tag = (name: string, tag: string) =>
    put(name, execFileSync('exiftool', ['-q', tag, '-'], { input: read(name) }));
  await test.step('Quarantine lists what a check finds, and keeps all rated previews at once', async () => {
    await goTo('Quarantine');
    await expect(main.getByText('Checked just now')).toBeVisible();
    tag('rated.jpg', '-Rating=5');
    tag('tagged.jpg', '-Subject=beach');
    await button(page, 'Check again').click();
    await expect(waiting(page, 'Quarantine', 2)).toBeVisible();
    await button(page, 'Keep all 2 as previews').click();
    await expect(heading(page, 'Nothing is waiting in quarantine')).toBeVisible();
  });

  await test.step('a changed preview that Repair took out still offers its original', async () => {
    put('changed.jpg', await sharp(read('changed.jpg')).keepMetadata().tint('#fa0').toBuffer());
    await button(page, 'Check again').click();
    await button(page, 'Save as a separate photo').click();
    await expect(main).toContainText('as a photo of its own');
    const { photos } = await inLibrary(place.library, (library) => library.changes(null));
    const original = photos.find(({ versions }) => versions[0].sha256 === sha256(originals['changed.jpg']));
    await call('trash.put', { photoId: original.id });
    await call('repair.find');
    const { found } = await call('repair.view');
    await call('repair.apply', { listKey: found.listKey, ranges: [[0, 1]] });
    const trash = await call('trash.view', { search: '' });
    await call('trash.empty', { search: '', chosen: { listKey: trash.listKey, ranges: [[0, trash.count]] } });
    await expect(main.getByText('Changed preview')).toBeVisible();
    await button(page, 'Bring back the original').click();
    await expect(main).toContainText('changed.jpg is back');
    expect(read('changed.jpg')).toEqual(originals['changed.jpg']);
  });

  await test.step('a preview that lost its stamp and its name is held', async () => {
    put('stray.jpg', await sharp(read('moved.jpg')).toBuffer());
    rmSync(pathOf('moved.jpg'));
    await checkPhone();
    await button(page, 'Review changes').click();
    await button(page, /^Apply/).click();
    await waiting(page, 'Quarantine', 1).click();
    await expect(main).toContainText('It has the picture of Camera/moved.jpg');
    expect(existsSync(join(place.library, 'Albums/Camera/stray.jpg'))).toBe(false);
  });

  await test.step('a file that was left out, and then deleted, can be dismissed', async () => {
    await button(page, 'Leave it out').click();
    await expect(heading(page, 'Nothing is waiting in quarantine')).toBeVisible();
    rmSync(pathOf('stray.jpg'));
    await button(page, 'Check again').click();
    await page.getByRole('radio', { name: 'Left out' }).check();
    await button(page, 'Take it off this list').click();
    await expect(page.getByRole('radio', { name: 'Left out' })).toBeHidden();
    await expect(heading(page, 'Nothing is waiting in quarantine')).toBeVisible();
  });
});
