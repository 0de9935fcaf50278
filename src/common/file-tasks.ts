/** A file that fits in memory, and the size that it should have. */
export interface SmallFile {
  path: string;
  size: number;
}

export interface SmallCopy {
  from: SmallFile;
  sha256: string;
  /** In seconds. */
  mtime: number;
  /** Made anew, and given the name `to` once it is flushed. */
  temporary: string;
  to: string;
}

/** `taken`: nothing was written. `written`: the temporary file is whole, and is still to be given its name. */
export type Copied = 'moved' | 'written' | 'taken';

/**
 * What a file thread does, with blocking calls, which cost a fraction of a trip through the thread pool. Null stands
 * for any failure. The thread is given this function's text, so it can use nothing from outside itself.
 */
export function fileTasks() {
  const { hash } = process.getBuiltinModule('node:crypto');
  const fs = process.getBuiltinModule('node:fs');
  const flush = process.getBuiltinModule('node:util').promisify(fs.fsync);
  let room = Buffer.alloc(0);

  function orNull<T>(work: () => T): T | null {
    try {
      return work();
    } catch {
      return null;
    }
  }

  /** Valid until the next read. */
  function read({ path, size }: SmallFile): Buffer {
    if (room.length <= size) room = Buffer.allocUnsafeSlow(2 * size + 1);
    const file = fs.openSync(path, 'r');
    try {
      if (fs.readSync(file, room, 0, size, 0) !== size || fs.readSync(file, room, size, 1, size) !== 0)
        throw new Error('It has another size');
      return room.subarray(0, size);
    } finally {
      fs.closeSync(file);
    }
  }

  async function copy({ from, sha256, mtime, temporary, to }: SmallCopy): Promise<Copied | null> {
    if (fs.lstatSync(to, { throwIfNoEntry: false })) return 'taken';
    const bytes = read(from);
    if (hash('sha256', bytes) !== sha256) return null;
    const file = fs.openSync(temporary, 'wx');
    try {
      fs.writeFileSync(file, bytes);
      // The rest of the batch is written meanwhile, and all share the disk's flushes.
      await flush(file);
    } finally {
      fs.closeSync(file);
    }
    fs.utimesSync(temporary, new Date(mtime * 1000), new Date(mtime * 1000));
    if (orNull(() => fs.linkSync(temporary, to)) === null) return 'written';
    fs.unlinkSync(temporary);
    return 'moved';
  }

  return {
    hashBytes: (bytes: Uint8Array): string => hash('sha256', bytes),
    hashFiles: (files: readonly SmallFile[]): (string | null)[] =>
      files.map((file) => orNull(() => hash('sha256', read(file)))),
    copyFiles: (copies: readonly SmallCopy[]): Promise<(Copied | null)[]> =>
      Promise.all(copies.map((each) => copy(each).catch(() => null))),
  };
}
