import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, type TestContext, test, vi } from 'vitest';
import { packagePath } from '../../src/common/package-path.ts';
import { isOnShare } from '../../src/common/shares.ts';
import { openLocalLibrary } from '../../src/main/library/local/local-library.ts';
import { cloudWarning } from '../../src/main/service/home/cloud-folders.ts';
import { defaultLibrary } from '../../src/main/service/home/default-library.ts';
import { picture } from '../engine/support/real.ts';
import { createCli, expectRefusal, start } from '../support/cli.ts';
import { throughWindow } from '../support/command-window.ts';
import { CAMERA, LONG_AGO, writeAt } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';

/** One folder, and two mounts of it that know nothing of each other's locks. */
function shared({ skip }: TestContext) {
  skip(throughWindow, 'A second computer has no way to the first one’s window');
  if (!process.env.CI) skip(!existsSync('/dev/fuse') || process.getuid() !== 0, 'Needs FUSE and root');
  const dir = scratch();
  const [program, disk, here, there] = ['share', 'disk', 'here', 'there'].map((name) => join(dir, name));
  execFileSync('gcc', ['-o', program, packagePath('tests/support/share.c'), '-l:libfuse3.a']);
  for (const folder of [disk, here, there]) mkdirSync(folder);
  for (const mount of [here, there]) {
    execFileSync(program, [disk, mount], { stdio: 'ignore' });
    onTestFinished(() => void spawnSync('umount', ['--lazy', mount]));
  }
  return { disk, here, there };
}

test('a library and a second copy on a share serve one computer at a time', async (context) => {
  const { disk, here, there } = shared(context);
  const card = scratch();
  writeAt(card, `${CAMERA}/a.jpg`, await picture(1, { width: 320, height: 240 }), LONG_AGO);
  const first = await createCli({ folder: card, env: { ALBUMEN_LIBRARY: join(here, 'library') } });
  const second = await createCli({ env: { ALBUMEN_LIBRARY: join(there, 'library') } });
  for (const { remove } of [first, second]) onTestFinished(remove);
  const onLaptop = (...args) =>
    start(
      'unshare',
      ['--uts', 'sh', '-c', 'hostname laptop && exec "$@"', '-', ...second.words(...args)],
      second.env,
    ).ended;

  const plain = new Database(join(here, 'plain.db'));
  expect(() => plain.exec('pragma journal_mode = WAL; create table t (a)')).toThrow('disk I/O error');
  plain.close();

  // Made with a write-ahead log, by the computer whose disk it is.
  const local = await openLocalLibrary(join(disk, 'library'), { expectedId: null });
  expectRefusal(await onLaptop('photos'), 'is in use on another computer');
  await local.close();

  await first.text('link', CAMERA);
  await first.text('apply');
  await first.text('copies', 'add', join(here, 'copy'));
  await first.text('copies', 'update');
  expect(existsSync(join(disk, 'copy/Albums/Camera/a.jpg'))).toBe(true);
  expect(readdirSync(join(disk, 'library/.albumen/in-use'))).toEqual([]);

  const open = await openLocalLibrary(first.library, { expectedId: null });
  onTestFinished(() => open.close());
  await Promise.all([first.text('verify'), open.setRetention(7)]);
  expectRefusal(await onLaptop('photos'), /is in use on the computer .* run an Albumen server/);
  expectRefusal(await onLaptop('library', 'rebuild'), 'is in use on the computer');
  expect((await onLaptop('library', 'take-over')).stdout).toContain('Took');
  await expect(open.setRetention(9)).rejects.toThrow('has been taken over by another computer');
  expect((await onLaptop('photos')).stdout).toContain('a.jpg');

  writeFileSync(join(disk, 'copy/.albumen/in-use/0123456789abcdef.1.01234567.laptop'), '');
  const refused = await first.run('copies', 'update');
  expect(refused.stdout + refused.stderr).toContain('is in use on the computer laptop');
  await first.text('library', 'take-over', join(here, 'copy'));
  await first.text('copies', 'update');
});

test.for([
  ['nfs4', true],
  ['cifs', true],
  ['fuse.sshfs', true],
  ['ext4', false],
  ['fuseblk', false],
])('%s is a share: %s', ([type, expected]) => {
  const root = scratch();
  writeAt(root, 'proc/self/mountinfo', `1 0 0:50 / / rw - ${type} source rw\n`, LONG_AGO);
  expect(isOnShare(root, root)).toBe(expected);
  expect(readdirSync(root)).toEqual(['proc']);
});

test.runIf(process.platform === 'linux')('the default library is in the system’s Pictures, and stays', () => {
  const user = scratch();
  vi.stubEnv('HOME', user).stubEnv('XDG_CONFIG_HOME', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  const name = (folder) =>
    writeAt(user, '.config/user-dirs.dirs', `XDG_PICTURES_DIR="${folder}"\n`, LONG_AGO);
  const inNewHome = (wasUsed = false) => defaultLibrary(scratch(), () => wasUsed);
  const usual = join(user, 'Pictures/Albumen');
  expect(inNewHome()).toBe(usual);
  name('$HOME/');
  expect(inNewHome()).toBe(usual);
  name('/data/my \\"own\\"');
  expect(inNewHome()).toBe('/data/my "own"/Albumen');
  expect(inNewHome(true)).toBe(usual);
  mkdirSync(join(usual, '.albumen'), { recursive: true });
  expect(inNewHome()).toBe(usual);
  rmSync(usual, { recursive: true });

  const home = scratch();
  for (const folder of ['$HOME/Bilder', '$HOME/Images']) {
    name(folder);
    expect(defaultLibrary(home, () => false)).toBe(join(user, 'Bilder/Albumen'));
  }
});

test('a library in a synced folder is warned of', () => {
  const user = scratch();
  for (const folder of ['.dropbox', 'Sync/.stfolder']) mkdirSync(join(user, folder), { recursive: true });
  expect(cloudWarning(join(user, 'OneDrive - Work/Pictures/Albumen'))).toContain('OneDrive');
  expect(cloudWarning(join(user, 'Sync/Albumen'))).toContain('Syncthing');
  expect(cloudWarning(join(user, 'Pictures/Albumen'))).toBeNull();
});
