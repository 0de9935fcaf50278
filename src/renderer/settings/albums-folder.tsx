import { type ReactNode, useState } from 'react';
import { type AlbumsMode, LINKS_WARNING } from '../../shared/albums-mode.ts';
import { Select } from '../components/controls.tsx';
import { Confirm } from '../components/dialog.tsx';
import { useCommand } from '../lib/calls.ts';
import { Setting } from './setting.tsx';

const OPTIONS: { value: AlbumsMode; label: string }[] = [
  { value: 'protected', label: 'Protect originals' },
  { value: 'links', label: 'Save room' },
  { value: 'off', label: 'Off' },
];

const TEXTS: Record<AlbumsMode, string> = {
  protected:
    'Your photos as ordinary files. One that has left its phone gets a separate copy, which can take room.',
  links: 'Your photos as ordinary files, with no separate copies. Saving over one can destroy its original.',
  off: 'Photos are not shown as ordinary files. Export them to open them in other programs.',
};

/** Links put originals at risk, so they are confirmed first. */
export function AlbumsFolder({ mode }: { mode: AlbumsMode }): ReactNode {
  const [asking, setAsking] = useState(false);
  const set = useCommand('library.setAlbumsMode');
  return (
    <Setting label="Albums folder" text={set.isPending ? 'Changing the folder…' : TEXTS[mode]}>
      <Select
        label="Albums folder"
        value={set.isPending ? set.variables : mode}
        options={OPTIONS}
        onChange={(value) => (value === 'links' ? setAsking(true) : set.mutate(value))}
      />
      {asking && (
        <Confirm
          danger
          title="Stop keeping separate copies?"
          action="Accept the risk"
          onConfirm={() => {
            setAsking(false);
            set.mutate('links');
          }}
          onClose={() => setAsking(false)}
        >
          {LINKS_WARNING}
        </Confirm>
      )}
    </Setting>
  );
}
