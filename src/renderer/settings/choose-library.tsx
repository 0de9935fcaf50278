import { type ReactNode, useState } from 'react';
import type { Status } from '../../shared/ipc/app.ts';
import type { Failure } from '../../shared/ipc/call.ts';
import type { ChosenFolder } from '../../shared/ipc/library.ts';
import { CommandButton } from '../components/command-button.tsx';
import { Confirm, ConfirmCommand, DialogButton } from '../components/dialog.tsx';
import { useCommand } from '../lib/calls.ts';
import { toast } from '../lib/toasts.ts';
import { useChangeLibrary, WHAT_MOVES } from './change-library.tsx';
import { ConnectServer } from './connect-server.tsx';

/** The `first` choice leaves no library behind, so it needs no confirming. */
export function ChooseLibrary({ label, first }: { label: string; first?: boolean }): ReactNode {
  const [chosen, setChosen] = useState<ChosenFolder | null>(null);
  const change = useCommand('library.change');
  const take = (folder: ChosenFolder | null): void =>
    folder && first ? change.mutate({ to: 'chosen' }) : setChosen(folder);
  return (
    <>
      <CommandButton command="library.choose" onDone={take}>
        {label}
      </CommandButton>
      {chosen && <ConfirmLibrary which="chosen" {...chosen} onClose={() => setChosen(null)} />}
    </>
  );
}

/** What the user can do when the library cannot be opened. */
export function LibraryRemedies({
  failure,
  library,
}: { failure: Failure } & Pick<Status, 'library'>): ReactNode {
  const rebuilt = (lines: string[]): void => toast('Your library is back', lines.join(' '));
  const { location, onServer, fromEnvironment } = library;
  const isThere = failure.needsRebuilding || failure.inUseElsewhere;
  return (
    <>
      {failure.needsRebuilding && (
        <CommandButton variant="primary" command="library.rebuild" onDone={rebuilt}>
          Rebuild the library
        </CommandButton>
      )}
      <CommandButton variant={failure.needsRebuilding ? undefined : 'primary'} command="library.reopen">
        Try again
      </CommandButton>
      {failure.inUseElsewhere && (
        <DialogButton label="Take it over…">
          {(close) => (
            <ConfirmCommand
              title="Take the library over?"
              action="Take it over"
              command="library.takeOver"
              onClose={close}
            >
              <p>
                Do this only if the other computer has crashed, is switched off or is gone. If it is still
                writing to the library, the library’s database may have to be rebuilt.
              </p>
            </ConfirmCommand>
          )}
        </DialogButton>
      )}
      {onServer && <ConnectServer label="Connect again…" library={library} />}
      {!fromEnvironment && <ChooseLibrary label={onServer ? 'Use a folder…' : 'Find the library…'} />}
      {!onServer && failure.code === 'library-unavailable' && !isThere && (
        <DialogButton label="Start a new library here…">
          {(close) => (
            <ConfirmLibrary which="current" location={location} holdsLibrary={false} onClose={close} />
          )}
        </DialogButton>
      )}
    </>
  );
}

interface ConfirmLibraryProps extends ChosenFolder {
  which: 'chosen' | 'current';
  onClose(): void;
}

function ConfirmLibrary({ which, location, holdsLibrary, onClose }: ConfirmLibraryProps): ReactNode {
  const change = useChangeLibrary(onClose);
  const folder = <strong className="selectable">{location}</strong>;
  return (
    <Confirm
      title={holdsLibrary ? 'Use the library in this folder?' : 'Start a new library?'}
      action={holdsLibrary ? 'Use this library' : 'Start a new library'}
      busy={change.busy}
      onConfirm={() => change.start(which)}
      onClose={change.close}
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
      <p className="soft">{WHAT_MOVES}</p>
      {change.feedback}
    </Confirm>
  );
}
