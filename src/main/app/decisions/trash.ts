import type { TrashItem } from '../../../shared/decisions.ts';
import { explain, hasCode } from '../../../shared/errors.ts';
import type { OutputOf } from '../../../shared/ipc/contract.ts';
import type {
  Forecast,
  InTrash,
  LastCopies,
  Report,
  RestoreReport,
  Some,
  TrashRow,
} from '../../../shared/ipc/decisions.ts';
import type { Catalogue } from '../../sync/catalogue.ts';
import type { Engine } from '../../sync/engine.ts';
import { tally } from '../lists.ts';
import { plain, searchWords } from '../search-words.ts';
import { NAMED, reportOf } from './report.ts';
import { Shown } from './shown.ts';
import { versionSide } from './sides.ts';

function shown(items: TrashItem[]): Shown<TrashItem> {
  return new Shown(items, (item) => [item.id, item.lastCopy, item.version.id, item.version.trash?.trashedAt]);
}

function isWhole({ id, photo }: TrashItem): boolean {
  return id === photo.id;
}

/** The items whose album or name holds every word of the search. */
export async function searchTrash(engine: Engine, search: string): Promise<Shown<TrashItem>> {
  const words = searchWords(search);
  const matches = ({ photo }: TrashItem): boolean => {
    const place = plain(`${photo.album}/${photo.name}`);
    return words.every((word) => place.includes(word));
  };
  return shown((await engine.trash.list()).filter(matches));
}

export async function pickTrashed(engine: Engine, { search, chosen }: InTrash): Promise<TrashItem[]> {
  return (await searchTrash(engine, search)).pick(chosen);
}

export function sizeOf(items: readonly TrashItem[]): number {
  return tally(items.map(({ version }) => version)).size;
}

export function trashRow(item: TrashItem): Omit<TrashRow, 'key'> {
  const { photo, why, lastCopy } = item;
  const { album, name } = photo;
  return { album, name, why, lastCopy, whole: isWhole(item), version: versionSide(item) };
}

function namesOf(items: readonly TrashItem[]): string[] {
  return items.slice(0, NAMED).map(({ photo }) => photo.name);
}

function some(items: TrashItem[]): Some {
  return { count: items.length, size: sizeOf(items), names: namesOf(items) };
}

const lastLook = new WeakMap<Catalogue, { key: string; ids: Set<string> }>();

/** The look can take minutes, so it stands for as long as the library and the items are the same. */
async function displacedAmong(engine: Engine, items: TrashItem[]): Promise<Set<TrashItem>> {
  const catalogue = await engine.catalogue();
  const key = `${catalogue.revision} ${shown(items).view().listKey}`;
  const last = lastLook.get(catalogue);
  const ids =
    last?.key === key ? last.ids : new Set((await engine.trash.displaced(items)).map(({ id }) => id));
  lastLook.set(catalogue, { key, ids });
  return new Set(items.filter(({ id }) => ids.has(id)));
}

export async function forecast(engine: Engine, items: TrashItem[]): Promise<Forecast> {
  const displaced = await displacedAmong(engine, items);
  return {
    going: some(items.filter((item) => !item.lastCopy && !displaced.has(item))),
    spared: some(items.filter(({ lastCopy }) => lastCopy)),
    displaced: some([...displaced]),
  };
}

export async function empty(
  engine: Engine,
  items: TrashItem[],
  includeDisplaced: boolean,
): Promise<OutputOf<'trash.empty'>> {
  const kept = includeDisplaced ? new Set() : await displacedAmong(engine, items);
  return { ...(await engine.trash.empty(items.filter((item) => !kept.has(item)))), displaced: kept.size };
}

export async function lastCopies(engine: Engine): Promise<Shown<TrashItem>> {
  return shown(await engine.trash.lastCopies());
}

export function viewLastCopies(list: Shown<TrashItem>): LastCopies {
  const expiries = list.items.flatMap(({ version }) => version.trash?.expiresAt ?? []);
  return { ...list.view(), names: namesOf(list.items), expiresAt: expiries.sort((a, b) => a - b)[0] ?? null };
}

/** One bad item does not stop the rest. */
export async function restoreAll(engine: Engine, items: TrashItem[]): Promise<RestoreReport> {
  const problems: Report['problems'] = [];
  let last: RestoreReport['last'] = null;
  // Photos first: their history returns with them, rather than as photos of its own.
  for (const item of items.toSorted((a, b) => Number(isWhole(b)) - Number(isWhole(a)))) {
    try {
      const { photo, version } = await engine.trash.restore(item.id);
      last = { album: photo.album, name: photo.name, sha256: version.sha256 };
    } catch (error) {
      if (hasCode(error, 'library-unavailable', 'library-full')) throw error;
      problems.push({ name: item.photo.name, reason: explain(error) });
    }
  }
  return { ...reportOf(items.length - problems.length, problems), last };
}
