import { FolderX, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { Button } from '../components/button.tsx';
import { CommandButton } from '../components/command-button.tsx';
import { EmptyState } from '../components/states.tsx';
import { ConnectionCard } from '../guide/connection.tsx';
import { WirelessButton } from '../guide/wireless.tsx';
import { formatRelative } from '../lib/format.ts';
import { go } from '../lib/route.ts';

/** Shows its content while the phone is ready, and otherwise how to make it so. */
export function WhenReady({ phone, children }: { phone: PhoneView; children: ReactNode }): ReactNode {
  if (phone.state === 'ready') return children;
  if (phone.state !== 'unplugged') return <ConnectionCard state={phone.state} phone={phone} />;
  if (phone.kind === 'folder') {
    const again = (
      <CommandButton command="phones.refresh" input={{ phoneId: phone.id }}>
        Look again
      </CommandButton>
    );
    return (
      <EmptyState icon={FolderX} title="This folder can’t be found" actions={again}>
        If it is on a card or a drive, connect that. What was backed up is still in your library.
      </EmptyState>
    );
  }
  const help = (
    <>
      <Button onClick={() => go({ screen: 'connect' })}>Help me connect</Button>
      <WirelessButton step="connect" />
    </>
  );
  return (
    <EmptyState icon={Unplug} title="Plug in this phone" actions={help}>
      {phone.lastSeenAt && `It was last here ${formatRelative(phone.lastSeenAt)}. `}
      Connect it by USB and unlock it to see what is new.
    </EmptyState>
  );
}
