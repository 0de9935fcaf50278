export const SCHEME = 'albumen';

/** The longer side of each size of picture, in pixels. */
export const PICTURE_EDGES = { tile: 384, large: 2048 } as const;

export type PictureSize = keyof typeof PICTURE_EDGES;

export const VERSION_PICTURE = 'version.';

/** The picture id of a library version. Main hands out the ids of phones' files. */
export function versionPicture(versionId: string): string {
  return VERSION_PICTURE + versionId;
}

export function pictureUrl(picture: string, size: PictureSize): string {
  return `${SCHEME}://picture/${size}/${encodeURIComponent(picture)}`;
}
