import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import type { Content } from '../../media/media.ts';
import { damage } from '../core/read.ts';
import type { Range } from '../core/records.ts';
import type { MeasuredContent, Written } from '../core/stores.ts';
import { type Bucket, bucketFailure, isS3Error, pagesOf, putObject } from './bucket.ts';

const PART_SIZE = 8 * 1024 * 1024;
const MAX_PARTS = 10_000;
/** A listing of one key answers as a HEAD would, and also tells a missing bucket from a missing object. */
const LISTED_KEYS = { few: 1, many: 1000 };
const FEW_OBJECTS = 16;

/** One workspace's objects, under `<its id>/` in a bucket. S3 has made a write durable when it answers. */
export class S3Content implements MeasuredContent {
  readonly #bucket: Bucket;
  readonly #prefix: string;

  constructor(bucket: Bucket, workspaceId: string) {
    this.#bucket = bucket;
    this.#prefix = `${workspaceId}/`;
  }

  async put(object: string, bytes: AsyncIterable<Uint8Array>, size: number): Promise<Written> {
    if (size > PART_SIZE) await this.#putInParts(object, bytes, size);
    else await putObject(this.#bucket, this.#prefix + object, Buffer.concat(await Array.fromAsync(bytes)));
    return { content: null, durable: async () => {} };
  }

  async read({ object, objectSize, offset, size }: Range): Promise<Uint8Array> {
    // An empty object has no range to ask for.
    const range = `bytes=${offset}-${offset + size - 1}`;
    const command = new GetObjectCommand({ ...this.#at(object), Range: size > 0 ? range : undefined });
    const { Body, ContentRange, ContentLength } = await this.#bucket.client.send(command).catch(this.#unread);
    const bytes = await Body?.transformToByteArray().catch(this.#failed);
    const found = ContentRange ? Number(ContentRange.split('/')[1]) : ContentLength;
    if (!bytes || found !== objectSize) throw damage(`has ${found} bytes instead of ${objectSize}`);
    return bytes;
  }

  async lend<T>(object: string, use: (content: Content) => Promise<T>): Promise<T> {
    const folder = await mkdtemp(join(tmpdir(), 'albumen-'));
    try {
      const path = join(folder, 'original');
      const { Body } = await this.#bucket.client
        .send(new GetObjectCommand(this.#at(object)))
        .catch(this.#unread);
      await writeFile(path, Body as Readable).catch(this.#failed);
      return await use(path);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  async remove(object: string): Promise<void> {
    await this.#bucket.client.send(new DeleteObjectCommand(this.#at(object))).catch(this.#failed);
  }

  async *list(): AsyncIterable<string[]> {
    for await (const { Contents = [] } of pagesOf(this.#bucket, { Prefix: this.#prefix }))
      yield Contents.map(({ Key = '' }) => Key.slice(this.#prefix.length));
  }

  sizeOf(object: string): Promise<number> {
    return this.#bucket.client.send(new HeadObjectCommand(this.#at(object))).then(
      ({ ContentLength = 0 }) => ContentLength,
      (error: unknown) => (isS3Error(error, 'NotFound') ? 0 : this.#failed(error)),
    );
  }

  /** Lists from the first object that is still in question, so one request answers for its neighbours too. */
  async sizesOf(objects: readonly string[]): Promise<Map<string, number>> {
    const { client, name: Bucket } = this.#bucket;
    const wanted = new Set(objects);
    const MaxKeys = wanted.size > FEW_OBJECTS ? LISTED_KEYS.many : LISTED_KEYS.few;
    const sizes = new Map<string, number>();
    let listedTo = '';
    for (const object of [...wanted].sort()) {
      for (let more = true; more && listedTo < object; ) {
        const before = object.slice(0, -1);
        const StartAfter = this.#prefix + (listedTo > before ? listedTo : before);
        const listing = new ListObjectsV2Command({ Bucket, Prefix: this.#prefix, StartAfter, MaxKeys });
        const { Contents = [], IsTruncated } = await client.send(listing).catch(this.#failed);
        for (const { Key = '', Size = 0 } of Contents) {
          listedTo = Key.slice(this.#prefix.length);
          if (wanted.has(listedTo)) sizes.set(listedTo, Size);
        }
        if (!IsTruncated) return sizes;
        more = Contents.length > 0;
      }
    }
    return sizes;
  }

  async #putInParts(object: string, bytes: AsyncIterable<Uint8Array>, size: number): Promise<void> {
    const Body = Readable.from(bytes, { objectMode: false });
    const upload = new Upload({
      client: this.#bucket.client,
      params: { ...this.#at(object), Body },
      partSize: Math.max(PART_SIZE, Math.ceil(size / MAX_PARTS)),
      queueSize: 2,
    });
    await upload.done().catch((error: unknown) => {
      if (Body.errored === error) throw error;
      this.#failed(error);
    });
  }

  #at(object: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket.name, Key: this.#prefix + object };
  }

  readonly #failed = (error: unknown): never => {
    throw bucketFailure(this.#bucket, error);
  };

  /** Only a bucket that is itself there can be said to have lost an object. */
  readonly #unread = (error: unknown): never => {
    if (isS3Error(error, 'NoSuchKey')) throw damage('is missing', error);
    if (isS3Error(error, 'InvalidRange')) throw damage('is cut short', error);
    return this.#failed(error);
  };
}
