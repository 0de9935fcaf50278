import { useMutation } from '@tanstack/react-query';
import { Check, Wifi } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Segmented } from '../components/controls.tsx';
import { DialogButton, FormDialog } from '../components/dialog.tsx';
import { Failed, Notice } from '../components/states.tsx';
import { TextField } from '../components/text-field.tsx';
import { call } from '../lib/calls.ts';

const STEPS = [
  { value: 'pair', label: 'Pair (first time)' },
  { value: 'connect', label: 'Connect' },
] as const;

type Step = (typeof STEPS)[number]['value'];

export function WirelessButton({ step = 'pair' }: { step?: Step }): ReactNode {
  return (
    <DialogButton icon={Wifi} label="Connect over Wi-Fi…">
      {(close) => <WirelessDialog first={step} onClose={close} />}
    </DialogButton>
  );
}

function WirelessDialog({ first, onClose }: { first: Step; onClose(): void }): ReactNode {
  const [step, setStep] = useState(first);
  const [address, setAddress] = useState('');
  const [code, setCode] = useState('');
  const pair = useMutation({
    mutationFn: () => call('phones.pair', { address, code }),
    onSuccess() {
      // The phone listens for connections on another port.
      setAddress(address.trim().replace(/\d+$/, ''));
      setStep('connect');
    },
  });
  const connect = useMutation({ mutationFn: () => call('phones.connect', { address }), onSuccess: onClose });
  const pairing = step === 'pair';
  const current = pairing ? pair : connect;
  return (
    <FormDialog
      title="Connect over Wi-Fi"
      action={pairing ? 'Pair' : 'Connect'}
      busy={current.isPending}
      onConfirm={() => current.mutate()}
      onClose={onClose}
    >
      <Segmented label="Step" value={step} options={STEPS} onChange={setStep} />
      {!pairing && pair.isSuccess && (
        <Notice tone="good" icon={Check}>
          Paired. This phone will not need a code again.
        </Notice>
      )}
      <p>
        With the phone on the same Wi-Fi, open Settings › Developer options › Wireless debugging and turn it
        on.{' '}
        {pairing
          ? 'Tap “Pair device with pairing code”, and keep the code on screen.'
          : 'Type the address on that screen. Its port is not the pairing one, and changes from time to time.'}
      </p>
      <TextField
        label="IP address and port"
        placeholder="192.168.1.20:37099"
        data-autofocus
        value={address}
        onChange={setAddress}
      />
      {pairing && <TextField label="Pairing code" inputMode="numeric" value={code} onChange={setCode} />}
      <Failed failure={current.error} />
    </FormDialog>
  );
}
