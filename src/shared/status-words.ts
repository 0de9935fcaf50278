import type { LastOriginals } from './ipc/decisions.ts';
import { formatNames } from './names.ts';
import { counted } from './reasons.ts';
import type { Finding, Place, PlaceState, Problem, ProblemKind, Status } from './status.ts';

type Wording = (finding: Finding) => [message: string, nextStep: string];

/** `1 item is`, `2 items are`. */
function subject(count: number, noun: string, one: string, many: string): string {
  return `${counted(count, noun)} ${count === 1 ? one : many}`;
}

export const SHARED_WITH = { library: 'the library', copy: 'another copy' };

const BACK_UP_OR_LEAVE_OUT = 'Back them up, or leave them out.';

/** Worst first. */
const WORDINGS: Record<ProblemKind, Wording> = {
  'library-away': ({ detail }) => [
    detail ?? 'Your library can’t be reached.',
    'Connect its disk or server, or put its folder back.',
  ],
  damaged: ({ count, detail }) => [
    `${subject(count, 'original', 'is', 'are')} damaged or missing in your library.`,
    detail ?? 'Mend the library from a second copy or a phone.',
  ],
  orphaned: ({ count, place = 'another computer’s phone' }) => [
    `${counted(count, 'preview')} on ${place} ${count === 1 ? 'has' : 'have'} no safe original.`,
    'Restore the originals from the trash, or mend the library.',
  ],
  'archive-lost': ({ count }) => [
    `${subject(count, 'photo', 'has', 'have')} gone from an archive or changed there, and the library has no copy.`,
    'Scan the archive. Then get them back, or confirm that you meant it.',
  ],
  'archive-damaged': ({ count, place }) => [
    `${counted(count, 'file')} in the archive ${place} may be damaged.`,
    'Get the originals back, or accept the files as they are.',
  ],
  'phone-only': ({ count, place }) => [
    `${subject(count, 'item', 'is', 'are')} only on ${place}, in linked albums.`,
    'Review the changes, and apply them.',
  ],
  quarantine: ({ count, place }) => [
    `${counted(count, 'file')} on ${place} ${count === 1 ? 'is' : 'are'} in quarantine, and not backed up.`,
    'Decide on each.',
  ],
  'albums-unstored': ({ count }) => [
    `${subject(count, 'file', 'was', 'were')} saved or added in the Albums folder, and ${count === 1 ? 'is' : 'are'} not stored yet.`,
    'Store them, once they are written and can be read.',
  ],
  'albums-held': ({ count }) => [
    `${counted(count, 'file')} in the Albums folder ${count === 1 ? 'is' : 'are'} held, and not stored.`,
    'Decide on each.',
  ],
  unreadable: ({ count, place, detail }) => [
    `${counted(count, 'file')} on ${place} can’t be read, in ${detail}.`,
    'Rename or repair them there, or leave them out.',
  ],
  converted: ({ count, place, detail }) => [
    `${counted(count, 'file')} on ${place} ${count === 1 ? 'differs' : 'differ'} from the backup over file transfer, in ${detail}. The phone may be converting ${count === 1 ? 'it' : 'them'}.`,
    'Connect it with USB debugging to check.',
  ],
  unlinked: ({ count, place, detail }) => [
    `${subject(count, 'item', 'is', 'are')} only on ${place}, in folders that are not linked: ${detail}.`,
    BACK_UP_OR_LEAVE_OUT,
  ],
  hidden: ({ count, place, detail }) => [
    `${subject(count, 'item', 'is', 'are')} only on ${place}, in folders that its gallery hides: ${detail}.`,
    BACK_UP_OR_LEAVE_OUT,
  ],
  'archive-away': ({ place, detail }) => [
    `The archive ${place} is away.${Number(detail) > 0 ? ` The library has no copy of ${counted(Number(detail), 'original')} there.` : ''}`,
    'Connect or mount its disk.',
  ],
  'archive-changed': ({ count, place }) => [
    `${subject(count, 'original', 'has', 'have')} moved, changed or gone in the archive ${place} since its last scan.`,
    'Scan it.',
  ],
  'too-few-copies': ({ count, detail }) => [
    `${subject(count, 'original', 'has', 'have')} fewer than the ${detail} copies that you ask for.`,
    'Update or add a second copy.',
  ],
  unchecked: ({ place, detail }) => [
    `${place} has not been checked in full. ${detail}`,
    'Check again once it is connected, unlocked and idle.',
  ],
  unconfirmed: ({ count, detail }) => [
    `${counted(count, 'original')} could not be checked in your library. ${detail}`,
    'Check again, or verify the library.',
  ],
  stale: ({ place }) => [
    `${place} has not been checked for over a week. Anything newer is only on it.`,
    'Connect it.',
  ],
  'no-phone': () => ['No phone has been checked.', 'Connect one.'],
  'copy-away': ({ place }) => [
    `The second copy at ${place} is missing or away, and does not count.`,
    'Connect it, or remove it from the list of copies.',
  ],
  'copy-incomplete': ({ count, place, detail }) => [
    `The second copy at ${place} lacks ${count.toLocaleString('en')} of ${counted(Number(detail), 'original')}.`,
    'Update it.',
  ],
  'copy-same-disk': ({ place, detail }) => [
    `The second copy at ${place} is on the same disk as ${detail}, and does not count.`,
    'Add a copy on another disk.',
  ],
  'copy-unused': ({ place }) => [
    `The second copy at ${place} is of another library, and is no longer updated.`,
    'Add a copy of this library, and remove that one from the list.',
  ],
  'archive-vanished': ({ count, place }) => [
    `${subject(count, 'file', 'has', 'have')} vanished from the archive ${place}.`,
    'Get them back, or confirm that you meant it.',
  ],
  'archive-unfinished': ({ place }) => [`The archive ${place} has not been read to its end.`, 'Scan it.'],
  'archive-unread': ({ count, place }) => [
    `${counted(count, 'item')} in the archive ${place} could not be read, and ${count === 1 ? 'is' : 'are'} not covered.`,
    'See which, and scan again once that is put right.',
  ],
  unplugged: ({ place }) => [
    `${place} is not connected. Anything newer than its last check is only on it.`,
    'Connect it before you wipe it.',
  ],
  'over-mtp': ({ place }) => [
    `${place} was checked over file transfer, where a phone may hide folders and convert videos.`,
    'Before you wipe a phone, back it up once with USB debugging.',
  ],
  edits: ({ count, place }) => [
    `${counted(count, 'edit')} on ${place} ${count === 1 ? 'awaits' : 'await'} your decision.`,
    'Replace the original, keep both, or decline.',
  ],
  'albums-changes': ({ count }) => [
    `${counted(count, 'change')} in the Albums folder ${count === 1 ? 'awaits' : 'await'} your decision.`,
    'Approve or decline each edit and move.',
  ],
  deletions: ({ count, place }) => [
    `${subject(count, 'item', 'is', 'are')} gone from ${place}.`,
    'Keep or trash the library’s copy.',
  ],
  conflicts: ({ count }) => [
    `${subject(count, 'photo', 'has', 'have')} rival edits.`,
    'Choose between them.',
  ],
  'one-copy': ({ count, detail }) => [
    `${subject(count, 'original', 'has its', 'have their')} only copy in your library${detail ? ' or an archive' : ''}.`,
    'Keep a second copy on another disk.',
  ],
};

const WORST_FIRST = Object.keys(WORDINGS);

function worded(findings: Finding[]): Problem[] {
  return findings
    .filter(({ count }) => count > 0)
    .sort((a, b) => WORST_FIRST.indexOf(a.kind) - WORST_FIRST.indexOf(b.kind))
    .map((finding) => {
      const [message, nextStep] = WORDINGS[finding.kind](finding);
      return { ...finding, message, nextStep };
    });
}

/** Leaves out the findings that count nothing. */
export function statusFrom(
  findings: { problems: Finding[]; advice: Finding[] },
  figures: Pick<Status, 'checkedAt' | 'library' | 'phones'>,
): Status {
  const problems = worded(findings.problems);
  return { safe: problems.length === 0, problems, advice: worded(findings.advice), ...figures };
}

const STATES: Record<PlaceState, string> = {
  original: 'Original',
  trashed: 'In the trash',
  damaged: 'Damaged',
  missing: 'Not there',
  away: 'Could not be checked',
  preview: 'Preview',
  'other-version': 'Another version',
  changed: 'Changed, no longer the original',
};

export function wordState({ kind, state, current, overMtp }: Place): string {
  const words = overMtp && state === 'original' ? 'As received over MTP' : STATES[state];
  return kind === 'phone' && !current ? `${words}, when last seen` : words;
}

/** What to say before these are deleted for good. Nothing if every original is somewhere else too. */
export function wordLastOriginals({ all, changed }: LastOriginals): string[] {
  const warnings: string[] = [];
  if (all.count > 0) {
    const names = formatNames(all.names, all.count);
    warnings.push(`No connected phone has the original of ${names}, so this may destroy the last one.`);
  }
  if (changed.count > 0) {
    const names = formatNames(changed.names, changed.count);
    warnings.push(`What the phone has of ${names} was shrunk or edited, and is not the original.`);
  }
  return warnings;
}
