import type { Place, Problem, ProblemKind, Status } from '../../shared/status.ts';
import { wordState } from '../../shared/status-words.ts';
import { FAILED } from '../exit.ts';
import { bytes, columns, count, section, when } from '../format.ts';
import { listed } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { showStatus } from '../terminal.ts';

const COMMANDS: Partial<Record<ProblemKind, string>> = {
  damaged: 'verify --mend',
  converted: 'phones debugging',
  'over-mtp': 'phones debugging',
  orphaned: 'trash list',
  'phone-only': 'apply',
  quarantine: 'quarantine list',
  'albums-unstored': 'apply',
  'albums-held': 'plan',
  'albums-changes': 'plan',
  unreadable: 'exclusions pending',
  unlinked: 'exclusions pending',
  hidden: 'exclusions pending',
  unchecked: 'exclusions pending',
  'too-few-copies': 'copies list',
  unconfirmed: 'verify',
  'copy-away': 'copies list',
  'copy-incomplete': 'copies update',
  'copy-unused': 'copies list',
  'copy-same-disk': 'copies add',
  'archive-lost': 'archive scan',
  'archive-damaged': 'archive scan',
  'archive-away': 'archive list',
  'archive-changed': 'archive scan',
  'archive-vanished': 'archive scan',
  'archive-unfinished': 'archive scan',
  'archive-unread': 'archive list',
  edits: 'edits list',
  deletions: 'plan',
  conflicts: 'conflicts list',
  'one-copy': 'copies add',
};

export function addStatus(program: Subcommand): void {
  program
    .command('status')
    .description('look at the phones, the library and its copies, and say whether everything is safe')
    .onService('write', async (call) => {
      showStatus('Checking…');
      const status = await call('status.check');
      if (!status.safe) process.exitCode = FAILED;
      return { json: status, text: () => statusLines(status) };
    });

  program
    .command('where')
    .description("list the places that hold a photo's original, and when it was last hashed there")
    .argument('<id>', 'from "albumen photos"')
    .onService('read', async (call, id: string) => {
      const places = await call('status.places', id);
      return listed(places, ['PLACE', 'HOLDS', 'HASHED', 'AT'], places.map(rowOf), '');
    });
}

function rowOf(place: Place): string[] {
  return [place.name, wordState(place), place.hashedAt === null ? '-' : when(place.hashedAt), place.location];
}

function statusLines({ safe, problems, advice, library, phones, checkedAt }: Status): string[] {
  const linesOf = ({ kind, message, nextStep, seenAt }: Problem): string[] => [
    seenAt !== null && seenAt < checkedAt ? `${message} (as of ${when(seenAt)})` : message,
    `  ${nextStep}${COMMANDS[kind] ? ` See "albumen ${COMMANDS[kind]}".` : ''}`,
  ];
  const age = (what: string, at: number | null): string =>
    at === null ? `never ${what}` : `${what} ${when(at)}`;
  const rows = phones.map(({ name, current, checkedAt, complete, phoneOnly, both, previews }) => [
    name,
    current ? 'checked just now' : age('checked', checkedAt),
    `${phoneOnly.count}${complete ? '' : ' or more'} only on it, ${both.count} in both, ${count(previews, 'preview')}`,
  ]);
  if (library) {
    const holds = `${count(library.count, 'item')}, ${bytes(library.size)}, at ${library.location}`;
    const archived = library.archived ? `; ${library.archived.toLocaleString('en')} only in archives` : '';
    rows.push(['Library', age('verified', library.verifiedAt), holds + archived]);
  }
  const isAllCurrent = phones.length > 0 && phones.every(({ current }) => current);
  return [
    !safe
      ? 'Not safe yet.'
      : isAllCurrent && !advice.some(({ kind }) => kind === 'over-mtp')
        ? 'Everything is safe.'
        : 'Safe, as far as could be checked.',
    ...section('Problems:', problems.flatMap(linesOf)),
    ...section('Advice:', advice.flatMap(linesOf)),
    ...section('Looked at:', columns(rows)),
  ];
}
