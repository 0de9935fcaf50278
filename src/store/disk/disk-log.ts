import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { flushAndClose, flushFolder } from '../../common/files.ts';
import { ignoring } from '../../common/system-errors.ts';
import type { LogStore } from '../core/stores.ts';
import { sortable } from '../log/entry.ts';
import type { Volume } from './volume.ts';

const POSITIONS_PER_FILE = 1000;
const FILE_NAME = /^\d+-.+\.log$/;

const descriptors = { open: promisify(fs.open), append: promisify(fs.appendFile) };

/**
 * A file is named for the highest position that it may hold, and for the process that writes it. So no two
 * processes share a file, and copying an older library over this one leaves the newer files in place.
 */
export class DiskLog implements LogStore {
  readonly #volume: Volume;
  readonly #folder: string;
  readonly #writer = randomUUID().slice(0, 8);
  /** The latest file whose own entry in the folder is known to be durable. */
  #listed: string | undefined;

  constructor(volume: Volume, workspaceId: string) {
    this.#volume = volume;
    this.#folder = volume.path('log', workspaceId);
  }

  async append(position: number, lines: string): Promise<void> {
    // Position 0 only starts the log, and a file of its own would cost three more flushes of folders.
    const bound = Math.ceil(Math.max(position, 1) / POSITIONS_PER_FILE) * POSITIONS_PER_FILE;
    const path = join(this.#folder, `${sortable(bound)}-${this.#writer}.log`);
    try {
      const file = await this.#open(path);
      try {
        // The line break ends whatever an append that failed has left.
        await descriptors.append(file, `\n${lines}`);
      } finally {
        await flushAndClose(file);
      }
      if (path === this.#listed) return;
      await Promise.all([this.#folder, dirname(this.#folder), this.#volume.path()].map(flushFolder));
      this.#listed = path;
    } catch (error) {
      throw this.#volume.explain(error);
    }
  }

  async *read(from: number): AsyncIterable<string> {
    try {
      const names = (await readdir(this.#folder).catch(ignoring('ENOENT'))) ?? [];
      for (const name of names.filter((each) => FILE_NAME.test(each) && each >= sortable(from)).sort()) {
        // A bad sector in the log must not shut a library whose database is sound.
        yield (await readFile(join(this.#folder, name), 'utf8').catch(ignoring('EIO'))) ?? '';
      }
    } catch (error) {
      throw this.#volume.explain(error);
    }
  }

  assertRoom(size: number): void {
    this.#volume.assertRoom(size);
  }

  async #open(path: string): Promise<number> {
    const file = await descriptors.open(path, 'a').catch(ignoring('ENOENT'));
    if (file !== undefined) return file;
    this.#listed = undefined;
    // One level at a time, so that nothing is made in an empty mount point.
    for (const folder of [dirname(this.#folder), this.#folder]) await mkdir(folder).catch(ignoring('EEXIST'));
    return descriptors.open(path, 'a');
  }
}
