import { keepPreviousData } from '@tanstack/react-query';
import { Feather, FolderOpen, HardDrive, History, type LucideIcon, Smartphone } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PhoneCopy, PhotoDetails } from '../../../shared/ipc/photos.ts';
import { albumsOf, headOf, isLive, onlySha1Of } from '../../../shared/photo.ts';
import { Button } from '../../components/button.tsx';
import { Facts } from '../../components/controls.tsx';
import { Notice } from '../../components/states.tsx';
import { Versions } from '../../decisions/index.tsx';
import { useAnswer, useCommand } from '../../lib/calls.ts';
import { formatDate, formatMeasures, formatSize } from '../../lib/format.ts';
import { ExportButton } from '../export-button.tsx';
import { SendButton } from '../send-button.tsx';

const HOLDS: Record<PhoneCopy['holds'], string> = {
  original: 'Original',
  preview: 'Preview',
  'other-version': 'Another version',
};

/** A library photo: its facts, where each copy is, and what can be done with it. */
export function Details({ photoId, shownAs }: { photoId: string; shownAs: string }): ReactNode {
  const { data, error } = useAnswer('photos.details', photoId, { placeholderData: keepPreviousData });
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  if (!data) return null;
  const { photo } = data;
  const version = headOf(photo);
  const facts = {
    Taken: formatDate(photo.takenAt),
    Size: formatMeasures(version),
    'Name in the library': photo.name !== shownAs && photo.name,
    'Backed up': `${formatDate(version.createdAt)}, from ${version.source}`,
  };
  return (
    <>
      {version.damaged && (
        <Notice tone="danger">
          The library’s copy is damaged. Syncing a phone that has the original mends it.
        </Notice>
      )}
      <Facts facts={facts} />
      <Copies {...data} />
      <Facts facts={{ 'SHA-256': !onlySha1Of(version) && <code>{version.sha256}</code> }} />
      <Actions key={photo.id} {...data} />
    </>
  );
}

function Copies({ photo, copies }: PhotoDetails): ReactNode {
  const { damaged, state } = headOf(photo);
  const away = state === 'purged' ? 'Deleted for good' : 'In the trash';
  const condition = damaged ? 'Damaged' : 'Original';
  return (
    <section aria-label="Where it is">
      <h3 className="soft small viewer-label">Where it is</h3>
      <ul className="viewer-copies">
        <Place icon={HardDrive} name="Your library">
          {isLive(photo) ? `${condition} in ${albumsOf(photo).join(', ') || 'no album'}` : away}
        </Place>
        {copies.map(({ phoneName, path, size, holds }, position) => (
          <Place key={position} icon={holds === 'preview' ? Feather : Smartphone} name={phoneName}>
            {HOLDS[holds]}, {formatSize(size)}, at {path}
          </Place>
        ))}
      </ul>
    </section>
  );
}

function Place({
  icon: Icon,
  name,
  children,
}: {
  icon: LucideIcon;
  name: string;
  children: ReactNode;
}): ReactNode {
  return (
    <li>
      <Icon />
      <div className="grow selectable">
        <strong>{name}</strong> <p className="soft small">{children}</p>
      </div>
    </li>
  );
}

function Actions({ photo, inFolder }: PhotoDetails): ReactNode {
  const [showingVersions, setShowingVersions] = useState(false);
  const show = useCommand('photos.show');
  const chosen = { photoId: photo.id };
  return (
    <div className="viewer-actions">
      {isLive(photo) && <SendButton chosen={chosen} count={1} />}
      {isLive(photo) && <ExportButton chosen={chosen} />}
      {inFolder && (
        <Button icon={FolderOpen} onClick={() => show.mutate(photo.id)}>
          Show in folder
        </Button>
      )}
      <Button icon={History} onClick={() => setShowingVersions(true)}>
        Versions{photo.versions.length > 1 && <span className="soft figure"> {photo.versions.length}</span>}
      </Button>
      {showingVersions && <Versions photoId={photo.id} onClose={() => setShowingVersions(false)} />}
    </div>
  );
}
