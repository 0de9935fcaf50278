import type { QuarantineAction } from '../../db/action.ts';
import type { PhoneContext } from '../context.ts';

/** Lists what a plan would put in quarantine, in place of what the last one would, so that it can be decided at once. */
export function noteDetected({ index, phone, sources }: PhoneContext, actions: QuarantineAction[]): void {
  const phoneId = phone.info.id;
  const before = index.quarantine.all('detected').filter((hold) => hold.phoneId === phoneId);
  if (before.length + actions.length === 0) return;
  const byContent = new Map(before.map((hold) => [hold.sha256, hold]));
  // A decision that was made during the scan stands.
  const decided = index.quarantine.keptOn(phoneId);
  for (const hold of index.quarantine.all()) if (hold.phoneId === phoneId) decided.add(hold.sha256);
  index.transaction(() => {
    for (const { id } of before) index.quarantine.remove(id);
    for (const { file, sha256, finding } of actions) {
      if (decided.has(sha256)) continue;
      const { id, heldAt } = byContent.get(sha256) ?? { id: sources.newId(), heldAt: sources.now() };
      index.quarantine.put({ id, phoneId, heldAt, leftOut: false, file, sha256, ...finding }, 'detected');
    }
  });
}
