import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Forecast, InTrash, Some } from '../../../shared/ipc/decisions.ts';
import { wordLastOriginals } from '../../../shared/status-words.ts';
import { Button } from '../../components/button.tsx';
import { Checkbox } from '../../components/controls.tsx';
import { Confirm } from '../../components/dialog.tsx';
import { Loaded, Notice } from '../../components/states.tsx';
import { ONCE, useAnswer, useCommand } from '../../lib/calls.ts';
import { formatCount, formatNames, formatSize } from '../../lib/format.ts';
import { go } from '../../lib/route.ts';
import { toast } from '../../lib/toasts.ts';

export interface Emptying {
  title: string;
  /** Fixed when the dialog opens: nothing trashed since is included. */
  items: InTrash;
}

export function EmptyDialog({ title, items, onClose }: Emptying & { onClose(): void }): ReactNode {
  const forecast = useAnswer('trash.forecast', items, ONCE);
  const [includeDisplaced, setIncludeDisplaced] = useState(false);
  const [includeUnchecked, setIncludeUnchecked] = useState(false);
  const [includeLastCopies, setIncludeLastCopies] = useState(false);
  const going = ({ going, spared, displaced, unchecked }: Forecast): Some =>
    sumOf([
      going,
      ...(includeLastCopies ? [spared] : []),
      ...(includeDisplaced ? [displaced] : []),
      ...(includeUnchecked ? [unchecked] : []),
    ]);
  const empty = useCommand('trash.empty', ({ purged, freed, spared, displaced, unchecked }) =>
    toast(
      `Deleted ${formatCount(purged, 'file')} for good, freeing ${formatSize(freed)}`,
      [
        spared > 0 && `Spared ${formatCount(spared, 'original')} of which a phone has only a preview.`,
        displaced > 0 && `Spared ${formatCount(displaced, 'original')} that Repair can put back.`,
        unchecked > 0 && `Spared ${formatCount(unchecked, 'item')} that could not be checked.`,
      ]
        .filter(Boolean)
        .join(' '),
    ),
  );
  return (
    <Confirm
      title={title}
      action="Delete for good"
      danger
      disabled={!forecast.data || going(forecast.data).count === 0}
      busy={empty.isPending}
      onConfirm={() =>
        empty.mutate(
          { ...items, includeDisplaced, includeUnchecked, includeLastCopies },
          { onSettled: onClose },
        )
      }
      onClose={onClose}
    >
      <Loaded answer={{ ...forecast, refetch: onClose }} label="Checking for originals worth keeping…">
        {(data) => (
          <>
            <ToDelete {...going(data)} />
            <LastOriginals warnings={wordLastOriginals(data.lastOriginals)} />
            <LastCopies {...data.spared} included={includeLastCopies} onInclude={setIncludeLastCopies} />
            <Displaced {...data.displaced} included={includeDisplaced} onInclude={setIncludeDisplaced} />
            <Unchecked {...data.unchecked} included={includeUnchecked} onInclude={setIncludeUnchecked} />
          </>
        )}
      </Loaded>
    </Confirm>
  );
}

function sumOf(parts: Some[]): Some {
  return {
    count: parts.reduce((sum, { count }) => sum + count, 0),
    size: parts.reduce((sum, { size }) => sum + size, 0),
    names: parts.find(({ count }) => count > 0)?.names ?? [],
  };
}

function ToDelete({ count, size, names }: Some): ReactNode {
  if (count === 0) return <p>Nothing here will be deleted.</p>;
  return (
    <div>
      <p>
        <strong>
          {formatCount(count, 'item')} ({formatSize(size)}) will be deleted for good.
        </strong>{' '}
        This can’t be undone.
      </p>
      <p className="soft small selectable">{formatNames(names, count)}</p>
    </div>
  );
}

function LastOriginals({ warnings: [first, second] }: { warnings: string[] }): ReactNode {
  if (!first) return null;
  return (
    <Notice tone={second ? 'danger' : 'warning'}>
      <strong>{first}</strong> {second}
    </Notice>
  );
}

function LastCopies({ count, names, included, onInclude }: Some & Choice): ReactNode {
  if (count === 0) return null;
  return (
    <Notice tone={included ? 'danger' : 'good'} icon={included ? undefined : ShieldCheck}>
      <strong>
        {formatCount(count, 'original')} will be {included ? 'lost' : 'spared'}
      </strong>
      , because a phone holds only {count === 1 ? 'its preview' : 'their previews'}:{' '}
      {formatNames(names, count)}.
      <div className="row displaced-choices">
        <Checkbox className="row grow" checked={included} onChange={onInclude}>
          Give up {count === 1 ? 'this last copy' : 'these last copies'}
        </Checkbox>
      </div>
    </Notice>
  );
}

interface Choice {
  included: boolean;
  onInclude(included: boolean): void;
}

function Displaced({ count, names, included, onInclude }: Some & Choice): ReactNode {
  if (count === 0) return null;
  return (
    <Notice tone={included ? 'danger' : 'good'} icon={included ? undefined : ShieldCheck}>
      <strong>
        {formatCount(count, 'original')} will be {included ? 'lost' : 'spared'}.
      </strong>{' '}
      Your albums have only a degraded copy of {formatNames(names, count)}.
      <div className="row displaced-choices">
        <Checkbox className="row grow" checked={included} onChange={onInclude}>
          Delete {count === 1 ? 'this original' : 'these originals'} too
        </Checkbox>
        <Button size="small" onClick={() => go({ screen: 'decisions', page: 'repair' })}>
          Go to Repair
        </Button>
      </div>
    </Notice>
  );
}

function Unchecked({
  count,
  names,
  evidence,
  included,
  onInclude,
}: Forecast['unchecked'] & Choice): ReactNode {
  if (count === 0) return null;
  return (
    <Notice tone={included ? 'danger' : 'warning'}>
      <strong>
        {formatCount(count, 'item')} could not be checked, and will be {included ? 'lost' : 'spared'}.
      </strong>{' '}
      The trash may have the last good copy of {formatNames(names, count)}.
      <p className="small">{count === 1 ? evidence : `${names[0]}: ${evidence}`}</p>
      <div className="row displaced-choices">
        <Checkbox className="row grow" checked={included} onChange={onInclude}>
          Delete {count === 1 ? 'it' : 'them'} anyway
        </Checkbox>
      </div>
    </Notice>
  );
}
