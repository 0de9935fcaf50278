import pLimit from 'p-limit';
import { realSources } from '../../common/sources.ts';
import { AlbumenError, explain } from '../../shared/errors.ts';
import type { Carried } from '../../shared/ipc/library.ts';
import type { Copy, Pin } from '../../shared/photo.ts';
import { isSafe } from '../sync/catalogue.ts';
import { readBack } from '../sync/digest.ts';
import { endsRun, withRetries } from '../sync/failures.ts';
import { type CursorStore, Follower } from '../sync/follower.ts';
import type { Library } from '../sync/library.ts';

/** A library, or why it cannot be read. */
export type Source = Library | { problem: string };

export interface Watching {
  onProgress?(done: number, total: number): void;
  /** Files under way are finished. */
  signal?: AbortSignal;
}

const FILES_AT_ONCE = 4;
const FROM_SCRATCH: CursorStore = { followed: () => undefined, follow: () => {} };

/** Copies those originals that `target` lacks, and pins them there. `source` is only read. */
export async function carryOriginals(
  originals: Copy[],
  source: Source,
  target: Library,
  { onProgress, signal }: Watching,
): Promise<Carried> {
  const carried: Carried = { copied: 0, size: 0, stranded: [] };
  if (originals.length === 0) return carried;
  const there = await new Follower(target, FROM_SCRATCH, realSources).refresh();
  let fatal = 'problem' in source ? source.problem : undefined;
  let done = 0;

  async function carry(copy: Copy): Promise<void> {
    const { sha256, size, pins } = copy.version;
    const present = there.best(sha256);
    let version = present && isSafe(present) ? present.version : undefined;
    if (!version) {
      if (fatal !== undefined || 'problem' in source) throw new Error(fatal);
      version = await withRetries(realSources, () => send(copy, source, target));
      carried.copied++;
      carried.size += size;
    }
    const pinned = new Set(version.pins.map(keyOf));
    for (const pin of pins) if (!pinned.has(keyOf(pin))) await target.pin(version.id, pin, { live: false });
  }

  await pLimit(FILES_AT_ONCE).map(originals, async (copy) => {
    if (signal?.aborted) return;
    await carry(copy).catch((error: unknown) => {
      if (endsRun(error)) fatal = explain(error);
      carried.stranded.push({ album: copy.photo.album, name: copy.photo.name, reason: explain(error) });
    });
    onProgress?.(++done, originals.length);
  });
  signal?.throwIfAborted();
  return carried;
}

function keyOf({ phoneId, previewSha256 }: Pin): string {
  return `${phoneId} ${previewSha256}`;
}

async function send({ photo, version }: Copy, from: Library, to: Library): Promise<Copy['version']> {
  const { album, name, takenAt, takenOffset } = photo;
  const { mtime, width, height, source, sha256 } = version;
  const staged = await to.stage(from.read(version.id), version.size);
  try {
    const commit = {
      operationId: realSources.newId(),
      // Immich keeps photos that are in no album.
      destination: { kind: 'photo', album: album || 'Originals', name, takenAt, takenOffset } as const,
      mtime,
      width,
      height,
      source,
    };
    const receipt = await withRetries(realSources, () => staged.commit(commit));
    const stored = receipt.photo.versions.find(({ id }) => id === receipt.versionId);
    if (!stored || !isSafe({ photo: receipt.photo, version: stored })) {
      throw new AlbumenError('stale', 'The new library has it in its trash.', 'Restore it there first.');
    }
    if (receipt.checksum === null) await readBack(to, { id: stored.id, sha256 });
    else if (receipt.checksum !== sha256) {
      await to.discard(stored.id);
      throw new AlbumenError('damaged', 'What the new library stored has another checksum.', 'Try again.');
    }
    return stored;
  } finally {
    await staged.release();
  }
}
