import './settings.css';
import { useMutation } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Status } from '../../shared/ipc/app.ts';
import type { ServerTest } from '../../shared/ipc/library.ts';
import { DialogButton, FormDialog } from '../components/dialog.tsx';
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
  return <DialogButton label={label}>{(close) => <ConnectDialog {...props} onClose={close} />}</DialogButton>;
}

/** Connecting is offered only once what is typed has passed the test. */
function ConnectDialog({ library, first, onClose }: ConnectProps & { onClose(): void }): ReactNode {
  const [server, setServer] = useState({ url: library.onServer ? library.location : '', token: '' });
  const test = useMutation({ mutationFn: () => call('library.test', server) });
  const change = useChangeLibrary(onClose);
  const passed = test.data?.problems.length === 0;

  function type(patch: Partial<typeof server>): void {
    setServer({ ...server, ...patch });
    test.reset();
  }

  return (
    <FormDialog
      title="Keep the library on a server"
      action={passed ? 'Use this server' : 'Test the connection'}
      busy={test.isPending || change.busy}
      onConfirm={() => (passed ? change.start(server) : test.mutate())}
      onClose={change.close}
    >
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
      <Failed failure={test.error} />
      {test.data && <Outcome {...test.data} />}
      {passed && !first && server.url !== library.location && <p className="soft">{WHAT_MOVES}</p>}
      {change.feedback}
    </FormDialog>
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
