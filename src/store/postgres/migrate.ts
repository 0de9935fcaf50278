import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PoolClient } from 'pg';
import { packagePath } from '../../common/package-path.ts';
import { AlbumenError } from '../../shared/errors.ts';

/** Any number will do, so long as every process takes the same. */
const MIGRATION_LOCK = 0x616c62;

/** Brings the database up to date, inside a transaction. `installation` has its id and counts migrations. */
export async function migrate(client: PoolClient): Promise<void> {
  const folder = packagePath('src', 'store', 'postgres', 'migrations');
  const files = readdirSync(folder).sort();
  await client.query('select pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
  await client.query(
    'create table if not exists installation (id text not null, migrations integer not null)',
  );
  const [found] = (await client.query<{ migrations: number }>('select migrations from installation')).rows;
  if (!found) await client.query('insert into installation values ($1, 0)', [randomUUID()]);
  const done = found?.migrations ?? 0;
  if (done > files.length) {
    const message = 'The database was written by a newer version of Albumen.';
    throw new AlbumenError('newer-format', message, 'Update Albumen to open it. Nothing was changed.');
  }
  for (const file of files.slice(done)) await client.query(readFileSync(join(folder, file), 'utf8'));
  await client.query('update installation set migrations = $1', [files.length]);
}
