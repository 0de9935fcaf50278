import { Settings2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { Button, IconButton } from '../components/button.tsx';
import { Dialog } from '../components/dialog.tsx';
import { go } from '../lib/route.ts';
import { Setting } from '../settings/setting.tsx';

export function PhoneOptions({ phone }: { phone: PhoneView }): ReactNode {
  const [shown, show] = useState(false);
  const phoneId = phone.id;
  return (
    <>
      <IconButton icon={Settings2} label="Phone options" onClick={() => show(true)} />
      {shown && (
        <Dialog title={phone.name} onClose={() => show(false)}>
          <Setting label="Every original" text="Finds each preview on the phone, in linked albums or not.">
            <Button onClick={() => go({ screen: 'review', scope: { phoneId, goal: 'restore' } })}>
              Bring back all…
            </Button>
          </Setting>
        </Dialog>
      )}
    </>
  );
}
