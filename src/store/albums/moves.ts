import { posix } from 'node:path';
import { isInAlbum, levelsOf } from '../../shared/album-path.ts';
import type { Place } from '../../shared/photo.ts';
import type { AlbumFile } from './ledger.ts';

export interface MovedFile {
  file: Pick<AlbumFile, 'photoId' | 'versionId' | 'album' | 'name' | 'path' | 'sha256' | 'size'>;
  path: string;
  place: Place;
}

/** One file, or with `albums` all those of a folder that was renamed or moved. */
export interface Move {
  from: string;
  to: string;
  albums?: { from: string; to: string };
  files: MovedFile[];
}

/** Takes files together where their folder is gone, and all that is left of it went to one place. */
export function groupMoves(moved: MovedFile[], folders: ReadonlySet<string>): Move[] {
  const verdicts = new Map<string, boolean>();
  const isWhole = (from: string, to: string): boolean => {
    const key = `${from}\0${to}`;
    if (!verdicts.has(key)) {
      const follows = ({ file, path }: MovedFile): boolean =>
        !isInAlbum(file.path, from) || path === to + file.path.slice(from.length);
      verdicts.set(key, !folders.has(from) && !isInAlbum(to, from) && moved.every(follows));
    }
    return verdicts.get(key) === true;
  };

  const moves = new Map<string, Move>();
  for (const each of moved) {
    const move = folderMovesOf(each).find(({ from, to }) => isWhole(from, to)) ?? {
      from: each.file.path,
      to: each.path,
    };
    if (!moves.get(move.from)?.files.push(each)) moves.set(move.from, { ...move, files: [each] });
  }
  return [...moves.values()];
}

/** The changes to one folder that would explain it, outermost first. */
function folderMovesOf({ file, path, place }: MovedFile): Omit<Move, 'files'>[] {
  const [from, to] = [posix.dirname(file.path).split('/'), posix.dirname(path).split('/')];
  const candidates: Omit<Move, 'files'>[] = [];
  while (from.length > 0 && to.length > 0) {
    const albums = {
      from: levelsOf(file.album).slice(0, from.length).join('/'),
      to: levelsOf(place.album).slice(0, to.length).join('/'),
    };
    candidates.unshift({ from: from.join('/'), to: to.join('/'), albums });
    if (from.pop() !== to.pop()) break;
  }
  return candidates;
}
