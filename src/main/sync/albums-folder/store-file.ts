import { captureTimeOf, editTimeOf } from '../../../media/capture-time.ts';
import type { Comparison, Content, Facts } from '../../../media/media.ts';
import { albumPath } from '../../../shared/album-path.ts';
import { COMPUTER, HOLDS, type Hold } from '../../../shared/albums-folder.ts';
import { hasCode, misuse } from '../../../shared/errors.ts';
import type { Destination } from '../../../shared/library.ts';
import type { Copy, Version } from '../../../shared/photo.ts';
import type { FoundFile } from '../../../store/albums/survey.ts';
import type { Context } from '../context.ts';
import { borrowWhole, digesting, readBack } from '../digest.ts';
import { stale, withRetries } from '../failures.ts';
import type { AlbumsFolder } from '../library.ts';

export interface FolderContext extends Context {
  folder: AlbumsFolder;
}

export interface Storing {
  /** The version that the file was saved over. */
  base?: Copy;
  /** A person asked for this very content, stamped or degraded though it may be. */
  deliberate?: boolean;
  /** Resolves with whether the damaged base is whole again. */
  mend?(base: Copy): Promise<boolean>;
}

/** With no original to compare it with, a file that has less than this share of its pixels may be a shrunken copy. */
const FEWEST_PIXELS = 0.5;

/** Null if the original is damaged. */
export function compareWith(
  { library, media }: Context,
  content: Content,
  base: Copy,
): Promise<Comparison | null> {
  const { name } = base.photo;
  return borrowWhole(library, base.version, (original) =>
    media.compare({ content, name }, { content: original, name }),
  ).catch((error: unknown) => (hasCode(error, 'damaged') ? null : Promise.reject(error)));
}

/** Stores a file as a waiting edit or as a photo, and reads it back; or says why it is held. */
export async function storeFile(
  context: FolderContext,
  file: FoundFile,
  storing: Storing,
): Promise<{ versionId: string; isEdit: boolean } | Hold> {
  const { library, media, sources, folder } = context;
  const { place, sha256, mtime } = file;
  if (!place) throw misuse(HOLDS['no-album'], '');
  const stream = digesting(folder.read(file.path));
  const staged = await library.stage(stream.bytes, file.size);
  try {
    if (stream.sha256() !== sha256) throw stale('source-changed');
    const facts = await media.inspect(staged.content, place.name);
    const kind = storing.deliberate ? 'photo' : await judge(context, staged.content, facts, storing);
    if (kind !== 'photo' && kind !== 'edit') return kind;

    const { base } = storing;
    const destination: Destination =
      kind === 'edit' && base
        ? {
            kind,
            photoId: base.photo.id,
            baseVersion: base.version.id,
            captured: editTimeOf(facts),
            state: 'waiting',
          }
        : {
            kind: 'photo',
            album: base ? place.album : albumPath(place.album),
            name: place.name,
            ...captureTimeOf(facts.captured, place.name, mtime),
          };
    const { width, height } = facts;
    const commit = { operationId: sources.newId(), destination, mtime, width, height, source: COMPUTER };
    const { versionId } = await withRetries(sources, () => staged.commit(commit));
    await withRetries(sources, () => readBack(library, { id: versionId, sha256 }));
    return { versionId, isEdit: kind === 'edit' };
  } finally {
    await staged.release();
  }
}

async function judge(
  context: Context,
  content: Content,
  facts: Facts,
  { base, mend }: Storing,
): Promise<'photo' | 'edit' | Hold> {
  let comparison = base && (await compareWith(context, content, base));
  if (facts.marking) return 'stamped';
  if (!base) return 'photo';
  if (!comparison && facts.width === null && base.version.width !== null) return 'degraded';
  if (!comparison && (await mend?.(base))) comparison = await compareWith(context, content, base);
  if (!comparison) return pixelsOf(facts) < pixelsOf(base.version) * FEWEST_PIXELS ? 'uncompared' : 'edit';
  if (comparison.degraded) return 'degraded';
  return comparison.relation === 'unrelated' ? 'photo' : 'edit';
}

function pixelsOf({ width, height }: Pick<Version, 'width' | 'height'>): number {
  return (width ?? 0) * (height ?? 0);
}
