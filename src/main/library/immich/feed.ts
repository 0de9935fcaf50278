import pMap from 'p-map';
import type { Changes } from '../../../shared/library.ts';
import type { VersionRecord } from '../../../store/core/records.ts';
import { amend } from '../../../store/core/rules.ts';
import { albumHistory } from './album-tree.ts';
import { refreshAlbums } from './albums.ts';
import { doomedSince } from './live-photos.ts';
import { recordListed, refreshAssets } from './refresh.ts';
import { type Filter, PAGE_SIZE } from './search.ts';
import { CALLS_AT_ONCE, requirePhotoOf, type Session, toPhoto } from './session.ts';

/** The pause between complete listings grows with their cost: none under a page, 50 minutes at 100,000. */
const PAUSE_PER_PAGE = 30_000;
/** A change can become visible after a later one. */
const OVERLAP = 60_000;
const HOUR = 3_600_000;

/** An API key has no change feed, so this makes one from searches. */
export async function changes(session: Session, cursor: string | null): Promise<Changes> {
  const { db } = session;
  await refreshAll(session);
  return db.transaction(() => {
    const { epoch, trashDays } = db.progress();
    const history = `${epoch}:${trashDays}:`;
    const since = cursor?.startsWith(history) ? Number(cursor.slice(history.length)) : null;
    const albumChanges = albumHistory(session);
    const rows = db.photosSince(since ?? 0);
    return {
      photos: rows.map((row) => toPhoto(row, trashDays)),
      cursor: history + (rows.at(-1)?.revision ?? since ?? 0),
      more: false,
      reset: since === null,
      ...(albumChanges.length > 0 && { albumChanges }),
    };
  });
}

export async function refreshAll(session: Session): Promise<void> {
  const { api, db, sources } = session;
  const { listedAt, changedAt } = db.progress();
  const startedAt = sources.now();
  const [live, trashed] = [db.assets('live'), db.assets('trashed')];
  const pause = Math.floor(live.length / PAGE_SIZE) * PAUSE_PER_PAGE;
  const whole = Math.abs(startedAt - listedAt) >= pause;
  // No search shows a purge, so the trash is listed every time.
  const filters: Filter[] = whole
    ? [{}]
    : [{ updatedAfter: new Date(changedAt - OVERLAP) }, { trashedAfter: new Date(0) }];
  const unseen = new Set(whole ? [...live, ...trashed, ...db.assets('locked')] : trashed);
  const unseenExternals = new Set(whole ? db.externals() : []);
  let latest = changedAt;
  for (const filter of filters) {
    for await (const page of api.search({ ...filter, withDeleted: true })) {
      for (const { id } of page) unseenExternals.delete(id);
      for (const { id, updatedAt } of recordListed(session, page)) {
        unseen.delete(id);
        latest = Math.max(latest, updatedAt);
      }
    }
  }
  await refreshAssets(session, [...unseen]);
  if (!whole) await refreshAssets(session, videosOfPurged(session));
  db.transaction(() => {
    for (const id of unseenExternals) db.forgetExternal(id);
  });
  await refreshAlbums(session, whole);
  await findTrashDates(session);
  db.putProgress({
    changedAt: latest,
    trashDays: await api.trashDays(),
    ...(whole && { listedAt: startedAt }),
  });
}

/** Immich purges them a moment after their stills, and no search shows it. */
function videosOfPurged(session: Session): string[] {
  const { db } = session;
  return db.assets('gone').flatMap((id) => {
    const video = db.asset(db.asset(id)?.videoId ?? '');
    return video && doomedSince(session, video) !== undefined ? video.id : [];
  });
}

/**
 * Immich does not say when it trashed an asset, and `updatedAt` may be later. For pinned versions and the
 * stills of pinned videos, whose expiry matters, a binary search finds the date, erring early.
 */
async function findTrashDates(session: Session): Promise<void> {
  const { db } = session;
  const trashedWith = (id: string): VersionRecord[] =>
    [id, db.asset(id)?.videoId ?? ''].flatMap(
      (each) =>
        db
          .photoOf(each)
          ?.record.versions.filter((version) => version.id === each && version.state === 'trashed') ?? [],
    );
  const ifPinned = (id: string): VersionRecord[] => {
    const versions = trashedWith(id);
    return versions.some(({ pins }) => pins.length > 0)
      ? versions.filter((version) => version.id === id)
      : [];
  };
  const date = async ({ id, trashedAt }: VersionRecord): Promise<void> => {
    let [early, late] = [0, (trashedAt ?? 0) - HOUR];
    if (late < 0 || session.checkedDates.has(`${id} ${trashedAt}`)) return;
    if (!(await wasTrashedBy(session, id, late))) return void session.checkedDates.add(`${id} ${trashedAt}`);
    while (late - early > HOUR / 60) {
      const middle = Math.floor((early + late) / 2);
      if (await wasTrashedBy(session, id, middle)) late = middle;
      else early = middle;
    }
    db.transaction(() => {
      for (const version of db.asset(id)?.status === 'trashed' ? trashedWith(id) : []) {
        db.putPhoto(amend(requirePhotoOf(session, version.id), version.id, { trashedAt: early }));
      }
    });
  };
  await pMap(db.assets('trashed').flatMap(ifPinned), date, { concurrency: CALLS_AT_ONCE });
}

async function wasTrashedBy({ api }: Session, id: string, time: number): Promise<boolean> {
  for await (const page of api.search({ id, trashedBefore: new Date(time), withDeleted: true })) {
    if (page.some((asset) => asset.id === id)) return true;
  }
  return false;
}
