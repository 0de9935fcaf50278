import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PhoneView } from '../../shared/ipc/phones.ts';
import { Button } from '../components/button.tsx';
import { Select } from '../components/controls.tsx';
import { Confirm } from '../components/dialog.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';

/** Mirrors a library album onto a phone that need not have its folder yet, as a new one will not. */
export function AddMirror({ phone }: { phone: PhoneView }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const link = useCommand('albums.link', () => setChosen(undefined));
  const inLibrary = useAnswer('albums.inLibrary', undefined).data ?? [];
  const offered = inLibrary.filter((name) =>
    phone.albums.every(({ libraryAlbum, path }) => libraryAlbum !== name && path !== folderFor(name)),
  );
  if (offered.length === 0) return null;
  return (
    <>
      <Button variant="quiet" icon={Plus} onClick={() => setChosen(offered[0])}>
        Add from library…
      </Button>
      {chosen !== undefined && (
        <Confirm
          title={`Mirror an album on ${phone.name}`}
          action="Link album"
          busy={link.isPending}
          onConfirm={() =>
            link.mutate({
              phoneId: phone.id,
              album: folderFor(chosen),
              options: { mode: 'mirror', libraryAlbum: chosen },
            })
          }
          onClose={() => setChosen(undefined)}
        >
          <div className="form-row">
            Album in the library
            <Select
              label="Album in the library"
              value={chosen}
              options={offered.map((value) => ({ value, label: value }))}
              onChange={setChosen}
            />
          </div>
          <p className="soft">
            Once you have reviewed it, its photos are copied to {folderFor(chosen)}, and anything else in that
            folder is backed up.
          </p>
        </Confirm>
      )}
    </>
  );
}

function folderFor(libraryAlbum: string): string {
  if (libraryAlbum === 'Camera') return 'DCIM/Camera';
  // Android refuses some characters in a name, and its gallery hides one that starts with a dot.
  return `Pictures/${libraryAlbum.replace(/["*/:<>?\\|]|^\./g, '_')}`;
}
