// What has left an archive, and getting it back.

import type { LostFile, Recovered } from '../../shared/archives.ts';
import { hasCode, misuse } from '../../shared/errors.ts';
import { type Copy, isDeleted } from '../../shared/photo.ts';
import { worded } from '../../shared/reasons.ts';
import type { Archives } from '../../store/archive/archives.ts';
import type { Context } from './context.ts';
import type { Library } from './library.ts';
import { GoodBytes } from './mend/good-bytes.ts';
import { type MendOptions, mendVersion } from './mend/mend.ts';
import { placesOf } from './status/places.ts';

export function ownArchivesOf({ ownArchives, archives, location }: Library): Archives {
  if (ownArchives) return ownArchives;
  if (!archives) {
    const message = `The library at ${location} cannot have archives.`;
    throw misuse(
      message,
      'They need a library in a folder, on this computer or on an Albumen server. Immich has external libraries of its own.',
    );
  }
  throw misuse(
    `The library is on the server ${location}, so its archives are added and scanned there.`,
    'Run "albumen archive" on the server, with ALBUMEN_LIBRARY set to its data folder.',
  );
}

/** Each with the places that still have its original. */
export async function lostFiles(context: Context, which: string, limit?: number): Promise<LostFile[]> {
  const losses = ownArchivesOf(context.library).losses(which).slice(0, limit);
  if (losses.length === 0) return [];
  const catalogue = await context.follower.refresh();
  const copies = losses.map(({ sha256 }) => catalogue.best(sha256));
  const known = copies.filter((copy) => copy !== undefined);
  const places = await placesOf(context, known, { phones: [], verifiedAt: null });
  const placesByCopy = new Map(known.map((copy, at) => [copy, places[at] ?? []]));
  const phones = context.index.albums.phones();
  return losses.map((loss, at): LostFile => {
    const copy = copies[at];
    const originals = context.index.assets
      .withIdentity(loss.sha256)
      .filter(({ previewSha256 }) => !previewSha256);
    const keptIn = [
      ...((copy && placesByCopy.get(copy)) ?? [])
        .filter(
          ({ kind, state, hashedAt }) =>
            state === 'original' || (kind === 'copy' && state === 'away' && hashedAt !== null),
        )
        .map(({ kind, location }) => ({ kind, location })),
      ...phones
        .filter(({ id }) => originals.some(({ phoneId }) => phoneId === id))
        .map(({ name }) => ({ kind: 'phone' as const, location: name })),
    ];
    return { ...loss, photoId: copy?.photo.id ?? null, keptIn };
  });
}

export interface RecoverOptions extends MendOptions {
  /** Every photo of the archive, and not only those that it has lost. */
  everything?: boolean;
}

/** Has the library store them itself, from wherever they are whole. Nothing is written to the archive. */
export async function recover(
  context: Context,
  which: string,
  options: RecoverOptions = {},
): Promise<Recovered[]> {
  const { everything = false, phones = [], signal, onProgress } = options;
  const { library, follower } = context;
  const archives = ownArchivesOf(library);
  const losses = archives.losses(which);
  const contents = new Set([
    ...losses.map(({ sha256 }) => sha256),
    ...(everything ? archives.contents(which) : []),
  ]);
  const catalogue = await follower.refresh();
  const lost = new Set(losses.map(({ sha256 }) => sha256));
  const wanted = [...contents]
    .flatMap((sha256) => catalogue.best(sha256) ?? [])
    .filter(({ version }) => !isDeleted(version) && (version.archived || lost.has(version.sha256)));
  const goodBytes = new GoodBytes(context, phones);

  async function recoverOne(copy: Copy): Promise<Pick<Recovered, 'recovered' | 'because'>> {
    const { id, archived, damaged } = copy.version;
    try {
      if (!archived) await library.checkSize(id, copy.version.size);
      else if (!damaged) await library.protect?.(id);
      if (!damaged)
        return { recovered: true, because: { code: archived ? 'copied-from-archive' : 'library-has-it' } };
    } catch (error) {
      if (!hasCode(error, 'damaged', 'file-unavailable')) throw error;
    }
    const { mended, found, because } = await mendVersion(context, goodBytes, copy);
    if (mended && found) {
      // No phone may have it, so a save under Albums must not reach the stored file.
      await library.protectLater?.([id]);
      return { recovered: true, because: { code: 'recovered', from: found.from } };
    }
    return {
      recovered: false,
      because:
        because.code === 'no-good-bytes' ? { code: 'not-recovered', unreached: because.unreached } : because,
    };
  }

  const results: Recovered[] = [];
  const back = new Set<string>();
  for (const copy of wanted) {
    if (signal?.aborted) break;
    const outcome = await recoverOne(copy);
    const { id: photoId, album, name } = copy.photo;
    if (outcome.recovered) back.add(copy.version.sha256);
    const file = outcome.recovered && !everything ? ((await library.fileOf?.(photoId)) ?? null) : null;
    results.push(worded({ photoId, album, name, file, ...outcome }));
    onProgress?.(results.length, wanted.length);
  }
  // An altered file is still in the archive, and stays listed until it is put right or accepted.
  for (const { kind, sha256 } of losses) if (kind === 'altered') back.delete(sha256);
  await archives.forget(which, back);
  return results;
}
