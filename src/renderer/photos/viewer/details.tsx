import { keepPreviousData } from '@tanstack/react-query';
import {
  Archive,
  Copy,
  Feather,
  FolderOpen,
  HardDrive,
  History,
  type LucideIcon,
  Pencil,
  Smartphone,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PhotoDetails } from '../../../shared/ipc/photos.ts';
import { albumsOf, headOf, isLive, onlySha1Of, type Photo } from '../../../shared/photo.ts';
import type { Place } from '../../../shared/status.ts';
import { wordState } from '../../../shared/status-words.ts';
import { Button } from '../../components/button.tsx';
import { CommandButton } from '../../components/command-button.tsx';
import { Facts } from '../../components/controls.tsx';
import { RepairButton } from '../../components/repair-button.tsx';
import { Notice } from '../../components/states.tsx';
import { Versions } from '../../decisions/index.tsx';
import { useAnswer, useCommand } from '../../lib/calls.ts';
import { formatDate, formatFailure, formatMeasures, formatRelative } from '../../lib/format.ts';
import { AddToAlbumButton } from '../arrange-button.tsx';
import { ExportButton } from '../export-button.tsx';
import { SendButton } from '../send-button.tsx';

/** A library photo: its facts, where each copy is, and what can be done with it. */
export function Details({ photoId, shownAs }: { photoId: string; shownAs: string }): ReactNode {
  const { data, error } = useAnswer('photos.details', photoId, { placeholderData: keepPreviousData });
  if (error) return <Notice tone="danger">{formatFailure(error)}</Notice>;
  if (!data) return null;
  const { photo, sidecars } = data;
  const version = headOf(photo);
  const facts = {
    Taken: formatDate(photo.takenAt),
    Size: formatMeasures(version),
    Sidecars: sidecars.length > 0 && sidecars.map(({ name }) => name).join(', '),
    'Name in the library': photo.name !== shownAs && photo.name,
    [version.archived ? 'Catalogued' : 'Backed up']:
      `${formatDate(version.createdAt)}, from ${version.source}`,
  };
  return (
    <>
      {version.damaged && version.archived && (
        <Notice tone="danger">
          Its file in the archive has gone or changed. Scan the archive in Settings, to find it or get it
          back.
        </Notice>
      )}
      {version.damaged && !version.archived && (
        <Notice tone="danger" actions={<RepairButton />}>
          The library’s copy is damaged.
        </Notice>
      )}
      <Facts facts={facts} />
      <Places photo={photo} />
      <Facts facts={{ 'SHA-256': !onlySha1Of(version) && <code>{version.sha256}</code> }} />
      <Actions key={photo.id} {...data} />
    </>
  );
}

const ICONS: Record<Place['kind'], LucideIcon> = {
  library: HardDrive,
  archive: Archive,
  copy: Copy,
  phone: Smartphone,
};

/** Lets a line end after a slash, rather than inside a name. */
function breakable(path: string): ReactNode {
  return path.split(/(?<=[/\\])/).flatMap((part, position) => [part, <wbr key={position} />]);
}

function Places({ photo }: { photo: Photo }): ReactNode {
  const { data: places, error } = useAnswer('photos.places', photo.id, { gcTime: 0 });
  const albums = albumsOf(photo).join(', ') || 'no album';
  const whereIn = ({ kind, state, location }: Place): ReactNode => {
    if (kind !== 'library') return <>, at {breakable(location)}</>;
    return state === 'original' || state === 'damaged' ? ` in ${albums}` : '';
  };
  return (
    <section aria-label="Where it is" aria-busy={!places && !error}>
      <h3 className="soft small viewer-label">Where it is</h3>
      {!places && <p className="soft small">{error?.message ?? 'Checking…'}</p>}
      <ul className="viewer-copies">
        {places?.map((place, position) => {
          const Icon = place.state === 'preview' ? Feather : ICONS[place.kind];
          return (
            <li key={position}>
              <Icon />
              <div className="grow selectable">
                <strong>{place.name}</strong>{' '}
                <p
                  className={place.state === 'original' || place.state === 'preview' ? 'soft small' : 'small'}
                >
                  {wordState(place)}
                  {whereIn(place)}
                </p>
                {place.hashedAt !== null && (
                  <p className="soft small" title={formatDate(place.hashedAt)}>
                    {' '}
                    Bytes checked {formatRelative(place.hashedAt)}
                  </p>
                )}
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

function Actions({ photo, inFolder }: PhotoDetails): ReactNode {
  const [showingVersions, setShowingVersions] = useState(false);
  const show = useCommand('photos.show');
  const chosen = { photoId: photo.id };
  return (
    <div className="viewer-actions">
      {isLive(photo) && <SendButton chosen={chosen} count={1} />}
      {isLive(photo) && <AddToAlbumButton chosen={chosen} count={1} />}
      {isLive(photo) && <ExportButton chosen={chosen} />}
      {inFolder && (
        <CommandButton icon={Pencil} command="photos.edit" input={photo.id}>
          Open in editor
        </CommandButton>
      )}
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
