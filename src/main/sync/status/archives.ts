import { type ArchiveSurvey, unreadIn } from '../../../shared/archives.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Finding, Place, PlaceState } from '../../../shared/status.ts';
import type { Context } from '../context.ts';
import { withRetries } from '../failures.ts';

const STATES: Record<'present' | 'changed' | 'missing' | 'away', PlaceState> = {
  present: 'original',
  changed: 'changed',
  missing: 'missing',
  away: 'away',
};

const latest = new WeakMap<Context, { key: string; at: number; survey: ArchiveSurvey }>();

/** It looks at every file, so one from the last `maxAge` milliseconds serves while nothing is known to have changed. */
export async function surveyArchives(context: Context, maxAge = 0): Promise<ArchiveSurvey> {
  const { library, follower, sources } = context;
  const { archives } = library;
  if (!archives) return { archives: [], present: [], unseen: [], lost: [] };
  const at = sources.now();
  const key = JSON.stringify([
    (await follower.refresh()).revision,
    await withRetries(sources, () => archives.states()),
  ]);
  const earlier = latest.get(context);
  if (earlier?.key === key && Math.abs(at - earlier.at) < maxAge) return earlier.survey;
  const survey = await withRetries(sources, () => archives.survey());
  latest.set(context, { key, at, survey });
  return survey;
}

/** For each version, the archives' files that had its content when they were last hashed. */
export async function placesInArchives(
  { library, sources }: Context,
  wanted: readonly Copy[],
): Promise<Place[][]> {
  const sha256s = wanted.map(({ version }) => version.sha256);
  const files = await withRetries(sources, async () => library.archives?.filesOf(sha256s));
  return wanted.map(({ version }, at) =>
    (files?.[at] ?? []).map(({ archiveId, location, device, hashedAt, state: seen }): Place => {
      // A read has found other bytes under the same size and mtime.
      const state = seen === 'present' && version.archived && version.damaged ? 'damaged' : STATES[seen];
      return {
        kind: 'archive',
        id: archiveId,
        name: 'Archive',
        location,
        device,
        state,
        current: state !== 'away',
        hashedAt: state === 'original' || state === 'away' ? hashedAt : null,
        counts: state === 'original',
      };
    }),
  );
}

/** `lost` is the number of live photos whose only bytes have left an archive. */
export function judgeArchives(
  { archives, unseen }: ArchiveSurvey,
  lost: number,
  seenAt: number,
): { problems: Finding[]; advice: Finding[] } {
  const problems: Finding[] = [{ kind: 'archive-lost', count: lost, seenAt }];
  const advice: Finding[] = [];
  let unplaced = unseen.length;
  for (const { location: place, here, complete, unseen: count, vanished, altered, notCovered } of archives) {
    const found = { seenAt, place };
    unplaced -= count;
    if (!here)
      (count > 0 ? problems : advice).push({
        ...found,
        kind: 'archive-away',
        count: 1,
        detail: String(count),
      });
    else problems.push({ ...found, kind: 'archive-changed', count });
    problems.push({ ...found, kind: 'archive-damaged', count: altered });
    if (lost === 0) advice.push({ ...found, kind: 'archive-vanished', count: vanished });
    if (here && !complete) advice.push({ ...found, kind: 'archive-unfinished', count: 1 });
    advice.push({ ...found, kind: 'archive-unread', count: unreadIn(notCovered) });
  }
  problems.push({
    kind: 'unconfirmed',
    count: unplaced,
    seenAt,
    detail: 'Their archive has to be scanned or added again.',
  });
  return { problems, advice };
}
