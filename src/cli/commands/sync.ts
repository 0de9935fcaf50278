import type { Command } from 'commander';
import type { Answers } from '../../main/service/reviews/answers.ts';
import { applyPlan } from '../applying.ts';
import { phonePaths } from '../arguments.ts';
import { planAnswer } from '../plan-report.ts';
import { planSync } from '../planning.ts';
import { approvableKinds, refuseContradictions } from '../review.ts';
import { inSession } from '../session.ts';

export function addSync(program: Command): void {
  const narrowable = (name: string): Command =>
    program.command(name).argument('[paths...]', 'only these albums or files', phonePaths);

  narrowable('plan')
    .description('show what apply would do, and change nothing')
    .action((paths: string[], _options, command: Command) =>
      inSession(command, 'write', async (session) => planAnswer((await planSync(session, paths)).selection)),
    );

  narrowable('apply')
    .description('plan, then do everything that needs no approval')
    .option('--approve <kinds>', 'also do these: replace, trash', approvableKinds)
    .option('--decline <kinds>', 'stop asking about these: replace, trash', approvableKinds)
    .option('--keep-both', 'save edited files as separate photos')
    .option('--confirm-missing <album>', "confirm that the album's missing files are really gone", phonePaths)
    .action((paths: string[], options: Answers & { confirmMissing?: string[] }, command: Command) => {
      refuseContradictions(options);
      return inSession(command, 'write', async (session) => {
        const phone = await session.phone();
        const engine = await session.engine();
        for (const album of options.confirmMissing ?? []) await engine.confirmMissing(phone, album);
        return applyPlan(session, await planSync(session, paths), options);
      });
    });
}
