import { buffer } from 'node:stream/consumers';
import { batches } from '../../../common/batches.ts';
import { realSources, type Sources } from '../../../common/sources.ts';
import { LIMITS } from '../../../server/protocol/limits.ts';
import type { Output } from '../../../server/protocol/routes.ts';
import { receivedPhoto, receivedReceipt, sentReason } from '../../../server/protocol/schemas.ts';
import type { ArchivedFile } from '../../../shared/archives.ts';
import { tolerating } from '../../../shared/errors.ts';
import { listContents } from '../../../store/backup/contents.ts';
import { PURGED_AT_ONCE } from '../../../store/core/purge.ts';
import { verifyEach } from '../../../store/core/verify.ts';
import { FULL_CAPABILITIES } from '../../sync/capabilities.ts';
import type { Library } from '../../sync/library.ts';
import { Spool } from '../spool.ts';
import { Client, type ServerAccess } from './client.ts';
import { download, thumbnail } from './download.ts';
import { notesOn } from './notes.ts';
import { stage } from './upload.ts';

export interface RemoteLibraryOptions extends ServerAccess {
  /** The library that the token must open. Null takes whichever it does. */
  expectedId: string | null;
  /** A folder for files in transit, made when needed. */
  stateDir: string;
  sources?: Sources;
}

/** A workspace on an Albumen server. */
export async function openRemoteLibrary(options: RemoteLibraryOptions): Promise<Library> {
  const { expectedId, stateDir, sources = realSources } = options;
  const client = new Client(options, sources);
  try {
    const membership = await client.signIn();
    if (expectedId !== null && membership.id !== expectedId) {
      const advice =
        'Check the address and the token: previews on your phones depend on the earlier library.';
      throw client.connection.unavailable('opens another library than it did before', advice);
    }
    const spool = new Spool(stateDir);
    await spool.clear();
    return libraryOn(client, spool, membership);
  } catch (error) {
    await client.connection.close();
    throw error;
  }
}

/** A server from before a route was added refuses it as a misuse. */
const unlessOlderServer = tolerating('misuse');

function libraryOn(client: Client, spool: Spool, membership: Output<'library'>): Library {
  const { id, role, waitingEdits, takesCopies, albumTree, archives } = membership;
  const done = async (call: Promise<unknown>): Promise<void> => void (await call);
  const changes: Library['changes'] = async (cursor) => {
    const page = await client.call('changes', {
      cursor: cursor ?? undefined,
      include: archives ? 'archived' : undefined,
      sidecars: membership.keepsSidecars ? 'true' : undefined,
    });
    return { ...page, photos: page.photos.map(receivedPhoto) };
  };

  return {
    id,
    location: client.connection.url,
    capabilities: {
      ...FULL_CAPABILITIES,
      purges: role === 'owner',
      waitingEdits: waitingEdits ? 'version' : null,
      sidecars: membership.keepsSidecars === true,
      hashesWhileStaging: true,
      lendsDownloads: true,
    },
    notes: membership.keepsNotes ? notesOn(client) : undefined,
    changes,
    stage: (bytes, size) => stage(client, spool, bytes, size),
    async receipt(operationId) {
      const { receipt } = await client.call('receipt', { operationId });
      return receipt && receivedReceipt(receipt);
    },
    read: (id) => download(client, id),
    slice: async (id, start, end) =>
      start < end ? buffer(download(client, id, start, end)) : Buffer.alloc(0),
    // The server reads the last block to send its last byte, and compares the file's size as it does.
    checkSize: (id, size) => done(buffer(download(client, id, Math.max(size - 1, 0)))),
    listPresent: async () =>
      takesCopies ? listContents('versionId', (query) => client.call('contents', query)) : null,
    borrow: (id, use) => spool.lend(download(client, id), use),
    thumbnail: (id) => thumbnail(client, id),
    move: (id, from, to) => done(client.call('move', { id, from, to })),
    ...(archives && {
      archives: {
        states: async () => (await client.call('archives', {})).archives,
        survey: () => client.call('archiveSurvey', {}),
        async filesOf(all) {
          const files: ArchivedFile[][] = [];
          for (const sha256s of batches(all, LIMITS.listLength)) {
            files.push(...(await client.call('archivedFiles', { sha256s })).files);
          }
          return files;
        },
      },
    }),
    ...(albumTree && {
      join: (id, album, name) => done(client.call('join', { id, album, name })),
      leave: async (id, albums) => (await client.call('leave', { id, albums })).left,
      changeAlbum: (request) => done(client.call('changeAlbum', request)),
    }),
    redate: (id, from, to) => done(client.call('redate', { id, from, to })),
    pin: (id, pin, { live }) => done(client.call('pin', { id, pin, live })),
    protect: (id) => done(client.call('protect', { id }).catch(unlessOlderServer)),
    async protectLater(all) {
      for (const versionIds of batches(all, LIMITS.listLength)) {
        await client.call('protectLater', { versionIds }).catch(unlessOlderServer);
      }
    },
    protectionRoom: async () =>
      (await client.call('protectionRoom', {}).catch(unlessOlderServer))?.room ?? null,
    unpin: (id, pin) => done(client.call('unpin', { id, pin })),
    trash: (id, versionId, reason) =>
      done(client.call('trash', { id, versionId, reason: sentReason(reason) })),
    retire: (id, reason) => done(client.call('retire', { id, reason: sentReason(reason) })),
    discard: (id) => done(client.call('discard', { id })),
    promote: (id, headId) => client.call('promote', { id, headId }).then(receivedPhoto),
    approve: (id) => client.call('approve', { id }).then(receivedPhoto),
    setDeclined: (id, declined) => done(client.call('setDeclined', { id, declined })),
    separate: (id) => client.call('separate', { id }).then(receivedPhoto),
    async purge(all) {
      const emptied = { purged: 0, spared: 0, freed: 0 };
      for (const versionIds of batches([...new Set(all)], PURGED_AT_ONCE)) {
        const { purged, spared, freed } = await client.call('purge', { versionIds });
        emptied.purged += purged;
        emptied.spared += spared;
        emptied.freed += freed;
      }
      return emptied;
    },
    retention: async () => (await client.call('retention', {})).days,
    setRetention: (days) => done(client.call('setRetention', { days })),
    cleanUp: () => done(client.call('cleanUp', {})),
    verify: (onProgress) =>
      verifyEach({ changes, reread: (id) => done(client.call('verify', { id })) }, onProgress),
    close: () => client.connection.close(),
  };
}
