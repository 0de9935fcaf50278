import { phoneNameOf } from '../../../shared/mtp.ts';
import { albumsOf, type Copy, headOf } from '../../../shared/photo.ts';
import { albumTest } from '../album-names.ts';
import { RESCUED_ALBUM } from '../catalogue.ts';
import { once } from '../once.ts';
import { folderOf } from '../paths.ts';
import { otherPhotos } from './lookup.ts';
import { type Snapshots, unchangedContentOf } from './snapshot.ts';

/**
 * Ids of the live versions that came from this phone, and that its linked albums no longer hold: deleted
 * by a person, edited, overwritten or moved out of sight. Pinned ones are left out. That another phone once had
 * one proves nothing.
 */
export function originalsOffPhone(
  { phone, index, library }: Pick<Snapshots, 'phone' | 'index' | 'library'>,
  phoneName: string,
): string[] {
  const heldContents = new Set<string>();
  const unhashedSizes = new Set<number>();
  for (const { files } of phone.albums) {
    for (const { file, fingerprint, unchangedVersion } of files) {
      if (unchangedVersion) continue;
      if (fingerprint) heldContents.add(fingerprint.sha256);
      else unhashedSizes.add(file.size);
    }
  }
  const unchangedContents = once(
    () =>
      new Set(
        phone.albums.flatMap(({ files }) => files.map((scanned) => unchangedContentOf(scanned)?.sha256)),
      ),
  );
  const isOffPhone = ({ state, sha256, size, pins }: Copy['version']): boolean =>
    state === 'current' &&
    pins.length === 0 &&
    !heldContents.has(sha256) &&
    !unhashedSizes.has(size) &&
    !unchangedContents().has(sha256);

  const listed = phone.albums.filter(({ unlisted }) => unlisted === null);
  const folders = new Set(listed.map(({ album }) => album.path));
  const isListed = albumTest(listed.map(({ album }) => album));
  const isUnlisted = albumTest(
    phone.albums.filter(({ unlisted }) => unlisted !== null).map(({ album }) => album),
  );
  // A sync lists every linked folder, so it can also speak for a photo that has been moved to another album.
  const isWhole = phone.outside !== null;
  // A rescue may have been interrupted before it protected its photo.
  const isSeen = (album: string): boolean =>
    (isWhole || album === RESCUED_ALBUM || isListed(album)) && !isUnlisted(album);

  const found = new Set<string>();
  for (const { path, identity, versionId } of index.assets) {
    const version = folders.has(folderOf(path)) && library.best(identity, versionId)?.version;
    if (version && isOffPhone(version)) found.add(version.id);
  }
  // The index forgets a file soon after it has gone, and may itself have been lost.
  for (const photo of otherPhotos({ index, library }, phoneName)) {
    const head = headOf(photo);
    if (phoneNameOf(head) === phoneName && isOffPhone(head) && albumsOf(photo).some(isSeen))
      found.add(head.id);
  }
  return [...found];
}
