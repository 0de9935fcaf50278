import type { Command } from 'commander';
import type { PlanRequest } from '../../shared/plan.ts';
import { applyPlan } from '../applying.ts';
import { days, phonePath, phonePaths } from '../arguments.ts';
import { planAnswer } from '../plan-report.ts';
import { expandFolders, makePlan } from '../planning.ts';
import { inSession, type Session } from '../session.ts';

interface OffloadOptions {
  keepDays?: number;
  includeRestored?: boolean;
}

const DRY_RUN = ['--dry-run', 'show the plan, and change nothing'] as const;

export function addSpace(program: Command): void {
  const onPaths = (name: string): Command =>
    program
      .command(name)
      .argument('<paths...>', 'albums or files on the phone', phonePaths)
      .option(...DRY_RUN);

  onPaths('offload')
    .description('free space: swap originals that are safe in the library for previews')
    .option('--keep-days <days>', "keep this many days' originals, whatever the album's rule", days)
    .option('--include-restored', 'also swap originals that were restored')
    .action((paths: string[], { keepDays, includeRestored }: OffloadOptions, command: Command) =>
      pursue(command, async (session) => ({
        goal: 'offload',
        paths: await expandFolders(session, paths),
        keepDays,
        includeRestored,
      })),
    );

  onPaths('restore')
    .description('bring originals back to the phone, byte for byte')
    .action((paths: string[], _options, command: Command) =>
      pursue(command, async (session) => ({ goal: 'restore', paths: await expandFolders(session, paths) })),
    );

  program
    .command('send')
    .description('copy library photos to a folder on the phone, which need not be linked')
    .argument('<folder>', 'a folder on the phone, like Pictures/Albumen', phonePath)
    .argument('<ids...>', 'from "albumen photos"')
    .option(...DRY_RUN)
    .action((folder: string, photoIds: string[], _options, command: Command) =>
      pursue(command, async (session) => {
        const engine = await session.engine();
        // The planner passes over an unknown id, and here that is a typing mistake.
        for (const id of photoIds) await engine.photo(id);
        return { goal: 'send', folder, photoIds };
      }),
    );
}

function pursue(command: Command, requestOf: (session: Session) => Promise<PlanRequest>): Promise<void> {
  return inSession(command, 'write', async (session) => {
    const planned = await makePlan(session, await requestOf(session));
    return command.opts().dryRun ? planAnswer(planned.selection) : applyPlan(session, planned);
  });
}
