import type { Sparing } from '../shared/decisions.ts';
import type { CommandCall } from '../shared/ipc/commands.ts';
import { albumsOf, type Copy, headOf, onlySha1Of, type Photo, type Version } from '../shared/photo.ts';
import { bytes, columns, placeOf, when } from './format.ts';
import { tell } from './terminal.ts';

function knownSha256(version: Version): string | null {
  return onlySha1Of(version) ? null : version.sha256;
}

export function versionJson(version: Version): Record<string, unknown> {
  return { ...version, sha256: knownSha256(version) };
}

/** The fields that every listed photo or version has. */
export function copyJson({ photo, version }: Copy): Record<string, unknown> {
  const { id, album, name, takenAt, takenOffset } = photo;
  const { size, mtime, width, height, damaged } = version;
  return {
    id,
    album,
    name,
    albums: albumsOf(photo),
    sha256: knownSha256(version),
    takenAt,
    takenOffset,
    versionId: version.id,
    size,
    mtime,
    width,
    height,
    damaged,
    ...(version.archived && { archived: true }),
  };
}

export function photoJson(photo: Photo): Record<string, unknown> {
  return copyJson({ photo, version: headOf(photo) });
}

export async function warnOfLastCopies(call: CommandCall): Promise<void> {
  const items = await call('trash.allLastCopies');
  tell(
    items.map(
      ({ id, photo }) =>
        `Warning: the only original of ${placeOf(photo)} is in the trash, and a phone has just its preview. ` +
        `Bring it back with: albumen trash restore ${id}`,
    ),
  );
}

export function pixelsOf({ width, height }: Version): string {
  return width === null || height === null ? '' : `${width}×${height}`;
}

export function versionLines(versions: Version[]): string[] {
  return columns([
    ['VERSION', 'STATE', 'ADDED', 'SIZE', 'PIXELS', 'FROM'],
    ...versions.map((version) => [
      version.id,
      version.damaged ? `${version.state}, damaged` : version.locked ? 'locked' : version.state,
      when(version.createdAt),
      bytes(version.size),
      pixelsOf(version),
      version.source,
    ]),
  ]);
}

export function sparedLine(place: string, { kind, evidence }: Sparing): string {
  return kind === 'displaced'
    ? `the original of ${place} is in the trash, and a degraded copy has its place. See: albumen repair`
    : `${place} is in the trash, and may be the last good copy. ${evidence}`;
}
