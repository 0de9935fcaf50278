import './settings.css';
import { useMutation } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import type { Status } from '../../shared/ipc/app.ts';
import type { ServerTest } from '../../shared/ipc/library.ts';
import { Button } from '../components/button.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Failed, Notice } from '../components/states.tsx';
import { TextField } from '../components/text-field.tsx';
import { call } from '../lib/calls.ts';
import { useChangeLibrary, WHAT_MOVES } from './change-library.tsx';

interface ConnectProps {
  library: Status['library'];
  /** There is no library to leave yet. */
  first?: boolean;
}

export function ConnectServer({ label, ...props }: ConnectProps & { label: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>{label}</Button>
      {open && <ConnectDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

/** Connecting is offered only once what is typed has passed the test. */
function ConnectDialog({ library, first, onClose }: ConnectProps & { onClose(): void }): ReactNode {
  const id = useId();
  const [server, setServer] = useState({ url: library.onServer ? library.location : '', token: '' });
  const test = useMutation({ mutationFn: () => call('library.test', server) });
  const change = useChangeLibrary(onClose);
  const passed = test.data?.problems.length === 0;

  function type(patch: Partial<typeof server>): void {
    setServer({ ...server, ...patch });
    test.reset();
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (change.busy) return;
    if (passed) change.start(server);
    else test.mutate();
  }

  const actions = (
    <>
      <Button onClick={change.close}>Cancel</Button>
      <Button type="submit" form={id} variant="primary" busy={test.isPending || change.busy}>
        {passed ? 'Use this server' : 'Test the connection'}
      </Button>
    </>
  );
  return (
    <Dialog title="Keep the library on a server" actions={actions} onClose={change.close}>
      <form id={id} className="stack" onSubmit={submit}>
        <TextField
          label="Address"
          hint="Of an Albumen server, or of Immich."
          placeholder="https://photos.example.org"
          data-autofocus
          readOnly={library.fromEnvironment}
          value={server.url}
          onChange={(url) => type({ url })}
        />
        <TextField
          label="Token or API key"
          hint="An Albumen server’s operator gives you a token. In Immich, make a key under Account Settings › API Keys."
          type="password"
          value={server.token}
          onChange={(token) => type({ token })}
        />
      </form>
      <Failed failure={test.error} />
      {test.data && <Outcome {...test.data} />}
      {passed && !first && server.url !== library.location && <p className="soft">{WHAT_MOVES}</p>}
      {change.feedback}
    </Dialog>
  );
}

function Outcome({ title, problems, warnings }: ServerTest): ReactNode {
  const usable = problems.length === 0;
  const tone = usable ? (warnings.length > 0 ? 'warning' : 'good') : 'danger';
  return (
    <Notice tone={tone} icon={tone === 'good' ? Check : undefined}>
      <strong>{usable ? `Reached ${title}` : `${title} cannot be used yet`}</strong>
      {[...problems, ...warnings].map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
    </Notice>
  );
}
