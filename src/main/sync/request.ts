import { mediaKindOf } from '../../shared/media-kind.ts';
import type { Album } from '../../shared/phone.ts';
import type { PlanRequest } from '../../shared/plan.ts';
import { albumAt, notLinked } from './albums.ts';
import type { PhoneContext } from './context.ts';
import { knownAlbums, type Links } from './links.ts';
import { once } from './once.ts';
import { folderOf, normalisePath } from './paths.ts';

export function normalised(request: PlanRequest): PlanRequest {
  const tidy = (paths: string[]): string[] => [...new Set(paths.map(normalisePath))];
  if ('formerPaths' in request) return request;
  if (request.goal === 'send') return { ...request, folder: normalisePath(request.folder) };
  if (request.goal !== 'sync') return { ...request, paths: tidy(request.paths) };
  return { ...request, albums: request.albums && tidy(request.albums) };
}

/** The albums that a request names. Originals can be brought to a folder that is not linked. Anything else needs a link. */
export function albumsFor(context: PhoneContext, links: Links, request: PlanRequest): Album[] {
  const albumOf = (folder: string): Album =>
    links.album(folder) ?? albumAt(context, context.phone.info, folder);
  if ('formerPaths' in request)
    return [...new Set(Object.values(request.formerPaths).map(folderOf))].map(albumOf);
  if (request.goal === 'send') return [albumOf(request.folder)];
  const paths = request.goal === 'sync' ? (request.albums ?? []) : request.paths;
  // A folder may be named like a photo.
  const known = once(() => new Set(knownAlbums(context.index, context.phone.info).map(({ path }) => path)));
  const isFile = (path: string): boolean =>
    !!(mediaKindOf(path) ?? context.index.assets.at(context.phone.info.id, path));
  const folders = new Set(paths.map((path) => (!isFile(path) || known().has(path) ? path : folderOf(path))));
  const unlinked = [...folders].find((folder) => !links.of(folder));
  if (unlinked && request.goal !== 'restore') throw notLinked(unlinked);
  return [...folders].map(albumOf);
}
