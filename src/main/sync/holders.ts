import { memoize } from '../../common/memoize.ts';
import type { Photo } from '../../shared/photo.ts';
import type { Index } from '../db/index.ts';
import { albumFor } from './album-names.ts';
import { linksOf } from './links.ts';
import { folderOf } from './paths.ts';

/** The albums in which some linked file, of any phone but `except`, stands on a photo. */
export function holdersIn(index: Index, except?: string): (photo: Photo) => string[] {
  const linksFor = memoize((id: string) =>
    linksOf(index, index.albums.phones().find((phone) => phone.id === id) ?? { id, name: id }),
  );
  return (photo) =>
    photo.versions
      .flatMap(({ sha256 }) => index.assets.withIdentity(sha256))
      .flatMap(({ phoneId, path }) => {
        const album = phoneId === except ? undefined : linksFor(phoneId).album(folderOf(path));
        return album ? albumFor(album, photo) : [];
      });
}
