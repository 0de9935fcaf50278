import { Option } from 'commander';
import type { Overrides, RestoreAs, SparedItem, TrashItem } from '../../shared/decisions.ts';
import { misuse } from '../../shared/errors.ts';
import type { CommandCall } from '../../shared/ipc/commands.ts';
import { wordLastOriginals } from '../../shared/status-words.ts';
import { days } from '../arguments.ts';
import { copyJson, photoJson, sparedLine, warnOfLastCopies } from '../copies.ts';
import { bytes, count, placeOf, section, when } from '../format.ts';
import { type Answer, listed, said } from '../session.ts';
import type { Subcommand, Work } from '../subcommand.ts';
import { confirm, showStatus, tell } from '../terminal.ts';

interface EmptyOptions extends Overrides {
  yes?: boolean;
}

export function addTrash(program: Subcommand): void {
  const trash = program.command('trash').description("the library's trash");

  trash.command('list').description('list what is in it, and why').onService('read', thenWarn(list));

  trash
    .command('put')
    .description('send a photo to it; files on phones and in folders are not touched')
    .argument('<id>', 'from "albumen photos"')
    .onService('write', thenWarn(put));

  trash
    .command('restore')
    .description('bring something back to its album')
    .argument('<id>', 'from "albumen trash list"')
    .addOption(
      new Option(
        '--as <how>',
        "for a replaced version: its photo's current one, or a photo of its own",
      ).choices(['current', 'separate']),
    )
    .onService('write', thenWarn(restore));

  trash
    .command('empty')
    .description(
      'delete what is in it for good, except originals that a phone or folder has only a preview of',
    )
    .option('--yes', 'do not ask first')
    .option('--include-displaced', 'also delete originals whose place a degraded copy has taken')
    .option('--include-unchecked', 'also delete what could not be checked for being the last good copy')
    .option('--include-last-copies', 'also delete originals that a phone or folder has only a preview of')
    .onService('write', thenWarn(empty));

  trash
    .command('retention')
    .description('show or set how long it keeps things')
    .argument('[days]', 'a number of days, or "off" to keep things until it is emptied', (text) =>
      text === 'off' ? text : days(text),
    )
    .onService(({ args }) => args.length > 0, thenWarn(retention));
}

async function put(call: CommandCall, id: string): Promise<Answer> {
  const companions = await call('trash.put', { photoId: id });
  const photo = await call('photos.get', id);
  tell(
    companions.map(
      (other) =>
        `Note: ${placeOf(other)} was taken with it, and stays. To send it too: albumen trash put ${other.id}`,
    ),
  );
  return said(photoJson(photo), `${placeOf(photo)} is in the trash.`);
}

/** With nobody to ask, a version becomes a photo of its own, which displaces nothing. */
async function askHow(call: CommandCall, id: string): Promise<RestoreAs> {
  const item = (await call('trash.all')).items.find((each) => each.id === id);
  if (!item || item.id === item.photo.id) return 'separate';
  const which = `This is another version of ${placeOf(item.photo)}.`;
  if (process.stdin.isTTY)
    return (await confirm(`${which} Make it the current one? If not, it becomes a second photo.`))
      ? 'current'
      : 'separate';
  tell([`${which} It becomes a second photo, as --as current was not given.`]);
  return 'separate';
}

async function restore(call: CommandCall, id: string, { as }: { as?: RestoreAs }): Promise<Answer> {
  const copy = await call('trash.restoreById', { id, as: as ?? (await askHow(call, id)) });
  const places = await call('trash.formerPlaces', { photoIds: [copy.photo.id] });
  const offers = places.map(
    ({ phoneName }) => `To put it back on ${phoneName}: albumen put-back ${copy.photo.id}`,
  );
  return said(
    copyJson(copy),
    `${placeOf(copy.photo)} is back, with SHA-256 ${copy.version.sha256} confirmed.`,
    ...offers,
  );
}

async function retention(call: CommandCall, wanted: number | 'off' | undefined): Promise<Answer> {
  const kept = await call('trash.retention', wanted === 'off' ? null : wanted);
  const span = kept === null ? 'until it is emptied' : `for ${count(kept, 'day')}`;
  return said({ days: kept }, `The trash keeps things ${span}.`);
}

function thenWarn<Args extends unknown[]>(work: Work<Args>): Work<Args> {
  return async (call, ...args) => {
    const answer = await work(call, ...args);
    await warnOfLastCopies(call);
    return answer;
  };
}

async function list(call: CommandCall): Promise<Answer> {
  const { items, spared } = await call('trash.all');
  warnOfSpared(spared);
  const rowOf = ({ id, photo, version, why }: TrashItem): string[] => {
    const expiresAt = version.trash?.expiresAt;
    return [id, bytes(version.size), expiresAt ? when(expiresAt) : 'never', placeOf(photo), why];
  };
  return listed(
    items.map((item) => ({
      ...copyJson(item),
      ...item.version.trash,
      id: item.id,
      photoId: item.photo.id,
      why: item.why,
      lastCopy: item.lastCopy,
    })),
    ['ID', 'SIZE', 'EXPIRES', 'PHOTO', 'WHY'],
    items.map(rowOf),
    'The trash is empty.',
  );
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
    throw misuse('The trash was not emptied.', 'To empty it, answer y or add --yes.');
  }
  const emptied = await call('trash.emptyAll');
  const { purged, freed, spared, displaced, unchecked } = emptied;
  const spares: [number, string, string, string][] = [
    [spared, 'original', ' of which a phone holds only a preview', 'last-copies'],
    [displaced, 'displaced original', '', 'displaced'],
    [unchecked, 'version', ' that could not be checked', 'unchecked'],
  ];
  const lines = spares
    .filter(([number]) => number > 0)
    .map(
      ([number, noun, which, flag]) =>
        `Spared ${count(number, noun)}${which}. To delete those too, add --include-${flag}.`,
    );
  return said(emptied, `Deleted ${count(purged, 'version')} for good, freeing ${bytes(freed)}.`, ...lines);
}
