import { useMutation } from '@tanstack/react-query';
import { Check, Wifi } from 'lucide-react';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { Button } from '../components/button.tsx';
import { Segmented } from '../components/controls.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Failed, Notice } from '../components/states.tsx';
import { TextField } from '../components/text-field.tsx';
import { call } from '../lib/calls.ts';

const STEPS = [
  { value: 'pair', label: 'Pair (first time)' },
  { value: 'connect', label: 'Connect' },
] as const;

type Step = (typeof STEPS)[number]['value'];

export function WirelessButton({ step = 'pair' }: { step?: Step }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Wifi} onClick={() => setOpen(true)}>
        Connect over Wi-Fi…
      </Button>
      {open && <WirelessDialog first={step} onClose={() => setOpen(false)} />}
    </>
  );
}

function WirelessDialog({ first, onClose }: { first: Step; onClose(): void }): ReactNode {
  const id = useId();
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

  function submit(event: FormEvent): void {
    event.preventDefault();
    current.mutate();
  }

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={id} variant="primary" busy={current.isPending}>
        {pairing ? 'Pair' : 'Connect'}
      </Button>
    </>
  );
  return (
    <Dialog title="Connect over Wi-Fi" actions={actions} onClose={onClose}>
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
      <form id={id} className="stack" onSubmit={submit}>
        <TextField
          label="IP address and port"
          placeholder="192.168.1.20:37099"
          data-autofocus
          value={address}
          onChange={setAddress}
        />
        {pairing && <TextField label="Pairing code" inputMode="numeric" value={code} onChange={setCode} />}
      </form>
      <Failed failure={current.error} />
    </Dialog>
  );
}
