import type { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import Database from 'better-sqlite3';
import type { Random } from '../../scripts/samples/random.ts';
import type { RigPhone } from '../support/rig.ts';
import type { Round } from './round.ts';

interface Blow {
  strike(rig: RigPhone, child: ChildProcess): unknown;
  /** The state in which it leaves a run that was under way. */
  leaves: string;
  recover?(rig: RigPhone): Promise<unknown>;
}

export const BLOWS = {
  'kill -9': { strike: (_, child) => child.kill('SIGKILL'), leaves: 'running' },
  // The phone lives on, and its shells are hung up on.
  'cable pulled': {
    strike: (rig) => rig.adb('disconnect', rig.address),
    leaves: 'stopped',
    recover: (rig) => rig.adb('connect', rig.address),
  },
  // Its shells die where they stand, with no chance to tidy up.
  'cable pulled, adbd killed': {
    strike: (rig) => rig.unplug(),
    leaves: 'stopped',
    recover: (rig) => rig.plug(),
  },
} satisfies Record<string, Blow>;

const LATEST_RUN = `select id, state,
  (select count(outcome) from jobs where run_id = runs.id) as done,
  (select count(*) - count(outcome) from jobs where run_id = runs.id) as open
  from runs order by rowid desc limit 1`;

/** The moment of a blow is up to this many finished jobs, and then this many milliseconds, into a run. */
const MOST_JOBS = 4;
const MOST_DELAY = 60;

function latestRun(home: string) {
  const index = new Database(join(home, 'index.sqlite'), { readonly: true });
  const query = index.prepare(LATEST_RUN);
  return { read: () => query.get(), close: () => index.close() };
}

/** Runs a command and strikes it. The blow has `landed` if it ended a run that still had jobs to do. */
export async function strikeDuring({ rig, cli }: Round, words: string[], blow: Blow, random: Random) {
  const [jobs, wait] = [Math.floor(random.between(0, MOST_JOBS + 1)), random.between(0, MOST_DELAY)];
  const latest = latestRun(cli.home);
  const earlier = latest.read()?.id;
  const { child, ended } = cli.start(...words);
  const isDue = (run) => run && run.id !== earlier && run.done >= jobs;
  while (child.exitCode === null && child.signalCode === null && !isDue(latest.read())) await delay(10);
  await delay(wait);
  await blow.strike(rig, child);
  const ending = await ended;
  await blow.recover?.(rig);
  const run = latest.read();
  latest.close();
  return { ending, landed: run?.id !== earlier && run.state === blow.leaves && run.open > 0 };
}
