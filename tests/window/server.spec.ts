import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { createCli } from '../support/cli.ts';
import { CAMERA, hashesIn, LONG_AGO, sha256 } from '../support/files.ts';
import { startTestServer } from '../support/server.ts';
import { deleteAndRestore, shrinkAndBringBack } from './support/deciding.ts';
import { expect, test } from './support/fixture.ts';
import { albumIn, cropped, storedIn } from './support/library.ts';
import {
  apply,
  button,
  heading,
  linkFolder,
  reviewAndApply,
  smallPhoto,
  toast,
  waiting,
} from './support/steps.ts';

test('moving to a server brings a preview’s original along, and space is freed and decisions made there', async ({
  launch,
  place,
}) => {
  place.put(`${CAMERA}/a.jpg`, await samplePhoto({ seed: 1, width: 1600, height: 1200 }));
  const onPhone = () => hashesIn(join(place.folder, CAMERA));
  const originals = onPhone();
  const server = await startTestServer();
  const env = place.defaultLibrary;
  const window = await launch({ env });
  const { page, goTo, call, electron } = window;
  await call('app.save', { previewEdge: 640 });
  await linkFolder(window, place.folder);
  await reviewAndApply(page, 1);
  await button(page, 'Free up space').click();
  await apply(page, 1);
  expect(onPhone()).not.toEqual(originals);

  await goTo('Settings');
  await button(page, 'Connect…').click();
  await page.getByLabel('Address').fill(server.url);
  await page.getByLabel('Token or API key').fill('alb_mistyped');
  await button(page, 'Test the connection').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('token');
  await page.getByLabel('Token or API key').fill(` ${server.token} `);
  await button(page, 'Test the connection').click();
  await expect(page.getByText(/^Reached Albumen server/)).toBeVisible();
  await button(page, 'Use this server').click();
  await expect(toast(page, 'Copied across and checked: 1 original')).toBeVisible();

  const health = page.getByRole('region', { name: 'Server health' });
  await expect(health.getByRole('term')).toHaveText([
    'Conflicts',
    'Furthest behind',
    'Unused storage',
    'Failed checks',
  ]);
  await expect(health).toContainText('0 in 1 upload');
  await button(page, 'Copy diagnostics').click();
  await expect(toast(page, 'Diagnostics copied')).toBeVisible();
  const copied = await electron.evaluate(({ clipboard }) => clipboard.readText());
  expect(copied).toContain(server.url);
  expect(copied).not.toContain('alb_');

  rmSync(join(place.dir, 'Pictures'), { recursive: true });
  await goTo('Camera');
  await button(page, 'Bring back originals').click();
  await apply(page, 1);
  expect(onPhone()).toEqual(originals);

  const camera = join(place.folder, CAMERA);
  const onServer = () => albumIn(server.folder, 'Camera');
  const edit = await cropped(readFileSync(join(camera, 'a.jpg')), 1400, 1000);
  await test.step('an edit replaces its original on the server', async () => {
    place.put(`${CAMERA}/a.jpg`, edit, LONG_AGO + 60);
    await button(page, 'Check again').click();
    await waiting(page, 'Replacements', 1).click();
    await button(page, 'Replace').click();
    await expect(heading(page, 'No edits are waiting')).toBeVisible();
    await expect.poll(onServer).toEqual({ 'a.jpg': sha256(edit) });
  });

  await test.step('space is freed against the server, and the original returns', async () => {
    await goTo('Camera');
    await page.getByRole('option', { name: 'a.jpg' }).click();
    await button(page, 'Free up space').click();
    await apply(page, 1);
    await expect(page.getByRole('option', { name: 'Preview' })).toBeVisible();
    expect(onPhone()).not.toEqual(onServer());
    await button(page, 'Bring back originals').click();
    await apply(page, 1);
    expect(onPhone()).toEqual({ 'a.jpg': sha256(edit) });
  });

  await test.step('a shrunken file is quarantined, and saved aside', async () => {
    const shrunken = await shrinkAndBringBack(window, camera, 'a.jpg');
    await expect.poll(() => albumIn(server.folder, 'Rescued')).toEqual({ 'a.jpg': sha256(shrunken) });
  });

  await test.step('a deletion goes to the server’s trash, and comes back', async () => {
    // An album that has lost all its files offers no deletion.
    place.put(`${CAMERA}/b.jpg`, await smallPhoto(2));
    await goTo('Camera');
    await button(page, 'Check again').click();
    await button(page, 'Review 1 change').click();
    await apply(page, 1);
    await deleteAndRestore(
      window,
      camera,
      'a.jpg',
      async () => (await storedIn(server.folder))[sha256(edit)] === 'trashed',
    );
  });
  await window.close();

  const cli = await createCli({ env: { ...env, ALBUMEN_HOME: place.home, ALBUMEN_TOKEN: server.token } });
  expect(await cli.json('photos').finally(cli.remove)).toContainEqual(
    expect.objectContaining({ sha256: sha256(edit) }),
  );
  await server.close();
  const later = await launch({ env });
  await expect(heading(later.page, 'Your library can’t be opened')).toBeVisible();
  await expect(button(later.page, 'Connect again…')).toBeVisible();
});
