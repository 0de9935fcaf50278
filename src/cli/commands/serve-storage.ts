import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { realSources as sources } from '../../common/sources.ts';
import { isServer } from '../../main/service/home/location.ts';
import { copyKindOf } from '../../shared/copy-kind.ts';
import { misuse } from '../../shared/errors.ts';
import type { NewWorkspace } from '../../store/sql/workspaces.ts';
import type { Storage } from '../../store/storage.ts';

export interface StorageFlags {
  data?: string;
  databaseUrl?: string;
  s3Endpoint?: string;
  s3Bucket?: string;
  s3Region: string;
}

export interface Opening {
  /** Whether a folder that holds no library may get one. */
  create?: boolean;
  first?: NewWorkspace;
  /** Whether a database that is lost or damaged is begun anew. */
  rebuild?: boolean;
}

export function withStorageOptions<Kind extends Command>(command: Kind): Kind {
  const options = [
    new Option('--data <dir>', "the library folder; this computer's own library unless given").env(
      'ALBUMEN_DATA',
    ),
    new Option('--database-url <url>', 'use PostgreSQL and S3 instead').env('ALBUMEN_DATABASE_URL'),
    new Option('--s3-endpoint <url>', 'like https://s3.eu-west-1.amazonaws.com').env('ALBUMEN_S3_ENDPOINT'),
    new Option('--s3-bucket <name>', 'an existing bucket').env('ALBUMEN_S3_BUCKET'),
    new Option('--s3-region <name>', "the bucket's region").env('ALBUMEN_S3_REGION').default('us-east-1'),
  ];
  for (const option of options) command.addOption(option);
  return command;
}

export function namesBucket({ databaseUrl, s3Bucket, s3Endpoint }: StorageFlags): boolean {
  return !!(databaseUrl || s3Bucket || s3Endpoint);
}

export async function openStorage(
  command: Command,
  { create = false, first, rebuild = false }: Opening,
  flags: StorageFlags = command.optsWithGlobals(),
): Promise<Storage> {
  if (namesBucket(flags)) return openShared(flags, rebuild);
  const folder = resolve(flags.data || (await ownLibrary()));
  if (!create) return (await import('../../store/backup/backup.ts')).openExistingFolder(folder, sources);
  const options = { expectedId: null, sources, first };
  if (rebuild) return (await import('../../store/rebuild/folder.ts')).openMendingFolder(folder, options);
  return (await import('../../store/disk/folder-storage.ts')).openFolder(folder, options);
}

/** What `server restore` reads: a folder, or a second copy in a bucket. */
export async function openBackupAt(command: Command, location: string): Promise<Storage> {
  if (copyKindOf(location) !== 'bucket')
    return (await import('../../store/backup/backup.ts')).openExistingFolder(resolve(location), sources);
  const { bucketAt, bucketSettings, readCopyBucket } = await import('../../store/s3/copy-bucket.ts');
  const { s3Endpoint: endpoint, s3Region: region } = command.optsWithGlobals<StorageFlags>();
  return readCopyBucket(bucketAt(location, { ...bucketSettings(process.env), endpoint, region }), sources);
}

export function openRestoreTarget(command: Command, from: string, first?: NewWorkspace): Promise<Storage> {
  const flags = command.optsWithGlobals<StorageFlags>();
  // With no database, the S3 settings are only there to reach the copy.
  const isToFolder = copyKindOf(from) === 'bucket' && !flags.databaseUrl;
  const { s3Endpoint, s3Bucket, ...folderFlags } = flags;
  return openStorage(command, { create: true, first, rebuild: true }, isToFolder ? folderFlags : flags);
}

async function ownLibrary(): Promise<string> {
  const home = (await import('../../main/service/home/home.ts')).openHome('read');
  const { location } = home.libraryLocation();
  home.close();
  if (!isServer(location)) return location;
  throw misuse(`This computer's library is at ${location}.`, 'Name a folder with --data.');
}

async function openShared(
  { data, databaseUrl, s3Endpoint, s3Bucket, s3Region }: StorageFlags,
  rebuild: boolean,
): Promise<Storage> {
  const { ALBUMEN_S3_ACCESS_KEY: accessKeyId, ALBUMEN_S3_SECRET_KEY: secretAccessKey } = process.env;
  if (data) throw misuse('Both a folder and PostgreSQL or S3 are given.', 'Give one or the other.');
  if (!databaseUrl || !s3Endpoint || !s3Bucket || !accessKeyId || !secretAccessKey) {
    throw misuse(
      'PostgreSQL and S3 go together, and a setting is missing.',
      'Give --database-url, --s3-endpoint and --s3-bucket, and set ALBUMEN_S3_ACCESS_KEY and ALBUMEN_S3_SECRET_KEY.',
    );
  }
  if (!/^postgres(ql)?:\/\//.test(databaseUrl) || !/^https?:$/.test(URL.parse(s3Endpoint)?.protocol ?? '')) {
    const advice = 'Give them like postgres://user:password@host/database and https://host.';
    throw misuse('The database URL or the S3 endpoint is not a URL.', advice);
  }
  const { openBucketStorage } = await import('../../store/s3/bucket-storage.ts');
  const bucket = { endpoint: s3Endpoint, region: s3Region, name: s3Bucket, accessKeyId, secretAccessKey };
  return openBucketStorage({ databaseUrl, bucket, sources, rebuild });
}
