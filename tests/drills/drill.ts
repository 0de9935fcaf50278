import { type Random, seededRandom } from '../../scripts/samples/random.ts';
import type { RigPhone } from '../support/rig.ts';
import { BLOWS, strikeDuring } from './blows.ts';
import { Round, TASKS, type Task } from './round.ts';

export interface Tally {
  /** Blows that landed while work was under way. */
  landed: { task: string; blow: string }[];
  /** Blows that came too late. */
  missed: number;
  rounds: number;
}

/** The most blows that one task takes before it is allowed to finish. */
const MOST_PER_TASK = 8;
/** Every other blow is a kill. */
const [KILL, ...PULLS] = Object.keys(BLOWS);
const SEQUENCE = PULLS.flatMap((pull) => [KILL, pull]);

/** Lands `blows` blows, and throws at the first loss. The seed fixes files and moments, not scheduling. */
export async function drill(rig: RigPhone, blows: number, seed: number, onRound?: (tally: Tally) => void) {
  const tally: Tally = { landed: [], missed: 0, rounds: 0 };
  const tasks = Object.entries<Task>(TASKS);
  const perTask = Math.min(MOST_PER_TASK, Math.ceil(blows / tasks.length));
  while (tally.landed.length < blows) {
    const before = tally.landed.length;
    const random = seededRandom(`${seed} ${tally.rounds}`);
    const round = await Round.begin(rig, random);
    for (const [name, task] of tasks) {
      const until = Math.min(blows, tally.landed.length + perTask);
      await batter(round, task, { name, until, tally, random }).catch((cause) => {
        const where = `Seed ${seed}, round ${tally.rounds + 1}, ${name}, after ${tally.landed.length} blows`;
        throw new Error(`${where} (kept in ${round.cli.dir}):\n${cause.message}`, { cause });
      });
    }
    const { actions, warnings } = await round.cli.json('plan');
    refuse([...actions, ...warnings].map((left) => `Sync has not settled: ${JSON.stringify(left)}`));
    round.cli.remove();
    if (tally.landed.length === before) throw new Error('No blow of a whole round landed.');
    tally.rounds++;
    onRound?.(tally);
  }
  return tally;
}

async function batter(
  round: Round,
  task: Task,
  { name, until, tally, random }: { name: string; until: number; tally: Tally; random: Random },
) {
  await task.prepare?.(round);
  let finished = false;
  while (tally.landed.length < until) {
    const blow = SEQUENCE[tally.landed.length % SEQUENCE.length];
    const { landed, ending } = await strikeDuring(round, task.words, BLOWS[blow], random);
    refuse(await round.inspect());
    if (!landed) {
      tally.missed++;
      finished = ending.code === 0;
      break;
    }
    tally.landed.push({ task: name, blow });
  }
  if (!finished) await round.cli.text(...task.words);
  refuse(await round.inspect(task));
}

function refuse(problems: string[]) {
  if (problems.length > 0) throw new Error(problems.join('\n'));
}
