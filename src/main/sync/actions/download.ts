import type { Expected } from '../../../shared/phone.ts';
import type { DownloadAction, RestoreAction } from '../../db/action.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { removePreview, writeToPhone } from '../apply/journal.ts';
import { identityOf } from '../digest.ts';
import { stale } from '../failures.ts';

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

export function fetchVersion(
  context: JobContext,
  action: DownloadAction | RestoreAction,
  replaces?: Expected,
): Promise<void> {
  const { asset, versionId, mtime } = action;
  if (action.kind === 'restore' && action.originalPresent && replaces) {
    return removePreview(context, replaces, asset);
  }
  const content = context.meter(context.library.read(versionId));
  return context.freeSpace.reserve(action, () => writeToPhone(context, { asset, content, mtime, replaces }));
}
