// A phone ignores case in paths, and the index does not. So a typed folder is respelt before it is used.

import { mediaKindOf } from '../../shared/media-kind.ts';
import { EVERYTHING } from '../../shared/phone.ts';
import type { PlanRequest } from '../../shared/plan.ts';
import type { PhoneContext } from './context.ts';
import { knownAlbums } from './links.ts';
import { once } from './once.ts';
import { folderOf, foldName, nameOf, pathIn } from './paths.ts';

type SpellingContext = Pick<PhoneContext, 'index' | 'phone'>;

/** The path of the folder's link if it has one, and otherwise the phone's own spelling. */
export async function spellFolder({ index, phone }: SpellingContext, typed: string): Promise<string> {
  const linked = index.albums.of(phone.info.id).map(({ path }) => path);
  if (typed === EVERYTHING || linked.includes(typed)) return typed;
  const spelt = await phone.spell(typed);
  const namesake = linked.find((path) => foldName(path) === foldName(spelt));
  if (namesake === undefined || linked.includes(spelt)) return spelt;
  if ((await phone.spell(namesake)) === spelt) return namesake;
  // Either a disk that tells case apart has both, or the link is a mirror whose folder is yet to be made.
  const listing = await phone.list(spelt);
  return listing.complete && listing.exists ? spelt : namesake;
}

/** A normalised request with its folders respelt. The phone is asked only about those that are not known. */
export async function spellRequest(context: SpellingContext, request: PlanRequest): Promise<PlanRequest> {
  const known = once(() => new Set(knownAlbums(context.index, context.phone.info).map(({ path }) => path)));
  const folder = async (typed: string): Promise<string> =>
    known().has(typed) ? typed : spellFolder(context, typed);
  const all = async (paths: string[]): Promise<string[]> => {
    const folderFor = (path: string): string => (mediaKindOf(path) ? folderOf(path) : path);
    const spellings = new Map<string, string>();
    for (const typed of new Set(paths.map(folderFor))) spellings.set(typed, await folder(typed));
    const respelt = paths.map((path) => {
      const spelt = spellings.get(folderFor(path)) ?? folderFor(path);
      return mediaKindOf(path) ? pathIn(spelt, nameOf(path)) : spelt;
    });
    return [...new Set(respelt)];
  };
  if ('formerPaths' in request) return request;
  if (request.goal === 'send') return { ...request, folder: await folder(request.folder) };
  if (request.goal !== 'sync') return { ...request, paths: await all(request.paths) };
  return { ...request, albums: request.albums && (await all(request.albums)) };
}
