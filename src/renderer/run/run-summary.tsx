import { type ReactNode, useState } from 'react';
import { about } from '../../shared/about.ts';
import { canResume } from '../../shared/ipc/run-state.ts';
import type { JobReport, Outcome, Summary } from '../../shared/run.ts';
import { countsOf, OUTCOME_LABELS } from '../../shared/run-words.ts';
import { Button } from '../components/button.tsx';
import { Segmented } from '../components/controls.tsx';
import { Page } from '../components/page.tsx';
import { FileRowText } from '../components/row-text.tsx';
import { Badge, Notice, ToneIcon } from '../components/states.tsx';
import { VirtualList } from '../components/virtual.tsx';
import { formatDate, formatDuration, formatNumber, formatSize } from '../lib/format.ts';
import { usePaged } from '../lib/paged.ts';
import { usePhone } from '../lib/phones.ts';
import { goBack } from '../lib/route.ts';
import { ResumeButton } from './resume-button.tsx';
import { beforeResuming, headlineOf, OUTCOME_TONES } from './words.ts';

type OutcomeFilter = Outcome | 'open' | null;

export function RunSummary({ summary }: { summary: Summary }): ReactNode {
  const { id, total, outcomes, freed, startedAt, endedAt } = summary;
  const phone = usePhone(summary.phoneId);
  const [shown, setShown] = useState<OutcomeFilter>(outcomes.failed.count > 0 ? 'failed' : null);
  const { title, tone, icon } = headlineOf(summary);
  const obstacle = canResume(summary) && !summary.problem && beforeResuming(phone);
  const figures = {
    [total === 1 ? 'change' : 'changes']: formatNumber(total),
    copied: outcomes.copied.count > 0 && formatSize(outcomes.copied.size),
    [about(summary.phoneId, 'freed on the phone')]: freed > 0 && formatSize(freed),
    'start to end': endedAt && formatDuration((endedAt - startedAt) / 1000),
  };
  const actions = (
    <>
      <Button variant={canResume(summary) ? 'secondary' : 'primary'} onClick={goBack}>
        Done
      </Button>
      {canResume(summary) && <ResumeButton runId={id} />}
    </>
  );

  return (
    <Page
      title={title}
      subtitle={[phone?.name, formatDate(startedAt)].filter(Boolean).join(' · ')}
      actions={actions}
    >
      {summary.problem && (
        <Notice tone="danger">
          {summary.problem}
          {canResume(summary) && phone?.state === 'ready' && (
            <p>
              <strong>{phone.name} is connected now.</strong>
            </p>
          )}
        </Notice>
      )}
      {obstacle && <Notice tone="warning">{obstacle}</Notice>}
      <section className="card run-figures" aria-label="Totals">
        <ToneIcon icon={icon} tone={tone} />
        {Object.entries(figures).map(
          ([label, value]) =>
            value && (
              <p key={label} className="soft">
                <strong className="figure">{value}</strong> {label}
              </p>
            ),
        )}
      </section>
      {total > 0 && (
        <>
          <Segmented<OutcomeFilter>
            label="Show"
            value={shown}
            options={[{ value: null, label: 'All', count: total }, ...countsOf(summary)]}
            onChange={setShown}
          />
          <Jobs key={shown} runId={id} outcome={shown} />
        </>
      )}
    </Page>
  );
}

function Jobs(input: { runId: string; outcome: OutcomeFilter }): ReactNode {
  const jobs = usePaged('runs.jobs', input);
  const row = ({ path, reason, size, outcome }: JobReport): ReactNode => {
    const [label, tone] = [OUTCOME_LABELS[outcome ?? 'open'], OUTCOME_TONES[outcome ?? 'open']];
    return (
      <div className="list-row">
        <FileRowText path={path} reason={reason} size={size} />
        <span className="outcome">
          <Badge tone={tone}>{label}</Badge>
        </span>
      </div>
    );
  };
  return (
    <VirtualList label="Files" paged={jobs}>
      {row}
    </VirtualList>
  );
}
