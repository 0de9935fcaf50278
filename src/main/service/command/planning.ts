import { posix } from 'node:path';
import { type AlbumenError, misuse } from '../../../shared/errors.ts';
import type { PathRequest, Selection } from '../../../shared/ipc/commands.ts';
import type { PlanRequest } from '../../../shared/plan.ts';
import type { Plan } from '../../sync/engine.ts';
import { isWithin } from '../../sync/paths.ts';
import type { HeadStart } from '../../sync/scan/walk.ts';
import { puttingBack } from '../decisions/put-back.ts';
import type { Command } from './command.ts';

export interface Planned {
  plan: Plan;
  /** The part of it that was asked for. */
  selection: Selection;
}

/** Makes a new plan for the albums and files that the request names. */
export async function planPaths(
  command: Command,
  request: PathRequest,
  headStart?: HeadStart,
): Promise<Planned> {
  async function planAll(whole: PlanRequest): Promise<Planned> {
    const phone = await command.idlePhone();
    const plan = await (await command.engine()).plan(phone, whole, headStart);
    return { plan, selection: plan };
  }

  if (request.goal === 'send' || request.goal === 'put-back') {
    const engine = await command.engine();
    // The planner passes over an unknown id, and here that is a typing mistake.
    for (const id of request.photoIds) await engine.photo(id);
    if (request.goal === 'send') return planAll(request);
    const { id } = (await command.phone()).info;
    return planAll(await puttingBack(command.service, id, request.photoIds));
  }
  if (request.goal === 'restore' && request.paths.includes('.'))
    return planAll({ goal: 'restore', paths: [], wholePhone: true });
  if (request.goal === 'sync' && request.paths.length === 0) return planAll({ goal: 'sync' });
  const covered = await command.service.session.home.albums.covered(await command.phone());
  const linked = covered.map(({ path }) => path);
  if (request.goal === 'offload' && request.paths.length === 0) {
    if (linked.length > 0) return planAll({ ...request, paths: linked });
    throw misuse('No folder is linked, so none can be freed.', 'Use "albumen link" first.');
  }
  // A folder stands for the linked albums within it, if there are any.
  const paths = request.paths.flatMap((path) => {
    const within = linked.filter((album) => isWithin(album, path));
    return within.length > 0 ? within : path;
  });
  if (request.goal !== 'sync') return planAll({ ...request, paths });

  const wholeAlbums = new Set(paths.filter((path) => linked.includes(path)));
  const files = new Set(paths.filter((path) => !wholeAlbums.has(path)));
  for (const path of files) if (!linked.includes(posix.dirname(path))) throw notLinked(path);
  const albums = new Set([...wholeAlbums, ...[...files].map((path) => posix.dirname(path))]);
  const { plan } = await planAll({ goal: 'sync', albums: [...albums] });
  requireKnown(plan, files);
  const named = (item: { album: string; path: string }): boolean =>
    wholeAlbums.has(item.album) || files.has(item.path);
  const { actions, left, warnings } = plan;
  return { plan, selection: { actions: actions.filter(named), left: left.filter(named), warnings } };
}

function requireKnown(plan: Plan, files: Set<string>): void {
  // The diff is costly, and whole albums do without it.
  if (files.size === 0) return;
  const known = new Set([
    ...plan.entries.map(({ album, name }) => posix.join(album, name)),
    ...[...plan.actions, ...plan.left].map(({ path }) => path),
  ]);
  for (const path of files) if (!known.has(path)) throw notLinked(path);
}

function notLinked(path: string): AlbumenError {
  return misuse(
    `${path} is neither a linked album nor a file in one.`,
    'See what is linked with "albumen albums".',
  );
}
