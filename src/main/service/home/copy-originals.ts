import pLimit from 'p-limit';
import { realSources } from '../../../common/sources.ts';
import { explain } from '../../../shared/errors.ts';
import type { CopiedOriginals } from '../../../shared/ipc/library.ts';
import type { Commit } from '../../../shared/library.ts';
import { type Copy, isDeleted, type Pin } from '../../../shared/photo.ts';
import { otherEntries } from '../../db/photos.ts';
import { endsRun, withRetries } from '../../sync/failures.ts';
import { type CursorStore, Follower } from '../../sync/follower.ts';
import { keepInLibrary } from '../../sync/keep.ts';
import type { Library, LibraryContent } from '../../sync/library.ts';

/** A library, or why it cannot be read. */
export type Source = LibraryContent | { problem: string };

export interface ProgressOptions {
  onProgress?(done: number, total: number): void;
  /** Files under way are finished. */
  signal?: AbortSignal;
}

const FILES_AT_ONCE = 4;
const FROM_SCRATCH: CursorStore = { followed: () => undefined, follow: () => {} };

/** Copies those originals that do not read back from `target`, and pins them there. `source` is only read. */
export async function copyOriginals(
  originals: Copy[],
  source: Source,
  target: Library,
  { onProgress, signal }: ProgressOptions,
): Promise<CopiedOriginals> {
  const result: CopiedOriginals = { copied: 0, size: 0, notCopied: [] };
  if (originals.length === 0) return result;
  const there = await new Follower(target, FROM_SCRATCH, realSources).refresh();
  let fatal = 'problem' in source ? source.problem : undefined;
  let done = 0;

  async function copyOne(copy: Copy): Promise<void> {
    const { sha256, size, pins } = copy.version;
    const present = there.best(sha256);
    const onRecord = present && !isDeleted(present.version) ? present : undefined;
    const read = (): AsyncIterable<Uint8Array> => {
      if (fatal !== undefined || 'problem' in source) throw new Error(fatal);
      return source.read(copy.version.id);
    };
    const file = { sha256, size, read, describe: async () => commitOf(copy) };
    const kept = await withRetries(realSources, () =>
      keepInLibrary({ library: target, sources: realSources }, file, onRecord),
    );
    const { version, sent } = kept;
    if (sent) {
      result.copied++;
      result.size += size;
    }
    if (version.state === 'current') {
      const photoId = kept.photo.id;
      for (const { album, name } of otherEntries(copy.photo) ?? []) await target.join?.(photoId, album, name);
    }
    const pinned = new Set(version.pins.map(keyOf));
    for (const pin of pins) if (!pinned.has(keyOf(pin))) await target.pin(version.id, pin, { live: false });
  }

  await pLimit(FILES_AT_ONCE).map(originals, async (copy) => {
    if (signal?.aborted) return;
    await copyOne(copy).catch((error: unknown) => {
      if (endsRun(error)) fatal = explain(error);
      result.notCopied.push({ album: copy.photo.album, name: copy.photo.name, reason: explain(error) });
    });
    onProgress?.(++done, originals.length);
  });
  signal?.throwIfAborted();
  return result;
}

function keyOf({ phoneId, previewSha256 }: Pin): string {
  return `${phoneId} ${previewSha256}`;
}

function commitOf({ photo, version }: Copy): Omit<Commit, 'operationId'> {
  const { album, name, takenAt, takenOffset } = photo;
  const { mtime, width, height, source } = version;
  // Immich keeps photos that are in no album.
  const destination = { kind: 'photo', album: album || 'Originals', name, takenAt, takenOffset } as const;
  return { destination, mtime, width, height, source };
}
