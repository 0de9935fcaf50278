import type { Marking, Stamp } from '../../media/media.ts';
import type { Copy } from '../../shared/photo.ts';
import type { Finding } from '../db/action.ts';
import type { Catalogue } from './catalogue.ts';

export function stampOf(marking: Marking): Stamp | undefined {
  return marking && marking !== 'garbled' ? marking.stamp : undefined;
}

/** The stamp of a file that is, to the byte, a preview as Albumen wrote it. */
export function sealedStampOf(marking: Marking): Stamp | undefined {
  return marking && marking !== 'garbled' && marking.sealed ? marking.stamp : undefined;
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
  return {
    kind: 'altered-preview',
    evidence: { code: 'altered-preview', name: stamp?.name },
    versionId: (stamp && library.best(stamp.hash)?.version.id) ?? null,
  };
}

/** Why a file whose content was deleted in the library is held. */
export function deletedFinding({ photo, version }: Copy): Finding {
  if (version.locked)
    return { kind: 'refused', evidence: { code: 'locked-in-library' }, versionId: version.id };
  const purged = version.state === 'purged';
  const trashed = version.trash?.reason ?? 'deleted';
  return {
    kind: 'deleted',
    evidence: { code: 'deleted-in-library', album: photo.album, name: photo.name, purged, trashed },
    versionId: version.id,
  };
}
