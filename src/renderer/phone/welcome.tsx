import { Link2, Users } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import type { LinksOffer } from '../../shared/profile.ts';
import { offerCaveats, offerLines } from '../../shared/profile-words.ts';
import { CommandButton } from '../components/command-button.tsx';
import { ConfirmCommand, DialogButton, FormDialog } from '../components/dialog.tsx';
import { EmptyState, Notice } from '../components/states.tsx';
import { TextField } from '../components/text-field.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { formatCount } from '../lib/format.ts';
import { ReplaceDialog } from './replace-phone.tsx';

/** A second phone's albums are shown once it has said whose it is. */
export function Welcome({ phone, children }: { phone: PhoneView; children: ReactNode }): ReactNode {
  const offer = useAnswer('phones.offer', { phoneId: phone.id }).data;
  return (
    <>
      {offer && <OfferNotice phoneId={phone.id} offer={offer} />}
      {phone.asksAlbums ? <WhosePhone phone={phone} /> : children}
    </>
  );
}

interface OfferProps {
  phoneId: string;
  offer: LinksOffer;
  onTaken?(): void;
}

export function OfferNotice({ phoneId, offer, onTaken }: OfferProps): ReactNode {
  const dialog = (close: () => void): ReactNode => (
    <ConfirmCommand
      title={`Use ${formatCount(offer.links.length, 'link')} from your library?`}
      action="Use them"
      command="phones.answerOffer"
      input={{ phoneId, key: offer.key }}
      onDone={onTaken}
      onClose={close}
    >
      {[...offerLines(offer), ...offerCaveats(offer)].map((line) => (
        <p key={line}>{line}</p>
      ))}
      <p className="soft">Nothing is copied or changed until you have reviewed it.</p>
    </ConfirmCommand>
  );
  const actions = (
    <>
      <CommandButton variant="quiet" command="phones.answerOffer" input={{ phoneId, key: null }}>
        No, thanks
      </CommandButton>
      <DialogButton label="Use them…">{dialog}</DialogButton>
    </>
  );
  return (
    <Notice tone="accent" icon={Link2} actions={actions}>
      Your library has this phone’s links and keep rules from another computer.
    </Notice>
  );
}

function WhosePhone({ phone }: { phone: PhoneView }): ReactNode {
  const actions = (
    <>
      <DialogButton variant="primary" label="Give it its own albums…">
        {(close) => <NameDialog phone={phone} ownAlbums onClose={close} />}
      </DialogButton>
      <CommandButton command="phones.chooseAlbums" input={{ phoneId: phone.id, own: false }}>
        Share albums
      </CommandButton>
      <DialogButton label="This replaces my old phone…">
        {(close) => <ReplaceDialog phone={phone} onClose={close} />}
      </DialogButton>
    </>
  );
  return (
    <EmptyState icon={Users} tone="accent" title="Whose phone is this?" actions={actions}>
      Another phone already uses your library. If they share albums, folders of the same name, such as Camera,
      go into one album.
    </EmptyState>
  );
}

interface NameProps {
  phone: PhoneView;
  /** Also puts its new links under that name. */
  ownAlbums?: boolean;
  onClose(): void;
}

export function NameDialog({ phone, ownAlbums, onClose }: NameProps): ReactNode {
  const [name, setName] = useState(phone.name);
  const choose = useCommand('phones.chooseAlbums', onClose);
  const rename = useCommand('phones.rename', onClose);
  const input = { phoneId: phone.id, name };
  const isEmpty = name.trim() === '';
  const save = (): void => (ownAlbums ? choose.mutate({ ...input, own: true }) : rename.mutate(input));
  return (
    <FormDialog
      title={ownAlbums ? 'Give it its own albums' : 'Rename this phone'}
      action="Save"
      disabled={isEmpty}
      busy={choose.isPending || rename.isPending}
      onConfirm={save}
      onClose={onClose}
    >
      <TextField
        data-autofocus
        label="The phone’s name"
        value={name}
        maxLength={80}
        hint={
          ownAlbums ? `New links go to albums such as ${name.trim()}/Camera.` : 'Its albums keep their names.'
        }
        onChange={setName}
      />
    </FormDialog>
  );
}
