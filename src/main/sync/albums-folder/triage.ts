import { type FolderChanges, HOLDS, type Hold, isFromComputer } from '../../../shared/albums-folder.ts';
import { type Copy, isDeleted, nameIn, type Place } from '../../../shared/photo.ts';
import type { Move } from '../../../store/albums/moves.ts';
import type { FoundFile, Survey } from '../../../store/albums/survey.ts';
import { type Catalogue, isSafe } from '../catalogue.ts';

export type Verdict =
  /** The library has these bytes, and nothing is to be done. */
  | { kind: 'stored' | 'new' }
  | { kind: 'edit'; base: Copy }
  /** Saved over a photo, with bytes that are stored and that nobody is asked about. The photo's file comes back. */
  | { kind: 'answered'; copy: Copy }
  | { kind: 'copy'; copy: Copy; place: Place }
  | { kind: 'held'; hold: Hold };

/** Pure: what a file is to the library, as far as its hash tells. */
export function triage(catalogue: Catalogue, { sha256, over, place, held }: FoundFile): Verdict {
  const copy = catalogue.best(sha256);
  const base = over && catalogue.copy(over.versionId);
  if (base) {
    const own = base.photo.versions.filter((version) => version.sha256 === sha256);
    if (own.some(({ id, state }) => id === base.version.id || state === 'waiting')) return { kind: 'stored' };
    // An earlier version that is saved over the current one is an edit like any other.
    const isHistory = own.length > 0 && own.every((each) => each.state === 'previous' || isDeleted(each));
    if (copy && isSafe(copy) && !isHistory) return { kind: 'answered', copy };
    if (held && (held !== 'uncompared' || base.version.damaged)) return { kind: 'held', hold: held };
    return copy && own.length === 0 && isDeleted(copy.version)
      ? { kind: 'held', hold: 'deleted' }
      : { kind: 'edit', base };
  }
  if (copy && isDeleted(copy.version)) return { kind: 'held', hold: 'deleted' };
  if (copy) {
    const joins = place && copy.version.state === 'current' && nameIn(copy.photo, place.album) === undefined;
    return joins ? { kind: 'copy', copy, place } : { kind: 'stored' };
  }
  if (held === 'stamped') return { kind: 'held', hold: held };
  return place ? { kind: 'new' } : { kind: 'held', hold: 'no-album' };
}

export type Offer = Move & { isCopy?: true };

/** The survey's moves, and the files that are copies of a photo in an album that lacks it. */
export function offersOf(catalogue: Catalogue, { files, moves }: Survey): Offer[] {
  const copies = files.flatMap((found): Offer[] => {
    const verdict = triage(catalogue, found);
    if (verdict.kind !== 'copy') return [];
    const [{ photo, version }, { path, sha256, size }] = [verdict.copy, found];
    const { id: photoId, album, name } = photo;
    const file = { photoId, versionId: version.id, album, name, path: `${album}/${name}`, sha256, size };
    return [{ from: file.path, to: path, files: [{ file, path, place: verdict.place }], isCopy: true }];
  });
  return [...moves, ...copies];
}

export function waitingEdits(catalogue: Catalogue): Copy[] {
  return catalogue.inState('waiting').filter(({ version }) => isFromComputer(version));
}

export function changesOf(catalogue: Catalogue, survey: Survey): FolderChanges {
  const verdicts = survey.files.map((file) => ({
    path: file.path,
    size: file.size,
    ...triage(catalogue, file),
  }));
  return {
    unstored: verdicts
      .filter(({ kind }) => kind === 'new' || kind === 'edit')
      .map(({ path, size, kind }) => ({ path, size, isEdit: kind === 'edit' })),
    edits: waitingEdits(catalogue).map(({ photo: { album, name }, version: { id, size } }) => ({
      album,
      name,
      versionId: id,
      size,
    })),
    moves: offersOf(catalogue, survey).map(({ from, to, albums, files, isCopy }) => ({
      kind: isCopy ? 'copy' : albums ? 'album' : 'photo',
      from,
      to,
      count: files.length,
    })),
    held: verdicts.flatMap((each) =>
      each.kind === 'held' ? { path: each.path, reason: HOLDS[each.hold] } : [],
    ),
    waiting: survey.waiting,
  };
}
