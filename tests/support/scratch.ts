import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';

/** An empty folder that goes when the test ends. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'albumen-scratch-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Mounts a new, empty disk in memory on the folder until the test ends. Needs Linux and root. */
export function mountDisk({ skip }: TestContext, folder: string, megabytes: number, type = 'tmpfs') {
  if (!process.env.CI)
    skip(process.platform !== 'linux' || process.getuid() !== 0, 'Mounting a disk needs root on Linux');
  mkdirSync(folder, { recursive: true });
  execFileSync('mount', ['-t', type, '-o', `size=${megabytes}m`, type, folder]);
  const unmount = () => void spawnSync('umount', ['--lazy', folder]);
  onTestFinished(unmount);
  return { unmount, remount: (option: string) => execFileSync('mount', ['-o', `remount,${option}`, folder]) };
}

/** A card reader at the folder, and cards for it, each with a volume of its own. Needs Linux and root. */
export function cardReader({ skip }: TestContext, folder: string) {
  if (!process.env.CI)
    skip(process.platform !== 'linux' || process.getuid() !== 0, 'Mounting a disk needs root on Linux');
  const images = scratch();
  const eject = () => void spawnSync('umount', [folder]);
  onTestFinished(eject);
  function insert(card: string) {
    const image = join(images, card);
    if (!existsSync(image))
      execFileSync('mkfs.ext4', ['-q', '-O', '^has_journal', image, '8M'], { stdio: 'pipe' });
    eject();
    execFileSync('mount', ['-o', 'loop', image, folder]);
  }
  /** Leaves the mount in place, on a device that has nothing left to read. */
  function pullOut(card: string) {
    const device = execFileSync('findmnt', ['-no', 'SOURCE', folder], { encoding: 'utf8' }).trim();
    truncateSync(join(images, card));
    execFileSync('losetup', ['--set-capacity', device]);
  }
  return { insert, eject, pullOut };
}
