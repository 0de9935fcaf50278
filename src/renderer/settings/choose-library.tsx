import { type ReactNode, useState } from 'react';
import type { ChosenFolder } from '../../shared/ipc/app.ts';
import { Button } from '../components/button.tsx';
import { Confirm } from '../components/dialog.tsx';
import { useCommand } from '../lib/calls.ts';

/** The `first` choice leaves no library behind, so it needs no confirming. */
export function ChooseLibrary({ label, first }: { label: string; first?: boolean }): ReactNode {
  const [chosen, setChosen] = useState<ChosenFolder | null>(null);
  const accept = useCommand('library.accept');
  const choose = useCommand('library.choose', (folder) =>
    folder && first ? accept.mutate('chosen') : setChosen(folder),
  );
  return (
    <>
      <Button busy={choose.isPending} onClick={() => choose.mutate(undefined)}>
        {label}
      </Button>
      {chosen && <ConfirmLibrary which="chosen" {...chosen} onClose={() => setChosen(null)} />}
    </>
  );
}

interface ConfirmLibraryProps extends ChosenFolder {
  which: 'chosen' | 'current';
  onClose(): void;
}

export function ConfirmLibrary({ which, location, holdsLibrary, onClose }: ConfirmLibraryProps): ReactNode {
  const accept = useCommand('library.accept', onClose);
  const folder = <strong className="selectable">{location}</strong>;
  return (
    <Confirm
      title={holdsLibrary ? 'Use the library in this folder?' : 'Start a new library?'}
      action={holdsLibrary ? 'Use this library' : 'Start a new library'}
      busy={accept.isPending}
      onConfirm={() => accept.mutate(which)}
      onClose={onClose}
    >
      {holdsLibrary ? (
        <p>
          {folder} holds a library. If it is the one you have been using, everything carries on as before.
        </p>
      ) : (
        <p>
          {folder} does not hold the library you have been using. If yours is on a drive that is unplugged,
          cancel and plug it in.
        </p>
      )}
      <p className="soft">
        Nothing is moved or deleted. The originals of your phone’s previews stay in the library they were
        backed up to, so keep it.
      </p>
    </Confirm>
  );
}
