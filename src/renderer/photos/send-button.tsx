import { Smartphone } from 'lucide-react';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import type { ChosenPhotos } from '../../shared/ipc/photos.ts';
import { Button } from '../components/button.tsx';
import { Select } from '../components/controls.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Notice } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatCount } from '../lib/format.ts';
import { go } from '../lib/route.ts';

const FIRST_FOLDER = 'Pictures/Albumen';

interface SendProps {
  chosen: ChosenPhotos;
  count: number;
}

export function SendButton(props: SendProps): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button icon={Smartphone} disabled={props.count === 0} onClick={() => setAsking(true)}>
        Send to phone…
      </Button>
      {asking && <SendDialog {...props} onClose={() => setAsking(false)} />}
    </>
  );
}

/** Asks where to. The review that follows is what sends them. */
function SendDialog({ chosen, count, onClose }: SendProps & { onClose(): void }): ReactNode {
  const formId = useId();
  const phones =
    useAnswer('phones.list', undefined).data?.phones.filter(({ state }) => state === 'ready') ?? [];
  const [wanted, setWanted] = useState<string>();
  const [folder, setFolder] = useState(FIRST_FOLDER);
  const phone = phones.find(({ id }) => id === wanted) ?? phones[0];

  function review(event: FormEvent): void {
    event.preventDefault();
    if (!phone) return;
    go({
      screen: 'review',
      scope: { goal: 'send', phoneId: phone.id, send: { folder: folder.trim(), photos: chosen } },
    });
  }

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={formId} disabled={!phone || folder.trim() === ''}>
        Review
      </Button>
    </>
  );
  return (
    <Dialog title={`Send ${formatCount(count, 'item')} to a phone`} actions={actions} onClose={onClose}>
      {phone ? (
        <form id={formId} className="stack" onSubmit={review}>
          <p className="soft">The phone gets the originals. Nothing is copied until you have reviewed it.</p>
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
            Folder on the phone
            <input
              className="field"
              data-autofocus
              value={folder}
              maxLength={1000}
              onChange={({ target }) => setFolder(target.value)}
            />
          </label>
        </form>
      ) : (
        <Notice>No phone is connected. Plug one in and unlock it, and it appears here.</Notice>
      )}
    </Dialog>
  );
}
