import pMap from 'p-map';
import { type Notes, notesIn } from '../core/notes.ts';
import { type Bucket, pagesOf, putObject, textAt } from './bucket.ts';

const READS_AT_ONCE = 16;

export function s3Notes(bucket: Bucket, workspaceId: string): Notes {
  const Prefix = `albumen-notes/${workspaceId}/`;
  return notesIn({
    async readAll() {
      const pages = await Array.fromAsync(pagesOf(bucket, { Prefix }));
      const keys = pages.flatMap(({ Contents = [] }) => Contents.flatMap(({ Key }) => Key ?? []));
      return pMap(keys, async (key) => (await textAt(bucket, key)) ?? '', { concurrency: READS_AT_ONCE });
    },
    write: (name, content) => putObject(bucket, Prefix + name, content),
  });
}
