import type { Command } from 'commander';
import { describeRebuilt } from '../../main/library/rebuilt-words.ts';
import type { Rebuilt } from '../../shared/rebuilt.ts';
import { FAILED } from '../exit.ts';
import { columns } from '../format.ts';
import { type Answer, inSession, printAnswer } from '../session.ts';
import { showProgress } from '../terminal.ts';
import { namesBucket, openStorage, type StorageFlags, withStorageOptions } from './serve-storage.ts';

export function addRebuild(library: Command): void {
  withStorageOptions(library.command('rebuild'))
    .description("make the library's database anew from its own files, if it is lost, damaged or behind")
    .action(rebuild);
}

async function rebuild(flags: StorageFlags, command: Command): Promise<void> {
  const { rebuildFolder, rebuildStorage } = await import('../../main/library/local/rebuild.ts');
  const onProgress = showProgress('Reading files that have no record');
  if (namesBucket(flags)) {
    const storage = await openStorage(command, { rebuild: true });
    const rebuilt = await rebuildStorage(storage, { onProgress }).finally(() => storage.close());
    return printAnswer(command, answerOf(rebuilt));
  }
  if (flags.data)
    return printAnswer(command, answerOf(await rebuildFolder(flags.data, null, { onProgress })));
  return inSession(command, 'write', async (call) =>
    answerOf(await call('library.rebuildDatabase', undefined, onProgress)),
  );
}

function answerOf(rebuilt: Rebuilt): Answer {
  if (rebuilt.failed.length > 0) process.exitCode = FAILED;
  return {
    json: rebuilt,
    text: () => [
      ...describeRebuilt(rebuilt),
      ...columns(rebuilt.failed.map(({ file, reason }) => [file, reason])),
    ],
  };
}
