import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../components/button.tsx';
import { When } from '../../home/parts.tsx';
import { useAnswer, useCommand } from '../../lib/calls.ts';
import { formatNames } from '../../lib/format.ts';

/** Under an empty list that rests on a check of the phones: how old that check is, and whom it missed. */
export function LastCheck(): ReactNode {
  const { data, isFetching } = useAnswer('plans.checked', undefined);
  const refresh = useCommand('phones.refreshAll');
  return (
    <div className="stack last-check">
      <p className="soft small" role="status">
        {data?.at != null && (
          <>
            <When what="Checked" at={data.at} />.{' '}
          </>
        )}
        {data && data.unchecked.length > 0 && `Connect ${formatNames(data.unchecked)} to look there.`}
      </p>
      <Button
        icon={RefreshCw}
        busy={isFetching || refresh.isPending}
        onClick={() => refresh.mutate(undefined)}
      >
        Check again
      </Button>
    </div>
  );
}
