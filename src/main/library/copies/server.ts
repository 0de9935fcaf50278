import { deviceOf } from '../../../common/device.ts';
import { type AlbumenError, misuse } from '../../../shared/errors.ts';
import type { CopySource } from '../../sync/second-copy.ts';
import { Client } from '../remote/client.ts';
import { download } from '../remote/download.ts';
import { notesOn } from '../remote/notes.ts';
import { sourceOf } from './library-source.ts';
import { missingCopy, type Opening, type Replica } from './replica.ts';
import { serverTarget } from './server-target.ts';

const NEW_WORKSPACE =
  'Give the copy a workspace of its own, with "albumen server workspace add", and a token for it.';

/** A workspace on an Albumen server. The workspace's id is the copy's. */
export async function openServerReplica(opening: Opening, token: string): Promise<Replica> {
  const { location, expectedId, library, sources } = opening;
  const client = new Client({ url: location, token }, sources);
  const { url } = client.connection;
  const refuse = (why: string, advice: string): AlbumenError => misuse(`The server ${url} ${why}.`, advice);
  const missing = (): Error => missingCopy(url, 'Check the address and the token.');
  try {
    const { id, role, takesCopies, keepsNotes } = await client.signIn();
    if (expectedId !== null && id !== expectedId) throw missing();
    if (id === library.id) throw refuse('opens the library itself with this token', NEW_WORKSPACE);
    if (!takesCopies) throw refuse('is too old to hold a second copy', 'Update Albumen on the server.');
    if (role !== 'owner') throw refuse('takes a second copy only from an owner', 'Use an owner’s token.');
    if (expectedId === null && (await holdsAnother(client, library)))
      throw refuse('opens another library with this token', NEW_WORKSPACE);
    return {
      id,
      location: url,
      device: deviceOf(url),
      target: serverTarget(client),
      notes: keepsNotes ? notesOn(client) : undefined,
      async check() {
        if ((await client.call('library', {})).id !== id) throw missing();
      },
      contents: (query) => client.call('contents', query),
      read: (versionId) => download(client, versionId),
      async finish() {
        // The library decides what leaves its trash, so the copy's own must not expire.
        if ((await client.call('retention', {})).days !== null)
          await client.call('setRetention', { days: null });
      },
      close: () => client.connection.close(),
    };
  } catch (error) {
    await client.connection.close();
    throw error;
  }
}

/** A copy has its library's photo ids, and any other workspace has none of them. */
async function holdsAnother(client: Client, library: CopySource): Promise<boolean> {
  const { photos } = await client.call('changes', {});
  if (photos.length === 0) return false;
  const source = await sourceOf(library);
  return (await source.photos(photos.map(({ id }) => id))).length === 0;
}
