import './photos.css';
import { keepPreviousData } from '@tanstack/react-query';
import { Images, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { levelsOf, parentOf } from '../../shared/album-path.ts';
import type { PhotoQuery } from '../../shared/ipc/photos.ts';
import { Button } from '../components/button.tsx';
import { SearchField, Segmented } from '../components/controls.tsx';
import { Page } from '../components/page.tsx';
import { EmptyState, Loaded } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { go, useKeptState } from '../lib/route.ts';
import { AlbumActions } from './album-actions.tsx';
import { TimelineView } from './timeline.tsx';

const KINDS: { value: PhotoQuery['kind']; label: string }[] = [
  { value: 'all', label: 'All' },
  { value: 'photo', label: 'Photos' },
  { value: 'video', label: 'Videos' },
];

/** This filter is offered only when the route asked for it. */
const DAMAGED = { value: 'damaged', label: 'Damaged' } as const;

const EVERYTHING: PhotoQuery = { search: '', kind: 'all' };

interface PhotosScreenProps {
  album?: string;
  startWith?: PhotoQuery['kind'];
}

export function PhotosScreen({ album, startWith = 'all' }: PhotosScreenProps): ReactNode {
  const [{ search, kind }, setQuery] = useKeptState({ ...EVERYTHING, kind: startWith });
  const query = {
    search: search.trim(),
    locale: search ? Intl.DateTimeFormat().resolvedOptions().locale : undefined,
    kind,
    album,
  };
  const timeline = useAnswer('photos.timeline', query, { placeholderData: keepPreviousData });
  // Until the new result arrives, an empty one is the last search's, and does not mean an empty library.
  const narrowed = query.search !== '' || kind !== 'all' || timeline.isPlaceholderData;
  const filters = (narrowed || timeline.data?.count !== 0) && (
    <>
      <SearchField
        label="Name, album or date"
        value={search}
        onChange={(search) => setQuery({ search, kind })}
      />
      <Segmented
        label="Kind"
        value={kind}
        options={startWith === 'damaged' ? [...KINDS, DAMAGED] : KINDS}
        onChange={(kind) => setQuery({ search, kind })}
      />
    </>
  );
  const nothing = narrowed ? (
    <EmptyState
      icon={SearchX}
      title="Nothing matches"
      actions={<Button onClick={() => setQuery(EVERYTHING)}>Show everything</Button>}
    >
      Try a part of a file’s or an album’s name, a year, a month such as “may 2024”, or a day.
    </EmptyState>
  ) : album === undefined ? (
    <EmptyLibrary title="No photos yet" />
  ) : (
    <EmptyState
      icon={Images}
      title="This album is empty"
      actions={<Button onClick={() => go({ screen: 'photos' })}>Choose photos</Button>}
    >
      Select photos, then choose “Add to album”.
    </EmptyState>
  );
  const actions = (
    <>
      {filters}
      {album !== undefined && <AlbumActions album={album} />}
    </>
  );
  return (
    <Page
      {...(album === undefined ? { title: 'Photos' } : albumHeading(album))}
      actions={actions}
      onBack={album === undefined ? undefined : () => go({ screen: 'albums', album: parentOf(album) })}
    >
      <Loaded answer={timeline} label="Opening your library…">
        {(data) =>
          data.count === 0 ? (
            nothing
          ) : (
            <TimelineView timeline={data} query={JSON.stringify(query)} album={album} />
          )
        }
      </Loaded>
    </Page>
  );
}

export function albumHeading(album: string): { title: string; subtitle?: string } {
  const levels = levelsOf(album);
  const title = levels.pop() || 'No album';
  return { title, subtitle: levels.length > 0 ? `In ${levels.join(' › ')}` : undefined };
}

export function EmptyLibrary({ title }: { title: string }): ReactNode {
  const actions = (
    <Button variant="primary" onClick={() => go({ screen: 'home' })}>
      Back up a phone
    </Button>
  );
  return (
    <EmptyState icon={Images} title={title} actions={actions}>
      Whatever you back up appears here, from every phone.
    </EmptyState>
  );
}
