import pMap from 'p-map';
import { hasCode } from '../../shared/errors.ts';
import { PAGE_SIZE } from '../core/feed.ts';
import type { PhotoRecord } from '../core/records.ts';
import { sweep } from '../core/sweep.ts';
import { listWorkspaces } from '../sql/workspaces.ts';
import { ensureWorkspace, type Storage } from '../storage.ts';
import { copyAccess } from './copy-access.ts';
import { type Copying, copyPhoto } from './copy-photo.ts';

export interface CopyOptions extends Pick<Copying, 'leader' | 'thorough'> {
  signal?: AbortSignal;
  /** In photos. */
  onProgress?(done: number, total: number): void;
}

export interface CopyReport {
  /** Versions whose record and bytes the target was found or made to hold. */
  checked: number;
  /** Those of them that had to be copied. */
  copied: number;
  copiedSize: number;
  failed: { workspace: string; album: string; name: string; reason: string }[];
}

const PHOTOS_AT_ONCE = 8;

/** Makes the target hold every workspace of the source, under the same ids. Both may be in use. */
export async function copyStorage(
  source: Storage,
  target: Storage,
  options: CopyOptions,
): Promise<CopyReport> {
  const { leader, thorough, signal, onProgress } = options;
  const report: CopyReport = { checked: 0, copied: 0, copiedSize: 0, failed: [] };
  const total =
    (await source.database.get<{ count: number }>('select count(*) as count from photos'))?.count ?? 0;
  let done = 0;

  for (const from of await source.database.read(listWorkspaces)) {
    const to = await ensureWorkspace(target, from);
    await copyAccess({ storage: source, workspace: from }, { storage: target, workspace: to }, leader);
    const copying = { source: source.workspace(from), target: target.workspace(to), leader, thorough };
    await copyWorkspace(copying, from.name, report, () => {
      signal?.throwIfAborted();
      onProgress?.(Math.min(++done, total), total);
    });
    await sweep(copying.target);
  }
  return report;
}

/** Follows the source's changes to their end, so a photo that changes meanwhile comes round again. */
async function copyWorkspace(
  copying: Copying,
  workspace: string,
  report: CopyReport,
  step: () => void,
): Promise<void> {
  const { metadata } = copying.source;
  const fail = ({ album, name }: PhotoRecord, reason: string): void =>
    void report.failed.push({ workspace, album, name, reason });

  /** False if another photo has to go first. */
  async function copy(photo: PhotoRecord): Promise<boolean> {
    const outcomes = await copyPhoto(copying, photo).catch(async (error: unknown) => {
      if (!hasCode(error, 'stale')) throw error;
      // A version was purged since the photo was listed.
      const now = await metadata.read((records) => records.photo(photo.id));
      return now ? copyPhoto(copying, now) : [];
    });
    for (const outcome of outcomes ?? []) {
      if (outcome.kind === 'lost') fail(photo, outcome.reason);
      else report.checked++;
      if (outcome.kind !== 'copied') continue;
      report.copied++;
      report.copiedSize += outcome.upload.manifest.size;
    }
    return outcomes !== null;
  }

  const waiting = new Map<string, PhotoRecord>();
  for (let after = 0; ; ) {
    const page = await metadata.read((records) => records.changedAfter(after, PAGE_SIZE));
    await settledMap(page, async ({ photo }) => {
      waiting.delete(photo.id);
      if (!(await copy(photo))) waiting.set(photo.id, photo);
      step();
    });
    const last = page[PAGE_SIZE - 1];
    if (!last) break;
    after = last.position;
  }
  for (const photo of waiting.values()) {
    if (!(await copy(photo))) fail(photo, 'The copy holds its picture as another photo. Start a new copy.');
  }
}

/** Stops at the first failure, but only rejects once nothing is under way, so storage can be closed. */
async function settledMap<T>(items: T[], work: (item: T) => Promise<void>): Promise<void> {
  const errors: unknown[] = [];
  const attempt = async (item: T): Promise<void> => {
    if (errors.length === 0) await work(item).catch((error: unknown) => errors.push(error));
  };
  await pMap(items, attempt, { concurrency: PHOTOS_AT_ONCE });
  if (errors.length > 0) throw errors[0];
}
