import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TrashRow } from '../../../shared/ipc/decisions.ts';
import { Button } from '../../components/button.tsx';
import { Facts } from '../../components/controls.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { Notice } from '../../components/states.tsx';
import { Thumbnail } from '../../components/thumbnail.tsx';
import { useCommand } from '../../lib/calls.ts';
import { formatDate, formatMeasures } from '../../lib/format.ts';
import { expiryOf, toastRestored } from './words.ts';

export function TrashedDialog({ row, onClose }: { row: TrashRow; onClose(): void }): ReactNode {
  const { key, album, name, why, whole, lastCopy, version } = row;
  const restore = useCommand('trash.restore', toastRestored);
  const facts = {
    Album: album,
    File: formatMeasures(version),
    'In the trash since': version.trash && formatDate(version.trash.trashedAt),
    Expiry: expiryOf(row),
    'SHA-256': <code>{version.sha256}</code>,
  };
  return (
    <Dialog title={name} size="full" onClose={onClose}>
      <div className="viewer">
        <Thumbnail picture={version.picture} name={name} size="large" />
        <aside className="stack" aria-label="Details">
          <p>{why}</p>
          {lastCopy && <Notice tone="warning">This is the last copy: a phone has only its preview.</Notice>}
          <Facts facts={facts} />
          <Button
            variant="primary"
            icon={Undo2}
            busy={restore.isPending}
            onClick={() => restore.mutate({ search: '', chosen: { key } }, { onSettled: onClose })}
          >
            Restore
          </Button>
          {!whole && <p className="soft small">It comes back as a photo of its own. Nothing is replaced.</p>}
        </aside>
      </div>
    </Dialog>
  );
}
