import { checkEnding, checkProtected } from './ending.ts';
import { switchConnection } from './events/connection.ts';
import { playCopyEvent } from './events/copies.ts';
import { playDatabaseEvent } from './events/database.ts';
import { decide } from './events/library.ts';
import { playOtherEvent } from './events/other.ts';
import { usePhone } from './events/phone.ts';
import { useApp } from './events/sync.ts';
import {
  CONNECTION_EVENTS,
  COPY_EVENTS,
  DATABASE_EVENTS,
  type Event,
  FOLDER_EVENTS,
  KIND_EVENTS,
  LIBRARY_EVENTS,
  PHONE_EVENTS,
  SYNC_EVENTS,
} from './history.ts';
import { Narrator } from './narrator.ts';
import { checkStatusNow } from './status.ts';
import { World } from './world.ts';

/** Plays a history on the real engine, and resolves with the first violation, if there is one. */
export async function simulate(
  history: Event[],
  tally?: Map<string, number>,
  say?: (line: string) => void,
): Promise<string | undefined> {
  const world = new World(tally);
  if (say) world.narrator = new Narrator(world, say);
  const { violations } = world.oracle.facts;

  function play(event: Event): Promise<void> | void {
    world.now += event.wait * 1000;
    if (!(event.type in SYNC_EVENTS)) world.narrator?.begin(event);
    if ([PHONE_EVENTS, FOLDER_EVENTS, KIND_EVENTS].some((types) => event.type in types))
      return usePhone(world, event);
    if (event.type in CONNECTION_EVENTS) return switchConnection(world, event);
    if (event.type in LIBRARY_EVENTS) return decide(world, event);
    if (event.type in DATABASE_EVENTS) return playDatabaseEvent(world, event);
    if (event.type in COPY_EVENTS) return playCopyEvent(world, event);
    if (event.type in SYNC_EVENTS) return useApp(world, event, play).then(() => {});
    return playOtherEvent(world, event);
  }

  try {
    for (const event of history) if (violations.length === 0) await play(event);
    for (const phone of world.overMtp.keys()) world.connect(phone);
    const syncing = history.flatMap((event) => [event, event.between, event.meanwhile?.event]);
    const secondUsed = syncing.some(
      (event) =>
        event && event.computer === 1 && (event.type in SYNC_EVENTS || event.type === 'syncAndSwitch'),
    );
    if (violations.length === 0) await checkStatusNow(world, { verified: false });
    if (violations.length === 0) await checkEnding(world, secondUsed ? [1, 0] : [0]);
    if (violations.length === 0) checkProtected(world);
    if (violations.length === 0) await checkStatusNow(world, { verified: true });
  } catch (error) {
    violations.push(`The app threw ${(error as Error).stack}`);
  }
  world.narrator?.changes();
  return violations[0];
}

const TRIMMINGS = ['fault', 'meanwhile', 'between', 'unticks', 'confirmsMissing', 'answer'] as const;

/** Drops every event, and every part of one, that the failure does not need. */
export async function shrink(history: Event[]): Promise<Event[]> {
  let best = history;
  for (let improved = true; improved; ) {
    const size = JSON.stringify(best).length;
    for (let index = best.length - 1; index >= 0; index--) {
      const without = best.toSpliced(index, 1);
      if (await simulate(without)) {
        best = without;
        continue;
      }
      for (const part of TRIMMINGS.filter((each) => best[index][each] !== undefined)) {
        const trimmed = best.with(index, { ...best[index], [part]: undefined });
        if (await simulate(trimmed)) best = trimmed;
      }
    }
    improved = JSON.stringify(best).length < size;
  }
  return best;
}
