import type { Facts } from '../../../media/media.ts';
import { explain, hasCode } from '../../../shared/errors.ts';
import type { Destination, Receipt } from '../../../shared/library.ts';
import type { Version } from '../../../shared/photo.ts';
import type { ReplaceAction, UploadAction } from '../../db/action.ts';
import type { Job } from '../../db/jobs.ts';
import { hold } from '../actions/quarantine.ts';
import { isSafe } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { digesting, readBack } from '../digest.ts';
import { endsRun, stale, withRetries } from '../failures.ts';
import { belongsHere, markedFinding, sealedStampOf } from '../marking.ts';
import { nameOf } from '../paths.ts';
import type { ScannedFile } from '../plan/snapshot.ts';
import { cache, takeFingerprints } from '../scan/fingerprints.ts';
import type { Deduplicator } from './deduplicator.ts';
import { approveEdit, IN_CONFLICT } from './edits.ts';
import type { Done, JobContext } from './job.ts';
import { recordOriginal } from './originals.ts';

type SendingJob = Job<UploadAction | ReplaceAction>;

/** A phone's file, staged in the library and not yet committed. */
export interface Pulled {
  sha256: string;
  facts: Facts;
  commit(destination: Destination): Promise<Done>;
}

/** Pulls a job's file and lets `decide` say what becomes of it, unless it is stamped or already sent. */
export async function send(
  context: JobContext,
  job: SendingJob,
  decide: (pulled: Pulled) => Promise<Done>,
): Promise<Done> {
  const { index, library, media, phone, sources, deduplicator } = context;
  const earlier = job.sent && (await library.receipt(job.id));
  if (earlier) return confirm(context, job, earlier, deduplicator);

  const { action } = job;
  const { file, trusted } = action;
  const bytes = context.meter(phone.read(file));
  const stream = library.capabilities.hashesWhileStaging ? undefined : digesting(bytes);
  const staged = await context.batcher.join(file.size, library.stage(stream?.bytes ?? bytes, file.size));
  try {
    const sha256 = stream?.sha256() ?? (staged.sha256 as string);
    if (action.sha256 && action.sha256 !== sha256) throw stale('The file has changed since it was reviewed.');
    const facts = await media.inspect(staged.content, nameOf(file.path));
    const { marking, width, height } = facts;
    const allowsStamp = action.kind === 'upload' && (action.deliberate || action.heals);
    if (marking && !allowsStamp) return await refuseStamped(context, job, sha256);
    if (!marking && !action.sha256) {
      const fingerprint = { sha256, marking, comparison: null };
      await index.together(() => cache(context, [{ file, trusted, fingerprint }]));
    }

    const commit = async (destination: Destination): Promise<Done> => {
      const noteSent = (): void => index.jobs.setSent(job, sha256);
      // Only this note has the next run finish an approved replacement, so it must outlast a power cut.
      if (action.kind === 'replace') index.durably(noteSent);
      else await index.together(noteSent);
      const request = {
        operationId: job.id,
        destination,
        mtime: file.mtime,
        width,
        height,
        source: phone.info.name,
      };
      return confirm(context, job, await withRetries(sources, () => staged.commit(request)), deduplicator);
    };
    return await deduplicator.exclusively(sha256, () => decide({ sha256, facts, commit }));
  } finally {
    await staged.release();
  }
}

/** No checksum has vouched for the staged bytes, so the stamp that counts is read from the phone. */
async function refuseStamped(context: JobContext, job: SendingJob, sha256: string): Promise<Done> {
  const { catalogue } = context.follower;
  const { file, trusted } = job.action;
  const scanned: ScannedFile = { file, trusted, fingerprint: null, waiting: null, unchangedVersion: null };
  await takeFingerprints(context, [scanned], () => false);
  const marking = scanned.fingerprint?.sha256 === sha256 && scanned.fingerprint.marking;
  if (!marking) throw stale('The file read differently a second time.');
  const stamp = sealedStampOf(marking);
  if (stamp && belongsHere(stamp, catalogue)) {
    return {
      outcome: 'skipped',
      reason: `It is a preview of ${stamp.name}, and previews are never uploaded.`,
    };
  }
  return hold(context, job.action.file, sha256, markedFinding(marking, catalogue), 'skipped');
}

/** Confirm, then retire: nothing gives way to an upload until its checksum is known to match. */
export async function confirm(
  context: PhoneContext,
  job: SendingJob,
  receipt: Receipt,
  deduplicator?: Deduplicator,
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
      reason: 'It reached the library, and has been changed there since.',
    });
  }

  const checksum = await compareChecksum(context, receipt, version, sent);
  if (checksum === 'not-reported') {
    const reason =
      'It is in the library, but could not be read back. Nothing relies on it until it has been.';
    return { outcome: 'copied', reason };
  }
  if (checksum === 'mismatched') {
    // What was cached about its stamp was read from those same bytes.
    index.hashes.remove(context.phone.info.id, action.path);
    // A repair makes no version of its own, so it has none to discard.
    if (action.kind === 'replace' || !action.heals) await library.discard(version.id);
    const evidence =
      'What the library stored does not have this file’s checksum, so the upload was discarded. The file on the phone is untouched.';
    return clearingSent(
      hold(context, action.file, sent, { kind: 'mismatch', evidence, versionId: null }, 'failed'),
    );
  }

  if (action.kind === 'replace' && version.state === 'waiting') {
    const approved = await approveEdit(context, action.path, version.id, 'copied').catch(
      (error: unknown): Done => {
        if (!hasCode(error, 'stale', 'damaged')) throw error;
        return { outcome: hasCode(error, 'stale') ? 'skipped' : 'failed', reason: explain(error) };
      },
    );
    deduplicator?.copies.set(sent, { photo, version });
    return clearingSent(approved);
  }
  // Where the library cannot keep an edit waiting, the commit has made it current.
  const retires = action.kind === 'replace' && action.stored === undefined;
  if (retires && !receipt.conflict && version.state === 'current' && !version.damaged) {
    await library.retire(action.versionId, 'replaced').catch((error: unknown) => {
      if (!hasCode(error, 'stale')) throw error;
    });
  }
  const copy = { photo, version };
  deduplicator?.copies.set(sent, copy);
  return clearingSent({
    outcome: 'copied',
    reason: receipt.conflict ? IN_CONFLICT : action.reason,
    record() {
      recordOriginal(context, action.path, copy);
      if (action.kind === 'upload' && action.heals && isSafe(copy)) markNotOrphaned(context, version);
    },
  });
}

/** Previews of a healed version stand for a whole original again. */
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
