import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { packagePath } from '../../src/common/package-path.ts';
import { openHome } from '../../src/main/service/home/home.ts';
import { createCli, expectRefusal } from '../support/cli.ts';
import { closeWindowOn, onlyWithoutWindow } from '../support/command-window.ts';
import { scratch } from '../support/scratch.ts';
import { backedUpFolder, linkedFolder, testCli } from './fixtures.ts';

// A refusal changes nothing, so these share a home.
const shared = await createCli();
afterAll(() => closeWindowOn(shared.home, 'kill').then(shared.remove));

test.each([
  ['sync', 'unknown command'],
  ['--json', 'Usage'],
  ['trash', 'Usage'],
  ['photos --jsno', 'unknown option'],
  ['photos extra', 'too many arguments'],
  ['restore', 'missing required argument'],
  ['link DCIM --mode copy', 'backup, move, mirror'],
  ['link DCIM --keep-days -1', 'whole number'],
  ['offload DCIM --keep-days 99999', 'at most'],
  ['apply --approve upload', 'replace and trash'],
  ['apply --approve trash --decline replace,trash', 'two different answers'],
  ['apply --approve replace --keep-both', 'two different answers'],
  ['settings colour red', 'previewEdge'],
  ['settings previewEdge 10', '640'],
  ['settings freeRaws on', 'twin'],
  ['link DCIM/Nowhere', 'DCIM/Nowhere'],
  ['link ../outside', '../outside'],
  ['link DCIM --as ', 'must not be empty'],
  ['send Pictures no-such-id', 'no-such-id'],
  ['unlink DCIM/Camera', 'DCIM/Camera'],
  ['plan DCIM/Camera', 'linked album'],
  ['restore DCIM/Camera/a.jpg', 'DCIM/Camera'],
  ['trash put no-such-id', 'no-such-id'],
  ['trash restore no-such-id --json', 'no-such-id'],
  ['quarantine resolve no-such-id leave', 'no-such-id'],
  ['conflicts settle no-such-id both', 'no-such-id'],
  ['versions no-such-id', 'no-such-id'],
  ['revert no-such-id', 'no-such-id'],
  ['activity no-such-id', 'no-such-id'],
])('"albumen %s" is refused with its cause', async (line, cause) => {
  expectRefusal(await shared.run('--folder', scratch(), ...line.split(' ')), cause);
});

test('an album may be spelt from /sdcard in every command', async () => {
  const { cli } = await linkedFolder({ 'a.jpg': 'a' });
  const { actions } = await cli.json('plan', '/sdcard/DCIM/Camera/');
  expect(actions).toMatchObject([{ kind: 'upload', path: 'DCIM/Camera/a.jpg' }]);
});

test('a folder that does not exist is refused', async () => {
  const cli = await testCli();
  expectRefusal(await cli.run('albums', '--folder', join(cli.dir, 'absent')), 'absent');
});

test('--version and --help succeed', async () => {
  const cli = await testCli();
  const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  expect(await cli.text('--version')).toBe(`${version}\n`);
  expect(await cli.text('trash', 'empty', '--help')).toMatch(/--yes.*--json/s);
});

onlyWithoutWindow('the window is the process that writes', () => {
  test('while another process writes to the home, reading works and writing is refused', async () => {
    const { cli } = await backedUpFolder({ 'a.jpg': 'a' });
    vi.stubEnv('ALBUMEN_HOME', cli.home);
    const home = openHome('write');
    onTestFinished(() => {
      home.close();
      vi.unstubAllEnvs();
    });

    expectRefusal(await cli.run('plan'), /another|window/i);
    expect(await cli.json('photos')).toHaveLength(1);
    expect(await cli.json('verify')).toMatchObject({ checked: 1 });
  });
});

test('a library that has gone is refused until a person accepts a new one', async () => {
  const { cli } = await linkedFolder({ 'a.jpg': 'a' });
  await cli.text('apply');
  const before = await cli.json('library');
  expect(before).toMatchObject({ location: cli.library, fromEnvironment: true, photos: 1 });
  renameSync(cli.library, join(cli.dir, 'elsewhere'));

  expectRefusal(await cli.run('photos'), cli.library);

  const after = await cli.json('library', '--accept');
  expect(after.id).not.toBe(before.id);
  expect((await cli.json('apply')).outcomes.copied.count).toBe(1);
});
