import type { Copy, EditAnswer, VersionState } from '../../shared/photo.ts';
import { folderLines } from '../albums-folder.ts';
import { copyJson } from '../copies.ts';
import { FAILED } from '../exit.ts';
import { bytes, placeOf, when } from '../format.ts';
import { listed, said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';

const ANSWERS: [name: string, answer: EditAnswer, description: string][] = [
  ['replace', 'replace', 'make an edit current, in place of the version that was edited'],
  ['keep-both', 'keepBoth', 'make an edit a photo of its own'],
  ['decline', 'decline', 'keep the old one and stop asking; the edit stays stored'],
  ['reopen', 'reopen', 'undo a decline, so that the edit waits for an answer again'],
];

const HELD_ANSWERS = [
  ['keep-file', 'keep', 'store a file that is held in the Albums folder, as a photo of its own'],
  ['set-aside', 'set-aside', 'move such a file to Set aside, and put back any photo that it was saved over'],
] as const;

const RESULTS: Partial<Record<VersionState, string>> = {
  current: 'is now its current version',
  conflict: 'is in conflict with a later version. See: albumen conflicts list',
  declined: 'is declined, and stays among its versions',
  waiting: 'waits for an answer',
};

function editJson(copy: Copy): Record<string, unknown> {
  const { state, editOf = null, source, createdAt } = copy.version;
  return { ...copyJson(copy), state, editOf, source, createdAt };
}

function resultLine({ photo, version: { state } }: Copy, answer: EditAnswer): string {
  const result =
    answer === 'keepBoth' ? `is now a photo of its own, ${photo.id}` : (RESULTS[state] ?? `is ${state}`);
  return `The edit of ${placeOf(photo)} ${result}.`;
}

export function addEdits(program: Subcommand): void {
  const edits = program
    .command('edits')
    .description('answer edits that the library has stored, without their phone');

  edits
    .command('list')
    .description('list the edits that wait for an answer, and those that were declined')
    .onService('read', async (call) => {
      const copies = await call('edits.all');
      const row = ({ photo, version }: Copy): string[] => [
        version.id,
        version.damaged ? `${version.state}, damaged` : version.state,
        when(version.createdAt),
        bytes(version.size),
        version.source,
        placeOf(photo),
      ];
      const { json, text } = listed(
        copies.map(({ leftBehind, ...copy }) => ({ ...editJson(copy), ...(leftBehind && { leftBehind }) })),
        ['VERSION', 'STATE', 'ADDED', 'SIZE', 'FROM', 'PHOTO'],
        copies.map(row),
        'The library has no waiting or declined edits.',
      );
      const notes = copies.flatMap(({ photo, leftBehind }) =>
        leftBehind ? `${placeOf(photo)}: ${leftBehind}` : [],
      );
      return { json, text: () => [...text(), ...notes] };
    });

  for (const [name, answer, description] of ANSWERS) {
    edits
      .command(name)
      .description(description)
      .argument('<version>', "the edit's version id")
      .onService('write', async (call, versionId: string) => {
        const copy = await call('edits.answer', { versionId, answer });
        return said(editJson(copy), resultLine(copy, answer));
      });
  }

  for (const [name, answer, description] of HELD_ANSWERS) {
    edits
      .command(name)
      .description(description)
      .argument('<path>', 'within Albums, as "albumen plan" lists it')
      .onService('write', async (call, path: string) => {
        const report = await call('folder.answerHeld', { path, answer });
        if (report.failed.length > 0) process.exitCode = FAILED;
        return said(report, ...folderLines(report));
      });
  }
}
