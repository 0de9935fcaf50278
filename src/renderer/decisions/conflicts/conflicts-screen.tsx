import { Split } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ConflictRow, VersionSide } from '../../../shared/ipc/decisions.ts';
import { Page } from '../../components/page.tsx';
import { Badge, EmptyState } from '../../components/states.tsx';
import { useCommand } from '../../lib/calls.ts';
import { formatDate } from '../../lib/format.ts';
import { toast } from '../../lib/toasts.ts';
import { Compare, type Pane } from '../parts/compare.tsx';
import { AnswerButton, Heading, QueueView, useQueue } from '../parts/queue.tsx';
import { PINNED_STAYS } from '../parts/words.ts';

export function ConflictsScreen(): ReactNode {
  const empty = (
    <EmptyState icon={Split} title="No conflicts">
      If one photo is edited in two places, both edits are kept and you choose between them here.
    </EmptyState>
  );
  return (
    <Page
      title="Conflicts"
      subtitle="Photos edited in more than one place. Every edit is kept until you choose."
    >
      <QueueView
        label="Conflicts"
        queue={useQueue('conflicts.list', {})}
        summary={({ rivals: [side], name, album }) => ({ side, title: name, detail: album })}
        empty={empty}
      >
        {(row) => <Conflict row={row} />}
      </QueueView>
    </Page>
  );
}

function Conflict({ row: { key, name, album, rivals } }: { row: ConflictRow }): ReactNode {
  const settle = useCommand('conflicts.resolve', () => toast('Conflict settled'));
  const two = rivals.length === 2;
  const keeping = (keep: string, label: string): ReactNode => (
    <AnswerButton
      busy={settle.isPending && settle.variables.keep === keep}
      onClick={() => !settle.isPending && settle.mutate({ key, keep })}
    >
      {label}
    </AnswerButton>
  );
  const paneOf = (side: VersionSide): Pane => ({
    label: `From ${side.source}`,
    side,
    badge: side.damaged ? (
      <Badge tone="danger">Damaged</Badge>
    ) : (
      side.state === 'current' && <Badge>Current</Badge>
    ),
    children: (
      <>
        <p className="soft small">Backed up {formatDate(side.createdAt)}</p>
        {keeping(side.id, 'Keep this one')}
      </>
    ),
  });
  return (
    <>
      <Heading title={name}>
        {album} · {rivals.length} rival versions
      </Heading>
      <Compare panes={rivals.map(paneOf)} />
      <footer className="row">
        <p className="grow soft small">
          Keep one, and {two ? 'the other goes' : 'the others go'} to the trash. Keep {two ? 'both' : 'all'},
          and each becomes a photo of its own.
          {rivals.some(({ pinned }) => pinned) && ` ${PINNED_STAYS}`}
        </p>
        {keeping('both', two ? 'Keep both' : 'Keep all')}
      </footer>
    </>
  );
}
