import { z } from 'zod';
import type { Sources } from '../../common/sources.ts';
import { AlbumenError, NeedsRebuilding } from '../../shared/errors.ts';
import { Logs } from '../log/logs.ts';
import { openPostgresDatabase } from '../postgres/postgres-database.ts';
import type { Database } from '../sql/database.ts';
import { oldestWorkspace } from '../sql/workspaces.ts';
import type { Storage } from '../storage.ts';
import {
  type Bucket,
  type BucketOptions,
  foldersIn,
  INSTALLATION_MARKER,
  openBucket,
  putObject,
  textAt,
} from './bucket.ts';
import { S3Content } from './s3-content.ts';
import { LOG_ROOT, S3Log } from './s3-log.ts';
import { s3Notes } from './s3-notes.ts';

export interface BucketStorageOptions {
  databaseUrl: string;
  bucket: BucketOptions;
  sources: Sources;
  /** Whether an empty database may take the place of the one that the bucket belongs to. */
  rebuild?: boolean;
}

/** PostgreSQL and a bucket, which any number of processes may share. */
export async function openBucketStorage(options: BucketStorageOptions): Promise<Storage> {
  const { sources } = options;
  const database = await openPostgresDatabase(options.databaseUrl);
  const bucket = openBucket(options.bucket);
  const logs = new Logs(database, sources, (id) => new S3Log(bucket, id));
  const storage: Storage = {
    location: `PostgreSQL and the bucket ${bucket.name}`,
    ...logs.storage(
      ({ id }) => new S3Content(bucket, id),
      (id) => s3Notes(bucket, id),
    ),
    storedWorkspaces: async () =>
      (await foldersIn(bucket, '')).filter((name) => z.uuid().safeParse(name).success),
    check: () => pair(database, bucket, false),
    async close() {
      bucket.client.destroy();
      await database.close();
    },
  };
  try {
    const isRebuilt = options.rebuild && !(await oldestWorkspace(database));
    await pair(database, bucket, options.rebuild ?? false);
    await logs.addWorkspaces(storage, await foldersIn(bucket, LOG_ROOT));
    return { ...storage, isRebuilt };
  } catch (error) {
    await storage.close();
    throw error;
  }
}

/** With another's bucket, a database would find all its photos missing. */
async function pair(database: Database, bucket: Bucket, rebuild: boolean): Promise<void> {
  const { name } = bucket;
  const id = (await database.get<{ id: string }>('select id from installation'))?.id;
  // Asked first: a process that has added a workspace has by then written the marker.
  const isNew = !(await oldestWorkspace(database));
  const marked = await textAt(bucket, INSTALLATION_MARKER);
  if (marked === id) return;
  if (marked !== undefined && isNew) {
    if (!rebuild)
      throw new NeedsRebuilding(
        `The bucket ${name} and this database do not belong together: the database is empty.`,
      );
    return database.write(null, (sql) => sql.run('update installation set id = ?', marked));
  }
  if (!isNew) {
    throw new AlbumenError(
      'library-unavailable',
      `The bucket ${name} and this database do not belong together.`,
      'Use the bucket that the database was first used with, or a new database with an empty bucket.',
    );
  }
  await putObject(bucket, INSTALLATION_MARKER, id ?? '');
}
