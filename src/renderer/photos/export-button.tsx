import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChosenPhotos, Exported } from '../../shared/ipc/photos.ts';
import { Button } from '../components/button.tsx';
import { useCommand } from '../lib/calls.ts';
import { formatCount, formatNumber, formatSize } from '../lib/format.ts';
import { toast, toastFailure } from '../lib/toasts.ts';
import { useTask } from '../settings/tasks.tsx';

export function ExportButton({ chosen, disabled }: { chosen: ChosenPhotos; disabled?: boolean }): ReactNode {
  const start = useCommand('photos.export', (result) => result && reportExport(result));
  const task = useTask('export-some');
  const underWay = start.isPending && task?.result === null && task.total > 1;
  return (
    <Button icon={Download} disabled={disabled} busy={start.isPending} onClick={() => start.mutate(chosen)}>
      {underWay ? `${formatNumber(task.done)} of ${formatNumber(task.total)}` : 'Export…'}
    </Button>
  );
}

export function reportExport(result: Exported): void {
  const [first] = result.problems;
  const exported = `${formatCount(result.count, 'original')} exported`;
  if (first) {
    toastFailure({
      code: 'unexpected',
      message: `${exported}, but ${formatNumber(result.failed)} could not be`,
      advice: `${first.name}: ${first.reason}`,
    });
  } else toast(exported, `${formatSize(result.size)} in ${result.dir}`);
}
