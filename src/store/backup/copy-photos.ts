import pMap from 'p-map';
import { batches } from '../../common/batches.ts';
import { tuneHeap } from '../../common/heap.ts';
import { hasCode } from '../../shared/errors.ts';
import { onlySha1Of } from '../../shared/photo.ts';
import type { PhotoRecord } from '../core/records.ts';
import { versionOf } from '../core/workspace.ts';
import { forCopy } from './archived.ts';
import type { PhotoSource, Supplier } from './source.ts';
import type { Outcome, PhotoTarget, Survey } from './target.ts';

export interface CopyPhotosOptions {
  /** Only these photos. Otherwise all. */
  photoIds?: readonly string[];
  /** Whether bytes that the target already has are rehashed, or only checked for presence and size. */
  thorough?: boolean;
  /** With false, photos that are only in an archive are left out. */
  archives?: boolean;
  signal?: AbortSignal;
  /** After each photo. */
  onPhoto?(): void;
  /** Contents that have just been hashed, and are durable in the target. */
  onHashed?(sha256s: string[]): void;
}

export interface CopyFailure {
  photoId: string;
  /** Null if the whole photo failed, or if the source knows no SHA-256 for the version. */
  sha256: string | null;
  album: string;
  name: string;
  reason: string;
}

export interface CopiedPhotos {
  /** Versions whose record and bytes the target was found or made to hold. */
  checked: number;
  /** Those of them that had to be copied. */
  copied: number;
  copiedSize: number;
  /** One failure stops nothing else. */
  failed: CopyFailure[];
}

const PHOTOS_AT_ONCE = 32;
/** A thorough survey reads every byte, and progress is told only after it. */
const SURVEY_SIZE = { quick: 250, thorough: 16 };

interface Surveyed {
  photo: PhotoRecord;
  survey: Survey;
}

/** Makes the target hold the source's photos, under the same ids. Both may be in use. */
export async function copyPhotos(
  source: PhotoSource,
  target: PhotoTarget,
  { photoIds, thorough = false, archives = true, signal, onPhoto, onHashed }: CopyPhotosOptions,
): Promise<CopiedPhotos> {
  tuneHeap();
  const report: CopiedPhotos = { checked: 0, copied: 0, copiedSize: 0, failed: [] };
  const supplier: Supplier = {
    detailsOf: source.detailsOf,
    // Single photos are copied just before they leave a phone.
    isReadBack: photoIds !== undefined,
    async *read(versionId: string, scratch?: Uint8Array): AsyncIterable<Uint8Array> {
      for await (const bytes of source.read(versionId, scratch)) {
        signal?.throwIfAborted();
        yield bytes;
      }
    },
  };

  function fail({ id, album, name }: PhotoRecord, reason: string, sha256: string | null = null): void {
    report.failed.push({ photoId: id, sha256, album, name, reason });
  }

  function tally({ photo, survey }: Surveyed, outcomes: Outcome[]): void {
    const hashed = thorough ? survey.held.map(({ sha256 }) => sha256) : [];
    report.checked += survey.held.length;
    for (const outcome of outcomes) {
      if (outcome.kind === 'lost') {
        const version = versionOf(photo, outcome.versionId);
        fail(photo, outcome.reason, onlySha1Of(version) ? null : version.sha256);
        continue;
      }
      report.checked++;
      report.copied++;
      report.copiedSize += outcome.size;
      hashed.push(outcome.sha256);
    }
    if (hashed.length > 0) onHashed?.(hashed);
  }

  async function* surveyed(all: PhotoRecord[]): AsyncIterable<Surveyed> {
    const photos = all.flatMap((photo) => forCopy(photo, archives) ?? []);
    for (let left = photos.length; left < all.length; left++) onPhoto?.();
    const size = thorough ? SURVEY_SIZE.thorough : SURVEY_SIZE.quick;
    for (const batch of batches(photos, size)) {
      signal?.throwIfAborted();
      const surveys = await target.survey(batch, thorough);
      for (const [index, photo] of batch.entries()) {
        const survey = surveys[index];
        if (!survey) throw new Error(`The survey leaves out the photo ${photo.id}`);
        yield { photo, survey };
      }
    }
  }

  /** False if it is worth another try, once the others have gone. */
  async function copy(item: Surveyed, isLastTry: boolean): Promise<boolean> {
    const { photo, survey } = item;
    signal?.throwIfAborted();
    try {
      const outcomes = survey.isCurrent ? [] : await target.receive(photo, survey, supplier);
      if (outcomes) tally(item, outcomes);
      else if (isLastTry) fail(photo, 'The copy holds its picture as another photo. Start a new copy.');
      return outcomes !== null;
    } catch (error) {
      // Stale: a version was purged since the photo was listed, or has another size than its record says.
      if (!hasCode(error, 'stale', 'misuse')) throw error;
      if (isLastTry) fail(photo, error.message);
      return false;
    }
  }

  const waiting = new Set<string>();
  for await (const page of photoIds ? [await source.photos([...new Set(photoIds)])] : source.pages()) {
    await settledMap(surveyed(page), target.photosAtOnce ?? PHOTOS_AT_ONCE, async (item) => {
      waiting.delete(item.photo.id);
      if (!(await copy(item, false))) waiting.add(item.photo.id);
      onPhoto?.();
    });
  }
  if (waiting.size > 0)
    for await (const item of surveyed(await source.photos([...waiting]))) await copy(item, true);
  const albumChanges = photoIds ? [] : await source.albumChanges();
  if (albumChanges.length > 0) await target.receiveAlbumChanges(albumChanges);
  return report;
}

/** Stops at the first failure, but only rejects once nothing is under way, so storage can be closed. */
async function settledMap<T>(
  items: AsyncIterable<T>,
  concurrency: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const errors: unknown[] = [];
  async function* untilFailure(): AsyncIterable<T> {
    try {
      for await (const item of items) {
        if (errors.length > 0) return;
        yield item;
      }
    } catch (error) {
      errors.push(error);
    }
  }
  const attempt = (item: T): Promise<unknown> => work(item).catch((error: unknown) => errors.push(error));
  await pMap(untilFailure(), attempt, { concurrency });
  if (errors.length > 0) throw errors[0];
}
