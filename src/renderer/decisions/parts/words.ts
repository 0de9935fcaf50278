import type { Report, Side } from '../../../shared/ipc/decisions.ts';
import { formatDate, formatNumber, formatSize } from '../../lib/format.ts';
import { toastFailure } from '../../lib/toasts.ts';

export const PINNED_STAYS =
  'A version of which a phone has only a preview stays in the photo’s history instead.';

/** `4000 × 3000 · 3.1 MB`. */
export function measuresOf({ width, height, size }: Side): string {
  return width ? `${width} × ${height} · ${formatSize(size)}` : formatSize(size);
}

export function modifiedOf({ mtime }: Side): string {
  return `Modified ${formatDate(mtime * 1000)}`;
}

/** `a.jpg, b.jpg and 4 more`. */
export function someOf(names: string[], count = names.length): string {
  const more = count > names.length ? [`${formatNumber(count - names.length)} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names, ...more]);
}

/** `what` finishes the sentence "a.jpg could not be …". */
export function toastProblems({ failed, problems }: Report, what: string): void {
  if (failed === 0) return;
  const names = problems.map(({ name }) => name);
  toastFailure({
    code: 'file-unavailable',
    message: `${someOf(names, failed)} could not be ${what}.`,
    advice: [...new Set(problems.map(({ reason }) => reason))].join(' '),
  });
}
