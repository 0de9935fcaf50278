import './quarantine.css';
import { ShieldCheck, Unplug, X } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import type { QuarantineChoice, QuarantineKind } from '../../../shared/decisions.ts';
import type { QuarantineRow, Which } from '../../../shared/ipc/decisions.ts';
import { Button, IconButton } from '../../components/button.tsx';
import { Checkbox, Segmented } from '../../components/controls.tsx';
import { Page } from '../../components/page.tsx';
import { Badge, EmptyState, Notice } from '../../components/states.tsx';
import { useAnswer, useCommand } from '../../lib/calls.ts';
import { formatCount, formatNumber } from '../../lib/format.ts';
import { usePhone } from '../../lib/phones.ts';
import { Compare, type Pane } from '../parts/compare.tsx';
import { LastCheck } from '../parts/last-check.tsx';
import { AnswerButton, Heading, QueueView, useQueue } from '../parts/queue.tsx';

const KINDS: Record<QuarantineKind, string> = {
  mismatch: 'Did not arrive intact',
  'altered-preview': 'Changed preview',
  'retagged-preview': 'Rated or tagged',
  degraded: 'Lower-quality copy',
  'foreign-preview': 'Preview from another library',
  deleted: 'Deleted in the library',
  refused: 'Not taken by the library',
};

interface Outcome {
  tone: 'good' | 'warning';
  text: string;
}

export function QuarantineScreen(): ReactNode {
  // It can say where a file was saved, so unlike a toast it stays.
  const [outcome, setOutcome] = useState<Outcome>();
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
          <Notice tone={outcome.tone} actions={dismiss}>
            {outcome.text}
          </Notice>
        )}
      </div>
      <HeldFiles key={which} which={which} onResolved={setOutcome} />
    </Page>
  );
}

function HeldFiles({ which, onResolved }: { which: Which; onResolved(outcome: Outcome): void }): ReactNode {
  const empty = (
    <EmptyState icon={ShieldCheck} title="Nothing is waiting in quarantine" actions={<LastCheck />}>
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
      {(row) => <HeldFile row={row} which={which} onResolved={onResolved} />}
    </QueueView>
  );
}

interface HeldFileProps {
  row: QuarantineRow;
  which: Which;
  onResolved(outcome: Outcome): void;
}

function HeldFile({ row, which, onResolved }: HeldFileProps): ReactNode {
  const { key, album, name, kind, evidence, held, related, choices } = row;
  const id = useId();
  const phone = usePhone(row.phoneId);
  const phoneName = phone?.name ?? 'its phone';
  const away = phone?.state !== 'ready';
  const pixels = useAnswer('quarantine.measure', { key }, { enabled: !away }).data;
  const alike = useAnswer('quarantine.alike', { key }, { enabled: which === 'held' }).data;
  // The tick holds only for the files that it was given for.
  const [ticked, setTicked] = useState<string>();
  const listKey = ticked === alike?.listKey ? ticked : undefined;
  const keepsAll = kind === 'retagged-preview' && alike !== undefined && alike.count > 1;
  const one = useCommand('quarantine.resolve', (text) => onResolved({ tone: 'good', text }));
  const all = useCommand('quarantine.resolveAlike', ({ done, failed, problem }) => {
    const rest = problem ? ` ${formatCount(failed, 'file is', 'files are')} still here. ${problem}` : '';
    onResolved({ tone: problem ? 'warning' : 'good', text: `Done for ${formatCount(done, 'file')}.${rest}` });
  });
  const pending = [one, all].find(({ isPending }) => isPending)?.variables?.choice;
  const answer = (choice: QuarantineChoice): void =>
    listKey ? all.mutate({ key, choice, listKey }) : one.mutate({ key, choice });

  const badge = <Badge tone="warning">{KINDS[kind]}</Badge>;
  const panes: Pane[] = [{ label: `On ${phoneName}`, side: { ...held, ...pixels }, badge }];
  if (related) {
    panes.unshift({ label: related.state === 'trashed' ? 'In the trash' : 'In your library', side: related });
  }
  return (
    <>
      <Heading title={album === '.' ? name : `${album}/${name}`}>{evidence}</Heading>
      {keepsAll && (
        <Notice
          actions={
            <Button
              variant="primary"
              busy={all.isPending && pending === 'keep'}
              onClick={() => !pending && all.mutate({ key, choice: 'keep', listKey: alike.listKey })}
            >
              Keep all {formatNumber(alike.count)} as previews
            </Button>
          }
        >
          {formatCount(alike.count, 'preview')} on {phoneName} were only rated or tagged.
        </Notice>
      )}
      {/* A picture that failed while the phone was away is asked for again. */}
      <Compare key={phone?.state} panes={panes} />
      <footer className="quarantine-choices">
        {alike && alike.count > 1 && (
          <Checkbox
            checked={listKey !== undefined}
            onChange={(on) => setTicked(on ? alike.listKey : undefined)}
          >
            Answer for all {formatCount(alike.count, 'file')} of this kind on {phoneName}
          </Checkbox>
        )}
        {choices.map(({ choice, label, effect, needsPhone }) => (
          <div key={choice}>
            <AnswerButton
              aria-describedby={`${id}-${choice}`}
              disabled={needsPhone && away}
              busy={pending === choice}
              onClick={() => !pending && answer(choice)}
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
