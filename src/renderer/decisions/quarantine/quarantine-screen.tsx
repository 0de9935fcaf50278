import './quarantine.css';
import { ShieldCheck, Unplug, X } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import type { QuarantineKind } from '../../../shared/decisions.ts';
import type { QuarantineRow, Which } from '../../../shared/ipc/decisions.ts';
import { IconButton } from '../../components/button.tsx';
import { Segmented } from '../../components/controls.tsx';
import { Page } from '../../components/page.tsx';
import { Badge, EmptyState, Notice } from '../../components/states.tsx';
import { useAnswer, useCommand } from '../../lib/calls.ts';
import { usePhone } from '../../lib/phones.ts';
import { Compare, type Pane } from '../parts/compare.tsx';
import { AnswerButton, Heading, QueueView, useQueue } from '../parts/queue.tsx';

const KINDS: Record<QuarantineKind, string> = {
  mismatch: 'Did not arrive intact',
  'altered-preview': 'Changed preview',
  degraded: 'Lower-quality copy',
  'foreign-preview': 'Preview from another library',
  deleted: 'Deleted in the library',
};

export function QuarantineScreen(): ReactNode {
  // It can say where a file was saved, so unlike a toast it stays.
  const [outcome, setOutcome] = useState<string>();
  const [wanted, setWanted] = useState<Which>('held');
  const leftOut = useAnswer('quarantine.list', { which: 'left-out', offset: 0, limit: 1 }).data?.total ?? 0;
  const which = leftOut > 0 ? wanted : 'held';
  const options = [
    { value: 'held', label: 'Waiting' },
    { value: 'left-out', label: 'Left out', count: leftOut },
  ] as const;
  const dismiss = <IconButton icon={X} size="small" label="Dismiss" onClick={() => setOutcome(undefined)} />;
  return (
    <Page
      title="Quarantine"
      subtitle="Files that Albumen leaves untouched until you decide."
      actions={
        leftOut > 0 && <Segmented<Which> label="Show" value={which} options={options} onChange={setWanted} />
      }
    >
      <div role="status" className="quarantine-outcome">
        {outcome && (
          <Notice tone="good" actions={dismiss}>
            {outcome}
          </Notice>
        )}
      </div>
      <HeldFiles key={which} which={which} onResolved={setOutcome} />
    </Page>
  );
}

function HeldFiles({ which, onResolved }: { which: Which; onResolved(outcome: string): void }): ReactNode {
  const empty = (
    <EmptyState icon={ShieldCheck} title="Nothing is waiting in quarantine">
      A file that could harm an original, such as an edited preview, waits here for you to decide.
    </EmptyState>
  );
  return (
    <QueueView
      label="Held files"
      queue={useQueue('quarantine.list', { which })}
      summary={({ held, name, kind }) => ({ side: held, title: name, detail: KINDS[kind] })}
      empty={empty}
    >
      {(row) => <HeldFile row={row} onResolved={onResolved} />}
    </QueueView>
  );
}

function HeldFile({ row, onResolved }: { row: QuarantineRow; onResolved(outcome: string): void }): ReactNode {
  const { key, album, name, kind, evidence, held, related, choices } = row;
  const id = useId();
  const phone = usePhone(row.phoneId);
  const phoneName = phone?.name ?? 'its phone';
  const away = phone?.state !== 'ready';
  const pixels = useAnswer('quarantine.measure', { key }, { enabled: !away }).data;
  const resolve = useCommand('quarantine.resolve', onResolved);

  const badge = <Badge tone="warning">{KINDS[kind]}</Badge>;
  const panes: Pane[] = [{ label: `On ${phoneName}`, side: { ...held, ...pixels }, badge }];
  if (related) {
    panes.unshift({ label: related.state === 'trashed' ? 'In the trash' : 'In your library', side: related });
  }
  return (
    <>
      <Heading title={album === '.' ? name : `${album}/${name}`}>{evidence}</Heading>
      {/* A picture that failed while the phone was away is asked for again. */}
      <Compare key={phone?.state} panes={panes} />
      <footer className="quarantine-choices">
        {choices.map(({ choice, label, effect, needsPhone }) => (
          <div key={choice}>
            <AnswerButton
              aria-describedby={`${id}-${choice}`}
              disabled={needsPhone && away}
              busy={resolve.isPending && resolve.variables.choice === choice}
              onClick={() => !resolve.isPending && resolve.mutate({ key, choice })}
            >
              {label}
            </AnswerButton>
            <p id={`${id}-${choice}`} className="soft small">
              {needsPhone && away && (
                <strong>
                  <Unplug /> Connect {phoneName} first.{' '}
                </strong>
              )}
              {effect}
            </p>
          </div>
        ))}
      </footer>
    </>
  );
}
