import prettyBytes from 'pretty-bytes';
import type { CopyState, UnusedCopy } from './copies.ts';
import { counted } from './reasons.ts';

const SAME_DISK = {
  library: 'On the same disk as the library: does not count.',
  copy: 'On the same disk as another second copy: does not count.',
};

/** What a copy holds. Of one that is away, nothing is known now. */
export function holdingOf({ here, complete, held, lacks }: CopyState): string {
  const all = counted(held.count + lacks.count, 'file');
  const lacking = `${lacks.count.toLocaleString('en')} of ${all} (${prettyBytes(lacks.size)})`;
  if (!here) return complete ? 'It lacked nothing when last seen.' : `It is not known to hold ${lacking}.`;
  return complete ? `Holds ${all}, ${prettyBytes(held.size)}.` : `Lacks ${lacking}.`;
}

export function standingOf({ here, complete }: CopyState): 'Away' | 'Complete' | 'Incomplete' {
  if (!here) return 'Away';
  return complete ? 'Complete' : 'Incomplete';
}

export function sameDiskOf({ sameDiskAs }: Pick<CopyState, 'sameDiskAs'>): string | null {
  return sameDiskAs && SAME_DISK[sameDiskAs];
}

export function whyUnused({ why }: UnusedCopy): string {
  return why === 'is-library'
    ? 'It is the library now, so it is no longer a second copy.'
    : 'It is a copy of another library. It does not count, and is not updated until you change back.';
}

/** Null if enough places count. */
export function shortfallOf({ asked, places }: { asked: number; places: number }): string | null {
  if (places >= asked) return null;
  const counting = places === 1 ? 'only the library counts' : `only ${places} count`;
  return `No space can be freed: an original must first be in ${asked} places, and ${counting}.`;
}
