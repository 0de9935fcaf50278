import { Smartphone } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { about, isFolder } from '../../shared/about.ts';
import type { ChosenPhotos } from '../../shared/ipc/photos.ts';
import { Checkbox, Select } from '../components/controls.tsx';
import { DialogButton, FormDialog } from '../components/dialog.tsx';
import { Notice } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatCount } from '../lib/format.ts';
import { go } from '../lib/route.ts';
import { PutBack } from './put-back.tsx';

const FIRST_FOLDER = 'Pictures/Albumen';

interface SendProps {
  chosen: ChosenPhotos;
  count: number;
}

export function SendButton(props: SendProps): ReactNode {
  return (
    <DialogButton icon={Smartphone} disabled={props.count === 0} label="Send to phone…">
      {(close) => <SendDialog {...props} onClose={close} />}
    </DialogButton>
  );
}

/** Asks where to. The review that follows is what sends them. */
function SendDialog({ chosen, count, onClose }: SendProps & { onClose(): void }): ReactNode {
  const phones =
    useAnswer('phones.list', undefined).data?.phones.filter(({ state }) => state === 'ready') ?? [];
  const [wanted, setWanted] = useState<string>();
  const [folder, setFolder] = useState(FIRST_FOLDER);
  const [previews, setPreviews] = useState(false);
  const phone = phones.find(({ id }) => id === wanted) ?? phones[0];

  function review(): void {
    if (!phone) return;
    go({
      screen: 'review',
      scope: { goal: 'send', phoneId: phone.id, send: { folder: folder.trim(), photos: chosen, previews } },
    });
  }

  return (
    <FormDialog
      title={`Send ${formatCount(count, 'item')} to a phone`}
      action="Review"
      disabled={!phone || folder.trim() === ''}
      onConfirm={review}
      onClose={onClose}
    >
      {phone ? (
        <>
          <PutBack photos={chosen} />
          <p className="soft">
            {about(
              phone.id,
              `The phone gets ${previews ? 'small previews' : 'the originals'}. Nothing is copied until you have reviewed it.`,
            )}
          </p>
          <div className="form-row">
            Phone
            <Select
              label="Phone"
              value={phone.id}
              options={phones.map(({ id, name }) => ({ value: id, label: name }))}
              onChange={setWanted}
            />
          </div>
          <label className="form-row">
            {isFolder(phone.id) ? 'Subfolder' : 'Folder on the phone'}
            <input
              className="field"
              data-autofocus
              value={folder}
              maxLength={1000}
              onChange={({ target }) => setFolder(target.value)}
            />
          </label>
          <Checkbox checked={previews} onChange={setPreviews}>
            Send as previews
          </Checkbox>
        </>
      ) : (
        <Notice>No phone is connected. Plug one in and unlock it, and it appears here.</Notice>
      )}
    </FormDialog>
  );
}
