import { mkdir, readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { flushFolder } from '../../common/files.ts';
import { ignoring } from '../../common/system-errors.ts';
import { type Notes, notesIn } from '../core/notes.ts';
import { diskName } from './names.ts';
import type { Volume } from './volume.ts';

export function diskNotes(volume: Volume, workspaceId: string): Notes {
  const folder = volume.path('notes', diskName(workspaceId));
  const explained = <T>(work: () => Promise<T>): Promise<T> => work().catch(volume.rethrow);
  return notesIn({
    readAll: () =>
      explained(async () => {
        volume.assertPresent();
        const names = (await readdir(folder).catch(ignoring('ENOENT'))) ?? [];
        const contents: string[] = [];
        for (const name of names.filter((each) => each.endsWith('.json')))
          contents.push((await readFile(join(folder, name), 'utf8').catch(ignoring('EIO'))) ?? '');
        return contents;
      }),
    write: (name, content) =>
      explained(async () => {
        volume.assertRoom(content.length);
        // One level at a time, so that nothing is made in an empty mount point.
        for (const each of [dirname(folder), folder]) await mkdir(each).catch(ignoring('EEXIST'));
        await writeFileAtomic(join(folder, name), content);
        await Promise.all([folder, dirname(folder), volume.path()].map(flushFolder));
      }),
  });
}
