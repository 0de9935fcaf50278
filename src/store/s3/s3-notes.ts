import { PutObjectCommand, paginateListObjectsV2 } from '@aws-sdk/client-s3';
import pMap from 'p-map';
import { type Notes, notesIn } from '../core/notes.ts';
import { type Bucket, bucketFailure, textAt } from './bucket.ts';

const READS_AT_ONCE = 16;

export function s3Notes(bucket: Bucket, workspaceId: string): Notes {
  const { client, name: Bucket } = bucket;
  const Prefix = `albumen-notes/${workspaceId}/`;
  const failed = (error: unknown): Promise<never> => Promise.reject(bucketFailure(bucket, error));
  return notesIn({
    async readAll() {
      const pages = await Array.fromAsync(paginateListObjectsV2({ client }, { Bucket, Prefix })).catch(
        failed,
      );
      const keys = pages.flatMap(({ Contents = [] }) => Contents.flatMap(({ Key }) => Key ?? []));
      return pMap(keys, async (key) => (await textAt(bucket, key)) ?? '', { concurrency: READS_AT_ONCE });
    },
    async write(name, Body) {
      await client.send(new PutObjectCommand({ Bucket, Key: Prefix + name, Body })).catch(failed);
    },
  });
}
