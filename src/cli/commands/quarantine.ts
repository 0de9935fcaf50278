import type { Command } from 'commander';
import type { QuarantineItem } from '../../shared/decisions.ts';
import { columns, indent, section } from '../format.ts';
import { inSession } from '../session.ts';

export function addQuarantine(program: Command): void {
  const quarantine = program.command('quarantine').description('files held until you decide');

  quarantine
    .command('list')
    .description('list them, with the evidence and the choices')
    .option('--left-out', 'list the files that you chose to leave out, which can still be resolved')
    .action(({ leftOut }: { leftOut?: boolean }, command: Command) =>
      inSession(command, 'read', async (call) => {
        const items = await call('quarantine.all', leftOut ? 'left-out' : 'held');
        const nothing = leftOut ? 'Nothing is left out.' : 'Nothing is in quarantine.';
        return {
          json: items.map(itemJson),
          text: () => (items.length === 0 ? [nothing] : items.flatMap(itemLines)),
        };
      }),
    );

  quarantine
    .command('resolve')
    .description('decide what happens to one')
    .argument('<id>', 'from "albumen quarantine list"')
    .argument('<choice>', "one of that item's choices")
    .action((id: string, choice: string, _options, command: Command) =>
      inSession(command, 'write', async (call) => {
        const result = await call('quarantine.resolveById', { id, choice });
        return { json: { id, choice, result }, text: () => [result] };
      }),
    );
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

function itemLines({ id, file, evidence, choices }: QuarantineItem): string[] {
  const offers = columns(choices.map(({ choice, effect }) => [choice, effect]));
  return section(`${id}  ${file.path}`, [evidence, ...indent(offers)]);
}
