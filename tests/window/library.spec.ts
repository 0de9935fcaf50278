import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/common/package-path.ts';
import { start } from '../support/cli.ts';
import { CAMERA, hashesIn } from '../support/files.ts';
import { freePort } from '../support/ports.ts';
import { expect, test } from './support/fixture.ts';
import { electronPath } from './support/launch.ts';
import { button, heading, linkFolder, reviewAndApply, smallPhoto } from './support/steps.ts';

test('a library that has gone is an error until it is found again, or replaced on purpose', async ({
  launch,
  place,
}) => {
  place.put(`${CAMERA}/1.jpg`, await smallPhoto(1));
  const [moved, exported, empty] = ['moved', 'exported', 'empty'].map((name) => join(place.dir, name));
  for (const dir of [place.library, exported, empty]) mkdirSync(dir);
  const env = place.defaultLibrary;
  const first = await launch({ env, guide: true });
  await first.pickFolder(place.library);
  await button(first.page, 'Change…').click();
  await expect(first.page.getByText(place.library)).toBeVisible();
  for (const name of ['Continue', 'Skip for now']) await button(first.page, name).click();
  await linkFolder(first, place.folder);
  await reviewAndApply(first.page, 1);
  await first.close();
  expect(existsSync(join(place.dir, 'Pictures'))).toBe(false);

  renameSync(place.library, moved);
  const { page, pickFolder, goTo, call } = await launch({ env });
  await expect(heading(page, 'Your library can’t be opened')).toBeVisible();
  expect(existsSync(place.library)).toBe(false);
  await pickFolder(moved);
  await button(page, 'Find the library…').click();
  await button(page, 'Use this library').click();
  await goTo('Old phone');
  await expect(heading(page, 'Linked albums are backed up')).toBeVisible();

  await goTo('Settings');
  await button(page, 'Verify').click();
  await expect(page.getByText(/^1 file .* checked on .*\. No problems found\.$/)).toBeVisible();
  await pickFolder(exported);
  await button(page, 'Export…').click();
  await expect(page.getByText(/^1 file .* exported to /)).toBeVisible();
  expect(hashesIn(join(exported, 'Camera'))).toEqual(hashesIn(join(place.folder, CAMERA)));

  await pickFolder(empty);
  await button(page, 'Change…').click();
  await button(page, 'Cancel').click();
  expect(readdirSync(empty)).toEqual([]);
  expect((await call('app.status')).library.location).toBe(moved);
  await button(page, 'Change…').click();
  await button(page, 'Start a new library').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await goTo('Old phone');
  await expect(heading(page, '1 item is not backed up yet')).toBeVisible();
});

test('a home in use is explained, and has only one window once it is free', async ({ launch, place }) => {
  const env = { ...process.env, ALBUMEN_HOME: place.home, ANDROID_ADB_SERVER_PORT: String(await freePort()) };
  const hold = `globalThis.home = (await import(process.argv[1])).openHome('write'); console.log('held'); process.stdin.resume();`;
  const holder = start(
    process.execPath,
    ['--input-type=module', '-e', hold, packagePath('src/main/service/home/home.ts')],
    env,
  );
  await expect.poll(() => holder.output.stdout).toContain('held');
  const { page } = await launch({ guide: true });
  await expect(heading(page, 'Albumen is already at work')).toBeVisible();

  holder.child.stdin.end();
  await holder.ended;
  await button(page, 'Try again').click();
  await expect(heading(page, 'Welcome to Albumen')).toBeVisible();
  const second = start(electronPath(), [packagePath(), '--no-sandbox'], env);
  expect(await second.ended).toMatchObject({ code: 0 });
});

test('a library whose database is zeroed is rebuilt with one button', async ({ launch, place }) => {
  place.put(`${CAMERA}/1.jpg`, await smallPhoto(1));
  const first = await launch();
  await linkFolder(first, place.folder);
  await reviewAndApply(first.page, 1);
  await first.close();
  writeFileSync(join(place.library, '.albumen', 'library.db'), Buffer.alloc(65_536));

  const { page, goTo } = await launch();
  await expect(heading(page, 'Your library can’t be opened')).toBeVisible();
  await expect(button(page, 'Start a new library here…')).toBeHidden();
  await button(page, 'Rebuild the library').click();
  await expect(page.getByText('The database was rebuilt: the library has 1 photo.')).toBeVisible();
  await goTo('Old phone');
  await expect(heading(page, 'Linked albums are backed up')).toBeVisible();
});
