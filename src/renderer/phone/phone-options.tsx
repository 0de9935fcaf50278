import { Settings2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { waitsForDebugging } from '../../shared/mtp.ts';
import { Button, IconButton } from '../components/button.tsx';
import { DebuggingButton } from '../components/debugging-button.tsx';
import { Dialog } from '../components/dialog.tsx';
import { useCommand } from '../lib/calls.ts';
import { formatSize } from '../lib/format.ts';
import { go } from '../lib/route.ts';
import { Setting } from '../settings/setting.tsx';
import { TestDialog } from './phone-test.tsx';
import { ReplaceDialog } from './replace-phone.tsx';
import { RoomDialog } from './room-dialog.tsx';
import { NameDialog } from './welcome.tsx';

export function PhoneOptions({ phone }: { phone: PhoneView }): ReactNode {
  const [shown, show] = useState<'options' | 'rename' | 'own' | 'replace' | 'test' | 'room'>();
  const share = useCommand('phones.chooseAlbums');
  const close = (): void => show(undefined);
  const keep = useCommand('phones.keepFree');
  const keepAndClose = useCommand('phones.keepFree', close);
  const { id: phoneId, albumsUnder, keepFree } = phone;
  const albums = albumsUnder
    ? `New links go under ${albumsUnder}.`
    : 'New links share albums with other phones.';
  return (
    <>
      <IconButton icon={Settings2} label="Phone options" onClick={() => show('options')} />
      {shown === 'options' && (
        <Dialog title="Phone options" onClose={close}>
          <div className="card">
            <Setting label="Name" text={phone.name}>
              <Button onClick={() => show('rename')}>Rename…</Button>
            </Setting>
            <Setting label="Albums" text={albums}>
              {albumsUnder ? (
                <Button onClick={() => share.mutate({ phoneId, own: false })}>Share albums</Button>
              ) : (
                <Button onClick={() => show('own')}>Give it its own…</Button>
              )}
            </Setting>
            <Setting
              label="Keep space free"
              text={
                keepFree
                  ? `Each sync offers to keep ${formatSize(keepFree)} free.`
                  : 'Swap the oldest originals when room is short.'
              }
            >
              {keepFree !== null && (
                <Button onClick={() => keep.mutate({ phoneId, bytes: null })}>Turn off</Button>
              )}
              <Button onClick={() => show('room')}>{keepFree ? 'Change…' : 'Turn on…'}</Button>
            </Setting>
            <Setting label="This replaces my old phone" text="It takes over the links and the history.">
              <Button onClick={() => show('replace')}>Replace…</Button>
            </Setting>
            <Setting label="Every original" text="Finds each preview, in linked albums or not.">
              <Button onClick={() => go({ screen: 'review', scope: { phoneId, goal: 'restore' } })}>
                Bring back all…
              </Button>
            </Setting>
            {phone.kind === 'mtp' && (
              <Setting label="USB debugging" text="Freeing space and bringing originals back need it.">
                <DebuggingButton />
              </Setting>
            )}
            {phone.kind === 'adb' && (
              <Setting label="Test this phone" text="Tries each step on generated files, not on your photos.">
                <Button onClick={() => show('test')}>Test…</Button>
              </Setting>
            )}
          </div>
        </Dialog>
      )}
      {(shown === 'rename' || shown === 'own') && (
        <NameDialog phone={phone} ownAlbums={shown === 'own'} onClose={close} />
      )}
      {shown === 'room' && (
        <RoomDialog
          title="Keep space free"
          action="Save"
          initial={keepFree}
          onConfirm={(bytes) => keepAndClose.mutate({ phoneId, bytes })}
          onClose={close}
        >
          When less is free, the next review offers to swap the oldest originals in linked albums for
          previews. Their keep rules hold.
          {phone.kind === 'mtp' && ` ${waitsForDebugging('This')}`}
        </RoomDialog>
      )}
      {shown === 'test' && <TestDialog phoneId={phoneId} onClose={close} />}
      {shown === 'replace' && <ReplaceDialog phone={phone} onClose={close} />}
    </>
  );
}
