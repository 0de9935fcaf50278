import type { Context } from '../context.ts';
import type { Library } from '../library.ts';

/** The same library, noting in the index when a version was last read to its end, and so hashed. */
export function recordingReads({
  library,
  index,
  sources,
}: Pick<Context, 'library' | 'index' | 'sources'>): Library {
  async function* read(versionId: string): AsyncIterable<Uint8Array> {
    yield* library.read(versionId);
    try {
      index.readBacks.put({ libraryId: library.id, versionId, at: sources.now() });
    } catch {
      // A restore must not fail because the home's disk is full.
    }
  }
  return new Proxy(library, { get: (target, name) => (name === 'read' ? read : Reflect.get(target, name)) });
}
