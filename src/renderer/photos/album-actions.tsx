import { Download, FolderPen, FolderPlus, FolderX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { parentOf } from '../../shared/album-path.ts';
import { IconButton } from '../components/button.tsx';
import { ConfirmCommand, DialogButton } from '../components/dialog.tsx';
import { call, useCommand } from '../lib/calls.ts';
import { replaceRoute, useRoute } from '../lib/route.ts';
import { toast } from '../lib/toasts.ts';
import { AlbumDialog } from './album-dialog.tsx';
import { reportExport } from './export-button.tsx';

export function NewAlbumButton({ parent }: { parent?: string }): ReactNode {
  async function create(typed: string): Promise<void> {
    const album = await call('arrange.create', typed);
    toast(`${album} created`);
  }
  const initial = parent === undefined ? '' : `${parent}/`;
  return (
    <DialogButton icon={FolderPlus} label="New album…">
      {(close) => (
        <AlbumDialog title="New album" action="Create" initial={initial} onSubmit={create} onClose={close} />
      )}
    </DialogButton>
  );
}

const MERGING = {
  notice: 'There is already such an album. The two become one, and that cannot be undone in one step.',
  action: 'Merge',
};

/** What can be done to the album that the screen shows. */
export function AlbumActions({ album }: { album: string }): ReactNode {
  const route = useRoute();
  const [asking, setAsking] = useState<'rename' | 'remove'>();
  const close = (): void => setAsking(undefined);
  const exporting = useCommand('photos.exportAlbum', (result) => result && reportExport(result));
  function removed(): void {
    toast(`${album} removed`, 'No photo was deleted.');
    replaceRoute({ screen: 'albums', album: parentOf(album) });
  }
  async function rename(typed: string, merge: boolean): Promise<void> {
    const { to } = await call('arrange.rename', { from: album, to: typed, merge });
    replaceRoute({ screen: route.screen === 'photos' ? 'photos' : 'albums', album: to });
  }
  return (
    <>
      <IconButton icon={FolderPen} label="Rename or move album" onClick={() => setAsking('rename')} />
      <IconButton
        icon={Download}
        label="Export album"
        busy={exporting.isPending}
        onClick={() => exporting.mutate(album)}
      />
      <IconButton icon={FolderX} label="Remove album" onClick={() => setAsking('remove')} />
      {asking === 'rename' && (
        <AlbumDialog
          title="Rename or move album"
          action="Save"
          initial={album}
          ifTaken={MERGING}
          onSubmit={rename}
          onClose={close}
        >
          <p className="soft">
            Its subalbums go with it, and phones that back up to it follow. Nothing on a phone is renamed.
          </p>
        </AlbumDialog>
      )}
      {asking === 'remove' && (
        <ConfirmCommand
          title={`Remove ${album}?`}
          action="Remove"
          command="arrange.remove"
          input={album}
          onDone={removed}
          onClose={close}
        >
          Its subalbums go too. No photo is deleted: an album can be removed only if every photo in it is in
          another album as well.
        </ConfirmCommand>
      )}
    </>
  );
}
