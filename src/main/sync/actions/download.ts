import { hasCode } from '../../../shared/errors.ts';
import type { Source } from '../../../shared/good-bytes.ts';
import type { DownloadAction, RestoreAction } from '../../db/action.ts';
import type { Replaced } from '../../db/schema.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { removePreview, writeToPhone } from '../apply/journal.ts';
import { identityOf } from '../digest.ts';
import { Refused, stale } from '../failures.ts';
import { mendVersion } from '../mend/mend.ts';

/** Brings a library photo to the phone. */
export async function download(context: JobContext, action: DownloadAction): Promise<Done> {
  if (context.follower.catalogue.copy(action.versionId)?.version.state !== 'current') {
    throw stale('photo-changed');
  }
  const version = { id: action.versionId, sha256: action.asset.identity };
  // The journal needs the SHA-256 before the first byte goes to the phone.
  const identity = await identityOf(context.library, version);
  await fetchVersion(context, { ...action, asset: { ...action.asset, identity } });
  return { outcome: 'copied', reason: action.because };
}

/** Where the library's own bytes are damaged, resolves with where good ones came from. */
export async function fetchVersion(
  context: JobContext,
  action: DownloadAction | RestoreAction,
  replaces?: Replaced,
): Promise<{ from: Source; mended: boolean } | undefined> {
  const { library, follower, freeSpace, goodBytes } = context;
  const { asset, versionId, mtime } = action;
  if (action.kind === 'restore' && action.originalPresent && replaces) {
    await removePreview(context, replaces, asset);
    return undefined;
  }
  const write = (bytes: AsyncIterable<Uint8Array>): Promise<void> =>
    freeSpace.reserve(action, () =>
      writeToPhone(context, { asset, content: context.meter(bytes), mtime, replaces }),
    );
  try {
    await write(library.read(versionId));
    return undefined;
  } catch (error) {
    const copy = follower.catalogue.copy(versionId);
    if (!copy || !hasCode(error, 'damaged')) throw error;
    // A library that records only SHA-1 may never have learnt the SHA-256.
    const wanted = { ...copy, version: { ...copy.version, sha256: asset.identity } };
    const { mended, found, because } = await mendVersion(context, goodBytes, wanted);
    // Reading a phone while writing to it could wait for ever on its few connections.
    if (!found || (!mended && found.from.kind === 'phone'))
      throw new Refused('damaged', because, { cause: error });
    await write(mended ? library.read(versionId) : found.read());
    return { from: found.from, mended };
  }
}
