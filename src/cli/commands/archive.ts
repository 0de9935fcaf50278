import {
  changesIn,
  FORGETTING,
  holdingOf,
  lossesIn,
  notCoveredIn,
  REMOVAL,
  standingOf,
  WHY_NOT_COVERED,
  wordLoss,
} from '../../shared/archive-words.ts';
import { type ArchiveEntry, type ArchiveState, needsAttention, type Scanned } from '../../shared/archives.ts';
import { misuse } from '../../shared/errors.ts';
import type { ArchiveDetails } from '../../shared/ipc/archives.ts';
import type { CommandCall } from '../../shared/ipc/commands.ts';
import { notEmpty } from '../arguments.ts';
import { FAILED } from '../exit.ts';
import { count, placeOf, problemLines, reasonLines, section, when } from '../format.ts';
import type { Answer } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { showStatus } from '../terminal.ts';

const WHICH = 'its folder or its id, from "albumen archive list"';
const NONE = 'There is no archive. Add one with: albumen archive add DIR';
/** How many files of each kind a scan lists, as text and as JSON. */
const LISTED = 20;
const IN_JSON = 1000;

type Detailed = ArchiveState & { uncovered: ArchiveDetails['notCovered']; losses: ArchiveDetails['losses'] };

export function addArchive(program: Subcommand): void {
  const archive = program
    .command('archive')
    .description('folders of photos that you already have, catalogued where they lie');

  archive
    .command('add')
    .description('catalogue a folder tree, which is only ever read')
    .argument('<dir>', 'a folder on this computer, or a mounted share', notEmpty)
    .option(
      '--as <album>',
      'put its folders under this album, rather than at the top of the library',
      notEmpty,
    )
    .onService('write', async (call, folder: string, options: { as?: string }) => {
      const scanned = await scan(call, await call('archives.addAt', { folder, album: options.as }), false);
      return { json: scanned, text: () => scanLines(scanned) };
    });

  archive
    .command('list')
    .description('list them, as of their last scans')
    .argument('[archive]', `only this one, with each file that is lost or not covered: ${WHICH}`, notEmpty)
    .onService('read', list);

  archive
    .command('scan')
    .description('follow moves, take in edits and new files, and report what has vanished')
    .argument('[archive]', `only this one: ${WHICH}`, notEmpty)
    .option('--verify', 'also reread the files that look unchanged')
    .onService('write', async (call, which: string | undefined, { verify = false }: { verify?: boolean }) => {
      const all: (Scanned & Detailed)[] = [];
      for (const entry of await call('archives.named', which)) all.push(await scan(call, entry, verify));
      return { json: all, text: () => (all.length === 0 ? [NONE] : all.flatMap(scanLines)) };
    });

  archive
    .command('recover')
    .description('store what it has lost in the library, from a second copy or a connected phone')
    .argument('<archive>', WHICH, notEmpty)
    .option('--all', 'store all its photos, from the archive too')
    .onService('write', async (call, which: string, { all = false }: { all?: boolean }) => {
      const results = await call(
        'archives.recoverNow',
        { id: await idOf(call, which), everything: all },
        (done, total) => showStatus(`Recovering ${done}/${total}`),
      );
      const { back = [], failed = [] } = Object.groupBy(results, ({ recovered }) =>
        recovered ? 'back' : 'failed',
      );
      if (failed.length > 0) process.exitCode = FAILED;
      const files = all
        ? []
        : back.map((each) => ({ path: each.file ?? placeOf(each), reason: each.reason }));
      return {
        json: results,
        text: () => [
          `Recovered ${count(back.length, 'photo')} into the library.`,
          ...section('To put them back in the archive, copy these:', reasonLines(files)),
          ...problemLines('Could not be recovered:', failed),
        ],
      };
    });

  archive
    .command('forget')
    .description('take what has vanished or changed in it for intended')
    .argument('<archive>', WHICH, notEmpty)
    .onService('write', async (call, which: string) => {
      const id = await idOf(call, which);
      const forgotten = await call('archives.forgetNow', id);
      // A file that was taken for damaged is catalogued only by a scan.
      if (forgotten > 0) await call('archives.scanNow', { id, thorough: false });
      return {
        json: { forgotten },
        text: () =>
          forgotten === 0 ? ['It has lost nothing.'] : [`Forgot ${count(forgotten, 'file')}.`, FORGETTING],
      };
    });

  archive
    .command('remove')
    .description('stop cataloguing one, and leave its files as they are')
    .argument('<archive>', WHICH, notEmpty)
    .onService('write', async (call, which: string) => {
      const removed = await call('archives.removeNow', await idOf(call, which));
      return {
        json: removed,
        text: () => [
          `${removed.location} is no longer an archive. ${count(removed.left, 'photo')} left the library with it.`,
          REMOVAL,
        ],
      };
    });
}

async function idOf(call: CommandCall, which: string): Promise<string> {
  const [entry] = await call('archives.named', which);
  if (!entry) throw misuse(`There is no archive ${which}.`, NONE);
  return entry.id;
}

async function detailed<State extends ArchiveState>(
  call: CommandCall,
  state: State,
  limit?: number,
): Promise<State & Detailed> {
  const { notCovered: uncovered, losses } = await call('archives.detailsOf', { id: state.id, limit });
  return { ...state, uncovered, losses };
}

async function scan(call: CommandCall, { id }: ArchiveEntry, thorough: boolean): Promise<Scanned & Detailed> {
  showStatus('Listing…');
  const scanned = await call('archives.scanNow', { id, thorough }, (done, total) =>
    showStatus(`Reading ${done}/${total}`),
  );
  if (needsAttention(scanned)) process.exitCode = FAILED;
  return detailed(call, scanned, IN_JSON);
}

async function list(call: CommandCall, which: string | undefined): Promise<Answer> {
  const all = await call('archives.all');
  if (which === undefined)
    return {
      json: all,
      text: () => (all.length === 0 ? [NONE] : all.flatMap((state) => stateLines(state, []))),
    };
  const id = await idOf(call, which);
  const chosen = await Promise.all(
    all.filter((state) => state.id === id).map((state) => detailed(call, state)),
  );
  return {
    json: chosen,
    text: () => chosen.flatMap((state) => [...stateLines(state, []), ...detailLines(state)]),
  };
}

function stateLines(state: ArchiveState, findings: string[]): string[] {
  const { location, problem, scannedAt, complete } = state;
  const facts = [
    problem,
    ...findings,
    holdingOf(state),
    notCoveredIn(state),
    lossesIn(state),
    findings.length === 0 && scannedAt !== null ? `Last scanned: ${when(scannedAt)}` : null,
    complete || problem ? null : 'To go on: albumen archive scan',
  ];
  return section(
    `${location}: ${standingOf(state).toLowerCase()}`,
    facts.filter((fact) => fact !== null),
  );
}

function detailLines({ uncovered, losses }: Detailed, limit?: number): string[] {
  const lost = losses.map((loss) => ({ path: loss.path, reason: wordLoss(loss) }));
  const skipped = uncovered.map(({ path, reason }) => ({ path, reason: WHY_NOT_COVERED[reason] }));
  const isCut = limit !== undefined && Math.max(lost.length, skipped.length) > limit;
  return [
    ...section('Vanished or damaged:', reasonLines(lost.slice(0, limit))),
    ...section('Not covered:', reasonLines(skipped.slice(0, limit))),
    ...(isCut ? ['To list them all: albumen archive list DIR'] : []),
    ...(losses.some(({ keptIn }) => keptIn.length > 0)
      ? ['To get them back: albumen archive recover DIR']
      : []),
    ...(losses.length > 0 ? ['If you meant it: albumen archive forget DIR'] : []),
  ];
}

function scanLines(scanned: Scanned & Detailed): string[] {
  return scanned.here
    ? [...stateLines(scanned, [changesIn(scanned)]), ...detailLines(scanned, LISTED)]
    : stateLines(scanned, []);
}
