import type { ActiveRuns } from './active-runs.ts';
import type { Events } from './events.ts';
import type { Log } from './log.ts';
import type { Session } from './session.ts';

/** What every part of the service is given. */
export interface Core {
  events: Events;
  log: Log;
  session: Session;
  activeRuns: ActiveRuns;
}

/** A part of the service. `Needs` are the other parts that it calls. */
export abstract class Part<Needs = object> {
  protected readonly parts: Core & Needs;

  constructor(parts: Core & Needs) {
    this.parts = parts;
  }
}
