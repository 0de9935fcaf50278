import { lstat, opendir, realpath, stat } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { AlbumenError } from '../../../shared/errors.ts';
import { cardOf, checkPath, notOnPhone } from '../paths.ts';
import { isAbsence } from './files.ts';
import { volumeOf } from './volume.ts';

/** The folder that stands in for a phone's storage. */
export class Root {
  readonly dir: string;
  /** See `volumeOf`. */
  readonly volume: string | null;
  readonly #device: number;

  private constructor(dir: string, device: number, volume: string | null) {
    this.dir = dir;
    this.volume = volume;
    this.#device = device;
  }

  static async open(dir: string): Promise<Root> {
    try {
      await (await opendir(dir)).close();
      const real = await realpath(dir);
      return new Root(real, (await stat(real)).dev, await volumeOf(real));
    } catch (cause) {
      throw unavailable(dir, cause);
    }
  }

  /** Rejects once the folder has vanished, or its disk has been unmounted from under it. */
  async check(): Promise<void> {
    const stats = await stat(this.dir).catch(() => undefined);
    if (!stats?.isDirectory() || stats.dev !== this.#device) throw unavailable(this.dir);
  }

  /**
   * The slower check, which also rejects for another card in the same reader, whose device number is the same,
   * and for one that was pulled out while mounted.
   */
  async checkVolume(): Promise<void> {
    await this.check();
    const isReadable = await this.#isEmpty().then(
      () => true,
      () => false,
    );
    if (!isReadable) throw unavailable(this.dir);
    if (this.volume !== null && (await volumeOf(this.dir)) !== this.volume) throw cardChanged(this.dir);
  }

  /** Whether it is as empty as a mount point with nothing mounted on it. */
  async looksUnmounted(): Promise<boolean> {
    return (await this.#isEmpty()) && (await stat(dirname(this.dir))).dev === this.#device;
  }

  /** The local path for a phone path. Does not touch the disk. */
  locate(path: string): string {
    checkPath(path);
    const located = join(this.dir, path);
    // On Windows a backslash in a name would be a separator.
    if (cardOf(path) || (sep !== '/' && path.includes(sep))) throw notOnPhone(path);
    return located;
  }

  /** Whether a located folder, which need not exist, is reached through a link. */
  async isLinked(folder: string): Promise<boolean> {
    if (folder === this.dir) return false;
    const stats = await lstat(folder).catch((error: unknown) => {
      if (!isAbsence(error)) throw error;
    });
    return stats?.isSymbolicLink() || this.isLinked(dirname(folder));
  }

  async #isEmpty(): Promise<boolean> {
    await using entries = await opendir(this.dir);
    return (await entries.read()) === null;
  }
}

export function cardChanged(dir: string): AlbumenError {
  return new AlbumenError(
    'phone-unavailable',
    `The card or disk that was at ${dir} is no longer there.`,
    'Put it back, and try again.',
  );
}

function unavailable(dir: string, cause?: unknown): AlbumenError {
  return new AlbumenError(
    'phone-unavailable',
    `${dir} is not a folder that can be read.`,
    'Check its path, and that its disk or card is plugged in.',
    { cause },
  );
}
