import { mediaKindOf } from '../../shared/media-kind.ts';
import type { Album } from '../../shared/phone.ts';
import type { PlanRequest } from '../../shared/plan.ts';
import { albumAt, notLinked } from './albums.ts';
import type { PhoneContext } from './context.ts';
import { folderOf, normalisePath } from './paths.ts';

export function normalised(request: PlanRequest): PlanRequest {
  const tidy = (paths: string[]): string[] => [...new Set(paths.map(normalisePath))];
  if (request.goal === 'send') return { ...request, folder: normalisePath(request.folder) };
  if (request.goal !== 'sync') return { ...request, paths: tidy(request.paths) };
  return { ...request, albums: request.albums && tidy(request.albums) };
}

/** Originals can be brought to a folder that is not linked. Anything else needs a link. */
export function albumsFor(context: PhoneContext, request: PlanRequest): Album[] {
  const { info } = context.phone;
  if (request.goal === 'send') return [albumAt(context, info, request.folder)];
  const linked = context.index.albums.of(info.id);
  const isLinked = (path: string): boolean => linked.some((album) => album.path === path);
  const paths = request.goal === 'sync' ? (request.albums ?? []) : request.paths;
  const folders = new Set(
    paths.map((path) => (isLinked(path) || !mediaKindOf(path) ? path : folderOf(path))),
  );
  const unlinked = [...folders].find((folder) => !isLinked(folder));
  if (unlinked && request.goal !== 'restore') throw notLinked(unlinked);
  return request.goal === 'sync' ? linked : [...folders].map((folder) => albumAt(context, info, folder));
}
