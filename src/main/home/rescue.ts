import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DateTime } from 'luxon';
import { flushFolder } from '../../common/files.ts';
import { downloadNameOf } from '../sync/names.ts';

/** Saves a file under its own name in a new dated folder, flushed, and says where. */
export async function rescueInto(
  root: string,
  name: string,
  bytes: AsyncIterable<Uint8Array>,
): Promise<string> {
  await mkdir(root, { recursive: true });
  const folder = await mkdtemp(join(root, `${DateTime.now().toISODate()}-`));
  const file = join(folder, downloadNameOf(name, 1));
  try {
    await writeFile(file, bytes, { flush: true });
    for (const created of [folder, root, dirname(root)]) await flushFolder(created);
    return file;
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}
