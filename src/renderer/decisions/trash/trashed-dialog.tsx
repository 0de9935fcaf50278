import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TrashRow } from '../../../shared/ipc/decisions.ts';
import { Button } from '../../components/button.tsx';
import { Facts } from '../../components/controls.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { Notice } from '../../components/states.tsx';
import { Thumbnail } from '../../components/thumbnail.tsx';
import { formatDate, formatMeasures } from '../../lib/format.ts';
import type { Restoring } from './restoring.tsx';
import { expiryOf } from './words.ts';

interface TrashedProps {
  row: TrashRow;
  restoring: Restoring;
  onClose(): void;
}

export function TrashedDialog({ row, restoring, onClose }: TrashedProps): ReactNode {
  const { key, album, name, why, lastCopy, version } = row;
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
            busy={restoring.isPending}
            onClick={() => restoring.restore({ search: '', chosen: { key } }, onClose)}
          >
            Restore
          </Button>
        </aside>
      </div>
    </Dialog>
  );
}
