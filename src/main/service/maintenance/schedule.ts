import { lossesIn } from '../../../shared/archive-words.ts';
import { explain } from '../../../shared/errors.ts';
import { archivesAt } from '../../../store/archive/apart.ts';
import type { CopyEntry } from '../../sync/copies/copy-list.ts';
import { takeInWithPhones } from '../decisions/albums-folder.ts';
import type { Service } from '../service.ts';
import { redateOnce } from './redate-once.ts';

type Parts = Pick<
  Service,
  'events' | 'log' | 'session' | 'activeRuns' | 'maintenance' | 'copies' | 'archives' | 'phones'
>;

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const INTERVAL = 10 * MINUTE;
/** Allows for work that ended while this check was under way, and for a clock's small corrections. */
const CLOCK_SLACK = 60 * MINUTE;

/** Does whatever is due every few minutes, and brings the second copies up to date after each run. */
export function scheduleMaintenance(parts: Parts): void {
  setInterval(() => void doDueMaintenance(parts, Date.now()), INTERVAL).unref();
  parts.events.once('firstPaint', () => void attempt(scanArchives, parts, Date.now()));
  parts.events.on('runEnded', () => void doDueMaintenance(parts, Date.now()));
}

/** Never rejects. */
export async function doDueMaintenance(parts: Parts, now: number): Promise<void> {
  if (!parts.session.isOpen || parts.session.needsGuide) return;
  for (const step of [redateOnce, storeSaved, scrub, scanArchives, copy]) await attempt(step, parts, now);
}

async function attempt(step: typeof scrub, parts: Parts, now: number): Promise<void> {
  if (!parts.session.isOpen || parts.activeRuns.size > 0 || parts.maintenance.current) return;
  try {
    await step(parts, now);
  } catch (error) {
    parts.log.write('warn', 'Maintenance:', explain(error));
  }
}

/** A time that is still to come was written under a wrong clock. It counts as never, so the work is due. */
function past(time: number | null | undefined, now: number): number {
  return time && time <= now + CLOCK_SLACK ? time : 0;
}

function scrubIsDue({ session }: Parts, last: number, now: number): boolean {
  const { scrubDays } = session.home.settings();
  return scrubDays !== null && now - last >= scrubDays * DAY;
}

async function storeSaved(parts: Parts): Promise<void> {
  if (!parts.session.home.libraryLocation().onServer) await takeInWithPhones(parts);
}

/** Only for a library on this computer: a server checks its own. */
async function scrub(parts: Parts, now: number): Promise<void> {
  if (parts.session.home.libraryLocation().onServer) return;
  const { maintenanceTimes } = parts.session.home;
  const { since, verifiedAt } = maintenanceTimes.read();
  if (since === undefined) return maintenanceTimes.save({ since: now });
  if (!scrubIsDue(parts, Math.max(past(since, now), past(verifiedAt, now)), now)) return;
  const result = await parts.maintenance.verify();
  // A person who stops it is not asking for it to start again in a few minutes.
  if (!result && parts.session.isOpen) maintenanceTimes.save({ since: now });
  if (result?.failed) warn(parts, 'Your library has damaged files', affected(result.failed));
}

/** Goes on with a scan that was cut short, and otherwise looks once a day. */
async function scanArchives(parts: Parts, now: number): Promise<void> {
  const { session, archives } = parts;
  if (archivesAt(session.home.libraryLocation().location).length === 0) return;
  for (const before of (await archives.list()).archives) {
    const { id, complete, scannedAt, verifiedAt } = before;
    if (now - (archives.stoppedAt.get(id) ?? 0) < DAY || (complete && now - past(scannedAt, now) < DAY))
      continue;
    const after = await archives.scanInBackground(
      id,
      complete && scrubIsDue(parts, past(verifiedAt, now), now),
    );
    if (after && (after.vanished > before.vanished || after.altered > before.altered))
      warn(parts, 'An archive has lost files', `${lossesIn(after)} Settings lists them.`);
  }
}

async function copy(parts: Parts, now: number): Promise<void> {
  const { session, copies } = parts;
  const [run] = session.home.activity.runs({ offset: 0, limit: 1 }).items;
  const isDue = ({ completedAt, triedAt }: CopyEntry): boolean => {
    const last = Math.max(past(completedAt, now), past(triedAt, now));
    return now - last >= DAY || past(run?.endedAt, now) >= last;
  };
  if (!session.home.copies().inUse.some(isDue)) return;
  const due = (await (await session.engine()).copies.presence())
    .filter(({ entry, copy }) => copy && isDue(entry))
    .map(({ entry }) => ({ id: entry.id, thorough: scrubIsDue(parts, past(entry.verifiedAt, now), now) }));
  if (due.length === 0) return;
  for (const { failed, problem } of (await copies.update(due)) ?? [])
    if (problem || failed.length > 0)
      warn(parts, 'A second copy is incomplete', problem ?? affected(failed.length));
}

function affected(count: number): string {
  return `Files affected: ${count.toLocaleString('en')}. Settings lists them.`;
}

function warn(parts: Parts, title: string, body: string): void {
  parts.events.emit('notice', { title, body, urgent: true, leadsTo: { screen: 'settings' } });
}
