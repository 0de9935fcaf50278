import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { InTrash, Some } from '../../../shared/ipc/decisions.ts';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { Loaded, Notice } from '../../components/states.tsx';
import { ONCE, useAnswer, useCommand } from '../../lib/calls.ts';
import { formatCount, formatSize } from '../../lib/format.ts';
import { toast } from '../../lib/toasts.ts';
import { someOf } from '../parts/words.ts';

export interface Emptying {
  title: string;
  /** Fixed when the dialog opens: nothing trashed since is included. */
  items: InTrash;
}

export function EmptyDialog({ title, items, onClose }: Emptying & { onClose(): void }): ReactNode {
  const forecast = useAnswer('trash.forecast', items, ONCE);
  const empty = useCommand('trash.empty', ({ purged, spared, freed }) =>
    toast(
      `Deleted ${formatCount(purged, 'file')} for good, freeing ${formatSize(freed)}`,
      spared > 0
        ? `Spared ${formatCount(spared, 'original')} of which a phone has only a preview.`
        : undefined,
    ),
  );
  const actions = (
    <>
      <Button data-autofocus onClick={onClose}>
        Cancel
      </Button>
      <Button
        variant="danger"
        disabled={!forecast.data?.going.count}
        busy={empty.isPending}
        onClick={() => empty.mutate(items, { onSettled: onClose })}
      >
        Delete for good
      </Button>
    </>
  );
  return (
    <Dialog title={title} actions={actions} onClose={onClose}>
      <Loaded answer={{ ...forecast, refetch: onClose }}>{(data) => <Forecast {...data} />}</Loaded>
    </Dialog>
  );
}

function Forecast({ going, spared }: { going: Some; spared: Some }): ReactNode {
  return (
    <>
      {going.count === 0 ? (
        <p>Nothing here can be deleted.</p>
      ) : (
        <p className="selectable">
          <strong>
            {formatCount(going.count, 'item')} ({formatSize(going.size)}) will be deleted for good:
          </strong>{' '}
          {someOf(going.names, going.count)}. This can’t be undone.
        </p>
      )}
      {spared.count > 0 && (
        <Notice tone="good" icon={ShieldCheck}>
          <strong>{formatCount(spared.count, 'original')} will be spared</strong>, because a phone holds only{' '}
          {spared.count === 1 ? 'its preview' : 'their previews'}: {someOf(spared.names, spared.count)}.
        </Notice>
      )}
    </>
  );
}
