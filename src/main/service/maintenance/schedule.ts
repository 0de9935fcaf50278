import { explain } from '../../../shared/errors.ts';
import type { TaskResult } from '../../../shared/ipc/library.ts';
import type { Service } from '../service.ts';

type Parts = Pick<Service, 'events' | 'log' | 'session' | 'activeRuns' | 'maintenance'>;

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const INTERVAL = 10 * MINUTE;
/** Allows for work that ended while this check was under way, and for a clock's small corrections. */
const CLOCK_SLACK = 60 * MINUTE;

/** Does whatever is due every few minutes, and brings the second copy up to date after each run. */
export function scheduleMaintenance(parts: Parts): void {
  setInterval(() => void doDueMaintenance(parts, Date.now()), INTERVAL).unref();
  parts.events.on('runEnded', () => void doDueMaintenance(parts, Date.now()));
}

/** Only for a library on this computer: a server checks its own. Never rejects. */
export async function doDueMaintenance(parts: Parts, now: number): Promise<void> {
  if (!parts.session.isOpen || parts.session.needsGuide) return;
  for (const step of [scrub, copy]) {
    if (!parts.session.isOpen || parts.activeRuns.size > 0 || parts.maintenance.current) return;
    try {
      if (!parts.session.home.libraryLocation().onServer) await step(parts, now);
    } catch (error) {
      parts.log.write('warn', 'Maintenance:', explain(error));
    }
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

async function scrub(parts: Parts, now: number): Promise<void> {
  const { maintenanceTimes } = parts.session.home;
  const { since, verifiedAt } = maintenanceTimes.read();
  if (since === undefined) return maintenanceTimes.save({ since: now });
  if (!scrubIsDue(parts, Math.max(past(since, now), past(verifiedAt, now)), now)) return;
  const result = await parts.maintenance.verify();
  // A person who stops it is not asking for it to start again in a few minutes.
  if (!result && parts.session.isOpen) maintenanceTimes.save({ since: now });
  warn(parts, result, 'Your library has damaged files');
}

async function copy(parts: Parts, now: number): Promise<void> {
  const { home } = parts.session;
  if (!home.settings().secondCopy) return;
  const { copiedAt, copyVerifiedAt, copyTriedAt } = home.maintenanceTimes.read();
  const last = Math.max(past(copiedAt, now), past(copyTriedAt, now));
  const [run] = home.activity.runs({ offset: 0, limit: 1 }).items;
  if (now - last < DAY && past(run?.endedAt, now) < last) return;
  const result = await parts.maintenance.updateCopy({
    thorough: scrubIsDue(parts, past(copyVerifiedAt, now), now),
  });
  if (parts.session.isOpen) home.maintenanceTimes.save({ copyTriedAt: now });
  warn(parts, result, 'The second copy is incomplete');
}

function warn(parts: Parts, result: TaskResult | null, title: string): void {
  if (!result?.failed) return;
  const body = `Files affected: ${result.failed.toLocaleString('en')}. Settings lists them.`;
  parts.events.emit('notice', { title, body, leadsTo: { screen: 'settings' } });
}
