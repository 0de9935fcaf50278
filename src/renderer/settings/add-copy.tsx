import { useMutation } from '@tanstack/react-query';
import { Fragment, type ReactNode, useState } from 'react';
import { sameDiskOf } from '../../shared/copy-words.ts';
import type { AddedCopy } from '../../shared/ipc/copies.ts';
import { CommandButton } from '../components/command-button.tsx';
import { Segmented } from '../components/controls.tsx';
import { DialogButton, FormDialog } from '../components/dialog.tsx';
import { Failed } from '../components/states.tsx';
import { TextField } from '../components/text-field.tsx';
import { call } from '../lib/calls.ts';
import { toast } from '../lib/toasts.ts';
import { Setting } from './setting.tsx';

const KINDS = [
  { value: 'server', label: 'Albumen server' },
  { value: 'bucket', label: 'S3 bucket' },
] as const;

const BLANK = { url: '', token: '', endpoint: '', bucket: '', region: '', accessKey: '', secretKey: '' };

function announce(added: AddedCopy | null): void {
  if (!added) return;
  const raised = 'From now on, an original leaves a phone or folder only once a second copy has it too.';
  toast('Second copy added', sameDiskOf(added) ?? (added.raised ? raised : undefined));
}

export function AddCopy({ first, disabled }: { first: boolean; disabled: boolean }): ReactNode {
  return (
    <Setting
      label={first ? 'Keep a second copy' : 'Add another'}
      text={
        first
          ? 'One disk can fail. Albumen can keep a checked copy of the whole library on another.'
          : 'Each is updated after a sync, whenever it is there.'
      }
    >
      <CommandButton disabled={disabled} command="copies.addFolder" onDone={announce}>
        Choose a folder…
      </CommandButton>
      <DialogButton disabled={disabled} label="Server or bucket…">
        {(close) => <RemoteDialog onClose={close} />}
      </DialogButton>
    </Setting>
  );
}

function RemoteDialog({ onClose }: { onClose(): void }): ReactNode {
  const [kind, setKind] = useState<(typeof KINDS)[number]['value']>('server');
  const [typed, setTyped] = useState(BLANK);
  const { url, token, bucket, ...keys } = typed;
  const add = useMutation({
    mutationFn: () =>
      call(
        'copies.addRemote',
        kind === 'server'
          ? { location: url, secret: { token } }
          : { location: `s3://${bucket.trim().replace(/^s3:\/\//i, '')}`, secret: keys },
      ),
    onSuccess(added) {
      announce(added);
      onClose();
    },
  });
  const field = (name: keyof typeof BLANK) => ({
    value: typed[name],
    required: name !== 'region',
    onChange: (value: string) => setTyped({ ...typed, [name]: value }),
  });

  function choose(chosen: typeof kind): void {
    setKind(chosen);
    add.reset();
  }

  return (
    <FormDialog
      title="Keep a second copy elsewhere"
      action="Add the copy"
      busy={add.isPending}
      onConfirm={() => add.mutate()}
      onClose={onClose}
    >
      <Segmented label="Where" value={kind} options={KINDS} onChange={choose} />
      {kind === 'server' ? (
        <Fragment key={kind}>
          <TextField
            label="Address"
            placeholder="https://photos.example.org"
            data-autofocus
            {...field('url')}
          />
          <TextField
            label="Token"
            hint="An owner’s token, for a workspace that is only for this copy."
            type="password"
            {...field('token')}
          />
        </Fragment>
      ) : (
        <>
          <TextField
            label="Endpoint"
            type="url"
            placeholder="https://s3.eu-west-1.amazonaws.com"
            {...field('endpoint')}
          />
          <TextField label="Bucket" {...field('bucket')} />
          <TextField label="Region" placeholder="us-east-1" {...field('region')} />
          <TextField label="Access key" {...field('accessKey')} />
          <TextField label="Secret key" type="password" {...field('secretKey')} />
        </>
      )}
      <Failed failure={add.error} />
    </FormDialog>
  );
}
