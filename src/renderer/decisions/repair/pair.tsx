import './repair.css';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RepairRow } from '../../../shared/ipc/decisions.ts';
import { Button } from '../../components/button.tsx';
import { Badge, Notice } from '../../components/states.tsx';
import { formatCount } from '../../lib/format.ts';
import { Compare } from '../parts/compare.tsx';
import { Heading } from '../parts/queue.tsx';

export function detailOf({ album, result }: RepairRow): string {
  if (!result) return album;
  return `${album} · ${result.problem === null ? 'Repaired' : 'Not repaired'}`;
}

export function Pair({
  row,
  busy,
  onRepair,
}: {
  row: RepairRow;
  busy: boolean;
  onRepair(): void;
}): ReactNode {
  const { album, name, evidence, degraded, original, originalAlbum, result } = row;
  const healed = result?.problem === null;
  const live = (place: string): ReactNode => (
    <Badge tone={healed ? 'good' : 'warning'} icon={healed ? Check : undefined}>
      In {place}
    </Badge>
  );
  const aside = <Badge>{healed || original.state === 'trashed' ? 'In the trash' : 'In its history'}</Badge>;
  return (
    <>
      <Heading title={name}>{evidence}</Heading>
      {result?.problem && <Notice tone="danger">{result.problem}</Notice>}
      <Compare
        panes={[
          { label: 'Degraded copy', side: degraded, badge: healed ? aside : live(album) },
          { label: 'Original', side: original, badge: healed ? live(originalAlbum) : aside },
        ]}
      />
      {result && <Checksums {...result} />}
      {!healed && (
        <footer className="row">
          <p className="grow soft small">
            The original goes back to {originalAlbum}, and the copy to the trash.
          </p>
          <Button busy={busy} onClick={onRepair}>
            Repair this photo
          </Button>
        </footer>
      )}
    </>
  );
}

function Checksums({ before, after }: NonNullable<RepairRow['result']>): ReactNode {
  const line = (label: string, { size, sha256 }: typeof before): ReactNode => (
    <tr>
      <th scope="row">{label}</th>
      <td className="figure selectable">{formatCount(size, 'byte')}</td>
      <td>
        <code>{sha256}</code>
      </td>
    </tr>
  );
  return (
    <table className="checksums small" aria-label="The photo in your library, before and after">
      <thead className="soft">
        <tr>
          <td />
          <th scope="col">Size</th>
          <th scope="col">SHA-256</th>
        </tr>
      </thead>
      <tbody>
        {line('Before', before)}
        {after && line('After', after)}
      </tbody>
    </table>
  );
}
