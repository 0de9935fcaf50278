// What is particular to a command beside an open window. Only the project `through-window` runs this file.
import { randomBytes } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { packagePath } from '../../src/common/package-path.ts';
import { socketFileIn } from '../../src/main/ipc/socket/address.ts';
import { layHeldCable } from '../support/cable.ts';
import { type Cli, expectRefusal, outputOf, start } from '../support/cli.ts';
import { closeWindowOn, wasServed } from '../support/command-window.ts';
import { CAMERA, hashesIn, LONG_AGO, sha256 } from '../support/files.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { freePort } from '../support/ports.ts';
import { scratch } from '../support/scratch.ts';
import { startTestServer } from '../support/server.ts';
import { backedUpFolder, linkedFolder, steps, testCli } from './fixtures.ts';

/** Runs a command with the window left as it is, and says whether the window took it on. */
async function beside(cli: Cli, env: NodeJS.ProcessEnv, args: string[], bin?: string) {
  const [node, ownBin, ...words] = cli.words(...args);
  const { child, ended } = start(node, [bin ?? ownBin, ...words], { ...cli.env, ...env });
  return { ...(await ended), served: wasServed(cli.home, child.pid) };
}

/** This build, under another version number. */
function otherVersion() {
  const dir = scratch();
  for (const part of ['bin', 'scripts/setup', 'out/main'])
    cpSync(packagePath(part), join(dir, part), { recursive: true });
  for (const part of ['node_modules', 'src']) symlinkSync(packagePath(part), join(dir, part));
  const manifest = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  writeFileSync(join(dir, 'package.json'), JSON.stringify({ ...manifest, version: '99.0.0' }));
  return join(dir, 'bin/albumen.mjs');
}

test('with another library, adb server or version, a command that writes is refused and one that reads runs by itself', async () => {
  const { cli } = await backedUpFolder({ 'a.jpg': 'a' });
  const [library, port] = [join(cli.dir, 'other'), String(await freePort())];
  const cases = [
    { env: { ALBUMEN_LIBRARY: library }, names: [cli.library, library], photos: 0 },
    { env: { ALBUMEN_LIBRARY: undefined }, names: [cli.library, join(cli.dir, 'Pictures')], photos: 0 },
    { env: { ANDROID_ADB_SERVER_PORT: port }, names: [cli.env.ANDROID_ADB_SERVER_PORT, port], photos: 1 },
    { env: {}, bin: otherVersion(), names: ['99.0.0'], photos: 1 },
  ];
  for (const { env, bin, names, photos } of cases) {
    const refused = await beside(cli, env, ['apply'], bin);
    for (const name of names) expectRefusal(refused, name);
    const read = await beside(cli, env, ['photos', '--json'], bin);
    expect([read.code, read.served, JSON.parse(read.stdout).length]).toEqual([0, false, photos]);
  }
  expect(await cli.json('activity')).toHaveLength(1);
});

test('a command with another token never acts with the window’s', async () => {
  const { url, token, close } = await startTestServer({ folder: scratch() });
  onTestFinished(() => close());
  const { cli } = await linkedFolder({ 'a.jpg': 'a' }, { ALBUMEN_LIBRARY: url, ALBUMEN_TOKEN: token });
  const another = { ALBUMEN_TOKEN: 'another' };
  expectRefusal(await beside(cli, another, ['apply']), 'does not use this command’s token');
  expect(await beside(cli, another, ['photos'])).toMatchObject({ code: 2, served: false });
});

test('relative paths start from the command’s directory', async () => {
  const { cli, phone } = await backedUpFolder({ 'a.jpg': 'a' });
  symlinkSync(phone.folder, join(cli.dir, 'card'));
  phone.put('b.jpg', 'bb');
  const [node, bin] = cli.words();
  const inDir = (...args: string[]) =>
    outputOf(
      start('sh', ['-c', 'cd "$0" && exec "$@"', cli.dir, node, bin, ...args], {
        ...cli.env,
        ALBUMEN_LIBRARY: 'library',
      }),
    );
  await inDir('apply', '--folder', 'card');
  expect(await inDir('export', 'out')).toContain('to out.');
  expect(hashesIn(join(cli.dir, 'out'))).toEqual({
    'Camera/a.jpg': sha256('a'),
    'Camera/b.jpg': sha256('bb'),
  });
});

test('a library that was replaced by a copy of itself is opened again', async () => {
  const { cli, phone } = await backedUpFolder({ 'a.jpg': 'a' });
  renameSync(cli.library, `${cli.library}.old`);
  cpSync(`${cli.library}.old`, cli.library, { recursive: true });
  phone.put('b.jpg', 'bb');
  await cli.text('apply');
  expect(readdirSync(join(cli.library, 'Albums/Camera'))).toEqual(['a.jpg', 'b.jpg']);
});

test.skipIf(process.platform === 'win32').each([
  ['short', 'home'],
  ['too long for a socket', 'h'.repeat(150)],
])(
  'in a home whose path is %s, the socket is the owner’s alone, and a stale one is no obstacle',
  async (_, name) => {
    const home = join(scratch(), name);
    mkdirSync(home, { mode: 0o755 });
    const { cli } = await linkedFolder({ 'a.jpg': 'a' }, { ALBUMEN_HOME: home });
    const socket = socketFileIn(home);
    expect(statSync(socket).isSocket()).toBe(true);
    expect([socket, dirname(socket)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);

    await closeWindowOn(home, 'kill');
    expect(existsSync(socket)).toBe(true);
    expect(await beside(cli, {}, ['apply'])).toMatchObject({ code: 0, served: false });
    expect(steps(await cli.json('plan'))).toEqual([]);
    await cli.closeWindow();
    expect(existsSync(socket)).toBe(false);
  },
);

describeOnRig('on the real adbd', () => {
  async function heldRun() {
    const phone = await rigForTest({ plain: true });
    for (let n = 0; n < 100; n++) phone.put(`${CAMERA}/${n}.jpg`, randomBytes(50_000), LONG_AGO);
    const cable = await layHeldCable(phone, 500_000);
    const cli = await testCli({ env: phone.env });
    await cli.text('link', CAMERA);
    const running = cli.start('apply');
    await cable.held;
    return { cli, cable, running };
  }

  async function expectRestDone(cli: Cli) {
    await cli.text('apply');
    expect(await cli.json('activity')).toMatchObject([{ state: 'finished' }, { state: 'cancelled' }]);
    expect(await cli.json('photos')).toHaveLength(100);
  }

  test('ANDROID_SERIAL is the command’s, not the window’s', async () => {
    const { env } = await rigForTest({ plain: true });
    const cli = await testCli({ env: { ...env, ANDROID_SERIAL: 'absent' } });
    expectRefusal(await cli.run('albums'), 'absent is not connected');
    for (const ANDROID_SERIAL of [env.ANDROID_SERIAL, undefined]) {
      expect(await beside(cli, { ANDROID_SERIAL }, ['albums'])).toMatchObject({ code: 0, served: true });
    }
  });

  test('amid a run, a second writer is refused, one Ctrl-C cancels and another quits', async () => {
    const { cli, cable, running } = await heldRun();
    expectRefusal(await cli.run('plan'), 'another command');
    expect(await cli.json('activity')).toMatchObject([{ state: 'running' }]);

    // One that follows the first at once is taken for its echo.
    await vi.waitUntil(() => !running.child.kill('SIGINT'), { timeout: 60_000, interval: 400 });
    expect(await running.ended).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/^Cancelling/),
    });
    cable.release();
    await expectRestDone(cli);
  });

  test('a window that quits ends the command with the reason', async () => {
    const { cli, cable, running } = await heldRun();
    const closed = cli.closeWindow();
    expect(await running.ended).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^The window quit.*again.*\n$/),
    });
    cable.release();
    await closed;
    await expectRestDone(cli);
  });
});
