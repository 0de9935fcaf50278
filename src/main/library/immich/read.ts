import { AlbumenError } from '../../../shared/errors.ts';
import type { Verification } from '../../../shared/library.ts';
import type { VersionRecord } from '../../../store/core/records.ts';
import { setDamaged } from '../../../store/core/rules.ts';
import { rereadEach } from '../../../store/core/verify.ts';
import { storedVersionOf } from '../../../store/core/workspace.ts';
import { withRetries } from '../../sync/failures.ts';
import { refreshAll } from './feed.ts';
import { Hasher } from './hasher.ts';
import { recordDigests, refreshAssets } from './refresh.ts';
import { isRefusal } from './refusals.ts';
import { requirePhotoOf, type Session } from './session.ts';

export const HOW_TO_REPAIR =
  'Immich takes no second copy while it has the record. Put the file back from the server’s backup, or delete the photo in Immich and empty its trash, and Albumen offers to send it again.';

const SECOND_TRY_AFTER = 250;
/** Larger files that were found damaged wait for `verify`. */
const LARGEST_RECHECK = 64 * 1024 * 1024;

function mark(session: Session, versionId: string, damaged: boolean): void {
  const { db } = session;
  db.transaction(() => db.putPhoto(setDamaged(requirePhotoOf(session, versionId), versionId, damaged)));
}

function damage(session: Session, versionId: string, how: string): AlbumenError {
  mark(session, versionId, true);
  return new AlbumenError('damaged', `Immich’s copy ${how}.`, HOW_TO_REPAIR);
}

/** The last chunk is held back until the whole has Immich's SHA-1, so no reader ever gets all of a bad file. */
export async function* read(session: Session, versionId: string): AsyncIterable<Uint8Array> {
  storedVersionOf(requirePhotoOf(session, versionId), versionId);
  const hasher = new Hasher();
  let held: Uint8Array | undefined;
  for await (const chunk of hasher.through(download(session, versionId))) {
    if (held) yield held;
    held = chunk;
  }
  const digests = hasher.digests();
  if (digests.sha1 !== session.db.asset(versionId)?.sha1)
    throw damage(session, versionId, 'has been altered');
  recordDigests(session, [digests]);
  mark(session, versionId, false);
  if (held) yield held;
}

/** A file counts as lost if its download fails twice while Immich still has its record. */
async function* download(
  session: Session,
  versionId: string,
  isSecondTry = false,
): AsyncIterable<Uint8Array> {
  try {
    yield* session.api.original(versionId);
  } catch (error) {
    if (!isRefusal(error, 400, 404, 500)) throw error;
    await refreshAssets(session, [versionId]);
    storedVersionOf(requirePhotoOf(session, versionId), versionId);
    if (error.status === 400) throw error;
    if (isSecondTry) throw damage(session, versionId, 'is missing from its storage');
    await session.sources.sleep(SECOND_TRY_AFTER);
    yield* download(session, versionId, true);
  }
}

export async function reread(session: Session, versionId: string): Promise<void> {
  for await (const _ of read(session, versionId));
}

/** Any answer but the right size is settled by reading the file. */
export async function checkSize(session: Session, versionId: string, size: number): Promise<void> {
  // A refusal of HEAD has no body to say why.
  const found = await session.api.sizeOfOriginal(versionId).catch(() => null);
  if (found !== size) await reread(session, versionId);
}

export async function verify(
  session: Session,
  onProgress?: (done: number, total: number) => void,
): Promise<Verification> {
  await withRetries(session.sources, () => refreshAll(session));
  const verification = await rereadAll(session, () => true, onProgress);
  return verification.damaged.length > 0 ? { ...verification, advice: HOW_TO_REPAIR } : verification;
}

/** Rereads damaged versions, since their storage may only have been offline. */
export async function recheckDamaged(session: Session): Promise<void> {
  await rereadAll(session, ({ damaged, size }) => damaged && size <= LARGEST_RECHECK);
}

function rereadAll(
  session: Session,
  isWanted: (version: VersionRecord) => boolean,
  onProgress?: (done: number, total: number) => void,
): Promise<Verification> {
  const stored = session.db
    .photosSince(0)
    .flatMap(({ record: { id: photoId, album, name, versions } }) =>
      versions
        .filter((version) => version.state !== 'purged' && isWanted(version))
        .map(({ id: versionId, size }) => ({ photoId, versionId, album, name, size })),
    );
  return rereadEach(stored, (id) => withRetries(session.sources, () => reread(session, id)), onProgress);
}
