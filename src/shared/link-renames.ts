import { isInAlbum, renamedAlbum } from './album-path.ts';
import type { AlbumRename, Link, Naming } from './phone.ts';

/** The naming that gives each photo the album that this one would, under its new name. */
export function namingAfter<Named extends Naming>(naming: Named, rename: AlbumRename): Named {
  const { libraryAlbum, template, renames } = naming;
  if (!template && !renames && isInAlbum(libraryAlbum, rename.from))
    return { ...naming, libraryAlbum: renamedAlbum(libraryAlbum, [rename]) };
  // Every album that it gives is in this one.
  const outer = template ? libraryAlbum.replace(/\/?[^/]*\{.*/s, '') : libraryAlbum;
  const mayApply = renames || outer === '' || isInAlbum(rename.from, outer) || isInAlbum(outer, rename.from);
  return mayApply ? { ...naming, renames: [...(renames ?? []), rename] } : naming;
}

export function linkAfter(link: Link, rename: AlbumRename): Link {
  const formerly = link.formerly?.map((naming) => namingAfter(naming, rename));
  return { ...namingAfter(link, rename), ...(formerly && { formerly }) };
}
