import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Failure } from '../../../shared/ipc/call.ts';
import type { InTrash, Some } from '../../../shared/ipc/decisions.ts';
import { Button, Spinner } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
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
  const deletes = Boolean(forecast.data?.going.count);
  const displaced = useAnswer('trash.displaced', items, { ...ONCE, enabled: deletes });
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
        disabled={!deletes}
        busy={empty.isPending || displaced.isLoading}
        onClick={() => empty.mutate(items, { onSettled: onClose })}
      >
        Delete for good
      </Button>
    </>
  );
  return (
    <Dialog title={title} actions={actions} onClose={onClose}>
      <Loaded answer={{ ...forecast, refetch: onClose }}>{(data) => <Forecast {...data} />}</Loaded>
      {deletes && <Displaced data={displaced.data} error={displaced.error} />}
    </Dialog>
  );
}

function Forecast({ going, spared }: { going: Some; spared: Some }): ReactNode {
  return (
    <>
      {going.count === 0 ? (
        <p>Nothing here can be deleted.</p>
      ) : (
        <div>
          <p>
            <strong>
              {formatCount(going.count, 'item')} ({formatSize(going.size)}) will be deleted for good.
            </strong>{' '}
            This can’t be undone.
          </p>
          <p className="soft small selectable">{formatNames(going.names, going.count)}</p>
        </div>
      )}
      {spared.count > 0 && (
        <Notice tone="good" icon={ShieldCheck}>
          <strong>{formatCount(spared.count, 'original')} will be spared</strong>, because a phone holds only{' '}
          {spared.count === 1 ? 'its preview' : 'their previews'}: {formatNames(spared.names, spared.count)}.
        </Notice>
      )}
    </>
  );
}

function Displaced({ data, error }: { data: Some | undefined; error: Failure | null }): ReactNode {
  if (error) return <Notice tone="warning">They could not be checked for originals. {error.message}</Notice>;
  if (!data) {
    return (
      <p className="row soft small" role="status">
        <Spinner /> Checking for originals that a degraded copy displaced…
      </p>
    );
  }
  if (data.count === 0) return null;
  const repair = (
    <Button size="small" onClick={() => go({ screen: 'decisions', page: 'repair' })}>
      Go to Repair
    </Button>
  );
  return (
    <Notice tone="danger" actions={repair}>
      <strong>{formatCount(data.count, 'original')} would be lost</strong>, leaving only a degraded copy of{' '}
      {formatNames(data.names, data.count)}.
    </Notice>
  );
}
