import type { ReactNode } from 'react';
import type { Left } from '../../shared/plan.ts';
import { FileRowText } from '../components/row-text.tsx';
import { Badge } from '../components/states.tsx';
import { VirtualList } from '../components/virtual.tsx';
import type { Paged } from '../lib/paged.ts';

type Row = Left & { folder?: string };

const KINDS: Record<Left['kind'], string> = { waiting: 'Waiting', ignored: 'Ignored', kept: 'Kept' };

export function LeftList({ paged }: { paged: Paged<Row> }): ReactNode {
  const row = ({ path, folder, reason, kind, failed }: Row): ReactNode => (
    <div className="list-row">
      <FileRowText path={path} folder={folder} reason={reason} />
      {failed ? (
        <Badge tone="danger">Can’t be restored</Badge>
      ) : (
        <Badge tone={kind === 'waiting' ? 'warning' : 'neutral'}>{KINDS[kind]}</Badge>
      )}
    </div>
  );
  return (
    <VirtualList label="Files left alone" paged={paged}>
      {row}
    </VirtualList>
  );
}
