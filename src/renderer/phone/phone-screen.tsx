import './phone.css';
import { EyeOff, FolderTree, ImageOff, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { EVERYTHING } from '../../shared/phone.ts';
import { Button, IconButton } from '../components/button.tsx';
import { Confirm, DialogButton } from '../components/dialog.tsx';
import { Page } from '../components/page.tsx';
import { EmptyState, Loaded } from '../components/states.tsx';
import { VirtualGrid } from '../components/virtual.tsx';
import { useCommand } from '../lib/calls.ts';
import { usePaged } from '../lib/paged.ts';
import { usePhone } from '../lib/phones.ts';
import { StartScreen } from '../shell/start-screen.tsx';
import { AddMirror } from './add-mirror.tsx';
import { AlbumCard } from './album-card.tsx';
import { CoverageDialog } from './coverage-dialog.tsx';
import { ForgetPhone } from './forget-phone.tsx';
import { LinkDialog } from './link-dialog.tsx';
import { PhoneOptions } from './phone-options.tsx';
import { StatusCard } from './status-card.tsx';
import { Welcome } from './welcome.tsx';
import { WhenReady } from './when-ready.tsx';
import { phoneStateText, wholeOf } from './words.ts';

const CARDS = { minWidth: 190, gap: 20, height: (width: number): number => width * 0.75 + 78 };

export function PhoneScreen({ phoneId }: { phoneId: string }): ReactNode {
  const phone = usePhone(phoneId);
  const [deciding, setDeciding] = useState(false);
  if (!phone) return <StartScreen />;
  const actions = (
    <>
      {phone.state === 'unplugged' && phone.lastSeenAt !== null && <ForgetPhone phone={phone} />}
      {(phone.kind === 'folder' || phone.state === 'unplugged') && <Remove phone={phone} />}
      {phone.state === 'ready' && <PhoneOptions phone={phone} />}
      {phone.state === 'ready' && <RefreshButton phoneId={phoneId} />}
    </>
  );
  return (
    <Page title={phone.name} subtitle={phoneStateText(phone)} actions={actions}>
      <WhenReady phone={phone}>
        <Welcome phone={phone}>
          <Albums phone={phone} onDecide={() => setDeciding(true)} />
        </Welcome>
        {deciding && <CoverageDialog phoneId={phoneId} onClose={() => setDeciding(false)} />}
      </WhenReady>
    </Page>
  );
}

export function RefreshButton({ phoneId }: { phoneId: string }): ReactNode {
  const refresh = useCommand('phones.refresh');
  return <IconButton icon={RotateCw} label="Check again" onClick={() => refresh.mutate({ phoneId })} />;
}

function Albums({ phone, onDecide }: { phone: PhoneView; onDecide(): void }): ReactNode {
  const albums = usePaged('albums.list', { phoneId: phone.id });
  const [linking, setLinking] = useState<string>();
  const content = (total: number): ReactNode => (
    <>
      {total > 0 && (
        <StatusCard phone={phone} suggestion={albums.at(0)} onLink={setLinking} onDecide={onDecide} />
      )}
      <div className="row albums-heading">
        <h2 className="grow">Albums</h2>
        <Button variant="quiet" icon={EyeOff} onClick={onDecide}>
          Leave out…
        </Button>
        <WholePhone phone={phone} />
        <AddMirror phone={phone} />
      </div>
      {total === 0 ? (
        <EmptyState
          icon={ImageOff}
          title="No photos or videos here"
          actions={<Button onClick={onDecide}>Look for hidden folders</Button>}
        >
          Albums appear once the gallery has something in them. Add a photo, then check again.
        </EmptyState>
      ) : (
        <VirtualGrid aria-label="Albums" paged={albums} layout={CARDS}>
          {(album) => <AlbumCard phone={phone} album={album} onLink={() => setLinking(album.path)} />}
        </VirtualGrid>
      )}
    </>
  );
  return (
    <>
      <Loaded answer={albums} label="Looking for albums…">
        {content}
      </Loaded>
      {linking !== undefined && (
        <LinkDialog phone={phone} album={linking} onClose={() => setLinking(undefined)} />
      )}
    </>
  );
}

function WholePhone({ phone }: { phone: PhoneView }): ReactNode {
  return (
    <DialogButton variant="quiet" icon={FolderTree} label={`${wholeOf(phone)}…`}>
      {(close) => <LinkDialog phone={phone} album={EVERYTHING} onClose={close} />}
    </DialogButton>
  );
}

function Remove({ phone }: { phone: PhoneView }): ReactNode {
  const remove = useCommand('phones.remove');
  return (
    <DialogButton variant="quiet" label="Remove from list">
      {(close) => (
        <Confirm
          title={`Remove ${phone.name} from the list?`}
          action="Remove"
          onConfirm={() => remove.mutate({ phoneId: phone.id })}
          onClose={close}
        >
          Its albums are unlinked. No file is changed, there or in your library.
        </Confirm>
      )}
    </DialogButton>
  );
}
