import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
} from '@aws-sdk/client-s3';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { realSources, type Sources } from '../../src/common/sources.ts';
import { openSecondCopy, type SecondCopyOptions } from '../../src/main/library/copies/open-second-copy.ts';
import type { CopySource } from '../../src/main/sync/second-copy.ts';
import { originalsOf, writeInPlace } from '../library/disk.ts';
import { sha256 } from '../support/files.ts';
import { type Damage, spoil } from '../support/memory-library.ts';
import { scratch } from '../support/scratch.ts';
import { startTestServer } from '../support/server.ts';
import { servicesSkipReason, startMinio } from '../support/server-services.ts';

/** An empty place for a second copy, with a way to its files behind its back. */
export interface CopySite {
  address: Pick<SecondCopyOptions, 'location' | 'token' | 'env'>;
  /** Harms every file with this content. */
  damage(sha256: string, how: Damage): Promise<void>;
  /** The hashes of the raw files. */
  stored(): Promise<string[]>;
  /** Resolves with the way to bring it back. */
  takeAway(): Promise<() => Promise<unknown>>;
}

/** Makes a copy at the site, or opens the one there. It is closed when the test ends. */
export async function copyAt(
  site: Pick<CopySite, 'address'>,
  library: CopySource,
  options: Partial<SecondCopyOptions> = {},
) {
  const defaults = { expectedId: null, create: true, stateDir: scratch() };
  const copy = await openSecondCopy({ ...site.address, ...defaults, library, ...options });
  onTestFinished(() => copy.close());
  return copy;
}

function inFolder(folder: string): Omit<CopySite, 'address'> {
  return {
    async damage(hash, how) {
      for (const path of originalsOf(folder).filter((each) => sha256(readFileSync(each)) === hash)) {
        const bytes = spoil(readFileSync(path), how);
        if (bytes) writeInPlace(path, bytes);
        else rmSync(path);
      }
    },
    stored: async () => originalsOf(folder).map((path) => sha256(readFileSync(path))),
    async takeAway() {
      renameSync(folder, `${folder}-away`);
      return async () => renameSync(`${folder}-away`, folder);
    },
  };
}

export async function folderSite(): Promise<CopySite> {
  const location = join(scratch(), 'copy');
  return { address: { location }, ...inFolder(location) };
}

export async function serverSite(sources: Sources = realSources) {
  const server = await startTestServer({ folder: join(scratch(), 'data'), sources });
  onTestFinished(() => server.close());
  const address = { location: server.url, token: async () => server.token };
  return { address, ...inFolder(server.folder), server };
}

/** Starts MinIO for the tests of a file, and gives the way to a new bucket in it. */
export function bucketSites() {
  let minio: Awaited<ReturnType<typeof startMinio>>;
  let count = 0;
  beforeAll(async () => {
    if (!servicesSkipReason) minio = await startMinio(realSources.newId());
  });
  afterAll(() => minio?.stop());

  return async () => {
    const { client, access } = minio;
    const Bucket = `copy${++count}`;
    await client.send(new CreateBucketCommand({ Bucket }));
    const keys = async () =>
      (await client.send(new ListObjectsV2Command({ Bucket }))).Contents?.map(({ Key }) => Key) ?? [];
    const get = async (Key: string) =>
      (await client.send(new GetObjectCommand({ Bucket, Key }))).Body.transformToByteArray();
    const set = (Key: string, Body?: Uint8Array) =>
      Body
        ? client.send(new PutObjectCommand({ Bucket, Key, Body }))
        : client.send(new DeleteObjectCommand({ Bucket, Key }));
    const all = async (wanted: (key: string) => boolean) =>
      Promise.all((await keys()).filter(wanted).map(async (key) => ({ key, bytes: await get(key) })));
    const originals = () => all((key) => !key.startsWith('albumen-'));
    const env = {
      ALBUMEN_S3_ENDPOINT: access.endpoint,
      ALBUMEN_S3_ACCESS_KEY: access.accessKeyId,
      ALBUMEN_S3_SECRET_KEY: access.secretAccessKey,
    };
    return {
      address: { location: `s3://${Bucket}`, env },
      keys,
      set,
      async damage(hash: string, how: Damage) {
        for (const { key, bytes } of await originals())
          if (sha256(bytes) === hash) await set(key, spoil(bytes, how));
      },
      stored: async () => (await originals()).map(({ bytes }) => sha256(bytes)),
      async takeAway() {
        const objects = await all(() => true);
        await Promise.all(objects.map(({ key }) => set(key)));
        return () => Promise.all(objects.map(({ key, bytes }) => set(key, bytes)));
      },
    };
  };
}
