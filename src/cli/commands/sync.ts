import { type Command, InvalidArgumentError } from 'commander';
import { misuse } from '../../shared/errors.ts';
import type { CommandCall, KindAnswers } from '../../shared/ipc/commands.ts';
import { withFolder } from '../albums-folder.ts';
import { applyToAllPhones } from '../all-phones.ts';
import { applyPlan, INCLUDE_WATCHED, makePlan } from '../applying.ts';
import { linkPaths, phonePaths } from '../arguments.ts';
import { planAnswer } from '../plan-report.ts';
import { type Answer, inSession } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';

interface ApplyOptions extends KindAnswers {
  confirmMissing?: string[];
  allPhones?: boolean;
}

const APPROVABLE = ['replace', 'trash', 'move'];

export function addSync(program: Subcommand): void {
  const narrowable = (name: string): Subcommand =>
    program.command(name).argument('[paths...]', 'only these albums or files', phonePaths);

  narrowable('plan')
    .description('show what apply would do, and change nothing')
    .onService('write', async (call, paths: string[], _options: object, command: Command) => {
      await call('review.listAhead');
      const answer = async (): Promise<Answer> => {
        await makePlan(call, { goal: 'sync', paths });
        return planAnswer(await call('review.whole'));
      };
      if (paths.length > 0) return answer();
      return withFolder('plan', () => call('folder.look'), { ...phoneOf(call, command), answer });
    });

  narrowable('apply')
    .description('plan, then do everything that needs no approval')
    .option('--approve <kinds>', 'also do these: replace, trash, move', approvableKinds)
    .option('--decline <kinds>', 'stop asking about these: replace, trash, move', approvableKinds)
    .option('--keep-both', 'save edited files as separate photos')
    .option(...INCLUDE_WATCHED)
    .option('--confirm-missing <album>', "confirm that the album's missing files are really gone", linkPaths)
    .option('--all-phones', 'every phone and folder that is ready and has a linked album, one after another')
    .action((paths: string[], options: ApplyOptions, command: Command) => {
      refuseContradictions(options);
      if (options.allPhones) {
        if (paths.length > 0 || options.confirmMissing || command.optsWithGlobals().folder) {
          const cause =
            '--all-phones cannot go with paths, --confirm-missing or --folder, which are about one phone.';
          throw misuse(cause, 'Run it for that phone alone.');
        }
        return applyToAllPhones(command, options);
      }
      return inSession(command, 'write', (call) => {
        const answer = async (): Promise<Answer> => {
          for (const album of options.confirmMissing ?? []) await call('albums.confirmMissing', album);
          await makePlan(call, { goal: 'sync', paths });
          return applyPlan(call, options);
        };
        if (paths.length > 0) return answer();
        return withFolder('apply', () => call('folder.takeIn', options), {
          ...phoneOf(call, command),
          answer,
        });
      });
    });
}

function phoneOf(call: CommandCall, command: Command): { isNamed: boolean; choose(): Promise<unknown> } {
  const isNamed = Boolean(command.optsWithGlobals().folder ?? process.env.ANDROID_SERIAL);
  return { isNamed, choose: () => call('phones.chosen') };
}

function approvableKinds(text: string, earlier: string[] = []): string[] {
  const kinds = text.split(',').map((kind) => kind.trim());
  if (!kinds.every((kind) => APPROVABLE.includes(kind))) {
    throw new InvalidArgumentError(
      `The kinds that wait for an answer are replace and trash, and move in the Albums folder.`,
    );
  }
  return [...earlier, ...kinds];
}

function refuseContradictions({ approve = [], decline = [], keepBoth }: KindAnswers): void {
  const answered = [...new Set(approve), ...new Set(decline), ...(keepBoth ? ['replace'] : [])];
  const twice = answered.find((kind, index) => answered.indexOf(kind) !== index);
  if (twice) {
    throw misuse(
      `"${twice}" was given two different answers.`,
      'Use only one of --approve, --decline and --keep-both for it.',
    );
  }
}
