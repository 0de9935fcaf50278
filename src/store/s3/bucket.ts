import {
  GetObjectCommand,
  type ListObjectsV2CommandInput,
  type ListObjectsV2Output,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { codeOf } from '../../common/system-errors.ts';
import { AlbumenError, causeOf } from '../../shared/errors.ts';

/** All of it is given, so that the client never looks for an endpoint or credentials of its own. */
export interface BucketOptions {
  endpoint: string;
  region: string;
  name: string;
  accessKeyId: string;
  secretAccessKey: string;
}

export interface Bucket {
  client: S3Client;
  name: string;
}

export function openBucket({ endpoint, region, name, accessKeyId, secretAccessKey }: BucketOptions): Bucket {
  const client = new S3Client({
    endpoint,
    region,
    credentials: { accessKeyId, secretAccessKey },
    // In the mode `auto`, which a user's AWS configuration may ask for, it would look up where it runs.
    defaultsMode: 'standard',
    forcePathStyle: true,
    cacheMiddleware: true,
    // Each request is signed with its body's SHA-256, and not every S3 server knows the newer checksums.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: { connectionTimeout: 30_000, socketTimeout: 120_000 },
  });
  return { client, name };
}

/** Holds the id of the database that the bucket belongs to. */
export const INSTALLATION_MARKER = 'albumen-installation';

/** A small object as text. Undefined if the bucket is there and the object is not. */
export function textAt(bucket: Bucket, key: string): Promise<string | undefined> {
  return bucket.client
    .send(new GetObjectCommand({ Bucket: bucket.name, Key: key }))
    .then(({ Body }) => Body?.transformToString())
    .catch((error: unknown) =>
      isS3Error(error, 'NoSuchKey') ? undefined : Promise.reject(bucketFailure(bucket, error)),
    );
}

export async function putObject(bucket: Bucket, Key: string, Body: string | Uint8Array): Promise<void> {
  await bucket.client
    .send(new PutObjectCommand({ Bucket: bucket.name, Key, Body }))
    .catch((error: unknown) => Promise.reject(bucketFailure(bucket, error)));
}

export async function* pagesOf(
  bucket: Bucket,
  listing: Omit<ListObjectsV2CommandInput, 'Bucket'>,
): AsyncIterable<ListObjectsV2Output> {
  try {
    yield* paginateListObjectsV2({ client: bucket.client }, { Bucket: bucket.name, ...listing });
  } catch (error) {
    throw bucketFailure(bucket, error);
  }
}

/** The names that keys have between this prefix and their next slash. */
export async function foldersIn(bucket: Bucket, prefix: string): Promise<string[]> {
  const pages = await Array.fromAsync(pagesOf(bucket, { Prefix: prefix, Delimiter: '/' }));
  return pages.flatMap(({ CommonPrefixes = [] }) =>
    CommonPrefixes.map(({ Prefix = '' }) => Prefix.slice(prefix.length, -1)),
  );
}

export function isS3Error(error: unknown, ...names: string[]): boolean {
  return error instanceof S3ServiceException && names.includes(error.name);
}

export function bucketFailure({ name }: Bucket, cause: unknown): AlbumenError {
  const status = cause instanceof S3ServiceException ? (cause.$metadata.httpStatusCode ?? 500) : 500;
  if (status === 507) {
    return new AlbumenError('library-full', `The bucket ${name} is full.`, 'Make room in it.', { cause });
  }
  const message = `The bucket ${name} cannot be used (${causeOf(cause) || codeOf(cause)}).`;
  const advice = 'Check that it exists, and the S3 endpoint and keys.';
  return new AlbumenError(status < 500 ? 'library-unavailable' : 'transient', message, advice, { cause });
}
