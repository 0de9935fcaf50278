// A sidecar is stored as a record of its own, in an album that names its photo. So it has versions, a place in the
// log and second copies like any other record, and stays with its photo through every move and rename.

import { extensionOf, isRaw, mediaKindOf, stemOf } from './media-kind.ts';
import type { Place } from './photo.ts';

const ALBUMS = '.sidecars/';
/** Apple's `IMG_O1.AAE` holds the camera's own adjustments to `IMG_1`. */
const CAMERAS_OWN = /^(IMG_)O(?=\d.*\.aae$)/i;

export function isSidecarName(name: string): boolean {
  return /\.(xmp|aae)$/i.test(name);
}

export function sidecarAlbumOf(photoId: string): string {
  return ALBUMS + photoId;
}

export function isSidecarAlbum(album: string): boolean {
  return album.startsWith(ALBUMS);
}

export function isSidecar({ album, name }: Place): boolean {
  return isSidecarAlbum(album) && isSidecarName(name);
}

/** Equal for two names of the same sidecar of a photo, whatever the photo is called. */
export function formOf(name: string): string {
  const style = mediaKindOf(stemOf(name)) ? 'whole' : CAMERAS_OWN.test(name) ? 'own' : 'stem';
  return `${style}.${extensionOf(name)}`;
}

/** What a sidecar is called beside a photo of this name. */
export function sidecarNameBeside(photoName: string, name: string): string {
  const extension = name.slice(stemOf(name).length);
  if (mediaKindOf(stemOf(name))) return photoName + extension;
  const stem = stemOf(photoName);
  if (!CAMERAS_OWN.test(name)) return stem + extension;
  return (/^IMG_/i.test(stem) ? stem.replace(/^(IMG_)O?/i, `$1${name[4]}`) : `${stem}_O`) + extension;
}

/** Finds a sidecar's photo among one folder's files. Of several with its stem, a raw file comes first and a video last. */
export function ownerFinder<File>(
  files: readonly File[],
  nameOf: (file: File) => string,
): (sidecarName: string) => File | undefined {
  const fold = (name: string): string => name.normalize().toLowerCase();
  const ranked = files.map((file) => {
    const name = fold(nameOf(file));
    // The preview of a.heic is a.heic.jpg.
    const original = mediaKindOf(stemOf(name)) ? stemOf(name) : name;
    const rank = isRaw(original) ? 0 : mediaKindOf(original) === 'video' ? 2 : 1;
    return { file, name, original, rank };
  });
  const owners = new Map<string, File>();
  for (const { file, name, original } of ranked.sort((a, b) => b.rank - a.rank))
    for (const key of [stemOf(original), stemOf(name)]) owners.set(key, file);
  for (const { file, name } of ranked) owners.set(name, file);
  return (name) =>
    owners.get(fold(stemOf(name))) ?? owners.get(fold(stemOf(name.replace(CAMERAS_OWN, '$1'))));
}
