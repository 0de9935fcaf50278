import type { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import Database from 'better-sqlite3';
import type { Round } from './round.ts';

export interface Interruption {
  name: string;
  interrupt(round: Round, child: ChildProcess): unknown;
  /** The state in which it leaves a run that was under way. */
  leaves: string;
  /** Follows once the command has ended. */
  afterwards?(round: Round): Promise<unknown>;
}

const KILL: Interruption = {
  name: 'kill -9',
  interrupt: (_, child) => child.kill('SIGKILL'),
  leaves: 'running',
};

/** Taken in turn, so every other one is a kill. */
export const KILLS_AND_PULLS: Interruption[] = [
  KILL,
  {
    // The phone lives on, and its shells are hung up on.
    name: 'cable pulled',
    interrupt: ({ rig }) => rig.adb('disconnect', rig.address),
    leaves: 'stopped',
    afterwards: ({ rig }) => rig.adb('connect', rig.address),
  },
  KILL,
  {
    // Its shells die where they stand, with no chance to tidy up.
    name: 'cable pulled, adbd killed',
    interrupt: ({ rig }) => rig.unplug(),
    leaves: 'stopped',
    afterwards: ({ rig }) => rig.plug(),
  },
];

const COMPUTER_CUT: Interruption = {
  ...KILL,
  name: 'computer',
  async afterwards({ disks: { home, library } }) {
    for (const disk of [library, home]) disk.cutPower();
    for (const disk of [library, home]) await disk.restart();
  },
};

const PHONE_CUT: Interruption = {
  name: 'phone',
  interrupt({ rig, disks }) {
    // A phone without power reports no disk errors.
    rig.setSilent(true);
    disks.phone.cutPower();
    return rig.unplug();
  },
  leaves: 'stopped',
  async afterwards({ rig, disks }) {
    await disks.phone.restart();
    await rig.plug();
  },
};

/** Taken in turn. They need a round with disks. */
export const POWER_CUTS: Interruption[] = [
  COMPUTER_CUT,
  PHONE_CUT,
  {
    name: 'both',
    interrupt: (round, child) =>
      Promise.all([COMPUTER_CUT, PHONE_CUT].map((cut) => cut.interrupt(round, child))),
    leaves: COMPUTER_CUT.leaves,
    afterwards: (round) => Promise.all([COMPUTER_CUT, PHONE_CUT].map((cut) => cut.afterwards(round))),
  },
];

/** Jobs that only mend the index are not `done`: after a power cut they end before any byte is written. */
const LATEST_RUN = `select id, state,
  (select count(*) from jobs where run_id = runs.id and outcome in ('copied', 'freed')) as done,
  (select count(*) - count(outcome) from jobs where run_id = runs.id) as open
  from runs order by rowid desc limit 1`;

/** So many finished jobs, and then so many milliseconds, into a run. */
export interface Moment {
  jobs: number;
  wait: number;
}

function latestRun(home: string) {
  const index = new Database(join(home, 'index.sqlite'), { readonly: true });
  const query = index.prepare(LATEST_RUN);
  return { read: () => query.get(), close: () => index.close() };
}

/** Runs a command and interrupts it. True if that ended a run that still had jobs to do. */
export async function runInterrupted(
  round: Round,
  words: string[],
  how: Interruption,
  { jobs, wait }: Moment,
) {
  const latest = latestRun(round.cli.home);
  const earlier = latest.read()?.id;
  const { child, ended } = round.cli.start(...words);
  const isDue = (run) => run && run.id !== earlier && run.done >= jobs;
  while (child.exitCode === null && child.signalCode === null && !isDue(latest.read())) await delay(10);
  await delay(wait);
  await how.interrupt(round, child);
  await ended;
  const run = latest.read();
  latest.close();
  await how.afterwards?.(round);
  return run?.id !== earlier && run.state === how.leaves && run.open > 0;
}
