import type { Command } from 'commander';
import { explain } from '../../shared/errors.ts';
import { notEmpty } from '../arguments.ts';
import { warnOfLastCopies } from '../copies.ts';
import { FAILED } from '../exit.ts';
import { bytes, count, problemLines, verifiedLine } from '../format.ts';
import { inSession } from '../session.ts';
import { showStatus, tell } from '../terminal.ts';
import { addRebuild } from './rebuild.ts';

export function addLibrary(program: Command): void {
  program
    .command('verify')
    .description('reread and hash everything in the library')
    .action((_options, command: Command) =>
      inSession(command, 'read', async (session) => {
        const engine = await session.engine();
        const result = await engine.library.verify((done, total) => showStatus(`Verifying ${done}/${total}`));
        const { damaged } = result;
        session.home.maintenanceTimes.save({ verifiedAt: Date.now() });
        await warnOfLastCopies(engine);
        if (damaged.length > 0) {
          process.exitCode = FAILED;
          tell(['The library is damaged. "albumen apply" mends whatever a phone still has the original of.']);
        }
        return {
          json: result,
          text: () => [verifiedLine(result), ...problemLines('Damaged:', damaged)],
        };
      }),
    );

  program
    .command('export')
    .description("write the library's live photos out as plain files")
    .argument('<dir>', 'a folder on this computer', notEmpty)
    .action((dir: string, _options, command: Command) =>
      inSession(command, 'read', async (session) => {
        const { exportPhotos } = await import('../../main/library/export.ts');
        const engine = await session.engine();
        const { stopped, ...result } = await exportPhotos(
          engine.library,
          await engine.photos(),
          dir,
          (done, total) => showStatus(`Exporting ${done}/${total}`),
        );
        await warnOfLastCopies(engine);
        if (stopped) tell([explain(stopped)]);
        if (stopped || result.failed.length > 0) process.exitCode = FAILED;
        return {
          json: result,
          text: () => [
            `Exported ${count(result.exported, 'photo')}, ${bytes(result.size)}, to ${dir}.`,
            ...(stopped
              ? [`Not exported: ${count(result.failed.length, 'photo')}.`]
              : problemLines('Failed:', result.failed)),
          ],
        };
      }),
    );

  const library = program
    .command('library')
    .description('show which library is in use')
    .option('--accept', 'use the library that is there now, or start a new one there')
    .action(({ accept }: { accept?: boolean }, command: Command) =>
      inSession(command, accept ? 'write' : 'read', async (session) => {
        const engine = await session.engine({ accept });
        const { id, location } = engine.library;
        const { fromEnvironment } = session.home.libraryLocation();
        const photos = (await engine.photos()).length;
        await warnOfLastCopies(engine);
        return {
          json: { id, location, fromEnvironment, photos },
          text: () => [
            `${location}${fromEnvironment ? ' (from ALBUMEN_LIBRARY)' : ''}: ${count(photos, 'photo')}`,
          ],
        };
      }),
    );
  addRebuild(library);
}
