import { isFromComputer } from '../../shared/albums-folder.ts';
import type { Photo, Version } from '../../shared/photo.ts';

/**
 * The versions that, by the library's own records, a phone no longer has: for a preview, for a later version, or
 * before the photo went to the trash and came back; and those that never were on one.
 * Only a computer that sees the phone knows of others.
 */
export function versionsOffPhones({ versions, versionId, restores }: Photo): Version[] {
  const isHeadGone = restores > 0 || versions.at(-1)?.id !== versionId;
  return versions.filter(
    (version) =>
      version.pins.length > 0 || (version.id === versionId && (isHeadGone || isFromComputer(version))),
  );
}
