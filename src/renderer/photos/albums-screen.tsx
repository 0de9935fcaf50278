import type { ReactNode } from 'react';
import type { LibraryAlbum } from '../../shared/ipc/photos.ts';
import { Page } from '../components/page.tsx';
import { Loaded } from '../components/states.tsx';
import { Thumbnail } from '../components/thumbnail.tsx';
import { VirtualGrid } from '../components/virtual.tsx';
import { formatMonth, formatTally } from '../lib/format.ts';
import { usePaged } from '../lib/paged.ts';
import { go } from '../lib/route.ts';
import { albumTitle, EmptyLibrary } from './photos-screen.tsx';

const CARDS = { minWidth: 196, gap: 20, height: (width: number): number => width * 0.75 + 70 };

export function AlbumsScreen(): ReactNode {
  const albums = usePaged('photos.albums', {});
  return (
    <Page title="Albums">
      <Loaded answer={albums} label="Opening your library…" empty={<EmptyLibrary title="No albums yet" />}>
        {() => (
          <VirtualGrid aria-label="Albums" paged={albums} layout={CARDS}>
            {(album) => <LibraryAlbumCard {...album} />}
          </VirtualGrid>
        )}
      </Loaded>
    </Page>
  );
}

function LibraryAlbumCard({ name, count, size, since, newest }: LibraryAlbum): ReactNode {
  const span = new Set([since, newest.takenAt].map((time) => formatMonth(time, 'short')));
  return (
    <button type="button" className="album-card" onClick={() => go({ screen: 'photos', album: name })}>
      <span className="album-cover">
        <Thumbnail picture={newest.picture} name={newest.name} />
      </span>
      <strong className="clip">{albumTitle(name)}</strong>{' '}
      <span className="clip soft small">{formatTally({ count, size })}</span>{' '}
      <span className="clip soft small">{[...span].join(' – ')}</span>
    </button>
  );
}
