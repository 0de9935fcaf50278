import { chmodSync, chownSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { expect } from '@playwright/test';
import { packagePath } from '../../src/common/package-path.ts';
import { start } from '../support/cli.ts';
import { freePort } from '../support/ports.ts';
import { button } from '../window/support/steps.ts';
import { test as base, output, shellWith } from './support/installing.ts';
import { expectToRefuse, expectToWork, openWindow } from './support/using.ts';

const NOBODY = 65534;

const test = base.extend<object, { app: string }>({
  app: [
    async ({ scratch }, use) => {
      const args = [
        'run',
        '--prefix',
        packagePath(),
        'package',
        '--',
        '--dir',
        `-c.directories.output=${scratch}`,
      ];
      await output('npm', args, { ...process.env, NO_UPDATE_NOTIFIER: '1' });
      await use(join(scratch, 'linux-unpacked'));
    },
    { scope: 'worker', timeout: 20 * 60_000 },
  ],
});

/** With an adb that does nothing, so that no server is started and left behind. */
async function desktopEnv(dir: string) {
  symlinkSync('/bin/false', join(dir, 'adb'));
  return {
    DISPLAY: process.env.DISPLAY,
    PATH: `${dir}:/usr/bin:/bin`,
    HOME: dir,
    ALBUMEN_USB: 'off',
    ANDROID_ADB_SERVER_PORT: String(await freePort()),
  };
}

test('the packaged app works through a link to its command, with no Node', async ({ app, rig, place }) => {
  const bin = join(place.dir, 'bin');
  mkdirSync(bin);
  symlinkSync(join(app, 'albumen'), join(bin, 'albumen'));
  symlinkSync('/bin/false', join(bin, 'node'));
  const installed = { command: join(bin, 'albumen'), env: shellWith(join(bin, 'node')) };
  await expectToWork(installed, rig, place);
  await expectToRefuse(installed, ['no such command'], "unknown command 'no such command'");
});

test('it opens for an ordinary user, inside the sandbox', async ({ app, scratch, place }) => {
  chmodSync(scratch, 0o755);
  chownSync(place.dir, NOBODY, NOBODY);
  const env = await desktopEnv(place.dir);
  const asNobody = [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups', join(app, 'albumen')];
  const { page, close } = await openWindow({ command: 'setpriv', env }, asNobody);
  try {
    await expect(button(page, 'Continue')).toBeVisible();
    const session = await page.context().browser().newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const renderer = processInfo.find(({ type }) => type === 'renderer');
    expect(readFileSync(`/proc/${renderer.id}/status`, 'utf8')).toMatch(/^NSpid:\t\d+\t\d+/m);
  } finally {
    await close();
  }
});

test('opened as from a menu, it has the launcher’s pool of threads', async ({ app, place }) => {
  const env = await desktopEnv(place.dir);
  const { child, ended } = start(join(app, 'albumen-desktop'), ['--no-sandbox'], env);
  const tasks = `/proc/${child.pid}/task`;
  const inPool = (task) => readFileSync(join(tasks, task, 'comm'), 'utf8').startsWith('libuv-worker');
  try {
    await expect(() => expect(readdirSync(tasks).filter(inPool)).toHaveLength(32)).toPass({
      timeout: 60_000,
    });
  } finally {
    child.kill('SIGTERM');
    await ended;
  }
});

test('its fuses are set', async ({ app }) => {
  const wire = await getCurrentFuseWire(join(app, 'albumen-desktop'));
  const isOn = (name) => String.fromCharCode(wire[FuseV1Options[name]]) === '1';
  const expected = {
    RunAsNode: true,
    EnableNodeOptionsEnvironmentVariable: true,
    EnableNodeCliInspectArguments: false,
    EnableEmbeddedAsarIntegrityValidation: true,
    OnlyLoadAppFromAsar: true,
    GrantFileProtocolExtraPrivileges: false,
  };
  expect(Object.fromEntries(Object.keys(expected).map((name) => [name, isOn(name)]))).toEqual(expected);
});
