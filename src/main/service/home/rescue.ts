import { createReadStream } from 'node:fs';
import { readdir, rm, rmdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { sha256Of } from '../../../common/sha256.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { Engine } from '../../sync/engine.ts';
import { endsRun } from '../../sync/failures.ts';

/**
 * Earlier releases kept rescued files in the home, as `<date>-<random>/<name>`. Moves each into the library.
 * One that cannot be moved stays, and is tried again at the next start.
 */
export async function moveRescued(root: string, engine: Engine): Promise<void> {
  const entries = await readdir(root, { recursive: true, withFileTypes: true }).catch(() => []);
  for (const entry of entries.filter((each) => each.isFile() && mediaKindOf(each.name))) {
    try {
      await move(join(entry.parentPath, entry.name), engine);
    } catch (error) {
      if (endsRun(error)) break;
    }
  }
  const folders = entries
    .filter((each) => each.isDirectory())
    .map((each) => join(each.parentPath, each.name));
  // Only an empty folder can be removed this way.
  for (const folder of [...folders.reverse(), root]) await rmdir(folder).catch(() => {});
}

async function move(path: string, engine: Engine): Promise<void> {
  const { size, mtimeMs } = await stat(path);
  const read = (): AsyncIterable<Uint8Array> => createReadStream(path);
  const [name, mtime, sha256] = [basename(path), Math.floor(mtimeMs / 1000), await sha256Of(read())];
  await engine.rescue({ name, size, mtime, sha256, read, source: 'This computer' });
  await rm(path);
}
