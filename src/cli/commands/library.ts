import type { CommandCall } from '../../shared/ipc/commands.ts';
import { folderLines, tellOfFolder } from '../albums-folder.ts';
import { notEmpty } from '../arguments.ts';
import { warnOfLastCopies } from '../copies.ts';
import { FAILED } from '../exit.ts';
import { bytes, count, problemLines, verifiedLine } from '../format.ts';
import { mendAll, mendedLines, verifyAll } from '../mending.ts';
import type { Answer } from '../session.ts';
import { said } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { showProgress, tell } from '../terminal.ts';
import { warnOfUnusedCopies } from './copies.ts';
import { addRebuild } from './rebuild.ts';

export function addLibrary(program: Subcommand): void {
  program
    .command('verify')
    .description('reread and hash everything in the library')
    .option('--mend', 'put good bytes back, from the Albums folder, a second copy or a connected phone')
    .onService((command) => command.opts().mend, verify);

  program
    .command('export')
    .description("write the library's live photos out as plain files")
    .argument('<dir>', 'a folder on this computer', notEmpty)
    .option('--album <album>', 'only this album and its subalbums', notEmpty)
    .onService('read', async (call, dir: string, { album }: { album?: string }) => {
      const { stopped, ...result } = await call(
        'library.exportTo',
        { dir, album },
        showProgress('Exporting'),
      );
      await warnOfLastCopies(call);
      tellOfFolder(await call('folder.look'));
      if (stopped) tell([stopped]);
      if (stopped || result.failed.length > 0) process.exitCode = FAILED;
      const files = result.files > result.exported ? ` as ${count(result.files, 'file')}` : '';
      const sidecars = result.sidecars ? [`Beside them: ${count(result.sidecars, 'sidecar')}.`] : [];
      return {
        json: result,
        text: () => [
          `Exported ${count(result.exported, 'photo')}${files}, ${bytes(result.size)}, to ${dir}.`,
          ...sidecars,
          ...(stopped
            ? [`Not exported: ${count(result.failed.length, 'photo')}.`]
            : problemLines('Failed:', result.failed)),
        ],
      };
    });

  const library = program
    .command('library')
    .description('show which library is in use')
    .option('--accept', 'use the library that is there now, or start a new one there')
    .onService((command) => command.opts().accept, show);
  addRebuild(library);
  library
    .command('take-over')
    .description('use a folder on a share that a computer which has crashed, or is gone, left open')
    .argument('[dir]', 'a second copy or another library, in place of the one in use', notEmpty)
    .onService('read', async (call, dir?: string) => {
      const result = await call('library.takeOverFolder', dir);
      const { location, from } = result;
      return said(
        result,
        from.length > 0
          ? `Took ${location} over from ${from.join(' and ')}.`
          : `No other computer has ${location} open.`,
      );
    });
}

async function verify(call: CommandCall, { mend }: { mend?: boolean }): Promise<Answer> {
  const result = await verifyAll(call);
  if ((await call('archives.all')).length > 0)
    tell(['Archives are not read here. To reread them too: albumen archive scan --verify']);
  const outcome = mend && (await mendAll(call, result.damaged));
  await warnOfLastCopies(call);
  if (!outcome && result.damaged.length > 0) {
    process.exitCode = FAILED;
    const advice = result.advice ?? '"albumen verify --mend" mends whatever is whole somewhere else.';
    tell([`The library is damaged. ${advice}`]);
  }
  const details = outcome ? mendedLines(outcome) : problemLines('Damaged:', result.damaged);
  const { albumsFolder } = result;
  if (albumsFolder?.failed.length) process.exitCode = FAILED;
  const saved = albumsFolder ? folderLines(albumsFolder) : [];
  return { json: { ...result, ...outcome }, text: () => [verifiedLine(result), ...details, ...saved] };
}

async function show(call: CommandCall, { accept }: { accept?: boolean }): Promise<Answer> {
  const { id, location, fromEnvironment, photos, warning } = await call('library.open', { accept });
  if (warning) tell([warning]);
  if (accept) await warnOfUnusedCopies(call);
  await warnOfLastCopies(call);
  return said(
    { id, location, fromEnvironment, photos },
    `${location}${fromEnvironment ? ' (from ALBUMEN_LIBRARY)' : ''}: ${count(photos, 'photo')}`,
  );
}
