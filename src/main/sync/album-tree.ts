import { memoize } from '../../common/memoize.ts';
import { createdAlbums, isInAlbum, levelsOf, lineageOf, parentOf } from '../../shared/album-path.ts';
import { type AlbumNode, entriesIn, limitedTo, photosIn } from '../../shared/arranging.ts';
import { misuse } from '../../shared/errors.ts';
import { albumsOf, headOf, isLive, type Photo } from '../../shared/photo.ts';
import type { Catalogue } from './catalogue.ts';

export interface TreeNode extends AlbumNode {
  oldest?: Photo;
  newest?: Photo;
}

/** Every album by its path: those with a live photo, those that were created, and all around them. */
export type AlbumTree = Map<string, TreeNode>;

/** Live photos with the entries to write out, and the albums that get a folder even without any. */
export interface ExportContents {
  photos: Photo[];
  albums: string[];
}

/** Each album comes just before its subalbums. */
export function albumTreeOf(catalogue: Catalogue): AlbumTree {
  const tree: AlbumTree = new Map();
  const nodeAt = (path: string): TreeNode => {
    const node = tree.get(path) ?? { path, count: 0, size: 0, subalbums: 0 };
    tree.set(path, node);
    return node;
  };
  const nodesAround = memoize((album: string) => lineageOf(album).map(nodeAt));

  for (const album of createdAlbums(catalogue.albumChanges)) nodesAround(album);
  for (const photo of catalogue.photos().filter(isLive)) {
    for (const node of new Set(albumsOf(photo).flatMap(nodesAround))) {
      node.count++;
      node.size += headOf(photo).size;
      if (!node.oldest || photo.takenAt < node.oldest.takenAt) node.oldest = photo;
      if (!node.newest || newestFirst(photo, node.newest) < 0) node.newest = photo;
    }
  }
  for (const path of tree.keys()) {
    const parent = parentOf(path);
    if (parent !== undefined) nodeAt(parent).subalbums++;
  }
  return new Map([...tree].sort(([a], [b]) => compareLevels(levelsOf(a), levelsOf(b))));
}

/** A burst is taken within one second, and its names count up. */
export function newestFirst(a: Photo, b: Photo): number {
  if (a.takenAt !== b.takenAt) return a.takenAt < b.takenAt ? 1 : -1;
  return Number(a.name < b.name) - Number(a.name > b.name);
}

const { compare } = new Intl.Collator('en', { numeric: true });

function compareLevels(a: string[], b: string[]): number {
  const at = a.findIndex((level, depth) => level !== b[depth]);
  const [one, other] = [a[at], b[at]];
  if (one === undefined || other === undefined) return a.length - b.length;
  return compare(one, other) || (one < other ? -1 : 1);
}

/** By album and name: all live photos, or those of an album and its subalbums. */
export function livePhotos(catalogue: Catalogue, typed?: string): Photo[] {
  const all = [...catalogue.photos().filter(isLive)];
  const photos = typed === undefined ? all : photosIn(all, findAlbum(albumTreeOf(catalogue), typed).path);
  return photos.sort((a, b) => compare(a.album, b.album) || compare(a.name, b.name));
}

/** The whole tree, or the part that is in one album. */
export function treeContents(catalogue: Catalogue, typed?: string): ExportContents {
  const albums = createdAlbums(catalogue.albumChanges);
  if (typed === undefined) return { photos: livePhotos(catalogue), albums };
  const { path } = findAlbum(albumTreeOf(catalogue), typed);
  return {
    photos: livePhotos(catalogue, path).map((photo) => limitedTo(photo, entriesIn(photo, path))),
    albums: albums.filter((album) => isInAlbum(album, path)),
  };
}

/** The album that a person means, who may have typed slashes around it. */
export function findAlbum(tree: AlbumTree, typed: string): TreeNode {
  const album = tree.get(typed) ?? tree.get(typed.replace(/^\/+|\/+$/g, ''));
  if (album) return album;
  throw misuse(`The library has no album ${typed}.`, 'Choose one from its list of albums.');
}
