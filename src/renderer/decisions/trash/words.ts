import type { RestoreReport, TrashRow } from '../../../shared/ipc/decisions.ts';
import { formatCount, formatRelative } from '../../lib/format.ts';
import { toast } from '../../lib/toasts.ts';
import { toastProblems } from '../parts/words.ts';

export function expiryOf({ version, lastCopy }: TrashRow): string {
  const expiresAt = version.trash?.expiresAt;
  if (expiresAt)
    return expiresAt > Date.now() ? `Expires ${formatRelative(expiresAt)}` : 'Past its expiry date';
  return lastCopy ? 'Never expires' : 'Kept until emptied';
}

export function toastRestored(report: RestoreReport): void {
  const { done, last } = report;
  if (last && done === 1) {
    const confirmed = `It was read back, and its checksum confirmed (SHA-256 ${last.sha256.slice(0, 12)}…).`;
    toast(`${last.name} is back in ${last.album}`, confirmed);
  } else if (done > 1) {
    toast(`Restored ${formatCount(done, 'item')}`, 'Each was read back, and its checksum confirmed.');
  }
  toastProblems(report, 'restored');
}
