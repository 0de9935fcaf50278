import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RepairView } from '../../../shared/ipc/decisions.ts';
import { Button } from '../../components/button.tsx';
import { Notice } from '../../components/states.tsx';
import { useCommand } from '../../lib/calls.ts';
import { formatCount, formatNumber } from '../../lib/format.ts';
import { QueueView, useQueue } from '../parts/queue.tsx';
import { allOf } from '../parts/selection.tsx';
import { detailOf, Pair } from './pair.tsx';

type Props = Pick<RepairView, 'doing'> & { found: NonNullable<RepairView['found']> };

export function Displaced({ found, doing }: Props): ReactNode {
  const queue = useQueue('repair.list', {});
  const apply = useCommand('repair.apply');
  const busy = doing !== null || apply.isPending;
  return (
    <>
      <Outcome {...found} />
      <QueueView
        label="Degraded copies"
        queue={queue}
        summary={(row) => ({ side: row.original, title: row.name, detail: detailOf(row) })}
      >
        {(row) => <Pair row={row} busy={busy} onRepair={() => apply.mutate({ key: row.key })} />}
      </QueueView>
    </>
  );
}

export function RepairAll({ found, doing }: Props): ReactNode {
  const apply = useCommand('repair.apply');
  const left = found.count - found.healed;
  if (left < 2) return null;
  const busy = doing === 'repairing' || apply.isPending;
  return (
    <Button variant="primary" icon={Wrench} busy={busy} onClick={() => apply.mutate(allOf(found))}>
      Repair all {formatNumber(left)}
    </Button>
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
