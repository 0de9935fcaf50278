import { join } from 'node:path';
import { createCli } from '../support/cli.ts';
import { CAMERA, hashesIn, LONG_AGO, sha256 } from '../support/files.ts';
import { RIG_CARD } from '../support/rig.ts';
import { expect, test } from './support/fixture.ts';
import { button, heading, reviewAndApply, smallPhoto } from './support/steps.ts';

const CHAT = 'Android/media/com.whatsapp/WhatsApp/Media';

test.use({ rigOptions: { cardSize: 8_000_000 } });

test('a whole phone is backed up in three clicks, a later folder too, and export gives its tree', async ({
  rig,
  launch,
  place,
}) => {
  const tree: Record<string, string> = {};
  async function put(path: string, bytes?: Uint8Array) {
    const content = bytes ?? (await smallPhoto(Object.keys(tree).length));
    rig.put(path, content, LONG_AGO);
    tree[path.replace('/storage/', 'Card ')] = sha256(content);
    return content;
  }
  const favourite = await put(`${CAMERA}/IMG_1.jpg`);
  await put('Pictures/Любимые/Море.jpg', favourite);
  await put(`${CAMERA}/Raw/IMG_1.dng`, Buffer.from('raw'));
  for (const folder of ['DCIM', 'Pictures']) await put(`${folder}/Screenshots/shot.jpg`);
  for (const year of [2015, 2016]) await put(`Pictures/${year}/День 1/a.jpg`);
  await put(`${CHAT}/WhatsApp Images/in.jpg`);
  for (const kind of ['Images', 'Documents']) {
    await put(`${CHAT}/WhatsApp ${kind}/Sent/out.jpg`);
    rig.put(`${CHAT}/WhatsApp ${kind}/Sent/.nomedia`, '');
  }
  await put(`${RIG_CARD}/${CAMERA}/IMG_1.jpg`);
  for (const unseen of [`${CHAT}/.Statuses/s.jpg`, 'DCIM/.thumbnails/t.jpg', 'Android/data/app/c.jpg'])
    rig.put(unseen, unseen, LONG_AGO);
  const { page, goTo } = await launch({ env: rig.env, guide: true });

  await button(page, 'Continue').click();
  await button(page, 'Back up everything').click();
  for (const folder of ['DCIM/Screenshots', 'Pictures/Screenshots'])
    await expect(page.getByText(`shot.jpg · ${folder}`)).toBeAttached();
  await button(page, 'Apply 11 changes').click();
  await expect(heading(page, 'All done')).toBeVisible();
  await button(page, 'Done').click();

  await goTo('Rig Phone');
  await expect(button(page, /^1A2B-3C4D\/DCIM\/Camera/)).toBeVisible();
  await put('Pictures/Новая папка/new.jpg');
  await button(page, 'Check again').click();
  await expect(heading(page, '1 item is not backed up yet')).toBeVisible();
  await reviewAndApply(page, 1);

  await goTo('Sent WhatsApp Images');
  await expect(page.getByText('WhatsApp Images/Sent · Back up')).toBeVisible();
  await expect(page.getByRole('option', { name: 'Backed up' })).toHaveCount(1);

  const cli = await createCli({
    env: { ...rig.env, ALBUMEN_HOME: place.home, ALBUMEN_LIBRARY: place.library },
  });
  expect(await cli.json('status')).toMatchObject({ safe: true });
  await cli.text('export', join(place.dir, 'export'));
  expect(hashesIn(join(place.dir, 'export'))).toEqual(tree);
  cli.remove();
});
