// A library album is known by its path, such as `2015/Day 1`.

import { type AlbumenError, misuse } from './errors.ts';
import type { AlbumChange } from './library.ts';

export const MAX_ALBUM_LENGTH = 1024;

function isLevel(part: string): boolean {
  return part !== '' && part !== '.' && part !== '..';
}

/** An album's levels, outermost first. A name that is no path, as the first release allowed, is one level. */
export function levelsOf(album: string): string[] {
  const parts = album.split('/');
  return parts.every(isLevel) ? parts : [album];
}

/** An album as a person typed it, without needless slashes. Refuses what is no path. */
export function albumPath(typed: string): string {
  const parts = typed.split('/').filter((part) => part !== '');
  const refuse = (message: string): AlbumenError =>
    misuse(message, 'Give a name, or names with slashes between them: 2024/Trip');
  if (parts.length === 0 || parts.some((part) => part.trim() === ''))
    throw refuse('An album needs a name at each level.');
  if (!parts.every(isLevel)) throw refuse(`${typed} cannot be an album: no level may be “.” or “..”.`);
  const path = parts.join('/');
  if (path.length > MAX_ALBUM_LENGTH)
    throw refuse(`An album’s path can have at most ${MAX_ALBUM_LENGTH} characters.`);
  return path;
}

/** The album and all that it is inside, outermost first. */
export function lineageOf(album: string): string[] {
  return levelsOf(album).map((_, depth, levels) => levels.slice(0, depth + 1).join('/'));
}

/** Undefined for an outermost album. */
export function parentOf(album: string): string | undefined {
  return lineageOf(album).at(-2);
}

/** Whether it is `outer` itself or one of its subalbums. */
export function isInAlbum(album: string, outer: string): boolean {
  return album === outer || (album.startsWith(`${outer}/`) && levelsOf(album).length > 1);
}

/** What an album is called after these changes. */
export function renamedAlbum(album: string, changes: readonly Pick<AlbumChange, 'from' | 'to'>[]): string {
  let path = album;
  for (const { from, to } of changes) {
    if (from !== null && to !== null && isInAlbum(path, from)) path = to + path.slice(from.length);
  }
  return path;
}

function afterChange(albums: string[], change: AlbumChange): string[] {
  const { from, to } = change;
  if (from === null) return to === null ? albums : [...albums, to];
  if (to === null) return albums.filter((album) => !isInAlbum(album, from));
  return albums.map((album) => renamedAlbum(album, [change]));
}

/** The albums that people have created and not removed. They exist even with no photo. */
export function createdAlbums(changes: readonly AlbumChange[]): string[] {
  return [...new Set(changes.reduce(afterChange, []))];
}

/** Every path that such an album has had. */
export function everCreatedAlbums(changes: readonly AlbumChange[]): string[] {
  const ever = new Set<string>();
  let albums: string[] = [];
  for (const change of changes) {
    albums = afterChange(albums, change);
    for (const album of albums) ever.add(album);
  }
  return [...ever];
}
