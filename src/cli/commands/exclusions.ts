import { EXCLUSION_WORDS, globWords } from '../../shared/coverage.ts';
import { phonePaths } from '../arguments.ts';
import { bytes } from '../format.ts';
import { listed } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';

export function addExclusions(program: Subcommand): void {
  const exclusions = program
    .command('exclusions')
    .description('what of the phone or folder you choose not to back up');

  exclusions
    .command('pending')
    .description('list the folders and files that are neither backed up by a link nor left out')
    .onService('write', async (call) => {
      const gaps = await call('exclusions.pending');
      const rows = gaps.map(({ path, count, size, reason }) => [
        path,
        count ? String(count) : '?',
        size ? bytes(size) : '?',
        reason,
      ]);
      return listed(gaps, ['PATH', 'FILES', 'SIZE', 'WHY'], rows, 'Nothing waits to be linked or left out.');
    });

  exclusions
    .command('add')
    .description('leave out folders or files, so that they no longer count as not backed up')
    .argument('<paths...>', 'paths in the phone or folder', phonePaths)
    .option('--subfolders', 'also the folders below, except those that are linked')
    .onService('write', async (call, paths: string[], { subfolders = false }: { subfolders?: boolean }) => {
      const added = await call('exclusions.addPaths', { paths, subfolders });
      return {
        json: added,
        text: () =>
          added.map(({ path, kind }) => `Left out ${path}. ${EXCLUSION_WORDS[kind]}, will not be backed up.`),
      };
    });

  exclusions
    .command('list')
    .description('list what is left out')
    .onService('read', async (call) => {
      const all = await call('exclusions.all');
      const rows = all.map(({ path, kind }) => [path, EXCLUSION_WORDS[kind]]);
      for (const link of await call('exclusions.globs'))
        rows.push(...link.exclude.map((glob) => [glob, globWords(link)]));
      return listed(all, ['PATH', 'LEFT OUT'], rows, 'Nothing is left out.');
    });

  exclusions
    .command('remove')
    .description('stop leaving them out')
    .argument('<paths...>', 'from "albumen exclusions list"', phonePaths)
    .onService('write', async (call, paths: string[]) => {
      const { id: phoneId } = await call('phones.chosen');
      await call('exclusions.remove', { phoneId, paths });
      return {
        json: { phoneId, paths },
        text: () => paths.map((path) => `${path} is no longer left out.`),
      };
    });
}
