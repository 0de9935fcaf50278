import type { Command } from 'commander';
import type { QuarantineItem } from '../../shared/decisions.ts';
import { AlbumenError } from '../../shared/errors.ts';
import { columns, indent, section } from '../format.ts';
import { inSession } from '../session.ts';

export function addQuarantine(program: Command): void {
  const quarantine = program.command('quarantine').description('files held until you decide');

  quarantine
    .command('list')
    .description('list them, with the evidence and the choices')
    .option('--left-out', 'list the files that you chose to leave out, which can still be resolved')
    .action(({ leftOut }: { leftOut?: boolean }, command: Command) =>
      inSession(command, 'read', async (session) => {
        const items = await (await session.engine()).quarantine.list(leftOut ? 'left-out' : 'held');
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
    .action((id: string, word: string, _options, command: Command) =>
      inSession(command, 'write', async (session) => {
        const engine = await session.engine();
        const items = [...(await engine.quarantine.list()), ...(await engine.quarantine.list('left-out'))];
        const { choice, needsPhone } = choiceOf(items, id, word);
        const result = await engine.quarantine.resolve(
          id,
          choice,
          needsPhone ? await session.phone() : undefined,
        );
        return { json: { id, choice, result }, text: () => [result] };
      }),
    );
}

function choiceOf(items: QuarantineItem[], id: string, word: string): QuarantineItem['choices'][number] {
  const item = items.find((held) => held.id === id);
  if (!item) {
    throw new AlbumenError(
      'misuse',
      `Nothing in quarantine has the id ${id}.`,
      'See "albumen quarantine list".',
    );
  }
  const chosen = item.choices.find(({ choice }) => choice === word);
  if (chosen) return chosen;
  const offered = item.choices.map(({ choice }) => choice).join(', ');
  throw new AlbumenError(
    'misuse',
    `"${word}" is not a choice for ${item.file.path}.`,
    `Use one of: ${offered}.`,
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
