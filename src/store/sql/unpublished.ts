import type { Storage, StoredWorkspace } from '../storage.ts';

const PUBLISHED = 'select distinct object from blocks where workspace = ? and object between ? and ?';

/** Every stored object that is neither a version nor a loose block. */
export async function* unpublishedObjects(
  { database }: Storage,
  { key, metadata, content }: StoredWorkspace,
): AsyncIterable<string> {
  const loose = new Set(await metadata.read((records) => records.looseObjects()));
  for await (const listed of content.list()) {
    const objects = listed.toSorted();
    const bounds = [objects[0] ?? '', objects.at(-1) ?? ''];
    const rows = await database.read((sql) => sql.all<{ object: string }>(PUBLISHED, key, ...bounds));
    const published = new Set(rows.map(({ object }) => object));
    yield* objects.filter((object) => !published.has(object) && !loose.has(object));
  }
}
