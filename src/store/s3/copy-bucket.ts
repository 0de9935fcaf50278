// A bucket that holds a second copy has no PostgreSQL beside it. Its log describes it, and a SQLite database on
// this computer is only a cache of that log.

import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../common/json.ts';
import type { Sources } from '../../common/sources.ts';
import { AlbumenError, misuse, NeedsRebuilding } from '../../shared/errors.ts';
import type { LogStore } from '../core/stores.ts';
import { Volume } from '../disk/volume.ts';
import { Logs } from '../log/logs.ts';
import { DEFAULT_WORKSPACE } from '../sql/workspaces.ts';
import { openSqliteDatabase } from '../sqlite/sqlite-database.ts';
import { ensureWorkspace, type Storage, type StoredWorkspace } from '../storage.ts';
import {
  type Bucket,
  type BucketOptions,
  INSTALLATION_MARKER,
  openBucket,
  putObject,
  textAt,
} from './bucket.ts';
import { S3Content } from './s3-content.ts';
import { S3Log } from './s3-log.ts';
import { s3Notes } from './s3-notes.ts';

const MARKER = 'albumen-copy.json';
const FORMAT = 1;

const markerSchema = z.object({
  format: z.int(),
  id: z.string().regex(/^[\w-]+$/),
  libraryId: z.string().min(1),
});

export type CopyMarker = Omit<z.infer<typeof markerSchema>, 'format'>;

export interface CopyBucketOptions {
  /** The folder of the cache. It is made when needed, and may be removed at any time that it is not open. */
  cache: string;
  sources: Sources;
  /** Whether the bucket is only read. */
  readOnly?: boolean;
}

export interface CopyBucket extends Storage {
  readonly own: StoredWorkspace;
}

/** The bucket that `s3://name` means, with the rest of its address from the settings. */
export function bucketAt(url: string, settings: Partial<Omit<BucketOptions, 'name'>>): BucketOptions {
  const name = /^s3:\/\/([\w.-]+)\/?$/i.exec(url)?.[1];
  if (!name) throw misuse(`${url} does not name a whole bucket.`, 'Give it like s3://photos.');
  const { endpoint = '', region, accessKeyId, secretAccessKey } = settings;
  if (!/^https?:$/.test(URL.parse(endpoint)?.protocol ?? '') || !accessKeyId || !secretAccessKey) {
    throw misuse(
      `A setting for ${url} is missing.`,
      'Set ALBUMEN_S3_ENDPOINT, like https://s3.eu-west-1.amazonaws.com, ALBUMEN_S3_ACCESS_KEY and ALBUMEN_S3_SECRET_KEY.',
    );
  }
  return { endpoint, region: region || 'us-east-1', name, accessKeyId, secretAccessKey };
}

export function bucketSettings(env: NodeJS.ProcessEnv): Partial<Omit<BucketOptions, 'name'>> {
  return {
    endpoint: env.ALBUMEN_S3_ENDPOINT,
    region: env.ALBUMEN_S3_REGION,
    accessKeyId: env.ALBUMEN_S3_ACCESS_KEY,
    secretAccessKey: env.ALBUMEN_S3_SECRET_KEY,
  };
}

/** Which copy of which library the bucket holds. Null if none. */
export async function readCopyMarker(bucket: Bucket): Promise<CopyMarker | null> {
  const text = await textAt(bucket, MARKER);
  if (text === undefined) return null;
  const marker = parseJson(text, markerSchema);
  if (!marker) {
    const advice = 'Put that object back, or remove it and add the bucket as a second copy again.';
    throw new AlbumenError(
      'library-unavailable',
      `The bucket ${bucket.name} has a damaged ${MARKER}.`,
      advice,
    );
  }
  if (marker.format > FORMAT) {
    const message = `The bucket ${bucket.name} was written by a newer version of Albumen.`;
    throw new AlbumenError('newer-format', message, 'Update Albumen to open it. Nothing was changed.');
  }
  return marker;
}

export function writeCopyMarker(bucket: Bucket, marker: CopyMarker): Promise<void> {
  return putObject(bucket, MARKER, `${JSON.stringify({ format: FORMAT, ...marker })}\n`);
}

export async function belongsToServer(bucket: Bucket): Promise<boolean> {
  return (await textAt(bucket, INSTALLATION_MARKER)) !== undefined;
}

/** The caller keeps the bucket's client, and destroys it. */
export async function openCopyBucket(
  bucket: Bucket,
  libraryId: string,
  options: CopyBucketOptions,
): Promise<CopyBucket> {
  try {
    return await openCached(bucket, libraryId, options);
  } catch (error) {
    if (!(error instanceof NeedsRebuilding)) throw error;
    await rm(options.cache, { recursive: true, force: true });
    return openCached(bucket, libraryId, options);
  }
}

/** Opens the copy in a bucket from the bucket alone, and writes nothing to it. */
export async function readCopyBucket(options: BucketOptions, sources: Sources): Promise<Storage> {
  const bucket = openBucket(options);
  const cache = await mkdtemp(join(tmpdir(), 'albumen-'));
  const release = (): Promise<void> => {
    bucket.client.destroy();
    return rm(cache, { recursive: true, force: true });
  };
  try {
    const marker = await readCopyMarker(bucket);
    if (!marker) throw misuse(`The bucket ${bucket.name} holds no second copy.`, 'Check its name.');
    const storage = await openCopyBucket(bucket, marker.libraryId, { cache, sources, readOnly: true });
    return { ...storage, close: () => storage.close().finally(release) };
  } catch (error) {
    await release();
    throw error;
  }
}

async function openCached(
  bucket: Bucket,
  libraryId: string,
  { cache, sources, readOnly }: CopyBucketOptions,
): Promise<CopyBucket> {
  const volume = new Volume(cache);
  const database = await volume
    .create()
    .then(() => openSqliteDatabase(volume))
    .catch(volume.rethrow);
  const logOf = (id: string): LogStore => {
    const log = new S3Log(bucket, id);
    return readOnly ? { read: (from) => log.read(from), append: async () => {} } : log;
  };
  const logs = new Logs(database, sources, logOf);
  const storage: Storage = {
    location: `s3://${bucket.name}`,
    ...logs.storage(
      ({ id }) => new S3Content(bucket, id),
      (id) => s3Notes(bucket, id),
    ),
    storedWorkspaces: async () => [libraryId],
    check: async () => void (await readCopyMarker(bucket)),
    close: () => database.close(),
  };
  try {
    const ref = await ensureWorkspace(storage, { id: libraryId, name: DEFAULT_WORKSPACE, quota: null });
    const own = storage.workspace(ref);
    await own.metadata.read(async () => {});
    return { ...storage, own };
  } catch (error) {
    await database.close();
    throw error;
  }
}
