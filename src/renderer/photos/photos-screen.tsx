import './photos.css';
import { keepPreviousData } from '@tanstack/react-query';
import { Images, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PhotoQuery } from '../../shared/ipc/photos.ts';
import { Button } from '../components/button.tsx';
import { SearchField, Segmented } from '../components/controls.tsx';
import { Page } from '../components/page.tsx';
import { EmptyState, Loaded } from '../components/states.tsx';
import { useAnswer } from '../lib/calls.ts';
import { go, useKeptState } from '../lib/route.ts';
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
  const query = { search: search.trim(), kind, album };
  const timeline = useAnswer('photos.timeline', query, { placeholderData: keepPreviousData });
  // Until the new result arrives, an empty one is the last search's, and does not mean an empty library.
  const narrowed = query.search !== '' || kind !== 'all' || timeline.isPlaceholderData;
  const actions = (narrowed || timeline.data?.count !== 0) && (
    <>
      <SearchField
        label="Search by name or date"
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
      Try a part of a file’s name, a year, a month such as “may 2024”, or a day such as “2024-05-17”.
    </EmptyState>
  ) : (
    <EmptyLibrary title={album === undefined ? 'No photos yet' : 'This album is empty'} />
  );
  return (
    <Page
      title={album === undefined ? 'Photos' : albumTitle(album)}
      actions={actions}
      onBack={album === undefined ? undefined : () => go({ screen: 'albums' })}
    >
      <Loaded answer={timeline} label="Opening your library…">
        {(data) =>
          data.count === 0 ? nothing : <TimelineView timeline={data} query={JSON.stringify(query)} />
        }
      </Loaded>
    </Page>
  );
}

/** Immich keeps photos that are in no album. */
export function albumTitle(album: string): string {
  return album || 'No album';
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
