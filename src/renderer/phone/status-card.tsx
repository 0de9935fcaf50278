import {
  CircleAlert,
  Eye,
  ImageUp,
  Link2,
  type LucideIcon,
  Pause,
  RefreshCw,
  ShieldCheck,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { about } from '../../shared/about.ts';
import type { AlbumRow, PhoneView } from '../../shared/ipc/phones.ts';
import type { Overview } from '../../shared/ipc/plans.ts';
import type { Problem } from '../../shared/status.ts';
import { Button } from '../components/button.tsx';
import { RetryButton, type Tone, ToneIcon } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatCount, formatFailure, formatNumber, formatSize, formatTime } from '../lib/format.ts';
import { usePhoneRun, useRecheck } from '../lib/phones.ts';
import { go } from '../lib/route.ts';
import { Warnings } from '../review/warnings.tsx';
import { ResumeButton } from '../run/resume-button.tsx';
import { progressText } from '../run/words.ts';
import { BackUpEverything } from './back-up-everything.tsx';

interface CardProps {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  text: string;
  children?: ReactNode;
}

function Card({ icon, tone, title, text, children }: CardProps): ReactNode {
  return (
    <section className="card status-card" aria-label="Status">
      <ToneIcon icon={icon} tone={tone} />
      <div className="grow">
        <div className="status-words">
          <h2>{title}</h2>
          <p className="soft">{text}</p>
        </div>
        <div className="row">{children}</div>
      </div>
    </section>
  );
}

interface StatusCardProps {
  phone: PhoneView;
  /** The album to offer while none is linked. */
  suggestion: AlbumRow | undefined;
  onLink(album: string): void;
  /** Opens what no sync would back up. */
  onDecide(): void;
}

/** The phone's status, with the one next step. */
export function StatusCard({ phone, suggestion, onLink, onDecide }: StatusCardProps): ReactNode {
  const phoneId = phone.id;
  const run = usePhoneRun(phoneId);
  const unfinished = useAnswer('runs.unfinished', { phoneId }).data;

  if (run) {
    return (
      <Card
        icon={RefreshCw}
        tone="accent"
        title={run.state === 'paused' ? 'Paused' : 'Syncing'}
        text={progressText(run)}
      >
        <Button size="large" onClick={() => go({ screen: 'run', runId: run.runId })}>
          Show progress
        </Button>
      </Card>
    );
  }
  if (unfinished) {
    const text = `It can carry on where it left off, with ${formatCount(unfinished.open, 'change')} that you reviewed.`;
    return (
      <Card icon={Pause} tone="warning" title="The last sync didn’t finish" text={text}>
        <Button size="large" onClick={() => go({ screen: 'review', scope: { phoneId, goal: 'sync' } })}>
          Review again
        </Button>
        <ResumeButton runId={unfinished.id} size="large" />
      </Card>
    );
  }
  if (phone.albums.length > 0) return <PlanStatus phoneId={phoneId} onDecide={onDecide} />;
  return (
    <Card
      icon={Link2}
      tone="accent"
      title="Choose what to back up"
      text="Everything, or one album at a time. You review it before it is copied."
    >
      {suggestion && (
        <Button size="large" onClick={() => onLink(suggestion.path)}>
          <span className="clip">Link {suggestion.label}</span>
        </Button>
      )}
      <BackUpEverything phoneId={phoneId} />
    </Card>
  );
}

const CHECKING: CardProps = {
  icon: RefreshCw,
  title: 'Checking what is new…',
  text: 'Comparing the linked albums with your library.',
};

function PlanStatus({ phoneId, onDecide }: { phoneId: string; onDecide(): void }): ReactNode {
  const { data, error, isFetching, refetch } = useAnswer('plans.overview', { phoneId });
  useRecheck(phoneId, data?.madeAt);
  const planned = data && !isFetching ? cardOf(data, phoneId) : CHECKING;
  // A plan goes by records. Whether the originals are really there, in enough places, is asked as Home asks it.
  const isSettled = planned.tone === 'good';
  const safety = useAnswer('plans.problem', { phoneId }, { enabled: isSettled, staleTime: 0, gcTime: 0 });
  const failure = error ?? (isSettled ? safety.error : null);
  if (failure) {
    return (
      <Card
        icon={CircleAlert}
        tone="danger"
        title="Can’t compare with your library"
        text={formatFailure(failure)}
      >
        <RetryButton failure={failure} onRetry={error ? refetch : safety.refetch} />
      </Card>
    );
  }
  if (!data) return <Card {...CHECKING} />;
  const card = isSettled && (safety.isPending || safety.isFetching) ? CHECKING : planned;
  const problem = card.tone === 'good' ? safety.data : null;
  const goal = data.actions > 0 ? 'sync' : 'offload';
  // The button stays during a new check, or a press begun just before it would be lost. Its review waits for the check.
  return (
    <>
      <Card {...(problem ? cardAgainst(problem) : card)}>
        {problem && (
          <Button variant="primary" size="large" onClick={() => go({ screen: 'home' })}>
            See what to do
          </Button>
        )}
        {(goal === 'sync' || data.backedUp.count > 0) && (
          <Button
            variant={goal === 'sync' ? 'primary' : 'secondary'}
            size="large"
            onClick={() => go({ screen: 'review', scope: { phoneId, goal } })}
          >
            {goal === 'sync' ? 'Review changes' : 'Free up space'}
          </Button>
        )}
        {data.undecided > 0 && (
          <Button variant={goal === 'sync' ? 'secondary' : 'primary'} size="large" onClick={onDecide}>
            {goal === 'sync' ? `Decide on ${formatNumber(data.undecided)} more…` : 'Decide…'}
          </Button>
        )}
      </Card>
      {!isFetching && (
        <Warnings
          phoneId={phoneId}
          warnings={data.warnings.filter(
            ({ kind }) => !['not-covered', 'other-app', 'phone-test'].includes(kind),
          )}
        />
      )}
    </>
  );
}

function cardAgainst({ message }: Problem): CardProps {
  return { icon: CircleAlert, tone: 'warning', title: 'Not everything is safe yet', text: message };
}

function cardOf(overview: Overview, phoneId: string): CardProps {
  const { phoneOnly, actions, counts, undecided, leftOut } = overview;
  const checked = `Checked at ${formatTime(overview.madeAt)}.`;
  if (phoneOnly.count > 0 && actions > 0) {
    const title = `${formatCount(phoneOnly.count, 'item is', 'items are')} not backed up yet`;
    return {
      icon: ImageUp,
      tone: 'accent',
      title,
      text: `${formatSize(phoneOnly.size)} only ${about(phoneId, 'on the phone')}. ${checked}`,
    };
  }
  if (actions > 0) {
    return { icon: Eye, tone: 'accent', title: `${formatCount(actions, 'change')} to review`, text: checked };
  }
  if (undecided > 0) {
    const title = `${formatCount(undecided, 'item is', 'items are')} not backed up`;
    const text = `No sync of the linked albums would change that. ${checked}`;
    return { icon: CircleAlert, tone: 'warning', title, text };
  }
  if (!overview.allBackedUp) {
    const text = `Open the albums marked below to see which, and why. ${checked}`;
    return { icon: CircleAlert, tone: 'warning', title: 'Some items need a look', text };
  }
  const text = `${formatCount(counts.both, 'item')} safe in your library${leftOut > 0 ? `, ${formatNumber(leftOut)} left out` : ''}. ${checked}`;
  return { icon: ShieldCheck, tone: 'good', title: 'Linked albums are backed up', text };
}
