import { hash } from 'node:crypto';
import type { Marking, Stamp } from '../../media/media.ts';
import { type Copy, headOf, isLive } from '../../shared/photo.ts';
import type { Finding } from '../db/action.ts';
import type { Catalogue } from './catalogue.ts';
import { previewNameOf } from './names.ts';

export function stampOf(marking: Marking): Stamp | undefined {
  return marking && marking !== 'garbled' ? marking.stamp : undefined;
}

/** The stamp of a file that is, to the byte, a preview as Albumen wrote it, or as a person has kept it. */
export function sealedStampOf(marking: Marking): Stamp | undefined {
  return marking && marking !== 'garbled' && marking.sealed ? marking.stamp : undefined;
}

export function isRetagged(marking: Marking): boolean {
  return marking !== null && marking !== 'garbled' && marking.retagged === true;
}

/**
 * What the index and the pins record of a retagged preview, in place of its hash. Bytes that they know by
 * hash count as exact, and a restore would overwrite those unsaved.
 */
export function retaggedKey(sha256: string): string {
  return hash('sha256', `retagged ${sha256}`);
}

/** Whether a stamp's original is, or should be, in this library. */
export function belongsHere(stamp: Stamp, library: Catalogue): boolean {
  return stamp.library === library.libraryId || library.best(stamp.hash) !== undefined;
}

/** Why a marked file that is not an exact preview of this library is held. */
export function markedFinding(marking: NonNullable<Marking>, library: Catalogue): Finding {
  const stamp = stampOf(marking);
  if (stamp && !belongsHere(stamp, library)) {
    return {
      kind: 'foreign-preview',
      evidence: { code: 'foreign-preview', name: stamp.name },
      versionId: null,
    };
  }
  const versionId = (stamp && library.best(stamp.hash)?.version.id) ?? null;
  return stamp && isRetagged(marking)
    ? { kind: 'retagged-preview', evidence: { code: 'retagged-preview', name: stamp.name }, versionId }
    : { kind: 'altered-preview', evidence: { code: 'altered-preview', name: stamp?.name }, versionId };
}

/** Why a file whose content was deleted in the library is held. */
export function deletedFinding(copy: Copy, library: Catalogue, name: string): Finding {
  const { photo, version } = copy;
  if (version.locked)
    return { kind: 'refused', evidence: { code: 'locked-in-library' }, versionId: version.id };
  const original = version.trash?.reason === 'degraded' && repairedBy(copy, library, name);
  if (original) {
    const evidence = { code: 'repaired', album: original.photo.album, name: original.photo.name } as const;
    return { kind: 'degraded', evidence, versionId: original.version.id };
  }
  const purged = version.state === 'purged';
  const trashed = version.trash?.reason ?? 'deleted';
  return {
    kind: 'deleted',
    evidence: { code: 'deleted-in-library', album: photo.album, name: photo.name, purged, trashed },
    versionId: version.id,
  };
}

/** The original that Repair put in a degraded copy's place, found as Repair found it. `name` is the copy's on the phone. */
function repairedBy({ photo, version }: Copy, library: Catalogue, name: string): Copy | undefined {
  const ranked = library
    .photos()
    .filter((other) => isLive(other) && headOf(other).size > version.size)
    .map((other) => {
      const signs = [
        other.id === photo.id,
        [name, photo.name].includes(previewNameOf(other.name) ?? other.name),
        other.takenAt === photo.takenAt,
        headOf(other).mtime === version.mtime,
      ];
      const rank = signs.reduce((sum, sign) => sum * 2 + Number(sign), 0);
      return { other, rank: rank && rank * 2 + Number(other.album === photo.album) };
    })
    .filter(({ rank }) => rank > 0);
  const [best, next] = [...ranked].sort((a, b) => b.rank - a.rank);
  return best && best.rank !== next?.rank ? { photo: best.other, version: headOf(best.other) } : undefined;
}
