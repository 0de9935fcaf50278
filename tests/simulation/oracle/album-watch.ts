import { posix } from 'node:path';
import type { PhotoRecord } from '../../../src/store/core/records.ts';
import { SUBFOLDERS } from '../world.ts';
import type { Facts } from './facts.ts';
import type { Permit } from './permit.ts';

/** The decisions that may change which albums hold a photo. */
export const ARRANGING = { addToAlbum: 1, moveToAlbum: 1, takeOutOfAlbum: 0.7, renameAlbum: 1 };

export const entriesOf = (photo: PhotoRecord) =>
  [photo, ...(photo.alsoIn ?? [])].map(({ album, name }) => ({ album, name }));

/** Albums are only ever renamed by moving them into others, so each keeps the name of its folder. */
export const isAlbumOf = (album: string, path: string) =>
  posix.basename(album) === posix.basename(posix.dirname(path));

/** Checks that a sync changes only the entries of the files that it was shown to act on. */
export function checkEntries(
  before: PhotoRecord,
  after: PhotoRecord,
  active: Permit[],
  facts: Facts,
  pathsOf: (phone: number, digest: string) => string[],
) {
  const [was, is] = [entriesOf(before), entriesOf(after)];
  if (new Set(is.map(({ album }) => album)).size < is.length)
    facts.violate(`${after.name} is in one album twice.`);
  if (active.some(({ decision }) => decision in ARRANGING)) return;
  const lacking = (some: typeof was, others: typeof was) =>
    some.filter((one) => !others.some(({ album, name }) => album === one.album && name === one.name));

  const actions = active.flatMap((permit) =>
    permit.actions
      .filter(({ versionId, kind, path }) =>
        after.versions.some(
          ({ id, sha256 }) => id === versionId || (kind === 'upload' && permit.seen.get(path)?.has(sha256)),
        ),
      )
      .map((action) => ({ ...action, permit })),
  );
  const gained = lacking(is, was);
  for (const { album, name } of gained) {
    const adds = ({ kind, path }) =>
      ['link', 'upload', 'rename', 'markPreview'].includes(kind) && isAlbumOf(album, path);
    if (!actions.some(adds)) facts.violate(`${album}/${name} was added unreviewed.`);
  }

  const head = after.versions.find(({ id }) => id === after.versionId);
  const lost = lacking(was, is);
  const renames = actions.filter(({ kind }) => kind === 'rename');
  const removals = actions.filter(({ kind }) => kind === 'trash');
  if (lost.length > renames.length && removals.length === 0)
    facts.violate(`${lost.map(({ album, name }) => `${album}/${name}`)} was renamed unreviewed.`);
  const causes = [...renames, ...removals].map(({ permit }) => permit);
  if (causes.length === 0 || causes.some(({ raced }) => raced)) return;
  for (const { album, name } of lost) {
    const hasLeft = !is.some((entry) => isAlbumOf(entry.album, `${album}/${name}`));
    // Two subfolders share a name, so their albums are told apart by the whole path.
    const isIts = (path: string) =>
      SUBFOLDERS.includes(posix.dirname(path))
        ? album.endsWith(posix.dirname(path).replace('DCIM/', ''))
        : isAlbumOf(album, path);
    const stands = ({ phone }: Permit) => pathsOf(phone, head.sha256).some(isIts);
    if (hasLeft && causes.every(stands))
      facts.violate(`${name} left ${album}, though its folder on the phone still has it.`);
  }
}
