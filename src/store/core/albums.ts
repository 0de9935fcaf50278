import { isInAlbum } from '../../shared/album-path.ts';
import { misuse } from '../../shared/errors.ts';
import type { AlbumChange, AlbumRequest } from '../../shared/library.ts';
import { albumsOf } from '../../shared/photo.ts';
import { renameAlbum } from './entries.ts';
import { albumHistory, photoPages } from './feed.ts';
import type { Transaction } from './stores.ts';
import { publish, requirePhoto, transact, type Workspace } from './workspace.ts';

/** Adds those of these changes that it lacks. */
export async function adoptAlbumChanges(
  transaction: Transaction,
  changes: Iterable<AlbumChange>,
  newMark: () => string,
): Promise<void> {
  const known = new Set((await albumHistory(transaction)).map(({ id }) => id));
  for (const change of changes) {
    if (!known.has(change.id)) await transaction.addAlbumChange(change, newMark());
    known.add(change.id);
  }
}

/**
 * Creates, renames or removes an album. A rename takes its photos along page by page, and is recorded last, so
 * one that is cut short is finished by asking again.
 */
export async function changeAlbum(workspace: Workspace, { id, from, to }: AlbumRequest): Promise<void> {
  if (from !== null && to !== null && isInAlbum(to, from))
    throw misuse(`${from} cannot be moved into itself.`, 'Choose a place outside it.');
  if ((await workspace.metadata.read(albumHistory)).some((change) => change.id === id)) return;
  if (from !== null && to !== null) await movePhotos(workspace, from, to);
  await transact(workspace, async (transaction) => {
    const ordinal = ((await albumHistory(transaction)).at(-1)?.ordinal ?? 0) + 1;
    await adoptAlbumChanges(transaction, [{ id, ordinal, from, to }], () => workspace.sources.newId());
  });
}

/** Those in the trash too, so that they come back where their album now is. */
async function movePhotos(workspace: Workspace, from: string, to: string): Promise<void> {
  // A photo that has been moved comes round again, and `a/b/b` renamed to `a/b` is still in `a/b`.
  const moved = new Set<string>();
  for await (const page of photoPages(workspace)) {
    const ids = page
      .filter((photo) => !moved.has(photo.id) && albumsOf(photo).some((album) => isInAlbum(album, from)))
      .map(({ id }) => id);
    if (ids.length > 0) {
      await transact(workspace, async (transaction) => {
        for (const id of ids)
          await publish(workspace, transaction, renameAlbum(await requirePhoto(transaction, id), from, to));
      });
    }
    for (const id of ids) moved.add(id);
  }
}
