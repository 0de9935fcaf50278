import type { Command } from 'commander';
import type { Overrides, SparedItem, TrashItem } from '../../shared/decisions.ts';
import { AlbumenError } from '../../shared/errors.ts';
import type { CommandCall } from '../../shared/ipc/commands.ts';
import { wordLastOriginals } from '../../shared/status-words.ts';
import { days } from '../arguments.ts';
import { copyJson, photoJson, sparedLine, warnOfLastCopies } from '../copies.ts';
import { bytes, count, placeOf, section, table, when } from '../format.ts';
import { type Answer, inSession } from '../session.ts';
import { confirm, showStatus, tell } from '../terminal.ts';

interface EmptyOptions extends Overrides {
  yes?: boolean;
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
      inTrash(command, 'write', async (call) => {
        await call('trash.put', { photoId: id });
        const photo = await call('photos.get', id);
        return { json: photoJson(photo), text: () => [`${placeOf(photo)} is in the trash.`] };
      }),
    );

  trash
    .command('restore')
    .description('bring something back to its album')
    .argument('<id>', 'from "albumen trash list"')
    .action((id: string, _options, command: Command) =>
      inTrash(command, 'write', async (call) => {
        const copy = await call('trash.restoreById', id);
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
    .option('--include-unchecked', 'also delete what could not be checked for being the last good copy')
    .option('--include-last-copies', 'also delete originals that a phone has only a preview of')
    .action((options: EmptyOptions, command: Command) =>
      inTrash(command, 'write', (call) => empty(call, options)),
    );

  trash
    .command('retention')
    .description('show or set how long it keeps things')
    .argument('[days]', 'a number of days, or "off" to keep things until it is emptied', (text) =>
      text === 'off' ? text : days(text),
    )
    .action((wanted: number | 'off' | undefined, _options, command: Command) =>
      inTrash(command, wanted === undefined ? 'read' : 'write', async (call) => {
        const kept = await call('trash.retention', wanted === 'off' ? null : wanted);
        const span = kept === null ? 'until it is emptied' : `for ${count(kept, 'day')}`;
        return { json: { days: kept }, text: () => [`The trash keeps things ${span}.`] };
      }),
    );
}

function inTrash(
  command: Command,
  access: 'read' | 'write',
  work: (call: CommandCall) => Promise<Answer>,
): Promise<void> {
  return inSession(command, access, async (call) => {
    const answer = await work(call);
    await warnOfLastCopies(call);
    return answer;
  });
}

async function list(call: CommandCall): Promise<Answer> {
  const { items, spared } = await call('trash.all');
  warnOfSpared(spared);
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

function warnOfSpared(items: SparedItem[]): void {
  tell(items.map((item) => `Warning: ${sparedLine(placeOf(item.photo), item)}`));
}

async function empty(call: CommandCall, { yes, ...overrides }: EmptyOptions): Promise<Answer> {
  showStatus('Looking for degraded copies…');
  const { going, spared: doubtful, lastOriginals, lastCopies } = await call('trash.forecastAll', overrides);
  warnOfSpared(doubtful);
  tell(wordLastOriginals(lastOriginals).map((warning) => `Warning: ${warning}`));
  if (overrides.includeLastCopies) {
    const names = lastCopies.map(({ photo }) => placeOf(photo));
    tell(section('These originals will be lost. A phone has at most a preview of each:', names));
  }
  const question = `Empty the trash (${count(going, 'item')})? This cannot be undone.`;
  if (!yes && process.stdin.isTTY && going > 0 && !(await confirm(question))) {
    throw new AlbumenError('misuse', 'The trash was not emptied.', 'To empty it, answer y or add --yes.');
  }
  const emptied = await call('trash.emptyAll');
  const { purged, freed, spared, displaced, unchecked } = emptied;
  const lines = [`Deleted ${count(purged, 'version')} for good, freeing ${bytes(freed)}.`];
  if (spared > 0)
    lines.push(
      `Spared ${count(spared, 'original')} of which a phone holds only a preview. To delete those too, add --include-last-copies.`,
    );
  if (displaced > 0) {
    lines.push(
      `Spared ${count(displaced, 'displaced original')}. To delete those too, add --include-displaced.`,
    );
  }
  if (unchecked > 0) {
    lines.push(
      `Spared ${count(unchecked, 'version')} that could not be checked. To delete those too, add --include-unchecked.`,
    );
  }
  return { json: emptied, text: () => lines };
}
