import { type ReactNode, useState } from 'react';
import type { RestoreAs } from '../../../shared/decisions.ts';
import type { InTrash, Some } from '../../../shared/ipc/decisions.ts';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { useCommand } from '../../lib/calls.ts';
import { formatCount } from '../../lib/format.ts';
import { PutBack } from '../../photos/put-back.tsx';
import { toastRestored } from './words.ts';

export interface Restoring {
  restore(items: InTrash, onSettled?: () => void): void;
  isPending: boolean;
  /** The question that a restore has raised, and the offer that follows one. */
  sequel: ReactNode;
}

export function useRestoring(): Restoring {
  const [asked, setAsked] = useState<{ items: InTrash; versions: Some }>();
  const [photoIds, setPhotoIds] = useState<string[]>([]);
  const { mutate, isPending, variables } = useCommand('trash.restore');

  function restore(items: InTrash, onSettled?: () => void, as?: RestoreAs): void {
    mutate(
      { ...items, as },
      {
        onSuccess(result) {
          if ('versions' in result) return setAsked({ items, versions: result.versions });
          toastRestored(result);
          setPhotoIds(result.photoIds);
        },
        onSettled,
      },
    );
  }

  const close = (): void => setAsked(undefined);
  const sequel = (
    <>
      {photoIds.length > 0 && <PutBack photos={{ photoIds }} />}
      {asked && (
        <Question
          versions={asked.versions}
          pending={isPending ? variables.as : undefined}
          onAnswer={(as) => !isPending && restore(asked.items, close, as)}
          onClose={close}
        />
      )}
    </>
  );
  return { restore, isPending, sequel };
}

interface QuestionProps {
  versions: Some;
  pending: RestoreAs | undefined;
  onAnswer(as: RestoreAs): void;
  onClose(): void;
}

function Question({ versions: { count, names }, pending, onAnswer, onClose }: QuestionProps): ReactNode {
  const one = count === 1;
  const actions = (
    <>
      <Button data-autofocus onClick={onClose}>
        Cancel
      </Button>
      <Button busy={pending === 'separate'} onClick={() => onAnswer('separate')}>
        Keep both
      </Button>
      <Button variant="primary" busy={pending === 'current'} onClick={() => onAnswer('current')}>
        {one ? 'Revert to it' : 'Revert to them'}
      </Button>
    </>
  );
  return (
    <Dialog
      title={`How should ${one ? 'this version' : formatCount(count, 'version')} come back?`}
      actions={actions}
      onClose={onClose}
    >
      <div className="stack">
        <p>Your library has another version of {one ? names[0] : 'each of these photos'}.</p>
        <p className="soft">
          <strong>Revert</strong> makes the restored version the current one. You can go back to the other
          under Versions.
        </p>
        <p className="soft">
          <strong>Keep both</strong> makes it a second photo. You can then no longer revert to it.
        </p>
      </div>
    </Dialog>
  );
}
