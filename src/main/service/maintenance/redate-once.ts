import { explain } from '../../../shared/errors.ts';
import { redate } from '../../sync/dates/redate.ts';
import type { Engine } from '../../sync/engine.ts';
import type { Core } from '../part.ts';

const tried = new WeakSet<Engine>();

/** Once for each library. Never rejects: after a failure it is tried again when the library is next opened. */
export async function redateOnce({ session, log, events }: Core): Promise<void> {
  try {
    const { maintenanceTimes } = session.home;
    if (maintenanceTimes.read().redatedAt !== undefined) return;
    const engine = await session.engine();
    if (tried.has(engine)) return;
    tried.add(engine);
    // What this process has stored is dated rightly already.
    const changed = await redate(engine, performance.timeOrigin);
    maintenanceTimes.save({ redatedAt: Date.now() });
    if (changed === 0) return;
    log.write('info', `Dates corrected: ${changed}.`);
    events.libraryChanged();
  } catch (error) {
    log.write('warn', 'Correcting dates:', explain(error));
  }
}
