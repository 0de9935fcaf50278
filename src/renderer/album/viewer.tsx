import { ChevronLeft, ChevronRight, History } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { Filter, Tile } from '../../shared/ipc/plans.ts';
import { headOf } from '../../shared/photo.ts';
import { Button, IconButton } from '../components/button.tsx';
import { Facts } from '../components/controls.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Badge, Loaded } from '../components/states.tsx';
import { Thumbnail } from '../components/thumbnail.tsx';
import { Versions } from '../decisions/index.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatDate, formatNumber, formatSize } from '../lib/format.ts';
import { standingOf } from './words.ts';

interface ViewerProps {
  place: { phoneId: string; album: string };
  filter: Filter;
  start: number;
  onClose(): void;
}

export function Viewer({ place, filter, start, onClose }: ViewerProps): ReactNode {
  const [index, setIndex] = useState(start);
  const [versionsOf, setVersionsOf] = useState<string>();
  const page = useAnswer(
    'plans.tiles',
    { ...place, filter, offset: index, limit: 1 },
    { placeholderData: (previous) => previous },
  );
  const total = page.data?.total ?? 0;
  const tile = page.data?.items[0];
  const step = (by: number): void => setIndex(Math.max(0, Math.min(total - 1, index + by)));
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === 'ArrowLeft' || key === 'ArrowRight') step(key === 'ArrowLeft' ? -1 : 1);
  };

  const content = tile && (
    <div className="viewer">
      <div className="viewer-picture">
        <Thumbnail picture={tile.picture} name={tile.name} size="large" />
      </div>
      <aside className="stack" aria-label="Details">
        <Details tile={tile} onVersions={setVersionsOf} />
        <div className="row viewer-steps">
          <IconButton variant="secondary" icon={ChevronLeft} label="Previous" onClick={() => step(-1)} />
          <span className="soft figure">
            {formatNumber(index + 1)} of {formatNumber(total)}
          </span>
          <IconButton variant="secondary" icon={ChevronRight} label="Next" onClick={() => step(1)} />
        </div>
      </aside>
    </div>
  );
  return (
    <>
      <Dialog title={tile?.name ?? 'Photo'} size="full" onClose={onClose} onKeyDown={onKeyDown}>
        <Loaded answer={page}>{() => content}</Loaded>
      </Dialog>
      {versionsOf && <Versions photoId={versionsOf} onClose={() => setVersionsOf(undefined)} />}
    </>
  );
}

function Details({ tile, onVersions }: { tile: Tile; onVersions(photoId: string): void }): ReactNode {
  const { label, text, tone, icon } = standingOf(tile);
  const photo = useAnswer('plans.photo', tile.photoId ?? '', { enabled: tile.photoId !== null }).data;
  const version = photo && headOf(photo);
  const facts = {
    Taken: photo && formatDate(photo.takenAt),
    Modified: !photo && formatDate(tile.mtime * 1000),
    Dimensions: version?.width && `${version.width} × ${version.height}`,
    'On the phone': tile.file && `${formatSize(tile.file.size)} in ${tile.album}`,
    'In the library': photo && version && `${formatSize(version.size)} in ${photo.album}`,
    'Name in the library': photo?.name !== tile.name && photo?.name,
    'SHA-256': version && <code>{version.sha256}</code>,
  };
  return (
    <>
      <Badge tone={tone} icon={icon}>
        {label}
      </Badge>
      <p>
        {text} {tile.note}
      </p>
      <Facts facts={facts} />
      {photo && (
        <Button icon={History} onClick={() => onVersions(photo.id)}>
          Versions
        </Button>
      )}
    </>
  );
}
