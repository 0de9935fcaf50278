import { type ReactNode, useState } from 'react';
import { forgettingNotice } from '../../shared/forgetting.ts';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { Button } from '../components/button.tsx';
import { Confirm } from '../components/dialog.tsx';
import { Loaded } from '../components/states.tsx';
import { ONCE, useAnswer, useCommand } from '../lib/calls.ts';

export function ForgetPhone({ phone }: { phone: PhoneView }): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button variant="quiet" onClick={() => setAsking(true)}>
        Gone for good…
      </Button>
      {asking && <ForgetDialog phone={phone} onClose={() => setAsking(false)} />}
    </>
  );
}

function ForgetDialog({ phone, onClose }: { phone: PhoneView; onClose(): void }): ReactNode {
  const record = useAnswer('phones.record', { phoneId: phone.id }, ONCE);
  const forget = useCommand('phones.forget', onClose);
  return (
    <Confirm
      title={`Forget ${phone.name}?`}
      action="Forget"
      danger
      disabled={!record.data}
      busy={forget.isPending}
      onConfirm={() => forget.mutate({ phoneId: phone.id })}
      onClose={onClose}
    >
      <Loaded answer={record}>
        {(data) => forgettingNotice(data).map((line) => <p key={line}>{line}</p>)}
      </Loaded>
    </Confirm>
  );
}
