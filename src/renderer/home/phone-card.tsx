import { Folder, Pause, Play, Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import type { PhoneStatus, Status } from '../../shared/status.ts';
import { Button } from '../components/button.tsx';
import { CommandButton } from '../components/command-button.tsx';
import { Badge, Notice } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatCount } from '../lib/format.ts';
import { usePhoneRun } from '../lib/phones.ts';
import { go, type Route } from '../lib/route.ts';
import { phoneStateText } from '../phone/words.ts';
import { ResumeButton } from '../run/resume-button.tsx';
import { beforeResuming, progressText } from '../run/words.ts';
import { Figures } from './figures.tsx';
import { Issues } from './issues.tsx';
import { When } from './parts.tsx';
import { STANDINGS, standingOf } from './standings.ts';

interface PhoneCardProps {
  phone: PhoneView;
  figures: PhoneStatus;
  /** Undefined while the figures are those of last time. */
  status: Status | undefined;
}

export function PhoneCard({ phone, figures, status }: PhoneCardProps): ReactNode {
  const run = usePhoneRun(phone.id);
  const problems = status?.problems.filter(({ phoneId }) => phoneId === phone.id);
  const unfinished = useAnswer('runs.unfinished', { phoneId: phone.id }).data;
  const isPaused = run?.state === 'paused';
  const { label, tone, icon } =
    STANDINGS[isPaused ? 'paused' : problems && !run ? standingOf(problems) : 'busy'];
  const interruption = run
    ? isPaused && phone.state !== 'ready' && `Paused at ${progressText(run)}.`
    : unfinished &&
      `The last sync didn’t finish: ${formatCount(unfinished.open, 'change is', 'changes are')} left.`;
  const Icon = phone.kind === 'folder' ? Folder : Smartphone;
  const linked = phone.albums.length > 0;

  function nextStep(): ReactNode {
    const phoneId = phone.id;
    const step = (text: string, to: Route, variant?: 'primary'): ReactNode => (
      <Button variant={variant} onClick={() => go(to)}>
        {text}
      </Button>
    );
    const review = (goal: 'sync' | 'offload'): Route => ({ screen: 'review', scope: { phoneId, goal } });
    const isReady = phone.state === 'ready';
    if (run) {
      const { runId } = run;
      return (
        <>
          {step('Show progress', { screen: 'run', runId })}
          {isPaused && isReady && (
            <CommandButton
              variant="primary"
              icon={Play}
              command="runs.control"
              input={{ runId, action: 'resume' }}
            >
              Resume
            </CommandButton>
          )}
        </>
      );
    }
    if (!isReady) {
      const isNeeded = unfinished || figures.actions > 0;
      return isNeeded && step('Connect it', { screen: 'phone', phoneId });
    }
    if (unfinished) {
      return (
        <>
          {step('Review again', review('sync'))}
          <ResumeButton runId={unfinished.id} />
        </>
      );
    }
    if (!linked) return step('Choose albums', { screen: 'phone', phoneId }, 'primary');
    if (!status || !figures.current) return null;
    if (figures.actions > 0) return step('Review changes', review('sync'), 'primary');
    return figures.freeable > 0 && step('Free up space', review('offload'));
  }

  return (
    <section className="card home-card" aria-label={phone.name}>
      <header>
        <Icon />
        <div className="grow">
          <div className="row">
            <h2 className="clip">{phone.name}</h2>
            <Badge tone={tone} icon={icon}>
              {run && !isPaused ? 'Syncing…' : label}
            </Badge>
          </div>
          <p className="soft small dotted">
            <span>{phoneStateText(phone)}</span>
            <When what="Checked" at={figures.checkedAt} />
            {linked && <When what="Synced" at={figures.syncedAt} />}
          </p>
        </div>
        {nextStep()}
      </header>
      {interruption && (
        <div className="home-notice">
          <Notice tone="warning" icon={Pause}>
            {interruption} {beforeResuming(phone)}
          </Notice>
        </div>
      )}
      {(linked || figures.checkedAt !== null) && <Figures {...figures} />}
      {status && !run && <Issues status={status} phoneId={phone.id} />}
    </section>
  );
}
