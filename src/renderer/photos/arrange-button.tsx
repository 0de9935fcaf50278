import { FolderInput, FolderMinus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Arranged } from '../../shared/arranging.ts';
import type { ChosenPhotos } from '../../shared/ipc/photos.ts';
import { CommandButton } from '../components/command-button.tsx';
import { Segmented } from '../components/controls.tsx';
import { DialogButton } from '../components/dialog.tsx';
import { call } from '../lib/calls.ts';
import { formatCount, formatNumber } from '../lib/format.ts';
import { toast, toastFailure } from '../lib/toasts.ts';
import { AlbumDialog } from './album-dialog.tsx';

interface ArrangeProps {
  chosen: ChosenPhotos;
  count: number;
  /** The album that they are shown in. */
  album?: string;
}

const WAYS = [
  { value: false, label: 'Add' },
  { value: true, label: 'Move' },
];

export function AddToAlbumButton({ chosen: photos, count, album: from }: ArrangeProps): ReactNode {
  const [moves, setMoves] = useState(false);
  async function arrange(album: string): Promise<void> {
    if (moves) reportArranged(await call('arrange.move', { album, photos, from }), 'moved to');
    else reportArranged(await call('arrange.add', { album, photos }), 'added to');
  }
  return (
    <DialogButton icon={FolderInput} label="Add to album…" disabled={count === 0}>
      {(close) => (
        <AlbumDialog
          title={`${moves ? 'Move' : 'Add'} ${formatCount(count, 'item')} to an album`}
          action={moves ? 'Move' : 'Add'}
          suggests
          onSubmit={arrange}
          onClose={close}
        >
          <div className="row">
            <Segmented label="Add or move" value={moves} options={WAYS} onChange={setMoves} />
            <p className="soft small">
              {moves
                ? `Each leaves ${from ?? 'the first album that it is in'}.`
                : 'Each stays where it is too, and is stored once.'}
            </p>
          </div>
        </AlbumDialog>
      )}
    </DialogButton>
  );
}

export function TakeOutButton({ chosen: photos, count, album }: Required<ArrangeProps>): ReactNode {
  return (
    <CommandButton
      icon={FolderMinus}
      disabled={count === 0}
      command="arrange.takeOut"
      input={{ album, photos }}
      onDone={(result) => reportArranged(result, 'taken out of')}
    >
      Take out
    </CommandButton>
  );
}

export function reportArranged({ album, changed, unchanged, failed }: Arranged, what: string): void {
  const done = `${formatCount(changed, 'item')} ${what} ${album}`;
  const [first] = failed;
  if (first) {
    const message = `${done}, but ${formatNumber(failed.length)} could not be`;
    toastFailure({ code: 'stale', message, advice: `${first.name}: ${first.reason}` });
  } else toast(done, unchanged > 0 ? `${formatNumber(unchanged)} needed no change.` : undefined);
}
