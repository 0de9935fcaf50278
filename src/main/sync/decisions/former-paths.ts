import type { NamedPhone } from '../../../shared/phone.ts';
import { headOf, isLive, nameIn, type Photo } from '../../../shared/photo.ts';
import { albumFor } from '../album-names.ts';
import type { Context } from '../context.ts';
import { knownAlbums } from '../links.ts';
import { originalNameOf } from '../names.ts';
import { folderOf, nameOf, pathIn } from '../paths.ts';

/** By photo id: where each of these live photos was, for those that the phone has had and has no more. */
export async function formerPaths(
  { index, follower }: Context,
  phone: NamedPhone,
  photoIds: readonly string[],
): Promise<Record<string, string>> {
  const catalogue = await follower.refresh();
  const photos = photoIds.flatMap((id) => catalogue.photo(id) ?? []).filter(isLive);
  const identities = photos.flatMap(({ versions }) => versions.map(({ sha256 }) => sha256));
  const present = new Set(index.assets.withIdentities(phone.id, identities).map(({ identity }) => identity));
  const deletions = new Map(index.assets.formerFiles(phone.id).map((each) => [each.identity, each]));
  const albums = knownAlbums(index, phone);

  function pathOf(photo: Photo): string | undefined {
    if (photo.versions.some(({ sha256 }) => present.has(sha256))) return undefined;
    const [former] = [headOf(photo), ...photo.versions].flatMap(({ sha256 }) => deletions.get(sha256) ?? []);
    if (!former) return undefined;
    const { path, previewSize } = former;
    if (path) return previewSize ? pathIn(folderOf(path), originalNameOf(nameOf(path), photo.name)) : path;
    // The first release recorded no path, so the folder is one that is linked to an album of the photo.
    for (const album of albums) {
      const name = nameIn(photo, albumFor(album, photo));
      if (name) return pathIn(album.path, name);
    }
    return undefined;
  }
  return Object.fromEntries(
    photos.flatMap((photo) => {
      const path = pathOf(photo);
      return path ? [[photo.id, path]] : [];
    }),
  );
}
