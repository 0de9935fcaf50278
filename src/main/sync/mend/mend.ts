import { AlbumenError, explain, hasCode } from '../../../shared/errors.ts';
import type { Source, Unreached } from '../../../shared/good-bytes.ts';
import type { Mending } from '../../../shared/mending.ts';
import type { Copy } from '../../../shared/photo.ts';
import { type Reason, worded } from '../../../shared/reasons.ts';
import type { Context } from '../context.ts';
import { readBack } from '../digest.ts';
import { withRetries } from '../failures.ts';
import type { Phone } from '../phone.ts';
import { protectLater } from '../protect-later.ts';
import { type Found, GoodBytes } from './good-bytes.ts';

export interface MendOptions {
  /** Those that are connected. They are only read. */
  phones?: readonly Phone[];
  /** Stops it between two versions. What was mended by then is still reported. */
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export interface Attempt {
  mended: boolean;
  /** Given even where the library could not take them. */
  found: Found | undefined;
  because: Reason;
}

/** Versions that are recorded as damaged or missing, by album and name. An archive's losses are listed with it. */
export async function damagedVersions({ follower }: Context): Promise<Copy[]> {
  const copies = (await follower.refresh()).copies();
  return [
    ...copies.filter(({ version }) => version.damaged && version.state !== 'purged' && !version.archived),
  ].sort(({ photo: a }, { photo: b }) => a.album.localeCompare(b.album) || a.name.localeCompare(b.name));
}

export async function mend(
  context: Context,
  versionIds: readonly string[],
  { phones = [], signal, onProgress }: MendOptions = {},
): Promise<Mending[]> {
  const catalogue = await context.follower.refresh();
  const copies = versionIds
    .flatMap((id) => catalogue.copy(id) ?? [])
    .filter(({ version }) => version.state !== 'purged');
  const goodBytes = new GoodBytes(context, phones);
  const results: Mending[] = [];
  onProgress?.(0, copies.length);
  for (const copy of copies) {
    if (signal?.aborted) break;
    const { mended, found, because } = await mendUnlessWhole(context, goodBytes, copy).catch(
      (error: unknown): Attempt => ({ mended: false, found: undefined, because: failed(error) }),
    );
    const { id: photoId, album, name } = copy.photo;
    const from = found?.from ?? null;
    results.push(worded({ photoId, versionId: copy.version.id, album, name, mended, from, because }));
    onProgress?.(results.length, copies.length);
  }
  return results;
}

async function mendUnlessWhole(context: Context, goodBytes: GoodBytes, copy: Copy): Promise<Attempt> {
  const { library, sources } = context;
  const { version } = copy;
  try {
    await withRetries(sources, () => readBack(library, version));
  } catch (error) {
    if (!hasCode(error, 'damaged')) throw error;
    return mendVersion(context, goodBytes, copy);
  }
  // Its file was put back by hand. A commit is what clears the mark.
  if (version.damaged && !library.capabilities.mendByHand)
    await heal(context, copy, () => library.read(version.id));
  return { mended: true, found: undefined, because: { code: 'whole-again' } };
}

/** For a version that has just failed to read. Tries each place that has its bytes, until the library has them. */
export async function mendVersion(context: Context, goodBytes: GoodBytes, copy: Copy): Promise<Attempt> {
  const advice = context.library.capabilities.mendByHand;
  const unreached: Unreached[] = [];
  let failure: Attempt | undefined;
  for await (const found of goodBytes.of(copy, unreached)) {
    const { from } = found;
    if (advice) return { mended: false, found, because: { code: 'mend-by-hand', from, advice } };
    try {
      await heal(context, copy, found.read);
      // No plan follows the file that the bytes came from, so none would notice it go.
      await protectLater(context.library, [copy.version.id]);
      return { mended: true, found, because: { code: 'mended', from } };
    } catch (error) {
      if (hasCode(error, 'library-unavailable', 'library-full'))
        return { mended: false, found, because: { code: 'mend-unwritable', from, text: explain(error) } };
      failure = { mended: false, found, because: failed(error, from) };
    }
  }
  return (
    failure ?? { mended: false, found: undefined, because: { code: 'no-good-bytes', unreached, advice } }
  );
}

/** The library takes no bytes but those whose SHA-256 it has on record. */
async function heal({ library, sources }: Context, { version }: Copy, read: Found['read']): Promise<void> {
  const { id: versionId, size, mtime, width, height, source } = version;
  const destination = { kind: 'heal', versionId } as const;
  const commit = { operationId: sources.newId(), destination, mtime, width, height, source };
  const staged = await withRetries(sources, () => library.stage(read(), size));
  try {
    await withRetries(sources, () => staged.commit(commit));
  } finally {
    await staged.release();
  }
  await withRetries(sources, () => readBack(library, version));
}

function failed(error: unknown, from: Source | null = null): Reason {
  return { code: 'mend-failed', from, text: error instanceof AlbumenError ? error.message : explain(error) };
}
