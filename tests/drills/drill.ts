import { type Random, seededRandom } from '../../scripts/samples/random.ts';
import type { RigPhone } from '../support/rig.ts';
import {
  type Interruption,
  KILLS_AND_PULLS,
  type Moment,
  POWER_CUTS,
  runInterrupted,
} from './interruptions.ts';
import type { FileSystem } from './loop-disk.ts';
import { Round, TASKS, type Task } from './round.ts';

export interface Tally {
  /** Interruptions that came while work was under way. */
  counted: { task: string; interruption: string }[];
  tooLate: number;
  rounds: number;
}

export interface DrillOptions {
  /** How many interruptions must come in time. The tasks share them equally. */
  count: number;
  /** Fixes files and moments, not scheduling. */
  seed: number;
  /** Cuts the power, in place of kills and pulled cables. The rounds take these in turn. */
  fileSystems?: FileSystem[];
  /** For the command line. */
  env?: NodeJS.ProcessEnv;
  /** Leaves a copy of the files of a round that fails. */
  keepsFailure?: boolean;
  onRound?(tally: Tally): void;
}

/** The most interruptions of one task in a round, before it is allowed to finish. */
const MOST_PER_TASK = 8;
/** The drill gives up after this many rounds running in which every interruption came too late. */
const MOST_IDLE_ROUNDS = 4;
/** An interruption comes up to this many finished jobs, and then this many milliseconds, into a run. */
const MOST_JOBS = 4;
const MOST_WAIT = 60;
const FIRST_BRIEF_WAIT = 250;
const MOST_SHOWN = 20;

/** Interrupts the command line again and again, and throws at the first loss. */
export async function drill(rig: RigPhone, options: DrillOptions) {
  const { count, seed, fileSystems, env, keepsFailure, onRound } = options;
  const tally: Tally = { counted: [], tooLate: 0, rounds: 0 };
  const tasks = Object.entries<Task>(TASKS);
  const sequence = fileSystems ? POWER_CUTS : KILLS_AND_PULLS;
  for (let idleRounds = 0; tally.counted.length < count; ) {
    const before = tally.counted.length;
    const random = seededRandom(`${seed} ${tally.rounds}`);
    const fileSystem = fileSystems?.[tally.rounds % fileSystems.length];
    const round = await Round.begin(rig, random, { fileSystem, env });
    let during = '';
    try {
      for (const [position, [name, task]] of tasks.entries()) {
        during = name;
        const share = Math.ceil((count - position) / tasks.length);
        const left = share - tally.counted.filter((each) => each.task === name).length;
        const until = tally.counted.length + Math.min(left, MOST_PER_TASK);
        await (task.brief ? drillBriefTask : drillLongTask)(round, task, {
          name,
          until,
          sequence,
          tally,
          random,
        });
      }
      const { actions, warnings } = await round.cli.json('plan');
      refuse([...actions, ...warnings].map((left) => `Sync has not settled: ${JSON.stringify(left)}`));
    } catch (cause) {
      const where = `Seed ${seed}, round ${tally.rounds + 1}${fileSystem ? ` on ${fileSystem}` : ''}, ${during}`;
      const kept = keepsFailure ? ` (kept in ${round.keep()})` : '';
      const message = `${where}, after ${tally.counted.length} interruptions${kept}:\n${cause.message}`;
      throw new Error(message, { cause });
    } finally {
      round.remove();
    }
    idleRounds = tally.counted.length === before ? idleRounds + 1 : 0;
    if (idleRounds === MOST_IDLE_ROUNDS) throw new Error('Every interruption comes too late.');
    tally.rounds++;
    onRound?.(tally);
  }
  return tally;
}

interface Progress {
  name: string;
  /** The size of `tally.counted` to reach. */
  until: number;
  sequence: Interruption[];
  tally: Tally;
  random: Random;
}

/** Interrupts a task until it has had its share or has little left to do, and then lets it finish. */
async function drillLongTask(round: Round, task: Task, progress: Progress) {
  const { until, sequence, tally, random } = progress;
  await task.prepare?.(round);
  while (tally.counted.length < until) {
    const turn = tally.counted.filter((each) => !TASKS[each.task].brief).length;
    const moment = { jobs: Math.floor(random.between(0, MOST_JOBS + 1)), wait: random.between(0, MOST_WAIT) };
    if (!(await interrupt(round, task, sequence[turn % sequence.length], moment, progress))) break;
  }
  await finish(round, task);
}

/** Gives each interruption a run of its own. The longest wait adapts until it spans such a run. */
async function drillBriefTask(round: Round, task: Task, progress: Progress) {
  const { until, sequence, tally, random } = progress;
  const ofComputer = sequence.filter(({ leaves }) => leaves === 'running');
  let mostWait = FIRST_BRIEF_WAIT;
  while (tally.counted.length < until && mostWait >= 1) {
    await task.prepare(round);
    const how = ofComputer[tally.counted.length % ofComputer.length];
    const inTime = await interrupt(
      round,
      task,
      how,
      { jobs: 0, wait: random.between(0, mostWait) },
      progress,
    );
    mostWait *= inTime ? 1.25 : 0.5;
    await finish(round, task);
  }
}

async function interrupt(
  round: Round,
  task: Task,
  how: Interruption,
  moment: Moment,
  { name, tally }: Progress,
) {
  const inTime = await runInterrupted(round, task.words, how, moment);
  if (inTime) tally.counted.push({ task: name, interruption: how.name });
  else tally.tooLate++;
  refuse((await round.inspect()).map((problem) => `${how.name}: ${problem}`));
  return inTime;
}

async function finish(round: Round, task: Task) {
  await round.cli.text(...task.words);
  refuse(await round.inspect(task));
}

function refuse(problems: string[]) {
  const more = problems.length > MOST_SHOWN ? [`And ${problems.length - MOST_SHOWN} more.`] : [];
  if (problems.length > 0) throw new Error([...problems.slice(0, MOST_SHOWN), ...more].join('\n'));
}
