import './phone.css';
import { ImageOff, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { Button, IconButton } from '../components/button.tsx';
import { Confirm } from '../components/dialog.tsx';
import { Page } from '../components/page.tsx';
import { EmptyState, Loaded } from '../components/states.tsx';
import { VirtualGrid } from '../components/virtual.tsx';
import { useCommand } from '../lib/calls.ts';
import { usePaged } from '../lib/paged.ts';
import { usePhone } from '../lib/phones.ts';
import { StartScreen } from '../shell/start-screen.tsx';
import { AddMirror } from './add-mirror.tsx';
import { AlbumCard } from './album-card.tsx';
import { LinkDialog } from './link-dialog.tsx';
import { StatusCard } from './status-card.tsx';
import { WhenReady } from './when-ready.tsx';
import { phoneStateText } from './words.ts';

const CARDS = { minWidth: 196, gap: 20, height: (width: number): number => width * 0.75 + 78 };

export function PhoneScreen({ phoneId }: { phoneId: string }): ReactNode {
  const phone = usePhone(phoneId);
  if (!phone) return <StartScreen />;
  const actions = (
    <>
      {(phone.kind === 'folder' || phone.state === 'unplugged') && <Remove phone={phone} />}
      {phone.state === 'ready' && <AddMirror phone={phone} />}
      {phone.state === 'ready' && <RefreshButton phoneId={phoneId} />}
    </>
  );
  return (
    <Page title={phone.name} subtitle={phoneStateText(phone)} actions={actions}>
      <WhenReady phone={phone}>
        <Albums phone={phone} />
      </WhenReady>
    </Page>
  );
}

export function RefreshButton({ phoneId }: { phoneId: string }): ReactNode {
  const refresh = useCommand('phones.refresh');
  return <IconButton icon={RotateCw} label="Check again" onClick={() => refresh.mutate({ phoneId })} />;
}

function Albums({ phone }: { phone: PhoneView }): ReactNode {
  const albums = usePaged('albums.list', { phoneId: phone.id });
  const [linking, setLinking] = useState<string>();
  const content = (total: number): ReactNode =>
    total === 0 ? (
      <EmptyState icon={ImageOff} title="No photos or videos here">
        Albums appear once there is something in them. Add a photo, then check again.
      </EmptyState>
    ) : (
      <>
        <StatusCard phone={phone} suggestion={albums.at(0)} onLink={setLinking} />
        <h2 className="albums-heading">Albums</h2>
        <VirtualGrid aria-label="Albums" paged={albums} layout={CARDS}>
          {(album) => <AlbumCard phone={phone} album={album} onLink={() => setLinking(album.path)} />}
        </VirtualGrid>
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

function Remove({ phone }: { phone: PhoneView }): ReactNode {
  const [asking, setAsking] = useState(false);
  const remove = useCommand('phones.remove');
  return (
    <>
      <Button variant="quiet" onClick={() => setAsking(true)}>
        Remove from list
      </Button>
      {asking && (
        <Confirm
          title={`Remove ${phone.name} from the list?`}
          action="Remove"
          onConfirm={() => remove.mutate({ phoneId: phone.id })}
          onClose={() => setAsking(false)}
        >
          Its albums are unlinked. No file is changed, there or in your library.
        </Confirm>
      )}
    </>
  );
}
