import './review.css';
import { CircleCheck, HardDrive } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { about } from '../../shared/about.ts';
import type { ReviewView, Scope } from '../../shared/ipc/plans.ts';
import { OFFLOAD_NOTICE } from '../../shared/plan.ts';
import { Button } from '../components/button.tsx';
import { Checkbox } from '../components/controls.tsx';
import { Page } from '../components/page.tsx';
import { EmptyState, Loaded, Notice } from '../components/states.tsx';
import { ONCE, useAnswer, useCommand } from '../lib/calls.ts';
import { formatCount, formatSize } from '../lib/format.ts';
import { goBack, replaceRoute } from '../lib/route.ts';
import { useSettings } from '../lib/settings.ts';
import { RoomDialog } from '../phone/room-dialog.tsx';
import { Groups } from './groups.tsx';
import { Warnings } from './warnings.tsx';
import { GOALS } from './words.ts';

export function ReviewScreen({ scope }: { scope: Scope }): ReactNode {
  const { offloadNoticeSeen } = useSettings();
  const started = useAnswer('review.start', scope, ONCE);
  const reviewId = started.data ?? '';
  const view = useAnswer('review.view', { reviewId }, { enabled: started.isSuccess });
  const answer = { data: view.data, error: started.error ?? view.error, refetch: started.refetch };
  const words = GOALS[scope.goal];
  const offloads = view.data?.groups.some(({ kind }) => kind === 'offload') ?? false;

  const content = (review: ReviewView): ReactNode => (
    <>
      <Warnings phoneId={scope.phoneId} warnings={review.warnings} onConfirmed={() => started.refetch()} />
      {offloads && !offloadNoticeSeen && <OffloadNotice />}
      {review.stillUnticked > 0 && (
        <Notice>
          {formatCount(review.stillUnticked, 'change is', 'changes are')} unticked, as in your last review.
        </Notice>
      )}
      <CopyingNotice review={review} />
      <SpaceNotice review={review} />
      {scope.goal === 'offload' &&
        (scope.selection ? <SelectionRules scope={scope} /> : <KeepOverrides scope={scope} />)}
      {review.groups.length + review.left > 0 ? (
        <Groups key={reviewId} reviewId={reviewId} review={review} />
      ) : review.warnings.some(({ kind }) => kind === 'not-restored') ? null : (
        <EmptyState
          icon={CircleCheck}
          title={words.empty}
          actions={<Button onClick={goBack}>Go back</Button>}
        >
          {about(scope.phoneId, words.why)}
        </EmptyState>
      )}
    </>
  );
  return (
    <Page
      title={words.title}
      subtitle={view.data ? about(scope.phoneId, totalsOf(view.data)) : 'Nothing changes until you apply.'}
      actions={view.data?.groups.length ? <ApplyButton reviewId={reviewId} review={view.data} /> : null}
      onBack={goBack}
    >
      <Loaded answer={answer} label="Working out what would change…">
        {content}
      </Loaded>
    </Page>
  );
}

function totalsOf({ groups, goal }: ReviewView): string {
  if (groups.length === 0) return `${GOALS[goal].empty}.`;
  const sizeOf = (...kinds: string[]): number =>
    groups.reduce((sum, { kind, copies }) => sum + (kinds.includes(kind) ? copies : 0), 0);
  const toLibrary = sizeOf('upload', 'replace');
  const toPhone = sizeOf('restore', 'download');
  const frees = groups.reduce((sum, group) => sum + group.frees, 0);
  const roughly = groups.some(({ estimated }) => estimated) ? 'about ' : '';
  const parts = [
    toLibrary > 0 && `Copies ${formatSize(toLibrary)} to your library.`,
    toPhone > 0 && `Copies ${roughly}${formatSize(toPhone)} to the phone.`,
    frees > 0 && `Frees about ${formatSize(frees)} on the phone.`,
  ];
  return parts.filter(Boolean).join(' ') || 'Nothing changes until you apply.';
}

function ApplyButton({ reviewId, review: { groups } }: { reviewId: string; review: ReviewView }): ReactNode {
  const apply = useCommand('review.apply', (runId) => replaceRoute({ screen: 'run', runId }));
  const count = groups.reduce((sum, group) => sum + group.ticked.count + group.stores, 0);
  const onlyDeclines = count === 0 && groups.some(({ kind }) => kind === 'trash');
  return (
    <Button
      variant="primary"
      size="large"
      disabled={count === 0 && !onlyDeclines}
      busy={apply.isPending}
      onClick={() => apply.mutate({ reviewId })}
    >
      {onlyDeclines ? 'Keep them in the library' : `Apply ${formatCount(count, 'change')}`}
    </Button>
  );
}

function CopyingNotice({ review }: { review: ReviewView }): ReactNode {
  const group = review.groups.find(({ copiesTo }) => copiesTo.length > 0);
  if (!group) return null;
  return (
    <Notice tone="neutral" icon={HardDrive}>
      First copies up to {formatSize(group.ticked.size)} to your second{' '}
      {group.copiesTo.length > 1 ? 'copies' : 'copy'} at <strong>{group.copiesTo.join(' and ')}</strong>, and
      reads each original back from there.
    </Notice>
  );
}

function SpaceNotice({ review }: { review: ReviewView }): ReactNode {
  const takes = review.groups.reduce((sum, group) => sum + group.takes, 0);
  if (takes === 0) return null;
  return (
    <Notice tone="neutral">
      This takes up to {formatSize(takes)} more in your library. Each original gets a separate copy in the
      Albums folder, so that saving over that copy cannot harm the original. You can change this in Settings.
    </Notice>
  );
}

function OffloadNotice(): ReactNode {
  return (
    <Notice tone="accent">
      <strong>Before you free up space</strong>
      <ul className="offload-notice">
        {OFFLOAD_NOTICE.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </Notice>
  );
}

function SelectionRules({ scope }: { scope: Scope }): ReactNode {
  return (
    <div className="keep-overrides">
      <Checkbox
        checked={!scope.keepRules}
        onChange={(on) => replaceRoute({ screen: 'review', scope: { ...scope, keepRules: !on } })}
      >
        Ignore the keep rules: include recent ones, favourites and originals I brought back
      </Checkbox>
    </div>
  );
}

/** Sets the album's keep rules aside, or stops at a free space, for this review only. */
function KeepOverrides({ scope }: { scope: Scope }): ReactNode {
  const change = (patch: Partial<Scope>): void =>
    replaceRoute({ screen: 'review', scope: { ...scope, ...patch } });
  const [asking, setAsking] = useState(false);
  const { untilFree } = scope;
  function stopAt(bytes: number): void {
    setAsking(false);
    change({ untilFree: bytes });
  }
  return (
    <div className="keep-overrides">
      <Checkbox checked={scope.keepDays === 0} onChange={(on) => change({ keepDays: on ? 0 : undefined })}>
        Include recent ones
      </Checkbox>
      <Checkbox
        checked={scope.includeRestored ?? false}
        onChange={(includeRestored) => change({ includeRestored })}
      >
        Include originals I brought back
      </Checkbox>
      <Checkbox
        checked={untilFree !== undefined}
        onChange={(on) => (on ? setAsking(true) : change({ untilFree: undefined }))}
      >
        {untilFree ? `Only until ${formatSize(untilFree)} is free` : 'Only until there is room…'}
      </Checkbox>
      {asking && (
        <RoomDialog
          title="Free just enough"
          action="Review"
          initial={untilFree}
          onConfirm={stopAt}
          onClose={() => setAsking(false)}
        >
          The oldest originals are swapped for previews first, until this much is free.
        </RoomDialog>
      )}
    </div>
  );
}
