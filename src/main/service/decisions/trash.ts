import type { TrashForecast, TrashItem } from '../../../shared/decisions.ts';
import { explain, hasCode } from '../../../shared/errors.ts';
import type { HandlersOf } from '../../../shared/ipc/contract.ts';
import type { Forecast, InTrash, Report, RestoreReport } from '../../../shared/ipc/decisions.ts';
import type { Engine } from '../../sync/engine.ts';
import { plain, searchWords } from '../search-words.ts';
import type { Service } from '../service.ts';
import { KeyedList } from './keyed-list.ts';
import { formerPlaces } from './put-back.ts';
import { reportOf, some } from './report.ts';
import { versionSide } from './sides.ts';

/** The library's trash. */
export function trashHandlers(service: Service): HandlersOf<'trash'> {
  const { session, status, gallery } = service;
  /** By engine: what the dialog last showed, which is the most that emptying those items may delete. */
  const lastForecast = new WeakMap<Engine, { key: string; forecast: TrashForecast }>();

  return {
    'trash.view': async ({ search }) => {
      const engine = await session.engine();
      const list = await searchTrash(engine, search);
      const { purges } = engine.library.capabilities;
      return {
        ...list.view(),
        size: some(list.items).size,
        retention: await engine.library.retention(),
        purges,
      };
    },
    'trash.list': async ({ search, ...paging }) =>
      (await searchTrash(await session.engine(), search)).page(paging, (item) => {
        const { photo, why, lastCopy } = item;
        const { album, name } = photo;
        return { album, name, why, lastCopy, version: versionSide(item) };
      }),
    'trash.put': async ({ photoId }) => {
      const companions = (await gallery.pick({ photoId })).filter(({ id }) => id !== photoId);
      await session.modifyLibrary((engine) => engine.trash.put(photoId));
      return companions.map(({ id, album, name }) => ({ id, album, name }));
    },
    'trash.restore': async ({ as, ...which }) => {
      const items = await pickTrashed(await session.engine(), which);
      const versions = loneVersions(items);
      if (versions.length > 0 && !as) return { versions: some(versions) };
      return session.modifyLibrary((engine) => restoreAll(engine, items, as === 'current' ? versions : []));
    },
    'trash.formerPlaces': async (chosen) =>
      formerPlaces(
        service,
        (await gallery.pick(chosen)).map(({ id }) => id),
      ),
    'trash.forecast': async (which) => {
      const engine = await session.engine();
      const items = await pickTrashed(engine, which);
      const forecast = await engine.trash.forecast(items);
      lastForecast.set(engine, { key: keyOf(items), forecast });
      return { ...viewForecast(forecast), lastOriginals: await status.lastOriginals(forecast.going) };
    },
    'trash.empty': ({ search, chosen, ...overrides }) =>
      session.modifyLibrary(async (engine) => {
        const items = await pickTrashed(engine, { search, chosen });
        const last = lastForecast.get(engine);
        lastForecast.delete(engine);
        const forecast = last?.key === keyOf(items) ? last.forecast : await engine.trash.forecast(items);
        return engine.trash.empty(forecast, overrides);
      }),
    'trash.overdue': async () => viewForecast(await (await session.engine()).trash.overdue()),
    'trash.lastCopies': async () => {
      const items = await (await session.engine()).trash.lastCopies();
      const [expiresAt = null] = items
        .flatMap(({ version }) => version.trash?.expiresAt ?? [])
        .sort((a, b) => a - b);
      return { ...keyed(items).view(), names: some(items).names, expiresAt };
    },
    'trash.restoreLastCopies': (chosen) =>
      session.modifyLibrary(async (engine) =>
        restoreAll(engine, keyed(await engine.trash.lastCopies()).pick(chosen)),
      ),
  };
}

function keyed(items: TrashItem[]): KeyedList<TrashItem> {
  return new KeyedList(items, (item) => [
    item.id,
    item.lastCopy,
    item.version.id,
    item.version.trash?.trashedAt,
  ]);
}

function isWhole({ id, photo }: TrashItem): boolean {
  return id === photo.id;
}

/** The versions that do not come back with their photo. A discarded upload is not fit to be current. */
function loneVersions(items: TrashItem[]): TrashItem[] {
  const wholes = new Map(items.filter(isWhole).map(({ id, version }) => [id, version.trash]));
  return items.filter((item) => {
    const [own, whole] = [item.version.trash, wholes.get(item.photo.id)];
    const wentAlong = whole?.trashedAt === own?.trashedAt && whole?.reason === own?.reason;
    return !wentAlong && !isWhole(item) && own?.reason !== 'mismatched';
  });
}

/** The items whose album or name holds every word of the search. */
async function searchTrash(engine: Engine, search: string): Promise<KeyedList<TrashItem>> {
  const words = searchWords(search);
  const matches = ({ photo }: TrashItem): boolean => {
    const place = plain(`${photo.album}/${photo.name}`);
    return words.every((word) => place.includes(word));
  };
  return keyed((await engine.trash.list()).filter(matches));
}

async function pickTrashed(engine: Engine, { search, chosen }: InTrash): Promise<TrashItem[]> {
  return (await searchTrash(engine, search)).pick(chosen);
}

function keyOf(items: TrashItem[]): string {
  return keyed(items).view().listKey;
}

function viewForecast({ going, lastCopies, displaced, unchecked }: TrashForecast): Forecast {
  return {
    going: some(going),
    spared: some(lastCopies),
    displaced: some(displaced),
    unchecked: { ...some(unchecked), evidence: unchecked[0]?.evidence ?? '' },
  };
}

/** One bad item does not stop the rest. */
export async function restoreAll(
  engine: Engine,
  items: TrashItem[],
  reverting: TrashItem[] = [],
): Promise<RestoreReport> {
  const problems: Report['problems'] = [];
  const photoIds = new Set<string>();
  const current = new Set(reverting);
  let last: RestoreReport['last'] = null;
  // Photos first: their history returns with them, rather than as photos of its own.
  for (const item of items.toSorted((a, b) => Number(isWhole(b)) - Number(isWhole(a)))) {
    try {
      const { photo, version } = await engine.trash.restore(
        item.id,
        current.has(item) ? 'current' : 'separate',
      );
      photoIds.add(photo.id);
      last = { album: photo.album, name: photo.name, sha256: version.sha256 };
    } catch (error) {
      if (hasCode(error, 'library-unavailable', 'library-full')) throw error;
      problems.push({ name: item.photo.name, reason: explain(error) });
    }
  }
  return { ...reportOf(items.length - problems.length, problems), last, photoIds: [...photoIds] };
}
