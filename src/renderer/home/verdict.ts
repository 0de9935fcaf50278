import type { Progress } from '../../shared/run.ts';
import type { Problem, Status } from '../../shared/status.ts';
import { formatCount, formatNames, formatRelative, formatSize } from '../lib/format.ts';
import { type Standing, standingOf } from './standings.ts';

interface Words {
  title: string;
  text: string;
}

type Verdict = Words & { standing: Standing };

/** No answer is given on remembered figures: the library may have changed, or be gone. */
export const STILL_CHECKING: Verdict = {
  standing: 'busy',
  title: 'Checking…',
  text: 'Albumen is looking at your phones, your library and its copies.',
};

const SYNCING: Verdict = {
  standing: 'busy',
  title: 'Syncing now…',
  text: 'The answer follows when the sync has ended.',
};

const PAUSED: Verdict = {
  standing: 'paused',
  title: 'A sync is paused',
  text: 'Resume it or cancel it, and the answer follows.',
};

/** Undefined with no run. */
export function verdictDuring(runs: readonly Progress[]): Verdict | undefined {
  if (runs.length === 0) return undefined;
  return runs.every(({ state }) => state === 'paused') ? PAUSED : SYNCING;
}

const NO_PHONE: Verdict = {
  standing: 'unlinked',
  title: 'No phone yet',
  text: 'Connect a phone, and this page tells you what is only on it.',
};

/** The status in a headline. It says yes only of what has been seen, and says when that was. */
export function verdictOf(status: Status): Verdict {
  const [worst] = status.problems;
  if (worst?.kind === 'no-phone' || (!worst && status.phones.length === 0)) return NO_PHONE;
  return { standing: standingOf(status.problems), ...(worst ? whyNot(worst, status) : yes(status)) };
}

function yes(status: Status): Words {
  const unseen = lastSeen(status);
  if (unseen) return { title: 'Yes, as of the last check', text: unseen };
  const overMtp = status.advice.find(({ kind }) => kind === 'over-mtp');
  if (overMtp) {
    const text = `All that it shows is in your library, unless you left it out. ${overMtp.nextStep}`;
    return { title: 'Yes, as far as file transfer shows', text };
  }
  return {
    title: 'Yes, everything is safe',
    text: `Every photo and video has its original in your library${status.library?.archived ? ' or an archive' : ''}, unless you left it out.`,
  };
}

function whyNot({ kind, count, message, nextStep }: Problem, status: Status): Words {
  switch (kind) {
    case 'library-away':
      return { title: 'No: your library can’t be reached', text: nextStep };
    case 'damaged':
      return {
        title: `No: ${formatCount(count, 'original is', 'originals are')} damaged in your library`,
        text: nextStep,
      };
    case 'orphaned': {
      const all = status.problems
        .filter((each) => each.kind === kind)
        .reduce((sum, each) => sum + each.count, 0);
      return {
        title: `No: ${formatCount(all, 'preview has', 'previews have')} no safe original`,
        text: nextStep,
      };
    }
    case 'too-few-copies':
      return { title: 'Not yet: there are too few copies', text: message };
    case 'archive-lost':
    case 'archive-damaged':
      return { title: 'No: an archive has lost files', text: `${message} ${nextStep}` };
    case 'converted':
    case 'archive-away':
    case 'archive-changed':
      return { title: 'Albumen can’t tell yet', text: `${message} ${nextStep}` };
    case 'unchecked':
    case 'unconfirmed':
      return { title: 'Albumen can’t tell yet', text: nextStep };
    case 'stale':
      return { title: 'It was, but that was a while ago', text: lastSeen(status) };
    default:
      return notBackedUp(status);
  }
}

function notBackedUp({ phones }: Status): Words {
  const exposed = phones.filter(({ phoneOnly }) => phoneOnly.count > 0);
  const total = (of: 'count' | 'size'): number =>
    exposed.reduce((sum, { phoneOnly }) => sum + phoneOnly[of], 0);
  const [count, size] = [total('count'), total('size')];
  // A file that cannot be read has no known size.
  const what = size > 0 ? `${formatSize(size)} is` : count === 1 ? 'It is' : 'They are';
  return {
    title: `Not yet: ${formatCount(count, 'item is', 'items are')} not backed up`,
    text: `${what} only on ${formatNames(exposed.map(({ name }) => name))}.`,
  };
}

function lastSeen({ phones }: Status): string {
  return phones
    .filter(({ current }) => !current)
    .map(
      ({ name, checkedAt }) =>
        `${name} was last checked ${formatRelative(checkedAt ?? 0)}; anything newer is only on it.`,
    )
    .join(' ');
}
