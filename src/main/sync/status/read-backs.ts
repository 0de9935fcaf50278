import type { Context } from '../context.ts';
import type { Library } from '../library.ts';

type Parts = Pick<Context, 'library' | 'index' | 'sources'>;

export function noteReadBack({ library, index, sources }: Parts, versionId: string): void {
  try {
    index.readBacks.put({ libraryId: library.id, versionId, at: sources.now() });
  } catch {
    // A restore must not fail because the home's disk is full.
  }
}

/** The same library, noting in the index when a version was last read to its end, and so hashed. */
export function recordingReads(parts: Parts): Library {
  const { library } = parts;
  async function* read(versionId: string): AsyncIterable<Uint8Array> {
    yield* library.read(versionId);
    noteReadBack(parts, versionId);
  }
  return new Proxy(library, { get: (target, name) => (name === 'read' ? read : Reflect.get(target, name)) });
}
