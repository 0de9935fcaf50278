import { CircleCheck, Search, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RepairView } from '../../../shared/ipc/decisions.ts';
import { Button } from '../../components/button.tsx';
import { Page } from '../../components/page.tsx';
import { EmptyState, Loaded, Loading, Notice } from '../../components/states.tsx';
import { useAnswer, useCommand } from '../../lib/calls.ts';
import { formatCount, formatNumber } from '../../lib/format.ts';
import { QueueView, useQueue } from '../parts/queue.tsx';
import { allOf } from '../parts/selection.tsx';
import { detailOf, Pair } from './pair.tsx';

export function RepairScreen(): ReactNode {
  const view = useAnswer('repair.view', undefined);
  const queue = useQueue('repair.list', {});
  const find = useCommand('repair.find', () => queue.select(0));
  const apply = useCommand('repair.apply');
  const { doing, found } = view.data ?? {};
  const repairing = doing === 'repairing' || apply.isPending;
  const look = (): void => find.mutate(undefined);

  function content({ doing, found }: RepairView): ReactNode {
    if (doing === 'finding') return <Loading label="Comparing your photos with their earlier copies…" />;
    if (!found) return <Introduction onLook={look} />;
    const empty =
      found.unchecked > 0 ? (
        <EmptyState icon={Search} title="No degraded copy was found">
          That holds only for the photos that could be checked.
        </EmptyState>
      ) : (
        <EmptyState icon={CircleCheck} tone="good" title="Nothing needs repair">
          No photo is a degraded copy of an original in the trash or in its own history.
        </EmptyState>
      );
    return (
      <>
        <Outcome {...found} />
        {found.unchecked > 0 && (
          <Notice tone="warning">
            <strong>{formatCount(found.unchecked, 'photo')} could not be checked.</strong> A file was
            unreadable, or could not be compared. Check the library in Settings to find damaged files.
          </Notice>
        )}
        <QueueView
          label="Degraded copies"
          queue={queue}
          summary={(row) => ({ side: row.original, title: row.name, detail: detailOf(row) })}
          empty={empty}
        >
          {(row) => <Pair row={row} busy={repairing} onRepair={() => apply.mutate({ key: row.key })} />}
        </QueueView>
      </>
    );
  }

  const left = found ? found.count - found.healed : 0;
  const actions = found && doing !== 'finding' && (
    <>
      <Button icon={Search} disabled={repairing} onClick={look}>
        Look again
      </Button>
      {left > 1 && (
        <Button variant="primary" icon={Wrench} busy={repairing} onClick={() => apply.mutate(allOf(found))}>
          Repair all {formatNumber(left)}
        </Button>
      )}
    </>
  );
  return (
    <Page title="Repair" subtitle="Puts back originals that a degraded copy displaced." actions={actions}>
      <Loaded answer={view}>{content}</Loaded>
    </Page>
  );
}

function Introduction({ onLook }: { onLook(): void }): ReactNode {
  const actions = (
    <Button variant="primary" icon={Search} onClick={onLook}>
      Look for degraded copies
    </Button>
  );
  return (
    <EmptyState icon={Wrench} title="Is every photo the original?" actions={actions}>
      A small preview can end up in a library in place of its original. Repair finds those whose originals are
      still in the trash or in the photo’s history. Looking changes nothing.
    </EmptyState>
  );
}

function Outcome({ healed, failed }: { healed: number; failed: number }): ReactNode {
  if (healed + failed === 0) return null;
  return (
    <Notice tone={failed > 0 ? 'warning' : 'good'}>
      {healed > 0 && (
        <>
          <strong>Repaired {formatCount(healed, 'photo')}.</strong>{' '}
        </>
      )}
      {failed > 0
        ? `${formatCount(failed, 'photo')} could not be repaired.`
        : `The degraded ${healed === 1 ? 'copy is' : 'copies are'} in the trash.`}
    </Notice>
  );
}
