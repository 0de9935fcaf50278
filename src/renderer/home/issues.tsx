import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Problem, ProblemKind, Status } from '../../shared/status.ts';
import { useCommand } from '../lib/calls.ts';
import { formatRelative } from '../lib/format.ts';
import { go, type Route } from '../lib/route.ts';
import { CoverageDialog } from '../phone/coverage-dialog.tsx';
import { STANDINGS, standingOf } from './standings.ts';

type Step = [label: string, to: Route | 'phone' | 'coverage' | 'review' | 'update-copies' | 'check-again'];

const SETTINGS: Route = { screen: 'settings' };

const STEPS: Record<ProblemKind, Step> = {
  'library-away': ['Settings', SETTINGS],
  damaged: ['Repair', { screen: 'decisions', page: 'repair' }],
  orphaned: ['Open the trash', { screen: 'decisions', page: 'trash' }],
  'phone-only': ['Back up', 'review'],
  quarantine: ['Decide', { screen: 'decisions', page: 'quarantine' }],
  'albums-unstored': ['Store them', { screen: 'decisions', page: 'replacements' }],
  'albums-held': ['Decide', { screen: 'decisions', page: 'replacements' }],
  'albums-changes': ['Decide', { screen: 'decisions', page: 'replacements' }],
  unreadable: ['See which', 'coverage'],
  unlinked: ['Back up or leave out', 'coverage'],
  hidden: ['Back up or leave out', 'coverage'],
  unchecked: ['See why', 'phone'],
  unconfirmed: ['Try again', 'check-again'],
  'too-few-copies': ['See the copies', SETTINGS],
  'copy-away': ['See the copies', SETTINGS],
  'copy-incomplete': ['Update it', 'update-copies'],
  'copy-unused': ['See the copies', SETTINGS],
  'copy-same-disk': ['Add another', SETTINGS],
  'archive-lost': ['See which', SETTINGS],
  'archive-damaged': ['See which', SETTINGS],
  'archive-away': ['See the archive', SETTINGS],
  'archive-changed': ['Scan it', SETTINGS],
  'archive-vanished': ['See which', SETTINGS],
  'archive-unfinished': ['See the archive', SETTINGS],
  'archive-unread': ['See which', SETTINGS],
  stale: ['Connect it', 'phone'],
  'no-phone': ['Connect one', { screen: 'connect' }],
  converted: ['Set up USB debugging', { screen: 'debugging' }],
  'over-mtp': ['Set up USB debugging', { screen: 'debugging' }],
  unplugged: ['Connect it', 'phone'],
  edits: ['Decide', { screen: 'decisions', page: 'replacements' }],
  deletions: ['Review', 'review'],
  conflicts: ['Choose', { screen: 'decisions', page: 'conflicts' }],
  'one-copy': ['Add a second copy', SETTINGS],
};

/** The headline has said these. */
const IN_THE_HEADLINE: ProblemKind[] = ['no-phone', 'unplugged'];
const DECISIONS: ProblemKind[] = ['edits', 'albums-changes', 'deletions', 'conflicts'];

/** The lines at the foot of a phone's card, or without `phoneId` the library's. Each offers its next step. */
export function Issues({ status, phoneId }: { status: Status; phoneId?: string }): ReactNode {
  const updateCopy = useCommand('copies.update');
  const checkAgain = useCommand('safety.checkAgain');
  const [deciding, setDeciding] = useState(false);
  const isHere = phoneId === undefined || status.phones.some(({ id, current }) => id === phoneId && current);

  function take({ kind, place }: Problem): void {
    const [, to] = STEPS[kind];
    // The phone's own page says how to connect it.
    if (
      phoneId &&
      (to === 'phone' || (!isHere && (to === 'review' || to === 'coverage' || kind === 'edits')))
    )
      go({ screen: 'phone', phoneId });
    else if (to === 'coverage') setDeciding(true);
    else if (phoneId && to === 'review') go({ screen: 'review', scope: { phoneId, goal: 'sync' } });
    else if (to === 'update-copies' && place) {
      updateCopy.mutate(place);
      go(SETTINGS);
    } else if (to === 'check-again') checkAgain.mutate(undefined);
    else if (typeof to === 'object') go(to);
  }

  const lines = [...status.problems, ...status.advice]
    .filter((problem) => problem.phoneId === phoneId && !IN_THE_HEADLINE.includes(problem.kind))
    .map((problem) => {
      const { kind, place, message, nextStep, seenAt } = problem;
      const adviceTone = DECISIONS.includes(kind) ? 'accent' : 'warning';
      const tone = status.problems.includes(problem) ? STANDINGS[standingOf([problem])].tone : adviceTone;
      return (
        <button
          key={`${kind} ${place}`}
          type="button"
          className="concern"
          title={nextStep}
          onClick={() => take(problem)}
        >
          <span className="lamp" data-tone={tone} />
          <span className="grow">
            {message}
            {!isHere && seenAt !== null && <span className="soft"> Seen {formatRelative(seenAt)}.</span>}
          </span>{' '}
          <span className="next-step">{STEPS[kind][0]}</span>
          <ChevronRight />
        </button>
      );
    });
  return (
    <>
      {lines}
      {phoneId && deciding && <CoverageDialog phoneId={phoneId} onClose={() => setDeciding(false)} />}
    </>
  );
}
