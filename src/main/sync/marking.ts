import { hash } from 'node:crypto';
import type { Marking, Stamp } from '../../media/media.ts';
import type { Copy } from '../../shared/photo.ts';
import type { Finding } from '../db/action.ts';
import type { Catalogue } from './catalogue.ts';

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
