import type { LibrarySafety, PhoneSafety } from '../../shared/ipc/photos.ts';
import { type PhoneReport, type Standing, standingOf, WORST_FIRST } from '../../shared/standing.ts';
import { formatCount, formatNames, formatRelative, formatSize } from '../lib/format.ts';

interface Words {
  title: string;
  text: string;
}

type Verdict = Words & { standing: Standing };

/** Shown in place of a verdict on cached figures: the library may have changed, or be gone. */
export const STILL_CHECKING: Verdict = {
  standing: 'busy',
  title: 'Checking…',
  text: 'Albumen is reading your library. The figures below are from last time.',
};

/** Whether everything is backed up. It says yes only for what was checked, and says when. */
export function verdictOf(reports: PhoneReport[], library: LibrarySafety): Verdict {
  if (library.damaged > 0) {
    return {
      standing: 'lost',
      title: `No: ${formatCount(library.damaged, 'original is', 'originals are')} damaged in your library`,
      text: 'Sync a phone that still has them, or restore the library from a backup.',
    };
  }
  const groups = Map.groupBy(reports, standingOf);
  const standing = WORST_FIRST.find((each) => groups.has(each)) ?? 'unlinked';
  return { standing, ...WORDS[standing](groups.get(standing) ?? []) };
}

const WORDS: Record<Standing, (reports: PhoneReport[]) => Words> = {
  lost(reports) {
    const count = sum(reports, (safety) => safety.orphaned);
    return {
      title: `No: ${formatCount(count, 'preview has', 'previews have')} no safe original`,
      text: `${namesOf(reports)} kept only a small copy. Look in the trash before it is emptied.`,
    };
  },
  exposed(reports) {
    const count = sum(reports, (safety) => safety.phoneOnly.count);
    const size = sum(reports, (safety) => safety.phoneOnly.size);
    return {
      title: `Not yet: ${formatCount(count, 'item is', 'items are')} not backed up`,
      text: `${formatSize(size)} is only on ${namesOf(reports)}.`,
    };
  },
  unknown: (reports) => ({
    title: 'Albumen can’t tell yet',
    text: `Not every linked album on ${namesOf(reports)} has been compared with your library.`,
  }),
  busy: (reports) => ({
    title: reports.some(({ busy }) => busy === 'syncing') ? 'Syncing now…' : 'Checking…',
    text: `The answer follows when Albumen has finished with ${namesOf(reports)}.`,
  }),
  stale: (reports) => ({ title: 'It was, but that was a while ago', text: reports.map(lastSeen).join(' ') }),
  unlinked: (reports) =>
    reports.length === 0
      ? { title: 'No phone yet', text: 'Connect a phone, and this page tells you what is only on it.' }
      : {
          title: `Nothing on ${namesOf(reports)} is being backed up`,
          text: 'Choose which albums to link to your library.',
        },
  safe(reports) {
    const others = sum(reports, (safety) => safety.unlinked.count);
    const caveats = reports.filter(({ phone }) => phone.state !== 'ready').map(lastSeen);
    if (others > 0)
      caveats.push(`${formatCount(others, 'item is', 'items are')} in albums that you have not linked.`);
    return {
      title: others > 0 ? 'Your linked albums are backed up' : 'Yes, all that Albumen has seen is backed up',
      text: caveats.join(' ') || 'Every photo and video has its original in your library.',
    };
  },
};

function namesOf(reports: PhoneReport[]): string {
  return formatNames(reports.map(({ phone }) => phone.name));
}

function sum(reports: PhoneReport[], of: (safety: PhoneSafety) => number): number {
  return reports.reduce((total, { safety }) => total + of(safety), 0);
}

function lastSeen({ phone, safety: { checkedAt } }: PhoneReport): string {
  return `${phone.name} was last checked ${formatRelative(checkedAt ?? 0)}; anything newer is only on it.`;
}
