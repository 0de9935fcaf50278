import type { PhoneFile } from '../../../shared/phone.ts';
import type { Outcome } from '../../../shared/run.ts';
import type { Finding, QuarantineAction } from '../../db/action.ts';
import type { Done, JobContext } from '../apply/job.ts';
import type { PhoneContext } from '../context.ts';

export async function quarantine(context: JobContext, action: QuarantineAction): Promise<Done> {
  await context.recheck(action);
  return hold(context, action.file, action.sha256, action.finding, 'updated');
}

/** Ends a job by putting its file in quarantine. The file itself is not touched. */
export function hold(
  { index, phone, sources }: PhoneContext,
  file: PhoneFile,
  sha256: string,
  finding: Finding,
  outcome: Outcome,
): Done {
  const phoneId = phone.info.id;
  const listed = index.quarantine.idOf(phoneId, sha256);
  const held = { id: listed ?? sources.newId(), phoneId, heldAt: sources.now(), leftOut: false };
  return {
    outcome,
    reason: { code: 'quarantined', evidence: finding.evidence },
    record: () => index.quarantine.put({ ...held, ...finding, file, sha256 }),
  };
}
