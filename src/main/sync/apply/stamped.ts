import { hold } from '../actions/quarantine.ts';
import { stale } from '../failures.ts';
import { belongsHere, markedFinding, sealedStampOf } from '../marking.ts';
import { takeFingerprints } from '../scan/fingerprints.ts';
import { unhashed } from '../scan/listing.ts';
import type { Done, JobContext, SendingJob } from './job.ts';

/** Ends the job of a stamped file. The staged bytes are unverified, so the stamp is read again from the phone. */
export async function refuseStamped(context: JobContext, job: SendingJob, sha256: string): Promise<Done> {
  const { catalogue } = context.follower;
  const scanned = unhashed(job.action.file, job.action.trusted);
  await takeFingerprints(context, [scanned], () => false);
  const marking = scanned.fingerprint?.sha256 === sha256 && scanned.fingerprint.marking;
  if (!marking) throw stale('read-differently');
  const stamp = sealedStampOf(marking);
  if (stamp && belongsHere(stamp, catalogue)) {
    return {
      outcome: 'skipped',
      reason: { code: 'preview-not-uploaded', name: stamp.name },
    };
  }
  return hold(context, job.action.file, sha256, markedFinding(marking, catalogue), 'skipped');
}
