import { realSources } from '../../../common/sources.ts';
import { explain, misuse } from '../../../shared/errors.ts';
import type { CopiedOriginals } from '../../../shared/ipc/library.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Index } from '../../db/index.ts';
import { Catalogue, isReadable } from '../../sync/catalogue.ts';
import type { CopyList } from '../../sync/copies/copy-list.ts';
import { Follower } from '../../sync/follower.ts';
import type { Library } from '../../sync/library.ts';
import { copyOriginals, type ProgressOptions, type Source } from './copy-originals.ts';
import type { LibrarySetting } from './library-setting.ts';
import { normaliseLocation } from './location.ts';
import { type LibraryAddress, openLibrary } from './open-library.ts';
import type { SettingsFile } from './settings.ts';
import type { TokenStore } from './tokens.ts';

export interface LibraryChoice {
  location: string;
  /** For a server. It is saved. */
  token?: string;
  leaveBehind?: boolean;
  /** The caller, in another process, has `ALBUMEN_LIBRARY` set. */
  overridden?: boolean;
}

interface Parts {
  dir: string;
  index: Index;
  settings: SettingsFile;
  tokens: TokenStore;
  library: LibrarySetting;
  copyList: CopyList;
}

interface Change extends ProgressOptions, Pick<Parts, 'dir' | 'index'> {
  from: LibraryAddress;
  to: LibraryAddress;
}

/** Nothing is saved until the new library has every original that a phone has only a preview of. */
export async function changeLibrary(
  { dir, index, settings, tokens, library, copyList }: Parts,
  choice: LibraryChoice,
  options?: ProgressOptions,
): Promise<CopiedOriginals> {
  const from = library.address();
  const location = normaliseLocation(choice.location);
  const stays = location === from.location;
  if (!stays && (choice.overridden || library.location().fromEnvironment)) {
    throw misuse('ALBUMEN_LIBRARY chooses the library.', 'Unset it first.');
  }
  const to = { location, token: async () => choice.token ?? (stays ? from.token() : tokens.read(location)) };
  const target = await openLibrary(dir, to, null);
  const result = await copyInto(target, { dir, index, from, to, ...options }).finally(() => target.close());
  options?.signal?.throwIfAborted();
  if (result.notCopied.length > 0 && !choice.leaveBehind) return result;

  const leftId = index.libraries.idAt(from.location) ?? target.id;
  // The copy that the settings name would be taken for the new library's, so it is listed as the old one's.
  for (const entry of copyList.entries(leftId)) if (entry.unidentified) copyList.put(entry, entry.id);
  if (leftId !== target.id || location === settings.current.secondCopy) settings.save({ secondCopy: null });
  if (choice.token) await tokens.save(location, choice.token);
  index.durably(() => index.libraries.putLocation(location, target.id));
  if (!stays) settings.save({ library: location });
  return result;
}

async function copyInto(target: Library, change: Change): Promise<CopiedOriginals> {
  const { dir, index, from, to } = change;
  const sourceId = index.libraries.idAt(from.location);
  const unchanged = sourceId === target.id && from.location === to.location;
  if (sourceId === null || unchanged) return { copied: 0, size: 0, notCopied: [] };

  let library: Library | undefined;
  let source: Source;
  let catalogue: Catalogue;
  try {
    library = await openLibrary(dir, from, sourceId);
    catalogue = await new Follower(library, { ...index.libraries, follow: () => {} }, realSources).refresh();
    source = library;
  } catch (error) {
    // What this computer last knew of it still says which previews have their originals there.
    catalogue = new Catalogue(sourceId, index.libraries.followed(sourceId)?.photos);
    source = { problem: explain(error) };
  }
  try {
    return await copyOriginals(originalsOfPreviews(catalogue, index), source, target, change);
  } finally {
    await library?.close();
  }
}

/** By the library's pins, and by the index for a library that may have lost them. */
function originalsOfPreviews(catalogue: Catalogue, index: Index): Copy[] {
  const previews = index.albums
    .phones()
    .flatMap(({ id }) => index.assets.of(id))
    .filter((asset) => asset.previewSha256);
  const identities = new Set(previews.map((asset) => asset.identity));
  for (const { version } of catalogue.copies()) if (version.pins.length > 0) identities.add(version.sha256);
  return [...identities].flatMap((sha256) => catalogue.best(sha256) ?? []).filter(isReadable);
}
