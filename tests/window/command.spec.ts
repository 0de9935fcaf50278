import { randomBytes } from 'node:crypto';
import { layHeldCable } from '../support/cable.ts';
import { createCli } from '../support/cli.ts';
import { CAMERA, LONG_AGO } from '../support/files.ts';
import { expect, test } from './support/fixture.ts';
import { button, heading } from './support/steps.ts';

test('the window shows a command’s link and its run, and can cancel the run', async ({
  rig,
  launch,
  place,
}) => {
  for (let n = 0; n < 100; n++) rig.put(`${CAMERA}/${n}.jpg`, randomBytes(50_000), LONG_AGO);
  const cable = await layHeldCable(rig, 2_000_000);
  const { page, goTo } = await launch({ env: rig.env });
  const cli = await createCli({
    env: { ...rig.env, ALBUMEN_HOME: place.home, ALBUMEN_LIBRARY: place.library },
  });
  await cli.text('link', CAMERA);
  await goTo('Rig Phone');
  await expect(heading(page, '100 items are not backed up yet')).toBeVisible();

  const { ended } = cli.start('apply');
  await cable.held;
  await expect(heading(page, 'Syncing')).toBeVisible();
  await button(page, 'Show progress').click();
  await button(page, 'Cancel').click();
  cable.release();
  expect(await ended).toMatchObject({ code: 1, stdout: expect.stringContaining('Cancelled: 100 actions') });

  await cli.text('apply');
  await goTo('Rig Phone');
  await expect(heading(page, 'Linked albums are backed up')).toBeVisible();
  cli.remove();
});
