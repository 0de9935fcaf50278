import type { Sources } from '../../common/sources.ts';
import { hasCode } from '../../shared/errors.ts';
import { PAGE_SIZE } from '../core/feed.ts';
import type { Change } from '../core/records.ts';
import type { LogStore, MetadataStore, Records } from '../core/stores.ts';
import { compare, type Summary } from './compare.ts';
import { lineOf } from './entry.ts';
import { replay } from './replay.ts';

/** One workspace's database and log. */
export interface Stores {
  store: MetadataStore;
  log: LogStore;
  sources: Sources;
}

export async function latestChange(records: Records): Promise<Change> {
  return (await records.lastChange()) ?? { position: 0, mark: '' };
}

/**
 * Makes the database and the log hold the same, each taking what it lacks from the other. Only what came
 * since the last time is compared, unless `thorough`. Resolves with the position that it reached.
 */
export async function reconcile({ store, log, sources }: Stores, thorough: boolean): Promise<number> {
  let [logged, latest] = await store.read(
    async (records) => [await records.logged(), await latestChange(records)] as const,
  );
  const from = thorough ? 0 : logged;
  const { known, unknown } = await compare(store, log, from, logged);
  if (unknown.settings !== undefined) {
    await replay(store, log, sources, unknown);
    latest = await store.read(latestChange);
  }
  try {
    if (known.last < logged) logged = await restartLog(store);
    await fillGaps({ store, log, sources }, known, Math.min(from, logged), latest);
    if (latest.position > logged) await store.write((transaction) => transaction.setLogged(latest.position));
  } catch (error) {
    // A full library must still be read and emptied. What the log lacks is written another time.
    if (!hasCode(error, 'library-full')) throw error;
  }
  return latest.position;
}

/**
 * The log is new, or has been lost. Then nothing shows that the database is not behind, and that what it
 * has as staged was never committed, so those objects are kept.
 */
function restartLog(store: MetadataStore): Promise<number> {
  return store.write(async (transaction) => {
    // A commit copies a loose block, so that never becomes a version and can go on waiting.
    const loose = new Set(await transaction.looseObjects());
    for (const object of await transaction.pendingObjects('staged'))
      if (!loose.has(object)) await transaction.takePending(object);
    await transaction.setLogged(0);
    return 0;
  });
}

/** Logs the photos last changed after `from`, up to `latest`, that the log lacks in that state. */
async function fillGaps({ store, log }: Stores, known: Summary, from: number, latest: Change): Promise<void> {
  let lastLogged = known.last;
  for (let after: number | undefined = from; after !== undefined; ) {
    const start: number = after;
    const { line, position, next } = await store.read(async (records) => {
      const page = (await records.changedAfter(start, PAGE_SIZE)).filter(
        ({ position }) => position <= latest.position,
      );
      const lacking = page.filter(({ position, photo }) => (known.photos.get(photo.id) ?? 0) < position);
      const albums = (start === from ? await records.albumChangesAfter(from) : []).filter(
        ({ change }) => !known.albumChanges.has(change.id),
      );
      const now = await latestChange(records);
      // The log must reach `latest` even with no photo to add, or it would look lost.
      const isNeeded = lacking.length + albums.length > 0 || lastLogged < latest.position;
      return {
        line: isNeeded ? await lineOf(records, { ...now, first: now.position }, lacking, albums) : undefined,
        position: now.position,
        next: page[PAGE_SIZE - 1]?.position,
      };
    });
    if (line !== undefined) {
      log.assertRoom?.(line.length);
      await log.append(position, line);
      lastLogged = position;
    }
    after = next;
  }
}
