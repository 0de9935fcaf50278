import { type Command, Option } from 'commander';
import { QUARANTINE_KINDS, type QuarantineItem } from '../../shared/decisions.ts';
import { misuse } from '../../shared/errors.ts';
import { FAILED } from '../exit.ts';
import { columns, indent, section } from '../format.ts';
import { inSession, said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';

export function addQuarantine(program: Subcommand): void {
  const quarantine = program.command('quarantine').description('files held until you decide');

  quarantine
    .command('list')
    .description('list them, with the evidence and the choices')
    .option('--left-out', 'list the files that you chose to leave out, which can still be resolved')
    .onService('read', async (call, { leftOut }: { leftOut?: boolean }) => {
      const items = await call('quarantine.all', leftOut ? 'left-out' : 'held');
      const nothing = leftOut ? 'Nothing is left out.' : 'Nothing is in quarantine.';
      return {
        json: items.map(itemJson),
        text: () => (items.length === 0 ? [nothing] : items.flatMap(itemLines)),
      };
    });

  quarantine
    .command('resolve')
    .description('decide what happens to one, to several, or to all of a kind')
    .usage('[options] [ids...] <choice>')
    .argument('<words...>', 'ids from "albumen quarantine list", then one of their choices')
    .addOption(
      new Option('--kind <kind>', 'in place of ids: all that wait of this kind').choices(QUARANTINE_KINDS),
    )
    .action((words: string[], { kind }: { kind?: string }, command: Command) => {
      const [ids, choice = ''] = [words.slice(0, -1), words.at(-1)];
      if (ids.length > 0 === (kind !== undefined)) {
        throw misuse('It takes ids or --kind, and then a choice.', 'See "albumen quarantine list".');
      }
      return inSession(command, 'write', async (call) => {
        const [id] = ids;
        if (id !== undefined && ids.length === 1) {
          const result = await call('quarantine.resolveById', { id, choice });
          return said({ id, choice, result }, result);
        }
        const resolved = await call('quarantine.resolveMany', { ids, kind, choice });
        if (resolved.some(({ problem }) => problem !== null)) process.exitCode = FAILED;
        const lines = resolved.map(
          ({ path, result, problem }) => `${path}: ${result ?? `Failed. ${problem}`}`,
        );
        return {
          json: resolved.map((each) => ({ ...each, choice })),
          text: () => (lines.length > 0 ? lines : ['Nothing of that kind is in quarantine.']),
        };
      });
    });
}

function itemJson({ file, evidence, choices, ...item }: QuarantineItem): object {
  return {
    ...item,
    path: file.path,
    size: file.size,
    reason: evidence,
    choices: choices.map(({ choice }) => choice),
    effects: Object.fromEntries(choices.map(({ choice, effect }) => [choice, effect])),
  };
}

function itemLines({ id, kind, file, evidence, choices }: QuarantineItem): string[] {
  const offers = columns(choices.map(({ choice, effect }) => [choice, effect]));
  return section(`${id}  ${file.path}  (${kind})`, [evidence, ...indent(offers)]);
}
