// An empty mount point looks like a new folder, so a library remembers where it has been backed up.

import { realpath } from 'node:fs/promises';
import { tolerating } from '../../shared/errors.ts';
import type { Storage } from '../storage.ts';

export async function wasBackedUpTo({ database }: Storage, folder: string): Promise<boolean> {
  const real = await realpath(folder).catch(() => folder);
  const statement = 'select folder from backup_folders where folder in (?, ?) limit 1';
  return (await database.get(statement, folder, real)) !== undefined;
}

export async function rememberBackup({ database }: Storage, folder: string): Promise<void> {
  const real = await realpath(folder).catch(() => folder);
  const count = 'select count(*) as count from backup_folders where folder in (?, ?)';
  const paths = new Set([folder, real]);
  if ((await database.get<{ count: number }>(count, folder, real))?.count === paths.size) return;
  const writing = database.write(null, async (sql) => {
    for (const path of paths)
      await sql.run('insert into backup_folders (folder) values (?) on conflict do nothing', path);
  });
  // A library that cannot be written to is still backed up.
  await writing.catch(tolerating('library-full', 'library-unavailable'));
}
