import { posix } from 'node:path';
import type { Plan } from '../main/sync/engine.ts';
import { isWithin } from '../main/sync/paths.ts';
import { AlbumenError } from '../shared/errors.ts';
import type { PlanRequest } from '../shared/plan.ts';
import { type Selection, tellWarnings } from './plan-report.ts';
import type { Session } from './session.ts';
import { showStatus, tell } from './terminal.ts';

export interface Planned {
  plan: Plan;
  selection: Selection;
}

export async function makePlan(session: Session, request: PlanRequest): Promise<Planned> {
  const phone = await session.phone();
  const engine = await session.engine();
  showStatus(`Looking at ${phone.info.name}…`);
  const plan = await engine.plan(phone, request);
  tellWarnings(plan.warnings);
  return { plan, selection: plan };
}

/** A folder stands for the linked albums within it, if there are any. */
export async function expandFolders(session: Session, paths: string[]): Promise<string[]> {
  const linked = await linkedPaths(session);
  return paths.flatMap((path) => {
    const within = linked.filter((album) => isWithin(album, path));
    return within.length > 0 ? within : path;
  });
}

async function linkedPaths(session: Session): Promise<string[]> {
  const { info } = await session.phone();
  return session.home.albums.linked(info.id).map((album) => album.path);
}

/** Plans the linked albums, or only the albums and files that `paths` name. */
export async function planSync(session: Session, paths: string[]): Promise<Planned> {
  const { info } = await session.phone();
  const linked = await linkedPaths(session);
  if (paths.length === 0) {
    if (linked.length === 0) {
      tell([`No album of ${info.name} is linked. List them with "albumen albums", then use "albumen link".`]);
    }
    return makePlan(session, { goal: 'sync' });
  }

  const wholeAlbums = new Set<string>();
  const files = new Set<string>();
  for (const path of await expandFolders(session, paths)) {
    if (linked.includes(path)) wholeAlbums.add(path);
    else if (linked.includes(posix.dirname(path))) files.add(path);
    else throw notLinked(path);
  }

  const albums = new Set([...wholeAlbums, ...[...files].map((path) => posix.dirname(path))]);
  const { plan } = await makePlan(session, { goal: 'sync', albums: [...albums] });
  requireKnown(plan, files);

  const named = (item: { album: string; path: string }): boolean =>
    wholeAlbums.has(item.album) || files.has(item.path);
  return {
    plan,
    selection: {
      actions: plan.actions.filter(named),
      left: plan.left.filter(named),
      warnings: plan.warnings,
    },
  };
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
  return new AlbumenError(
    'misuse',
    `${path} is neither a linked album nor a file in one.`,
    'See what is linked with "albumen albums".',
  );
}
