import type { Command } from 'commander';
import type { PathRequest } from '../../shared/ipc/commands.ts';
import { applyPlan, makePlan } from '../applying.ts';
import { days, phonePath, phonePaths } from '../arguments.ts';
import { planAnswer } from '../plan-report.ts';
import { inSession } from '../session.ts';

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
      pursue(command, { goal: 'offload', paths, keepDays, includeRestored }),
    );

  onPaths('restore')
    .description('bring originals back to the phone, byte for byte; "." is every preview, linked or not')
    .action((paths: string[], _options, command: Command) => pursue(command, { goal: 'restore', paths }));

  program
    .command('send')
    .description('copy library photos to a folder on the phone, which need not be linked')
    .argument('<folder>', 'a folder on the phone, like Pictures/Albumen', phonePath)
    .argument('<ids...>', 'from "albumen photos"')
    .option(...DRY_RUN)
    .action((folder: string, photoIds: string[], _options, command: Command) =>
      pursue(command, { goal: 'send', folder, photoIds }),
    );
}

function pursue(command: Command, request: PathRequest): Promise<void> {
  const failsIfSkipped = request.goal === 'restore' && request.paths.includes('.');
  return inSession(command, 'write', async (call) => {
    await makePlan(call, request);
    return command.opts().dryRun
      ? planAnswer(await call('review.whole'))
      : applyPlan(call, {}, { failsIfSkipped });
  });
}
