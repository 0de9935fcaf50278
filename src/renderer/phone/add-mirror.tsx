import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { OutputOf } from '../../shared/ipc/contract.ts';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { MODE_TASKS } from '../../shared/mtp.ts';
import { Button } from '../components/button.tsx';
import { Checkbox, Select } from '../components/controls.tsx';
import { ConfirmCommand } from '../components/dialog.tsx';
import { useAnswer } from '../lib/calls.ts';
import { NeedsDebugging } from './needs-debugging.tsx';

/** Mirrors a library album onto a phone that need not have its folder yet, as a new one will not. */
export function AddMirror({ phone }: { phone: PhoneView }): ReactNode {
  const [chosen, setChosen] = useState<OutputOf<'albums.mirrorable'>[number]>();
  const [previews, setPreviews] = useState(false);
  const offered = useAnswer('albums.mirrorable', { phoneId: phone.id }).data ?? [];
  if (offered.length === 0) return null;
  return (
    <>
      <Button variant="quiet" icon={Plus} onClick={() => setChosen(offered[0])}>
        Add from library…
      </Button>
      {chosen !== undefined && (
        <ConfirmCommand
          title={`Mirror an album on ${phone.name}`}
          action="Link album"
          command="albums.link"
          input={{
            phoneId: phone.id,
            album: chosen.folder,
            options: { mode: 'mirror', previews, libraryAlbum: chosen.name },
          }}
          onClose={() => setChosen(undefined)}
        >
          <NeedsDebugging phone={phone} task={MODE_TASKS.mirror} />
          <div className="form-row">
            Album in the library
            <Select
              label="Album in the library"
              value={chosen.name}
              options={offered.map(({ name }) => ({ value: name, label: name }))}
              onChange={(name) => setChosen(offered.find((album) => album.name === name))}
            />
          </div>
          <Checkbox checked={previews} onChange={setPreviews}>
            Send as previews
          </Checkbox>
          <p className="soft">
            Once you have reviewed it, {previews ? 'small previews of its photos' : 'its photos'} are copied
            to {chosen.folder}, and anything else in that folder is backed up.
          </p>
        </ConfirmCommand>
      )}
    </>
  );
}
