import type { Command } from 'commander';
import type { Engine } from '../../main/sync/engine.ts';
import type { TrashItem } from '../../shared/decisions.ts';
import { AlbumenError } from '../../shared/errors.ts';
import { days } from '../arguments.ts';
import { copyJson, photoJson, warnOfLastCopies } from '../copies.ts';
import { bytes, count, placeOf, table, when } from '../format.ts';
import { type Answer, inSession } from '../session.ts';
import { confirm } from '../terminal.ts';

export function addTrash(program: Command): void {
  const trash = program.command('trash').description("the library's trash");

  trash
    .command('list')
    .description('list what is in it, and why')
    .action((_options, command: Command) => inTrash(command, 'read', list));

  trash
    .command('put')
    .description('send a photo to it; files on phones are not touched')
    .argument('<id>', 'from "albumen photos"')
    .action((id: string, _options, command: Command) =>
      inTrash(command, 'write', async (engine) => {
        await engine.trash.put(id);
        const photo = await engine.photo(id);
        return { json: photoJson(photo), text: () => [`${placeOf(photo)} is in the trash.`] };
      }),
    );

  trash
    .command('restore')
    .description('bring something back to its album')
    .argument('<id>', 'from "albumen trash list"')
    .action((id: string, _options, command: Command) =>
      inTrash(command, 'write', async (engine) => {
        const copy = await engine.trash.restore(id);
        return {
          json: copyJson(copy),
          text: () => [`${placeOf(copy.photo)} is back, with SHA-256 ${copy.version.sha256} confirmed.`],
        };
      }),
    );

  trash
    .command('empty')
    .description('delete what is in it for good, except originals that a phone has only a preview of')
    .option('--yes', 'do not ask first')
    .action(({ yes }: { yes?: boolean }, command: Command) =>
      inTrash(command, 'write', (engine) => empty(engine, !yes && process.stdin.isTTY)),
    );

  trash
    .command('retention')
    .description('show or set how long it keeps things')
    .argument('[days]', 'a number of days, or "off" to keep things until it is emptied', (text) =>
      text === 'off' ? text : days(text),
    )
    .action((wanted: number | 'off' | undefined, _options, command: Command) =>
      inTrash(command, wanted === undefined ? 'read' : 'write', async ({ library }) => {
        if (wanted !== undefined) await library.setRetention(wanted === 'off' ? null : wanted);
        const kept = await library.retention();
        const span = kept === null ? 'until it is emptied' : `for ${count(kept, 'day')}`;
        return { json: { days: kept }, text: () => [`The trash keeps things ${span}.`] };
      }),
    );
}

function inTrash(
  command: Command,
  access: 'read' | 'write',
  work: (engine: Engine) => Promise<Answer>,
): Promise<void> {
  return inSession(command, access, async (session) => {
    const engine = await session.engine();
    const answer = await work(engine);
    await warnOfLastCopies(engine);
    return answer;
  });
}

async function list(engine: Engine): Promise<Answer> {
  const items = await engine.trash.list();
  const rowOf = ({ id, photo, version, why }: TrashItem): string[] => {
    const expiresAt = version.trash?.expiresAt;
    return [id, bytes(version.size), expiresAt ? when(expiresAt) : 'never', placeOf(photo), why];
  };
  return {
    json: items.map((item) => ({
      ...copyJson(item),
      ...item.version.trash,
      id: item.id,
      photoId: item.photo.id,
      why: item.why,
      lastCopy: item.lastCopy,
    })),
    text: () => table(['ID', 'SIZE', 'EXPIRES', 'PHOTO', 'WHY'], items.map(rowOf), 'The trash is empty.'),
  };
}

async function empty(engine: Engine, ask: boolean): Promise<Answer> {
  const items = await engine.trash.list();
  const question = `Empty the trash (${count(items.length, 'item')})? This cannot be undone.`;
  if (ask && items.length > 0 && !(await confirm(question))) {
    throw new AlbumenError('misuse', 'The trash was not emptied.', 'To empty it, answer y or add --yes.');
  }
  const emptied = await engine.trash.empty(items);
  const lines = [`Deleted ${count(emptied.purged, 'version')} for good, freeing ${bytes(emptied.freed)}.`];
  if (emptied.spared > 0) {
    lines.push(`Spared ${count(emptied.spared, 'original')} of which a phone holds only a preview.`);
  }
  return { json: emptied, text: () => lines };
}
