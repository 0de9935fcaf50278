import { misuse } from '../../shared/errors.ts';
import type { CommandCall, KindAnswers, PathRequest } from '../../shared/ipc/commands.ts';
import { applyPlan, INCLUDE_WATCHED, makePlan } from '../applying.ts';
import { days, phonePath, phonePaths, size } from '../arguments.ts';
import { planAnswer } from '../plan-report.ts';
import type { Answer } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';

interface Options {
  dryRun?: boolean;
  keepDays?: number;
  includeRestored?: boolean;
  untilFree?: number;
  includeWatched?: boolean;
  previews?: boolean;
}

const DRY_RUN = ['--dry-run', 'show the plan, and change nothing'] as const;

export function addSpace(program: Subcommand): void {
  const onPaths = (name: string, paths = '<paths...>'): Subcommand =>
    program
      .command(name)
      .argument(paths, 'albums or files of the phone or folder', phonePaths)
      .option(...DRY_RUN);

  onPaths('offload', '[paths...]')
    .description('free space: swap originals that are safe in the library for previews')
    .option('--keep-days <days>', "keep this many days' originals, whatever the album's rule", days)
    .option('--include-restored', 'also swap originals that were restored')
    .option(
      '--until-free <size>',
      'oldest first, until this much is free; with no paths, in every linked folder',
      size,
    )
    .option(...INCLUDE_WATCHED)
    .onService('write', (call, paths: string[], { dryRun, includeWatched, ...rules }: Options) => {
      if (paths.length === 0 && rules.untilFree === undefined) {
        const advice = 'Name albums or files, or give --until-free with a size like 20GB.';
        throw misuse("Missing required argument 'paths'.", advice);
      }
      return pursue(call, { goal: 'offload', paths, ...rules, tryPreviews: dryRun }, dryRun, {
        includeWatched,
      });
    });

  onPaths('restore')
    .description(
      'bring originals back in place of their previews, byte for byte; "." is every preview, linked or not',
    )
    .onService('write', (call, paths: string[], { dryRun }: Options) =>
      pursue(call, { goal: 'restore', paths }, dryRun),
    );

  program
    .command('send')
    .description('copy library photos to the phone or folder, into a linked album or any other')
    .argument('<folder>', 'a path in the phone or folder, like Pictures/Albumen', phonePath)
    .argument('<ids...>', 'from "albumen photos"')
    .option('--previews', 'send small previews, whose originals "albumen restore" can bring')
    .option(...DRY_RUN)
    .onService('write', (call, folder: string, photoIds: string[], { dryRun, previews }: Options) =>
      pursue(call, { goal: 'send', folder, photoIds, previews }, dryRun),
    );

  program
    .command('put-back')
    .description('copy library photos that have left the phone back to where they were')
    .argument('<ids...>', 'from "albumen photos"')
    .option(...DRY_RUN)
    .onService('write', (call, photoIds: string[], { dryRun }: Options) =>
      pursue(call, { goal: 'put-back', photoIds }, dryRun),
    );
}

async function pursue(
  call: CommandCall,
  request: PathRequest,
  dryRun?: boolean,
  answers: KindAnswers = {},
): Promise<Answer> {
  const failsIfSkipped = request.goal === 'restore' && request.paths.includes('.');
  await makePlan(call, request);
  return dryRun
    ? planAnswer(await call('review.whole'), answers)
    : applyPlan(call, answers, { failsIfSkipped });
}
