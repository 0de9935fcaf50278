import { realSources } from '../../../common/sources.ts';
import { explain } from '../../../shared/errors.ts';
import type { CopiedOriginals } from '../../../shared/ipc/library.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Index } from '../../db/index.ts';
import { Catalogue, isReadable } from '../../sync/catalogue.ts';
import { Follower } from '../../sync/follower.ts';
import type { Library } from '../../sync/library.ts';
import { copyOriginals, type ProgressOptions, type Source } from './copy-originals.ts';
import { type LibraryAddress, openLibrary } from './open-library.ts';

interface Change extends ProgressOptions {
  dir: string;
  index: Index;
  phoneIds: string[];
  from: LibraryAddress;
  to: LibraryAddress;
}

/** Opens or starts the library `to`, and gives it every original of `from` that a phone has only a preview of. */
export async function prepareChange(change: Change): Promise<CopiedOriginals & { libraryId: string }> {
  const target = await openLibrary(change.dir, change.to, null);
  try {
    return { libraryId: target.id, ...(await copyInto(target, change)) };
  } finally {
    await target.close();
  }
}

async function copyInto(target: Library, change: Change): Promise<CopiedOriginals> {
  const { dir, index, from, to } = change;
  const sourceId = index.libraries.idAt(from.location);
  const unchanged = sourceId === target.id && from.location === to.location;
  if (sourceId === null || unchanged) return { copied: 0, size: 0, stranded: [] };

  let library: Library | undefined;
  let source: Source;
  let catalogue: Catalogue;
  try {
    library = await openLibrary(dir, from, sourceId);
    catalogue = await new Follower(library, { ...index.libraries, follow: () => {} }, realSources).refresh();
    source = library;
  } catch (error) {
    // What this computer last knew of it still says which previews stand on it.
    catalogue = new Catalogue(sourceId, index.libraries.followed(sourceId)?.photos);
    source = { problem: explain(error) };
  }
  try {
    return await copyOriginals(originalsOfPreviews(catalogue, change), source, target, change);
  } finally {
    await library?.close();
  }
}

/** By the library's pins, and by the index for a library that may have lost them. */
function originalsOfPreviews(catalogue: Catalogue, { index, phoneIds }: Change): Copy[] {
  const previews = phoneIds.flatMap((id) => index.assets.of(id)).filter((asset) => asset.previewSha256);
  const identities = new Set(previews.map((asset) => asset.identity));
  for (const { version } of catalogue.copies()) if (version.pins.length > 0) identities.add(version.sha256);
  return [...identities].flatMap((sha256) => catalogue.best(sha256) ?? []).filter(isReadable);
}
