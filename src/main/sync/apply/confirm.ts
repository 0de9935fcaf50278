import { hasCode, tolerating } from '../../../shared/errors.ts';
import type { Receipt } from '../../../shared/library.ts';
import type { Copy, Version } from '../../../shared/photo.ts';
import type { Reason } from '../../../shared/reasons.ts';
import { hashKeyOf } from '../../db/hashes.ts';
import { hold } from '../actions/quarantine.ts';
import { isSafe } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { readBack } from '../digest.ts';
import { endsRun, reasonFor } from '../failures.ts';
import { folderOf } from '../paths.ts';
import { protectLater } from '../protect-later.ts';
import { approveEdit } from './edits.ts';
import type { Done, SendingJob } from './job.ts';
import { recordOriginal } from './originals.ts';

/** Checks an upload’s checksum. Only after it matches is an earlier version replaced. */
export async function confirm(
  context: PhoneContext,
  job: SendingJob,
  receipt: Receipt,
  uploaded?: Map<string, Copy>,
): Promise<Done> {
  const { index, library } = context;
  const { action, sent } = job;
  const { photo } = receipt;
  const clearingSent = (done: Done): Done => ({
    ...done,
    record() {
      done.record?.();
      index.jobs.setSent(job, null);
    },
  });
  const version = photo.versions.find(({ id }) => id === receipt.versionId);
  if (!sent || !version || version.state === 'purged') {
    return clearingSent({
      outcome: 'skipped',
      reason: { code: 'changed-after-upload' },
    });
  }

  const checksum = await compareChecksum(context, receipt, version, sent);
  if (checksum === 'not-reported') {
    const reason: Reason = { code: 'not-read-back' };
    return { outcome: 'copied', reason };
  }
  if (checksum === 'mismatched') {
    // What was cached about its stamp was read from those same bytes.
    index.hashes.remove(hashKeyOf(context.phone.info), action.path);
    // A repair makes no version of its own, so it has none to discard.
    if (action.kind === 'replace' || !action.heals) await library.discard(version.id);
    const evidence: Reason = { code: 'checksum-mismatch' };
    return clearingSent(
      hold(context, action.file, sent, { kind: 'mismatch', evidence, versionId: null }, 'failed'),
    );
  }

  if (action.kind === 'replace' && version.state === 'waiting') {
    const approved = await approveEdit(context, action.path, version.id, 'copied').catch(
      (error: unknown): Done => {
        if (!hasCode(error, 'stale', 'damaged')) throw error;
        return { outcome: hasCode(error, 'stale') ? 'skipped' : 'failed', reason: reasonFor(error) };
      },
    );
    uploaded?.set(sent, { photo, version });
    return clearingSent(approved);
  }
  // Where the library cannot keep an edit waiting, the commit has made it current.
  const retires = action.kind === 'replace' && action.stored === undefined;
  if (retires && !receipt.conflict && version.state === 'current' && !version.damaged) {
    await library.retire(action.versionId, 'replaced').catch(tolerating('stale'));
  }
  if (action.kind === 'upload' && action.deliberate) {
    // No sync will notice when a file leaves a folder that is not linked.
    const isLinked = index.albums
      .of(context.phone.info.id)
      .some(({ path }) => path === folderOf(action.path));
    if (!isLinked) await protectLater(context.library, [version.id]);
  }
  const copy = { photo, version };
  uploaded?.set(sent, copy);
  return clearingSent({
    outcome: 'copied',
    reason: receipt.conflict ? { code: 'edit-in-conflict' } : action.because,
    record() {
      recordOriginal(context, action.path, copy);
      if (action.kind === 'upload' && action.heals && isSafe(copy)) markNotOrphaned(context, version);
    },
  });
}

/** Once a version is repaired, its previews are no longer orphaned. */
function markNotOrphaned({ index: { assets } }: PhoneContext, { sha256 }: Version): void {
  for (const asset of assets.withIdentity(sha256)) {
    if (asset.state === 'orphaned') assets.put({ ...asset, state: 'preview' });
  }
}

/** Where the library reports none, a read-back stands in for its checksum. */
async function compareChecksum(
  { library }: PhoneContext,
  { checksum }: Receipt,
  version: Version,
  sha256: string,
): Promise<'matched' | 'mismatched' | 'not-reported'> {
  if (version.trash?.reason === 'mismatched') return 'mismatched';
  if (checksum !== null) return checksum === sha256 ? 'matched' : 'mismatched';
  try {
    await readBack(library, { id: version.id, sha256 });
    return 'matched';
  } catch (error) {
    if (endsRun(error)) throw error;
    return hasCode(error, 'damaged') ? 'mismatched' : 'not-reported';
  }
}
