import type { Command } from 'commander';
import { notEmpty } from '../arguments.ts';
import { warnOfLastCopies } from '../copies.ts';
import { FAILED } from '../exit.ts';
import { bytes, count, problemLines, verifiedLine } from '../format.ts';
import { mendAll, mendedLines, verifyAll } from '../mending.ts';
import { inSession } from '../session.ts';
import { showStatus, tell } from '../terminal.ts';
import { warnOfUnusedCopies } from './copies.ts';
import { addRebuild } from './rebuild.ts';

export function addLibrary(program: Command): void {
  program
    .command('verify')
    .description('reread and hash everything in the library')
    .option('--mend', 'put good bytes back, from the Albums folder, a second copy or a connected phone')
    .action(({ mend }: { mend?: boolean }, command: Command) =>
      inSession(command, mend ? 'write' : 'read', async (call) => {
        const result = await verifyAll(call);
        if (mend) {
          const outcome = await mendAll(call, result.damaged);
          await warnOfLastCopies(call);
          return {
            json: { ...result, ...outcome },
            text: () => [verifiedLine(result), ...mendedLines(outcome)],
          };
        }
        const { damaged } = result;
        await warnOfLastCopies(call);
        if (damaged.length > 0) {
          process.exitCode = FAILED;
          tell(['The library is damaged. "albumen verify --mend" mends whatever is whole somewhere else.']);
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
      inSession(command, 'read', async (call) => {
        const { stopped, ...result } = await call('library.exportTo', dir, (done, total) =>
          showStatus(`Exporting ${done}/${total}`),
        );
        await warnOfLastCopies(call);
        if (stopped) tell([stopped]);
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
      inSession(command, accept ? 'write' : 'read', async (call) => {
        const { id, location, fromEnvironment, photos } = await call('library.open', { accept });
        if (accept) await warnOfUnusedCopies(call);
        await warnOfLastCopies(call);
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
