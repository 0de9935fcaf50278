import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { createCli } from '../support/cli.ts';
import { CAMERA, hashesIn } from '../support/files.ts';
import { startTestServer } from '../support/server.ts';
import { expect, test } from './support/fixture.ts';
import { apply, button, heading, linkFolder, reviewAndApply, toast } from './support/steps.ts';

test('moving to a server brings a preview’s original along, so that it can still be restored', async ({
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
  await window.close();

  const cli = await createCli({ env: { ...env, ALBUMEN_HOME: place.home, ALBUMEN_TOKEN: server.token } });
  expect(await cli.json('photos').finally(cli.remove)).toMatchObject([{ sha256: originals['a.jpg'] }]);
  await server.close();
  const later = await launch({ env });
  await expect(heading(later.page, 'Your library can’t be opened')).toBeVisible();
  await expect(button(later.page, 'Connect again…')).toBeVisible();
});
