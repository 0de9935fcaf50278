import { type ReactNode, useState } from 'react';
import { Button } from '../components/button.tsx';
import { Confirm } from '../components/dialog.tsx';
import { useCommand } from '../lib/calls.ts';

export function ChooseLibrary({ label }: { label: string }): ReactNode {
  const [unconfirmed, setUnconfirmed] = useState<string | null>(null);
  const choose = useCommand('library.choose', (result) => setUnconfirmed(result.unconfirmed));
  return (
    <>
      <Button busy={choose.isPending} onClick={() => choose.mutate(undefined)}>
        {label}
      </Button>
      {unconfirmed && (
        <ConfirmLibrary which="chosen" location={unconfirmed} onClose={() => setUnconfirmed(null)} />
      )}
    </>
  );
}

interface ConfirmLibraryProps {
  which: 'chosen' | 'current';
  location: string;
  onClose(): void;
}

export function ConfirmLibrary({ which, location, onClose }: ConfirmLibraryProps): ReactNode {
  const accept = useCommand('library.accept', onClose);
  return (
    <Confirm
      title="Use a different library?"
      action="Use this folder"
      busy={accept.isPending}
      onConfirm={() => accept.mutate(which)}
      onClose={onClose}
    >
      <p>
        <strong className="selectable">{location}</strong> does not hold the library you have been using.
        Albumen will use the library that is there, or start an empty one.
      </p>
      <p>
        Nothing is moved or deleted. Originals of previews on your phone stay in the old library, so keep it.
        If it is on a drive that is unplugged, cancel and plug the drive in.
      </p>
    </Confirm>
  );
}
