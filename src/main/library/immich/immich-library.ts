import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { realSources, type Sources } from '../../../common/sources.ts';
import { AccessRefused, AlbumenError, causeOf, misuse } from '../../../shared/errors.ts';
import type { Capabilities } from '../../sync/capabilities.ts';
import { withRetries } from '../../sync/failures.ts';
import type { Library, LibraryInfo } from '../../sync/library.ts';
import { Spool } from '../spool.ts';
import { changeAlbum } from './album-tree.ts';
import { Api } from './api.ts';
import { leftBehind } from './carry-over.ts';
import { findImmich, keyProblems, mayStack, versionProblem, whatKeyMay } from './check.ts';
import { receipt, stage } from './commit.ts';
import { editsOf } from './edits.ts';
import { changes } from './feed.ts';
import { Http } from './http.ts';
import { type LocalDb, openLocalDb } from './local-db.ts';
import { checkSize, HOW_TO_REPAIR, read, recheckDamaged, verify } from './read.ts';
import { recordDigests } from './refresh.ts';
import { NEW_KEY } from './refusals.ts';
import { type Session, UPLOADS_AT_ONCE } from './session.ts';

export interface ImmichOptions {
  /** With or without `/api`, or that of one of its pages. */
  url: string;
  token: string;
  /** The library that must be there. Null opens whichever is. */
  expectedId: string | null;
  /** A folder for the local database and for temporary files. */
  stateDir: string;
  sources?: Sources;
}

export const CAPABILITIES: Omit<Capabilities, 'trash'> = {
  pins: false,
  renames: false,
  blocks: false,
  history: false,
  waitingEdits: 'stacked',
  purges: false,
  favourites: true,
  sidecars: false,
  mendByHand: HOW_TO_REPAIR,
  phoneApp: 'Immich’s phone app',
  hashesWhileStaging: false,
  lendsDownloads: true,
};

/** One user's photos in Immich. */
export async function openImmichLibrary(options: ImmichOptions): Promise<Library> {
  const { url, token, expectedId, stateDir, sources = realSources } = options;
  const found = await findImmich(url, sources);
  if (!found) {
    const cause = 'A proxy or another web page answered in place of Immich.';
    throw new AlbumenError('library-unavailable', cause, 'Check the address, and that Immich is running.');
  }
  const { version } = found;
  const http = new Http(found.url, token, sources);
  try {
    const unsupported = versionProblem(version);
    if (unsupported) throw new AlbumenError('library-unavailable', unsupported, 'Update whichever is older.');
    const api = new Api(http, version);
    const problems = await withRetries(sources, () => keyProblems(api));
    if (problems.length > 0) throw new AccessRefused(problems.join(' '), NEW_KEY);
    const [userId, trashDays, may] = await withRetries(sources, () =>
      Promise.all([api.userId(), api.trashDays(), whatKeyMay(api)]),
    );
    const id = `immich-${userId}`;
    if (expectedId !== null && id !== expectedId) {
      throw new AlbumenError(
        'library-unavailable',
        `${http.url} is not the library it was: this key is another user’s, or Immich has been set up anew.`,
        'Use a key of the earlier user, or choose this library on purpose.',
      );
    }
    const session = {
      api,
      userId,
      may,
      hasMetQuota: false,
      sources,
      withAlbumLock: pLimit(1),
      withUploadSlot: pLimit(UPLOADS_AT_ONCE),
      checkedDates: new Set<string>(),
      db: localDbIn(stateDir, id),
      spool: new Spool(join(stateDir, 'in-transit')),
    };
    session.db.putProgress({ trashDays });
    await session.spool.clear();
    return {
      id,
      location: http.url,
      get capabilities(): Capabilities {
        return {
          ...CAPABILITIES,
          waitingEdits: mayStack(may) ? 'stacked' : 'beside',
          trash: session.db.progress().trashDays > 0,
        };
      },
      ...methodsOf(session),
      async close() {
        http.close();
        session.db.close();
      },
    };
  } catch (error) {
    http.close();
    throw error;
  }
}

function localDbIn(stateDir: string, id: string): LocalDb {
  const file = join(stateDir, `${id}.sqlite`);
  try {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    return openLocalDb(file);
  } catch (cause) {
    if (cause instanceof AlbumenError) throw cause;
    const advice = 'Check that its folder can be written to, or delete the file. It holds no photos.';
    throw new AlbumenError('library-unavailable', `${file} cannot be opened: ${causeOf(cause)}.`, advice, {
      cause,
    });
  }
}

function methodsOf(session: Session): Omit<Library, keyof LibraryInfo | 'close'> {
  const refuse = (cause: string, advice: string): Promise<never> => Promise.reject(misuse(cause, advice));
  return {
    changes: (cursor) => changes(session, cursor),
    stage: (bytes, size) => stage(session, bytes, size),
    receipt: (operationId) => receipt(session, operationId),
    read: (versionId) => read(session, versionId),
    checkSize: (versionId, size) => checkSize(session, versionId, size),
    borrow: (versionId, use) => session.spool.lend(read(session, versionId), use),
    thumbnail: (versionId) => session.api.thumbnail(versionId),
    recognise: async (digests) => recordDigests(session, digests),
    hasExternal: (name, size) => session.db.hasExternal(name, size),
    leftBehind: (versionId) => leftBehind(session, versionId),
    ...editsOf(session),
    ...(session.may('album.update') &&
      session.may('album.delete') && { changeAlbum: (request) => changeAlbum(session, request) }),
    purge: () =>
      refuse(
        'Albumen never deletes anything in Immich for good.',
        'Restore any last copies first, then empty the trash in Immich.',
      ),
    retention: () => withRetries(session.sources, () => session.api.trashDays()),
    setRetention: () =>
      refuse('Immich decides how long its trash keeps things.', 'Change it in Immich’s trash settings.'),
    cleanUp: () => recheckDamaged(session),
    verify: (onProgress) => verify(session, onProgress),
  };
}
