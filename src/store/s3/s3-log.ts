import { randomUUID } from 'node:crypto';
import { GetObjectCommand, paginateListObjectsV2 } from '@aws-sdk/client-s3';
import pMap from 'p-map';
import type { LogStore } from '../core/stores.ts';
import { sortable } from '../log/entry.ts';
import { type Bucket, bucketFailure, putObject } from './bucket.ts';

export const LOG_ROOT = 'albumen-log/';
const READS_AT_ONCE = 16;
/** Few enough to hold in memory, even where each is a whole page of photos. */
const OBJECTS_PER_BATCH = 128;

/** An object cannot be appended to, so each append is one, named for the highest position that it holds. */
export class S3Log implements LogStore {
  readonly #bucket: Bucket;
  readonly #prefix: string;

  constructor(bucket: Bucket, workspaceId: string) {
    this.#bucket = bucket;
    this.#prefix = `${LOG_ROOT}${workspaceId}/`;
  }

  append(position: number, lines: string): Promise<void> {
    return putObject(this.#bucket, `${this.#prefix}${sortable(position)}-${randomUUID()}`, lines);
  }

  async *read(from: number): AsyncIterable<string> {
    const { client, name: Bucket } = this.#bucket;
    const listing = { Bucket, Prefix: this.#prefix, StartAfter: this.#prefix + sortable(from) };
    const textOf = async ({ Key }: { Key?: string }): Promise<string | undefined> =>
      (await client.send(new GetObjectCommand({ Bucket, Key }))).Body?.transformToString();
    try {
      const pages = paginateListObjectsV2({ client, pageSize: OBJECTS_PER_BATCH }, listing);
      for await (const { Contents = [] } of pages) {
        yield (await pMap(Contents, textOf, { concurrency: READS_AT_ONCE })).join('\n');
      }
    } catch (error) {
      throw bucketFailure(this.#bucket, error);
    }
  }
}
