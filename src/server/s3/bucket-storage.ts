import { GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import type { Sources } from '../../common/sources.ts';
import { AlbumenError } from '../../shared/errors.ts';
import { openPostgresDatabase } from '../postgres/postgres-database.ts';
import type { Database } from '../sql/database.ts';
import { metadataOf } from '../sql/metadata.ts';
import { insertWorkspace, oldestWorkspace } from '../sql/workspaces.ts';
import type { Storage } from '../storage.ts';
import { type Bucket, type BucketOptions, bucketFailure, isS3Error, openBucket } from './bucket.ts';
import { S3Content } from './s3-content.ts';

export interface BucketStorageOptions {
  databaseUrl: string;
  bucket: BucketOptions;
  sources: Sources;
}

/** Holds the id of the database that the bucket belongs to. */
const MARKER = 'albumen-installation';

/** PostgreSQL and a bucket, which any number of processes may share. */
export async function openBucketStorage(options: BucketStorageOptions): Promise<Storage> {
  const { sources } = options;
  const database = await openPostgresDatabase(options.databaseUrl);
  const bucket = openBucket(options.bucket);
  const storage: Storage = {
    location: `PostgreSQL and the bucket ${bucket.name}`,
    database,
    sources,
    workspace: ({ key, id }, guard) => ({
      key,
      id,
      sources,
      metadata: metadataOf(database, key, sources, guard),
      content: new S3Content(bucket, id),
    }),
    addWorkspace: (added) => database.write(null, (sql) => insertWorkspace(sql, added, sources.now())),
    check: () => pair(database, bucket),
    async close() {
      bucket.client.destroy();
      await database.close();
    },
  };
  await storage.check().catch(async (error: unknown) => {
    await storage.close();
    throw error;
  });
  return storage;
}

/** With another's bucket, a database would find all its photos missing, and clean the other's away. */
async function pair(database: Database, bucket: Bucket): Promise<void> {
  const { client, name } = bucket;
  const at = { Bucket: name, Key: MARKER };
  const failed = (error: unknown): Promise<never> => Promise.reject(bucketFailure(bucket, error));
  const id = (await database.get<{ id: string }>('select id from installation'))?.id;
  // Asked first: a process that has added a workspace has by then written the marker.
  const isNew = !(await oldestWorkspace(database));
  const marked = await client
    .send(new GetObjectCommand(at))
    .then(({ Body }) => Body?.transformToString())
    .catch((error: unknown) => (isS3Error(error, 'NoSuchKey') ? undefined : failed(error)));
  if (marked === id) return;
  if (marked !== undefined || !isNew) {
    throw new AlbumenError(
      'library-unavailable',
      `The bucket ${name} and this database do not belong together.`,
      'Use the bucket that the database was first used with, or a new database with an empty bucket.',
    );
  }
  await client.send(new PutObjectCommand({ ...at, Body: id })).catch(failed);
}
