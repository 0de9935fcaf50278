import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

/** The options leave out work that a new, sparse image does not need. */
const MKFS = {
  ext4: ['mkfs.ext4', '-q', '-E', 'nodiscard,assume_storage_prezeroed=1'],
  xfs: ['mkfs.xfs', '-q', '-K'],
};

export type FileSystem = keyof typeof MKFS;
export const FILE_SYSTEMS = Object.keys(MKFS) as FileSystem[];

const IMAGE_SIZE = 2 * 1024 ** 3;
/** How many times, 20 ms apart, to see whether the kernel has let go of an unmounted image. */
const DETACH_ATTEMPTS = 1500;

function run(program: string, ...args: string[]) {
  return execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** A new file system in an image file, whose power can be cut. Needs Linux, root and xfsprogs. */
export class LoopDisk {
  readonly mountPoint: string;
  readonly #dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'albumen-disk-')));
  readonly #image = join(this.#dir, 'image');

  /** `mountPoint` is made if absent, and must be empty whenever the disk is not mounted. */
  constructor(fileSystem: FileSystem, mountPoint: string) {
    this.mountPoint = mountPoint;
    // First, so that it is unmounted before anything removes the folder around it.
    process.prependListener('exit', this.remove);
    const [program, ...options] = MKFS[fileSystem];
    fs.writeFileSync(this.#image, '');
    fs.truncateSync(this.#image, IMAGE_SIZE);
    run(program, ...options, this.#image);
    this.#mount();
  }

  flush() {
    run('sync', '--file-system', this.mountPoint);
  }

  /** Drops all that was not flushed, and fails every access until `restart`. */
  cutPower() {
    // On a folder where the image is not mounted, this would stop the machine's own disk.
    const isOwn = this.#isMounted() && fs.lstatSync(this.mountPoint).dev === fs.statSync(this.#device()).rdev;
    if (!isOwn) throw new Error(`${this.mountPoint} is not the drill's own loop device.`);
    run('xfs_io', '-x', '-c', 'shutdown', this.mountPoint);
  }

  /** Mounts the image afresh, which replays its journal. No process may have a file open on it. */
  async restart() {
    this.unmount();
    // While it is attached, a mount would return the stopped file system.
    for (let attempt = 0; this.#device(); attempt++) {
      if (attempt === DETACH_ATTEMPTS) throw new Error(`${this.mountPoint} is still in use.`);
      await delay(20);
    }
    this.#mount();
  }

  /** The loop device detaches itself. */
  unmount() {
    if (!this.#isMounted()) return;
    run('umount', '--lazy', this.mountPoint);
    // Each phone started since has a copy of the mount in its namespace, which ends only with the folder.
    fs.rmdirSync(this.mountPoint);
    fs.mkdirSync(this.mountPoint);
  }

  readonly remove = () => {
    process.off('exit', this.remove);
    this.unmount();
    fs.rmSync(this.#dir, { recursive: true, force: true });
  };

  #mount() {
    fs.mkdirSync(this.mountPoint, { recursive: true });
    run('mount', '-o', 'loop', this.#image, this.mountPoint);
  }

  #device() {
    return run('losetup', '--noheadings', '--output', 'NAME', '--associated', this.#image);
  }

  /** Whether this image is the one thing mounted on the folder. It works with the power cut too. */
  #isMounted() {
    const device = this.#device();
    const query = ['--noheadings', '--output', 'SOURCE', '--nocanonicalize', '--mountpoint', this.mountPoint];
    const { stdout } = spawnSync('findmnt', query, { encoding: 'utf8' });
    return /^\/dev\/loop\d+$/.test(device) && stdout.trim() === device;
  }
}
