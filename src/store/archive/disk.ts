import { lstat, open, opendir, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { packagePath } from '../../common/package-path.ts';
import { startThread } from '../../media/workers/channel.ts';
import { Pool } from '../../media/workers/pool.ts';
import { BLOCK_SIZE } from '../core/objects.ts';
import { type Examined, type Found, foundOf, type Listing, READ_ONLY, whyNotFound } from './reading.ts';
import type { ArchiveTasks } from './worker.ts';

export interface FolderLook {
  isEmpty: boolean;
  device: number;
  inode: number;
  /** Its file number and time of birth, which outlast a remount. Null where the disk keeps no such time. */
  identity: string | null;
}

/** All that Albumen can do to an archive. It has no way to write, rename or remove. */
export interface ArchiveDisk {
  /** How many calls of `list` or `examine` are worth having under way. */
  readonly parallelism: number;
  list(folders: readonly { path: string; signature: string | null }[]): Promise<Listing[]>;
  /** Hashes files, and reads their metadata. */
  examine(paths: readonly string[]): Promise<Examined[]>;
  stat(paths: readonly string[]): Promise<Found[]>;
  /** Null unless it is a folder that can be read. */
  look(folder: string): Promise<FolderLook | null>;
  /** In whole blocks from `start`, up to `end` or the end of the file. */
  read(path: string, start: number, end: number): AsyncIterable<Uint8Array>;
  /** Ends the calls under way. It can be used again. */
  stop(): Promise<void>;
}

const WORKER = import.meta.url.endsWith('.ts')
  ? fileURLToPath(import.meta.url).replace(/disk\.ts$/, 'worker.ts')
  : packagePath('out', 'main', 'archive-worker.js');

/** More would only make a spinning disk seek. */
const MOST_THREADS = 4;
/** Time for one very large video on a slow share. */
const TIMEOUT_MS = 2 * 3_600_000;
/** Fewer are asked about directly, so that they do not wait behind a scan. */
const STATS_FOR_A_WORKER = 200;

export function openArchiveDisk(): ArchiveDisk {
  const parallelism = Math.min(availableParallelism(), MOST_THREADS);
  const newPool = (): Pool<ArchiveTasks> =>
    new Pool({ start: () => startThread(WORKER), size: parallelism, timeoutMs: TIMEOUT_MS });
  let pool = newPool();

  /** A file that ends its worker fails the whole batch, which is then read singly. */
  async function examine(paths: readonly string[]): Promise<Examined[]> {
    const examined = await pool.run('examine', paths);
    if (examined || paths.length === 1) return examined ?? ['unreadable'];
    return (await Promise.all(paths.map((path) => examine([path])))).flat();
  }

  return {
    parallelism,
    examine,
    list: async (folders) =>
      (await pool.run('list', folders)) ?? folders.map(() => ({ kind: 'unreadable-folder' })),
    async stat(paths) {
      if (paths.length >= STATS_FOR_A_WORKER)
        return (await pool.run('stat', paths)) ?? paths.map(() => 'unreadable');
      return Promise.all(paths.map((path) => lstat(path).then(foundOf, whyNotFound)));
    },
    look: (folder) => look(folder).catch(() => null),
    read,
    stop() {
      const stopping = pool;
      pool = newPool();
      return stopping.close();
    },
  };
}

export async function look(folder: string): Promise<FolderLook> {
  const { dev, ino, birthtimeMs } = await stat(folder);
  await using entries = await opendir(folder);
  const isEmpty = (await entries.read()) === null;
  return { isEmpty, device: dev, inode: ino, identity: birthtimeMs > 0 ? `${ino}:${birthtimeMs}` : null };
}

export async function* read(path: string, start: number, end: number): AsyncIterable<Uint8Array> {
  await using file = await open(path, READ_ONLY);
  for (let position = start; position < end; position += BLOCK_SIZE) {
    const block = Buffer.alloc(Math.min(BLOCK_SIZE, end - position));
    for (let filled = 0; filled < block.length; ) {
      const { bytesRead } = await file.read(block, filled, block.length - filled, position + filled);
      if (bytesRead === 0) return yield block.subarray(0, filled);
      filled += bytesRead;
    }
    yield block;
  }
}
