import type { PhotoRecord, VersionRecord } from './records.ts';

/** `lead`, with any version that only `other` has kept as history. A copy never loses one. */
export function merge(lead: PhotoRecord, other: PhotoRecord | undefined): PhotoRecord {
  const strays = (other?.versions ?? [])
    .filter((version) => !lead.versions.some(({ id }) => id === version.id))
    .map(
      (version): VersionRecord => (version.state === 'current' ? { ...version, state: 'previous' } : version),
    );
  if (strays.length === 0) return lead;
  return { ...lead, versions: [...lead.versions, ...strays].sort((a, b) => a.createdAt - b.createdAt) };
}

export function without(photo: PhotoRecord, versionId: string): PhotoRecord {
  return { ...photo, versions: photo.versions.filter(({ id }) => id !== versionId) };
}
