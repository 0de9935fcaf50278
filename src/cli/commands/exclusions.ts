import type { Command } from 'commander';
import { EXCLUSION_WORDS } from '../../shared/coverage.ts';
import { phonePaths } from '../arguments.ts';
import { bytes, table } from '../format.ts';
import { inSession } from '../session.ts';

export function addExclusions(program: Command): void {
  const exclusions = program.command('exclusions').description('what on the phone you choose not to back up');

  exclusions
    .command('pending')
    .description('list the folders and files that are neither backed up by a link nor left out')
    .action((_options, command: Command) =>
      inSession(command, 'write', async (call) => {
        const gaps = await call('exclusions.pending');
        const rows = gaps.map(({ path, count, size, reason }) => [
          path,
          count ? String(count) : '?',
          size ? bytes(size) : '?',
          reason,
        ]);
        return {
          json: gaps,
          text: () =>
            table(['PATH', 'FILES', 'SIZE', 'WHY'], rows, 'Nothing waits to be linked or left out.'),
        };
      }),
    );

  exclusions
    .command('add')
    .description('leave out folders or files, so that they no longer count as not backed up')
    .argument('<paths...>', 'folders or files on the phone', phonePaths)
    .option('--subfolders', 'also the folders below, except those that are linked')
    .action((paths: string[], { subfolders = false }: { subfolders?: boolean }, command: Command) =>
      inSession(command, 'write', async (call) => {
        const added = await call('exclusions.addPaths', { paths, subfolders });
        return {
          json: added,
          text: () =>
            added.map(
              ({ path, kind }) => `Left out ${path}. ${EXCLUSION_WORDS[kind]}, will not be backed up.`,
            ),
        };
      }),
    );

  exclusions
    .command('list')
    .description('list what is left out')
    .action((_options, command: Command) =>
      inSession(command, 'read', async (call) => {
        const all = await call('exclusions.all');
        const rows = all.map(({ path, kind }) => [path, EXCLUSION_WORDS[kind]]);
        return { json: all, text: () => table(['PATH', 'LEFT OUT'], rows, 'Nothing is left out.') };
      }),
    );

  exclusions
    .command('remove')
    .description('stop leaving them out')
    .argument('<paths...>', 'from "albumen exclusions list"', phonePaths)
    .action((paths: string[], _options, command: Command) =>
      inSession(command, 'write', async (call) => {
        const { id: phoneId } = await call('phones.chosen');
        await call('exclusions.remove', { phoneId, paths });
        return {
          json: { phoneId, paths },
          text: () => paths.map((path) => `${path} is no longer left out.`),
        };
      }),
    );
}
