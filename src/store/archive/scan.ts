import { batchesOfFiles } from '../../common/batches.ts';
import type { ArchiveEntry, ScanTally } from '../../shared/archives.ts';
import { AlbumenError } from '../../shared/errors.ts';
import { catalogue, type Scan } from './catalogue.ts';
import { compare } from './compare.ts';
import { findStrays, settleDepartures } from './departures.ts';
import type { FileRow } from './inventory.ts';
import { knownArchives, locationOf, type Parts } from './parts.ts';
import { archivedVersions } from './photos.ts';
import { away, lookAt } from './presence.ts';
import { storeSidecars } from './sidecars.ts';

export interface ScanOptions {
  /** Also hashes the files that look unchanged. */
  thorough?: boolean;
  /** What was catalogued by then stays, and the next scan goes on from there. */
  signal?: AbortSignal;
  /** In files to hash. It is told once they are in the library. */
  onProgress?(done: number, total: number): void;
}

/** A batch shares one transaction and its flushes, and is small enough for progress to show. */
const BATCH = { files: 128, bytes: 128 * 1024 * 1024 };

export function emptyTally(): ScanTally {
  return { read: { count: 0, size: 0 }, added: 0, duplicates: 0, moved: 0, edited: 0, departed: 0 };
}

/** Makes the library's records follow the archive. Resolves with why, if it is or goes away. */
export async function scanArchive(
  parts: Parts,
  entry: ArchiveEntry,
  { tally, settlingMs }: Pick<Scan, 'tally' | 'settlingMs'>,
  options: ScanOptions,
): Promise<AlbumenError | null> {
  const inventory = parts.inventory();
  const before = [...knownArchives(parts).values()].find(({ id }) => id === entry.id);
  const top = await lookAt(parts, before ?? entry, true);
  if (top instanceof AlbumenError) return top;
  const began = parts.workspace.sources.now();
  const key = inventory.beginScan(entry.id, top.identity);
  const archive = {
    ...entry,
    key,
    identity: top.identity,
    scannedAt: null,
    verifiedAt: null,
    complete: 0,
  };
  const scan: Scan = { ...parts, archive, tally, settlingMs, appeared: new Map() };

  const { device, inode } = top;
  /** What was listed or read after a disk had gone, or another had come, says nothing of this archive. */
  async function hasGone(): Promise<boolean> {
    const now = await parts.disk.look(entry.location);
    return !now || now.isEmpty || now.device !== device || now.inode !== inode;
  }
  const gone = away(entry.location, 'it went away during the scan');

  await compare(parts, archive, top, options.signal);
  if (options.thorough) inventory.makeDue(key);
  // A read that failed has marked these, and only a fresh hash clears the mark.
  for await (const { sha256 } of archivedVersions(parts.workspace, true)) inventory.makeDue(key, sha256);

  const total = inventory.countDue(key);
  let done = 0;
  options.onProgress?.(done, total);
  // New paths first: whether a changed file is an edit depends on where else its earlier content is.
  for (const rows of [inventory.due(key, false), inventory.due(key, true)]) {
    const isWhole = await hashAll(scan, batchesOfFiles(rows, BATCH), options.signal, hasGone, (count) => {
      done += count;
      options.onProgress?.(done, total);
    });
    if (!isWhole) return gone;
  }

  if (await hasGone()) return gone;
  if (!before?.complete) await findStrays(scan);
  await settleDepartures(scan);
  await storeSidecars(scan, options.signal);
  inventory.endScan(
    key,
    parts.workspace.sources.now(),
    options.thorough || !before?.scannedAt ? began : null,
  );
  await parts.workspace.follower?.catchUp();
  return null;
}

/** Hashes ahead, and records in order. False if the archive has gone. */
async function hashAll(
  scan: Scan,
  batches: Iterable<FileRow[]>,
  signal: AbortSignal | undefined,
  hasGone: () => Promise<boolean>,
  onDone: (count: number) => void,
): Promise<boolean> {
  const { disk, archive } = scan;
  const ahead: { rows: FileRow[]; examining: ReturnType<typeof disk.examine> }[] = [];
  const iterator = batches[Symbol.iterator]();
  for (;;) {
    signal?.throwIfAborted();
    while (ahead.length < 3 * disk.parallelism) {
      const { done, value: rows } = iterator.next();
      if (done) break;
      const examining = disk.examine(rows.map((row) => locationOf(archive, row)));
      // It is awaited in its turn, unless the scan has ended by then.
      examining.catch(() => {});
      ahead.push({ rows, examining });
    }
    const next = ahead.shift();
    if (!next) return true;
    const examined = await next.examining;
    if (await hasGone()) return false;
    await catalogue(scan, next.rows, examined);
    onDone(next.rows.length);
  }
}
