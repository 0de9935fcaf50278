import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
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
export function mountDisk({ skip }: TestContext, folder: string, megabytes: number) {
  if (!process.env.CI)
    skip(process.platform !== 'linux' || process.getuid() !== 0, 'Mounting a disk needs root on Linux');
  mkdirSync(folder, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', folder]);
  const unmount = () => void spawnSync('umount', ['--lazy', folder]);
  onTestFinished(unmount);
  return { unmount, remount: (option: string) => execFileSync('mount', ['-o', `remount,${option}`, folder]) };
}
