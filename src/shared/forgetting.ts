import { formatNames } from './names.ts';
import type { PhoneRecord } from './phone.ts';

const NAMED = 5;

/** What forgetting a phone means, said before it is done. */
export function forgettingNotice({ previews, lastCopies }: PhoneRecord): string[] {
  const originals = previews === 1 ? '1 original' : `${previews.toLocaleString('en')} originals`;
  return [
    'Its links, and what was left out or held in quarantine, are forgotten. No file is deleted, there or in the library.',
    previews > 0 &&
      `For ${originals}, this phone has only a preview. The trash will no longer spare such originals.`,
    lastCopies.length > 0 &&
      `In the trash now, and lost when it is next emptied or expires: ${formatNames(lastCopies.slice(0, NAMED), lastCopies.length)}.`,
    previews > 0 && 'If the phone turns up again, link its albums and sync to have them spared again.',
  ].filter((line) => line !== false);
}
