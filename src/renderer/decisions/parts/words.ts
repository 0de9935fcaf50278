import type { Report, Side } from '../../../shared/ipc/decisions.ts';
import { formatDate, formatNames } from '../../lib/format.ts';
import { toastFailure } from '../../lib/toasts.ts';

export const PINNED_STAYS =
  'A version of which a phone has only a preview stays in the photo’s history instead.';

export function modifiedOf({ mtime }: Side): string {
  return `Modified ${formatDate(mtime * 1000)}`;
}

/** `what` finishes the sentence "a.jpg could not be …". */
export function toastProblems({ failed, problems }: Report, what: string): void {
  if (failed === 0) return;
  const names = problems.map(({ name }) => name);
  toastFailure({
    code: 'file-unavailable',
    message: `${formatNames(names, failed)} could not be ${what}.`,
    advice: [...new Set(problems.map(({ reason }) => reason))].join(' '),
  });
}
