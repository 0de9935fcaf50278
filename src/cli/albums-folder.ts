import { type FolderReport, isEmpty, wordMove } from '../shared/albums-folder.ts';
import { hasCode } from '../shared/errors.ts';
import type { PlannedAction } from '../shared/plan.ts';
import { type Reason, sentenceOf } from '../shared/reasons.ts';
import { OUTCOMES } from '../shared/run.ts';
import { FAILED } from './exit.ts';
import { count, reasonLines, section } from './format.ts';
import type { Answer } from './session.ts';
import { tell } from './terminal.ts';

const NO_FILES = { count: 0, size: 0 };

/** What `plan` and `apply` answer where only the Albums folder was looked at, and the field that lists edits. */
const WITHOUT_PHONE = {
  plan: { list: 'actions', json: () => ({ actions: [], warnings: [], left: [] }) },
  apply: {
    list: 'awaitingApproval',
    json: (startedAt: number) => ({
      id: null,
      phoneId: null,
      state: 'finished',
      problem: null,
      startedAt,
      endedAt: Date.now(),
      total: 0,
      open: 0,
      outcomes: Object.fromEntries(OUTCOMES.map((each) => [each, NO_FILES])),
      freed: 0,
      failed: [],
      skipped: [],
      awaitingApproval: [],
      left: [],
      warnings: [],
    }),
  },
};

export function folderLines({ done, failed, unstored, edits, moves, held, waiting }: FolderReport): string[] {
  const toStore = unstored.map(({ path, isEdit }) => ({
    path,
    reason: isEdit ? 'Saved over a photo.' : 'New.',
  }));
  return section('In the Albums folder:', [
    ...reasonLines(done),
    ...section('Failed:', reasonLines(failed)),
    ...section('Not stored yet ("albumen apply" stores them):', reasonLines(toStore)),
    ...section(
      'Edits that are not current yet (answer "albumen apply" with --approve replace, --decline replace or --keep-both):',
      edits.map(({ album, name }) => `${album}/${name}`),
    ),
    ...section(
      'Moves (answer "albumen apply" with --approve move, or --decline move to put them back):',
      moves.map((move) => wordMove(move) + (move.kind === 'album' ? ` (${count(move.count, 'photo')})` : '')),
    ),
    ...section(
      'Held (answer with "albumen edits keep-file PATH" or "albumen edits set-aside PATH"):',
      reasonLines(held),
    ),
    ...section(
      'Left waiting:',
      reasonLines(waiting.map(({ path, reason }) => ({ path: path || '.', reason }))),
    ),
  ]);
}

/** For a command whose own answer has no room for it. */
export function tellOfFolder(report: FolderReport): void {
  if (report.failed.length > 0) process.exitCode = FAILED;
  tell(folderLines(report));
}

/** What `--approve replace` would make current, in the form of a phone's replacements. */
function replacementsOf({ edits, unstored }: FolderReport): PlannedAction[] {
  const because: Reason = { code: 'saved-in-albums' };
  const action = (within: string, size: number, stored: boolean): PlannedAction => {
    const path = `Albums/${within}`;
    const album = path.slice(0, path.lastIndexOf('/'));
    const reason = sentenceOf(because);
    return {
      kind: 'replace',
      path,
      reason,
      needsApproval: true,
      id: `replace:${path}`,
      album,
      size,
      stored,
      because,
    };
  };
  return [
    ...edits.map(({ album, name, size }) => action(`${album}/${name}`, size, true)),
    ...unstored.filter(({ isEdit }) => isEdit).map(({ path, size }) => action(path, size, false)),
  ];
}

/** Adds the Albums folder to a phone's answer. Where the folder had anything, no phone need be connected. */
export async function withFolder(
  kind: keyof typeof WITHOUT_PHONE,
  ofFolder: () => Promise<FolderReport>,
  phone: { isNamed: boolean; choose(): Promise<unknown>; answer(): Promise<Answer> },
): Promise<Answer> {
  const startedAt = Date.now();
  const report = await ofFolder();
  if (isEmpty(report)) return phone.answer();
  if (report.failed.length > 0) process.exitCode = FAILED;
  const { list, json: withoutPhone } = WITHOUT_PHONE[kind];
  let answer: Answer;
  try {
    const absence = await phone.choose().then(
      () => null,
      (error: unknown) =>
        !phone.isNamed && hasCode(error, 'phone-unavailable') ? error.message : Promise.reject(error),
    );
    if (absence) tell([`${absence} Only the Albums folder was looked at.`]);
    answer = absence ? { json: withoutPhone(startedAt), text: () => [] } : await phone.answer();
  } catch (error) {
    tellOfFolder(report);
    throw error;
  }
  const json = answer.json as Record<string, PlannedAction[]>;
  return {
    json: { ...json, [list]: [...(json[list] ?? []), ...replacementsOf(report)], albumsFolder: report },
    text: () => [
      ...answer
        .text()
        .map((line) => (line === 'Nothing to do.' ? 'Nothing to do for the phone or folder.' : line)),
      ...folderLines(report),
    ],
  };
}
