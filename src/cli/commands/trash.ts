import type { Command } from 'commander';
import type { Engine } from '../../main/sync/engine.ts';
import type { TrashItem } from '../../shared/decisions.ts';
import { AlbumenError } from '../../shared/errors.ts';
import { days } from '../arguments.ts';
import { copyJson, photoJson, warnOfLastCopies } from '../copies.ts';
import { bytes, count, placeOf, table, when } from '../format.ts';
import { type Answer, inSession } from '../session.ts';
import { confirm, showStatus, tell } from '../terminal.ts';

interface EmptyOptions {
  yes?: boolean;
  includeDisplaced?: boolean;
}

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
    .option('--include-displaced', 'also delete originals whose place a degraded copy has taken')
    .action((options: EmptyOptions, command: Command) =>
      inTrash(command, 'write', (engine) => empty(engine, options)),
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

async function warnOfDisplaced(engine: Engine, trashed: TrashItem[]): Promise<TrashItem[]> {
  if (trashed.length === 0) return [];
  showStatus('Looking for degraded copies…');
  const displaced = await engine.trash.displaced(trashed);
  tell(
    displaced.map(
      ({ photo }) =>
        `Warning: the original of ${placeOf(photo)} is in the trash, and a degraded copy has its place. ` +
        'See: albumen repair',
    ),
  );
  return displaced;
}

async function empty(engine: Engine, { yes, includeDisplaced }: EmptyOptions): Promise<Answer> {
  const trashed = await engine.trash.list();
  const displaced = await warnOfDisplaced(engine, trashed);
  const kept = new Set(includeDisplaced ? [] : displaced);
  const items = trashed.filter((item) => !kept.has(item));
  const question = `Empty the trash (${count(items.length, 'item')})? This cannot be undone.`;
  if (!yes && process.stdin.isTTY && items.length > 0 && !(await confirm(question))) {
    throw new AlbumenError('misuse', 'The trash was not emptied.', 'To empty it, answer y or add --yes.');
  }
  const emptied = await engine.trash.empty(items);
  const lines = [`Deleted ${count(emptied.purged, 'version')} for good, freeing ${bytes(emptied.freed)}.`];
  if (emptied.spared > 0) {
    lines.push(`Spared ${count(emptied.spared, 'original')} of which a phone holds only a preview.`);
  }
  if (kept.size > 0) {
    lines.push(
      `Spared ${count(kept.size, 'displaced original')}. To delete those too, add --include-displaced.`,
    );
  }
  return { json: { ...emptied, displaced: kept.size }, text: () => lines };
}
