import type { PhotoRecord, VersionRecord } from '../core/records.ts';

/**
 * The photo as a copy is given it, or null if it is not. A copy stores all that it records, so nothing in it is
 * archived. It is told nothing of a file that has left an archive, and so keeps whatever it has of that.
 */
export function forCopy(photo: PhotoRecord, withArchives: boolean): PhotoRecord | null {
  if (!photo.versions.some(({ archived }) => archived)) return photo;
  const isWanted = ({ archived, damaged, trashReason }: VersionRecord): boolean =>
    !archived || (withArchives && !damaged && trashReason !== 'withdrawn');
  if (!photo.versions.some(isWanted)) return null;
  const versions = photo.versions.filter((version) => isWanted(version) || version.id === photo.versionId);
  return { ...photo, versions: versions.map(({ archived, ...version }) => version) };
}
