import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../components/button.tsx';
import { Notice } from '../../components/states.tsx';
import { useAnswer, useCommand } from '../../lib/calls.ts';
import { formatCount, formatDate, formatNames } from '../../lib/format.ts';
import { allOf } from '../parts/selection.tsx';
import { toastRestored } from './words.ts';

/** Polled, because the main process announces only its own changes to the library. */
const ASK_EVERY = { folder: 5000, server: 60_000 };

export function LastCopyBanner(): ReactNode {
  const onServer = useAnswer('app.status', undefined).data?.library.onServer;
  const last = useAnswer('trash.lastCopies', undefined, {
    refetchInterval: ASK_EVERY[onServer ? 'server' : 'folder'],
    refetchOnWindowFocus: 'always',
  }).data;
  const restore = useCommand('trash.restoreLastCopies', toastRestored);
  if (!last?.count) return null;
  const one = last.count === 1;
  const button = (
    <Button size="small" icon={Undo2} busy={restore.isPending} onClick={() => restore.mutate(allOf(last))}>
      {one ? 'Restore it' : 'Restore them'}
    </Button>
  );
  return (
    <Notice tone="danger" actions={button}>
      <strong title={formatNames(last.names, last.count)}>
        The last copy of {one ? last.names[0] : formatCount(last.count, 'original')} is in the trash.
      </strong>{' '}
      A phone has only {one ? 'its preview' : 'their previews'}.
      {last.expiresAt !== null && ` ${one ? 'It' : 'The first'} expires on ${formatDate(last.expiresAt)}.`}
    </Notice>
  );
}
