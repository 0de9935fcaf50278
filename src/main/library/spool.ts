import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isRunning } from '../../common/system-errors.ts';
import { AlbumenError, causeOf } from '../../shared/errors.ts';

/** Temporary files of uploads and downloads. Each name begins with the id of the process that owns it. */
export class Spool {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Removes what killed processes left. */
  async clear(): Promise<void> {
    for (const name of await readdir(this.#folder).catch(() => [])) {
      const pid = Number(/^(\d+)-.*\.part$/.exec(name)?.[1]);
      if (pid > 0 && !isRunning(pid)) await this.remove(join(this.#folder, name));
    }
  }

  /** Resolves with the new file's path. Keeps nothing if it fails, and passes on what `bytes` throws. */
  async write(bytes: AsyncIterable<Uint8Array>): Promise<string> {
    const path = join(this.#folder, `${process.pid}-${randomUUID()}.part`);
    await this.#explained(mkdir(this.#folder, { recursive: true, mode: 0o700 }));
    const file = await this.#explained(open(path, 'wx', 0o600));
    try {
      for await (const chunk of bytes) await this.#explained(file.appendFile(chunk));
    } catch (error) {
      await file.close();
      await this.remove(path);
      throw error;
    }
    await file.close();
    return path;
  }

  /** Holds the bytes as a file for as long as `use` takes. */
  async lend<T>(bytes: AsyncIterable<Uint8Array>, use: (path: string) => Promise<T>): Promise<T> {
    const path = await this.write(bytes);
    try {
      return await use(path);
    } finally {
      await this.remove(path);
    }
  }

  async read(path: string, offset: number, size: number): Promise<Uint8Array> {
    const file = await this.#explained(open(path));
    const reading = file.read(Buffer.alloc(size), 0, size, offset).finally(() => file.close());
    const { buffer, bytesRead } = await this.#explained(reading);
    return buffer.subarray(0, bytesRead);
  }

  /** What cannot be removed now goes with a later `clear`. */
  remove(path: string): Promise<void> {
    return rm(path, { force: true }).catch(() => {});
  }

  #explained<T>(step: Promise<T>): Promise<T> {
    return step.catch((cause: unknown) => {
      const message = `The file cannot pass through ${this.#folder} on this computer (${causeOf(cause)}).`;
      throw new AlbumenError('file-unavailable', message, 'Make room on that disk, and try again.', {
        cause,
      });
    });
  }
}
