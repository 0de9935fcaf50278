import './run.css';
import { Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { percentOf } from '../../shared/ipc/run-state.ts';
import type { ActiveRun } from '../../shared/ipc/runs.ts';
import { ACTIONS } from '../../shared/plan-words.ts';
import { Button } from '../components/button.tsx';
import { ProgressBar } from '../components/controls.tsx';
import { Page } from '../components/page.tsx';
import { Loaded, Notice } from '../components/states.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { formatSize, nameOf } from '../lib/format.ts';
import { useActiveRun, usePhone } from '../lib/phones.ts';
import { RunSummary } from './run-summary.tsx';
import { beforeResuming, progressText } from './words.ts';

export function RunScreen({ runId }: { runId: string }): ReactNode {
  const run = useActiveRun((each) => each.runId === runId);
  const summary = useAnswer('runs.summary', { runId }, { enabled: !run });
  if (run) return <LiveRun run={run} />;
  const ended = summary.data?.state !== 'running' && summary.data?.state !== 'paused';
  return <Loaded answer={summary}>{(data) => ended && <RunSummary summary={data} />}</Loaded>;
}

function LiveRun({ run }: { run: ActiveRun }): ReactNode {
  const { runId, current } = run;
  const control = useCommand('runs.control');
  const [cancelling, setCancelling] = useState(false);
  const paused = run.state === 'paused';
  const phone = usePhone(run.phoneId);
  const obstacle = paused && beforeResuming(phone);
  const cancel = (): void => {
    setCancelling(true);
    control.mutate({ runId, action: 'cancel' });
  };
  return (
    <Page title={paused ? 'Paused' : 'Syncing'} subtitle={phone?.name}>
      {obstacle && <Notice tone="warning">{obstacle}</Notice>}
      <section className="live-run" aria-label="Progress">
        <p className="live-percent figure">{percentOf(run)}%</p>
        <p className="figure">{progressText(run)}</p>
        <ProgressBar label="Progress" done={percentOf(run)} total={100} />
        <div className="row soft small">
          <span className="grow clip">
            {current && `${ACTIONS[current.kind].label}: ${nameOf(current.path)}`}
          </span>
          <span className="figure">
            {formatSize(run.bytesDone)} of {formatSize(run.bytesTotal)}
          </span>
        </div>
        <footer className="row">
          <Button
            icon={paused ? Play : Pause}
            variant={paused ? 'primary' : 'secondary'}
            disabled={cancelling}
            onClick={() => control.mutate({ runId, action: paused ? 'resume' : 'pause' })}
          >
            {paused ? 'Resume' : 'Pause'}
          </Button>
          <Button busy={cancelling} onClick={cancel}>
            {cancelling ? 'Finishing up…' : 'Cancel'}
          </Button>
        </footer>
        <p className="soft small">If the cable comes out, nothing is lost and you can resume.</p>
      </section>
    </Page>
  );
}
