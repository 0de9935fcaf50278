import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { createCli } from '../support/cli.ts';
import { CAMERA, hashesIn, hashesOf, LONG_AGO } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { apply, button, heading, reviewAndApply } from './support/steps.ts';

test('a new computer takes the links, a second phone is asked whose it is, and leaving restores all', async ({
  rig,
  launch,
  place,
}) => {
  const original = await samplePhoto({ seed: 1, width: 1200, height: 900 });
  rig.put(`${CAMERA}/a.jpg`, original, LONG_AGO);
  const earlier = await createCli({
    env: { ...rig.env, ALBUMEN_HOME: join(place.dir, 'earlier'), ALBUMEN_LIBRARY: place.library },
  });
  await earlier.text('settings', 'previewEdge', '640');
  await earlier.text('link', CAMERA, '--mode', 'move', '--keep-days', '7');
  await earlier.text('apply');
  earlier.remove();

  const { page, goTo, call } = await launch({ env: { ...rig.env, XDG_CONFIG_HOME: place.dir } });
  const inDialog = (name) => page.getByRole('dialog').getByRole('button', { name, exact: true });
  await button(page, 'Use them…').click();
  await expect(
    page.getByText('DCIM/Camera: back up to “Camera” and free space, keeping the last 7 days'),
  ).toBeVisible();
  await inDialog('Use them').click();
  await reviewAndApply(page, 1);

  await rig.unplug();
  rig.setProps({ 'ro.serialno': 'NEXT', 'ro.product.model': 'Next Phone' });
  const preview = readFileSync(rig.hostPath(`${CAMERA}/a.jpg`));
  rig.put('Download/a.jpg', preview, LONG_AGO);
  await rig.plug();
  await goTo('Next Phone');
  await expect(heading(page, 'Whose phone is this?')).toBeVisible();
  await button(page, 'Give it its own albums…').click();
  await page.getByLabel('The phone’s name').fill('Partner');
  await inDialog('Save').click();
  await expect(heading(page, 'Partner')).toBeVisible();
  const { link } = await call('albums.linkAt', { phoneId: 'NEXT', album: CAMERA });
  expect(link.libraryAlbum).toBe('Partner/Camera');

  await button(page, 'Phone options').click();
  await inDialog('Replace…').click();
  await expect(page.getByText('1 preview came across')).toBeVisible();
  await inDialog('Replace').click();
  await expect(page.getByRole('navigation').getByText('Rig Phone')).toBeHidden();

  await button(page, 'Phone options').click();
  await inDialog('Bring back all…').click();
  await apply(page, 2);
  for (const folder of [CAMERA, 'Download'])
    expect(hashesIn(rig.hostPath(folder))).toEqual(hashesOf({ 'a.jpg': original }));

  for (const name of ['x', 'y'])
    rig.put(`${CAMERA}/${name}.jpg`, Buffer.concat([preview, Buffer.from(name)]), LONG_AGO);
  await button(page, 'Check again').click();
  await reviewAndApply(page, 2);
  await goTo('Quarantine');
  await page.getByRole('checkbox', { name: 'Answer for all 2 files of this kind on Partner' }).check();
  await button(page, 'Leave it out').click();
  await expect(page.getByText('Done for 2 files.')).toBeVisible();

  await goTo('Settings');
  await page.getByRole('checkbox', { name: 'Start when I log in' }).check();
  await expect.poll(() => existsSync(join(place.dir, 'autostart/albumen.desktop'))).toBe(true);
});
