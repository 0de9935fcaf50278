import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { UnusedCopy } from '../../shared/copies.ts';
import { whyUnused } from '../../shared/copy-words.ts';
import type { LibraryChange, TaskResult } from '../../shared/ipc/library.ts';
import { ProgressBar } from '../components/controls.tsx';
import { Confirm } from '../components/dialog.tsx';
import { Failed } from '../components/states.tsx';
import { call } from '../lib/calls.ts';
import { formatCount, formatNumber, formatSize } from '../lib/format.ts';
import { toast, toastFailure } from '../lib/toasts.ts';
import { Problems, useTask } from './tasks.tsx';

interface Changing {
  start(to: LibraryChange['to']): void;
  /** Also stops a change that is under way. */
  close(): void;
  busy: boolean;
  /** Its progress, its error, or a confirmation dialog. */
  feedback: ReactNode;
}

export const WHAT_MOVES =
  'Originals that a phone or folder has only a preview of are copied across first. Everything else stays in the library you have been using, and nothing is deleted. Its second copies stay its own, and are not updated meanwhile.';

export function useChangeLibrary(onClose: () => void): Changing {
  const [notCopied, setNotCopied] = useState<TaskResult>();
  const change = useMutation({
    mutationFn: (input: LibraryChange) => call('library.change', input),
    onMutate: () => setNotCopied(undefined),
    onSuccess(result, { leaveBehind }) {
      if (!result) return;
      if (result.failed > 0 && !leaveBehind) return setNotCopied(result);
      if (result.count > 0) {
        const copied = `${formatCount(result.count, 'original')} (${formatSize(result.size)})`;
        toast('The library has changed', `Copied across and checked: ${copied}.`);
      }
      void call('copies.unused', undefined).then(warnOfUnused, () => {});
      onClose();
    },
  });
  const to = change.variables?.to;
  const feedback = (
    <>
      {change.isPending && <CopyingOriginals />}
      <Failed failure={change.error} />
      {notCopied && to && (
        <NotCopiedDialog
          {...notCopied}
          onConfirm={() => change.mutate({ to, leaveBehind: true })}
          onClose={() => setNotCopied(undefined)}
        />
      )}
    </>
  );
  function close(): void {
    if (change.isPending) void call('task.stop', undefined);
    onClose();
  }
  return { start: (to) => change.mutate({ to }), close, busy: change.isPending, feedback };
}

function warnOfUnused(copies: UnusedCopy[]): void {
  for (const copy of copies)
    toastFailure({
      code: 'copy-unavailable',
      message: `The second copy at ${copy.location} is off.`,
      advice: whyUnused(copy),
    });
}

function CopyingOriginals(): ReactNode {
  const task = useTask('change-library');
  if (!task?.total || task.result) return null;
  return (
    <div className="stack" role="status">
      Copying originals: {formatNumber(task.done)} of {formatNumber(task.total)}
      <ProgressBar {...task} label="Copying originals" />
    </div>
  );
}

function NotCopiedDialog({
  failed,
  problems,
  ...answers
}: TaskResult & { onConfirm(): void; onClose(): void }): ReactNode {
  return (
    <Confirm
      danger
      title={`${formatCount(failed, 'original')} could not be brought along`}
      action="Change anyway"
      {...answers}
    >
      <p>
        The library has not changed. Your phone has only{' '}
        {failed === 1 ? 'a preview of this' : 'previews of these'}, so the library you have been using holds
        the only copy.
      </p>
      <Problems problems={problems} />
      <p className="soft">
        If you change anyway, the previews stay where they are and are never uploaded. To bring their
        originals back, you will have to choose that library again.
      </p>
    </Confirm>
  );
}
