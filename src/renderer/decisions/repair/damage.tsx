import './repair.css';
import { Check, FileWarning, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DamageRow, RepairView } from '../../../shared/ipc/decisions.ts';
import { Button } from '../../components/button.tsx';
import { RowText } from '../../components/row-text.tsx';
import { Badge, Notice, ToneIcon } from '../../components/states.tsx';
import { VirtualList } from '../../components/virtual.tsx';
import { useCommand } from '../../lib/calls.ts';
import { formatCount, formatSize } from '../../lib/format.ts';
import { usePaged } from '../../lib/paged.ts';

const STATES: Partial<Record<DamageRow['state'], string>> = {
  previous: 'Earlier version',
  trashed: 'In the trash',
  conflict: 'In conflict',
  waiting: 'Waiting edit',
  declined: 'Declined edit',
};

export function DamageList({ damage, doing }: RepairView): ReactNode {
  const rows = usePaged('repair.damaged', {});
  const mend = useCommand('repair.mend');
  const { mended, failed, untried } = damage;
  const left = failed + untried;
  const action = left > 0 && (
    <Button variant="primary" icon={Wrench} disabled={doing !== null} onClick={() => mend.mutate(undefined)}>
      {untried === 0 ? 'Try again' : `Mend ${formatCount(left, 'file')}`}
    </Button>
  );
  return (
    <>
      {mended > 0 && (
        <Notice tone="good">
          <strong>Mended {formatCount(mended, 'file')}.</strong> {mended === 1 ? 'It' : 'Each'} was read back
          and matches its checksum.
        </Notice>
      )}
      {left > 0 && (
        <Notice tone="danger" actions={action}>
          {untried > 0 ? (
            <>
              <strong>{formatCount(left, 'file is', 'files are')} damaged or missing.</strong> Mending looks
              for exactly the same bytes in the Albums folder, second copies and connected phones.
            </>
          ) : (
            <strong>{formatCount(failed, 'file')} could not be mended.</strong>
          )}
        </Notice>
      )}
      <VirtualList label="Damaged or missing files" paged={rows} rowHeight={failed > 0 ? 84 : 62}>
        {(row) => <Row {...row} />}
      </VirtualList>
    </>
  );
}

function Row({ album, name, size, state, outcome, reason }: DamageRow): ReactNode {
  const mended = outcome === 'mended';
  const place = `${album}/${name}`;
  return (
    <div className="list-row damage-row selectable">
      <ToneIcon icon={mended ? Check : FileWarning} tone={mended ? 'good' : 'danger'} />
      <RowText name={place} detail={reason} hint={`${place}\n${reason}`} />
      {STATES[state] && <Badge>{STATES[state]}</Badge>}
      <span className="soft figure">{formatSize(size)}</span>
    </div>
  );
}
