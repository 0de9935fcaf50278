export const SCHEME = 'albumen';

/** The longer side of each size of picture, in pixels. `full` is the most that Chromium draws as one texture. */
export const PICTURE_EDGES = { tile: 384, large: 2048, full: 16_384 } as const;

export type PictureSize = keyof typeof PICTURE_EDGES;

export const VERSION_PICTURE = 'version.';

/** The picture id of a library version. Main hands out the ids of phones' files. */
export function versionPicture(versionId: string): string {
  return VERSION_PICTURE + versionId;
}

export function pictureUrl(picture: string, size: PictureSize): string {
  return `${SCHEME}://picture/${size}/${encodeURIComponent(picture)}`;
}

/** A video goes by the same id as its picture. */
export function videoUrl(picture: string): string {
  return `${SCHEME}://video/${encodeURIComponent(picture)}`;
}
