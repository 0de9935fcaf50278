import type { ReactNode } from 'react';
import { forgettingNotice } from '../../shared/forgetting.ts';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { ConfirmCommand, DialogButton } from '../components/dialog.tsx';
import { Loaded } from '../components/states.tsx';
import { ONCE, useAnswer } from '../lib/calls.ts';

export function ForgetPhone({ phone }: { phone: PhoneView }): ReactNode {
  return (
    <DialogButton variant="quiet" label="Gone for good…">
      {(close) => <ForgetDialog phone={phone} onClose={close} />}
    </DialogButton>
  );
}

function ForgetDialog({ phone, onClose }: { phone: PhoneView; onClose(): void }): ReactNode {
  const record = useAnswer('phones.record', { phoneId: phone.id }, ONCE);
  return (
    <ConfirmCommand
      title={`Forget ${phone.name}?`}
      action="Forget"
      danger
      disabled={!record.data}
      command="phones.forget"
      input={{ phoneId: phone.id }}
      onClose={onClose}
    >
      <Loaded answer={record}>
        {(data) => forgettingNotice(data).map((line) => <p key={line}>{line}</p>)}
      </Loaded>
    </ConfirmCommand>
  );
}
