import type { Overrides, TrashForecast, TrashItem } from '../../../shared/decisions.ts';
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
import type { Engine } from '../../sync/engine.ts';
import { tally } from '../lists.ts';
import { plain, searchWords } from '../search-words.ts';
import { Shown } from './keyed-list.ts';
import { NAMED, reportOf } from './report.ts';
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

/** What the dialog last showed, which is the most that emptying those items may delete. */
const lastShown = new WeakMap<Engine, { key: string; forecast: TrashForecast }>();

function keyOf(items: TrashItem[]): string {
  return shown(items).view().listKey;
}

export function viewForecast({ going, lastCopies, displaced, unchecked }: TrashForecast): Forecast {
  return {
    going: some(going),
    spared: some(lastCopies),
    displaced: some(displaced),
    unchecked: { ...some(unchecked), evidence: unchecked[0]?.evidence ?? '' },
  };
}

export async function forecast(engine: Engine, items: TrashItem[]): Promise<Forecast> {
  const forecast = await engine.trash.forecast(items);
  lastShown.set(engine, { key: keyOf(items), forecast });
  return viewForecast(forecast);
}

export async function empty(
  engine: Engine,
  items: TrashItem[],
  overrides: Overrides,
): Promise<OutputOf<'trash.empty'>> {
  const last = lastShown.get(engine);
  lastShown.delete(engine);
  const forecast = last?.key === keyOf(items) ? last.forecast : await engine.trash.forecast(items);
  return engine.trash.empty(forecast, overrides);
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
