import { explain } from '../../../shared/errors.ts';
import type { ChoreResult } from '../../../shared/ipc/library.ts';
import type { App } from '../service.ts';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const LOOK_EVERY = 10 * MINUTE;
/** Allows for work that ended while this round was under way, and for a clock's small corrections. */
const CLOCK_SLACK = 60 * MINUTE;

/** Does whatever is due every few minutes, and brings the second copy up to date after each run. */
export function keepUp(app: App): void {
  setInterval(() => void doUpkeep(app, Date.now()), LOOK_EVERY).unref();
  app.events.on('runEnded', () => void doUpkeep(app, Date.now()));
}

/** Only for a library on this computer: a server checks its own. Never rejects. */
export async function doUpkeep(app: App, now: number): Promise<void> {
  if (!app.isOpen || app.needsGuide) return;
  for (const step of [scrub, copy]) {
    if (!app.isOpen || app.runs.active().length > 0 || app.chores.current) return;
    try {
      if (!app.home.libraryLocation().onServer) await step(app, now);
    } catch (error) {
      app.log.write('warn', 'Upkeep:', explain(error));
    }
  }
}

/** A time that is still to come was written under a wrong clock. It counts as never, so the work is due. */
function past(time: number | null | undefined, now: number): number {
  return time && time <= now + CLOCK_SLACK ? time : 0;
}

function scrubIsDue({ home }: App, last: number, now: number): boolean {
  const { scrubDays } = home.settings();
  return scrubDays !== null && now - last >= scrubDays * DAY;
}

async function scrub(app: App, now: number): Promise<void> {
  const { upkeep } = app.home;
  const { since, verifiedAt } = upkeep.times();
  if (since === undefined) return upkeep.note({ since: now });
  if (!scrubIsDue(app, Math.max(past(since, now), past(verifiedAt, now)), now)) return;
  const result = await app.chores.verify();
  // A person who stops it is not asking for it to start again in a few minutes.
  if (!result && app.isOpen) upkeep.note({ since: now });
  warn(app, result, 'Your library has damaged files');
}

async function copy(app: App, now: number): Promise<void> {
  const { home, chores } = app;
  if (!home.settings().secondCopy) return;
  const { copiedAt, copyVerifiedAt, copyTriedAt } = home.upkeep.times();
  const last = Math.max(past(copiedAt, now), past(copyTriedAt, now));
  const [run] = home.activity.runs({ offset: 0, limit: 1 }).items;
  if (now - last < DAY && past(run?.endedAt, now) < last) return;
  const result = await chores.updateCopy({ thorough: scrubIsDue(app, past(copyVerifiedAt, now), now) });
  if (app.isOpen) home.upkeep.note({ copyTriedAt: now });
  warn(app, result, 'The second copy is incomplete');
}

function warn(app: App, result: ChoreResult | null, title: string): void {
  if (!result?.failed) return;
  const body = `Files affected: ${result.failed.toLocaleString('en')}. Settings lists them.`;
  app.notify({ title, body, leadsTo: { screen: 'settings' } });
}
