import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChosenPhotos } from '../../shared/ipc/photos.ts';
import { Button } from '../components/button.tsx';
import { call, useAnswer, useCommand } from '../lib/calls.ts';
import { formatCount, formatNumber, formatSize } from '../lib/format.ts';
import { toast, toastFailure } from '../lib/toasts.ts';

export function ExportButton({ chosen, disabled }: { chosen: ChosenPhotos; disabled?: boolean }): ReactNode {
  const start = useCommand('photos.export', (dir) => dir !== null && void report(dir));
  const chore = useAnswer('chore.latest', undefined, { enabled: start.isPending, refetchInterval: 400 }).data;
  const underWay = start.isPending && chore?.kind === 'export' && chore.result === null && chore.total > 1;
  return (
    <Button icon={Download} disabled={disabled} busy={start.isPending} onClick={() => start.mutate(chosen)}>
      {underWay ? `${formatNumber(chore.done)} of ${formatNumber(chore.total)}` : 'Export…'}
    </Button>
  );
}

async function report(dir: string): Promise<void> {
  const result = (await call('chore.latest', undefined))?.result;
  if (!result) return;
  const [first] = result.problems;
  const exported = `${formatCount(result.count, 'original')} exported`;
  if (!first) return toast(exported, `${formatSize(result.size)} in ${dir}`);
  toastFailure({
    code: 'unexpected',
    message: `${exported}, but ${formatNumber(result.failed)} could not be`,
    advice: `${first.name}: ${first.reason}`,
  });
}
