import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { deviceOf } from '../../../common/device.ts';
import { flushFolder } from '../../../common/files.ts';
import { parseJson } from '../../../common/json.ts';
import { ignoring } from '../../../common/system-errors.ts';
import { completeAlbums, openBackup } from '../../../store/backup/backup.ts';
import { copyStorage } from '../../../store/backup/copy.ts';
import { rememberBackup } from '../../../store/backup/known-folders.ts';
import { sweep } from '../../../store/core/sweep.ts';
import { Volume } from '../../../store/disk/volume.ts';
import { DEFAULT_WORKSPACE, findWorkspace } from '../../../store/sql/workspaces.ts';
import { missingCopy, type Opening, type Replica, storedIn } from './replica.ts';

const MARKER = 'copy.json';
const markerSchema = z.object({ id: z.string().min(1) });

/** A library folder under the library's own id, with one more file that tells this copy from any other. */
export async function openFolderReplica(opening: Opening): Promise<Replica> {
  const { expectedId, create, library, sources } = opening;
  const folder = resolve(opening.location);
  const volume = new Volume(folder);
  const missing = (): Error => missingCopy(folder, 'Connect or mount its disk.');
  const found = await readId(volume).catch(volume.rethrow);
  if (expectedId !== null && found !== expectedId) throw missing();

  const known =
    library.storage && (await findWorkspace(library.storage.database, 'id', library.id).catch(() => {}));
  const first = known ?? { id: library.id, name: DEFAULT_WORKSPACE, quota: null };
  const storage = await openBackup(folder, { location: library.location, first }, { create, sources });
  if (!storage) throw missing();
  const id = found ?? sources.newId();
  try {
    if (found === null) await writeId(volume, id).catch(volume.rethrow);
    if (library.storage && expectedId === null) await rememberBackup(library.storage, folder);
  } catch (error) {
    await storage.close();
    throw error;
  }

  return {
    ...storedIn(storage),
    id,
    location: folder,
    device: deviceOf(folder),
    async check() {
      if ((await readId(volume).catch(volume.rethrow)) !== id) throw missing();
      await storage.check();
    },
    async finish(source, copied, { photoIds, thorough = false, signal }) {
      if (photoIds) return;
      // A library folder that is also served has users, and may have more workspaces.
      if (source.storage)
        await copyStorage(source.storage, storage, { leader: 'source', thorough, signal, except: source.id });
      await sweep(storage.own);
      await completeAlbums(storage, copied);
    },
    close: () => storage.close(),
  };
}

/** Null for a copy that has no id yet, or whose file cannot be understood. */
async function readId(volume: Volume): Promise<string | null> {
  const text = await readFile(volume.path(MARKER), 'utf8').catch(ignoring('ENOENT', 'ENOTDIR'));
  return parseJson(text ?? '', markerSchema)?.id ?? null;
}

async function writeId(volume: Volume, id: string): Promise<void> {
  await writeFileAtomic(volume.path(MARKER), `${JSON.stringify({ id })}\n`);
  await flushFolder(volume.path());
}
