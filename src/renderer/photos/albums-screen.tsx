import { Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { parentOf } from '../../shared/album-path.ts';
import type { LibraryAlbum } from '../../shared/ipc/photos.ts';
import { Page } from '../components/page.tsx';
import { Loaded } from '../components/states.tsx';
import { Thumbnail } from '../components/thumbnail.tsx';
import { VirtualGrid } from '../components/virtual.tsx';
import { formatCount, formatMonth, formatTally } from '../lib/format.ts';
import { usePaged } from '../lib/paged.ts';
import { go } from '../lib/route.ts';
import { AlbumActions, NewAlbumButton } from './album-actions.tsx';
import { albumHeading, EmptyLibrary } from './photos-screen.tsx';

const CARDS = { minWidth: 190, gap: 20, height: (width: number): number => width * 0.75 + 70 };

/** One level of the tree: the outermost albums, or those inside `album`. */
export function AlbumsScreen({ album }: { album?: string }): ReactNode {
  const albums = usePaged('photos.albums', { album });
  const actions = (
    <>
      {album !== undefined && <AlbumActions album={album} />}
      <NewAlbumButton parent={album} />
    </>
  );
  return (
    <Page
      {...(album === undefined ? { title: 'Albums' } : albumHeading(album))}
      actions={actions}
      onBack={album === undefined ? undefined : () => go({ screen: 'albums', album: parentOf(album) })}
    >
      <Loaded answer={albums} label="Opening your library…" empty={<EmptyLibrary title="No albums yet" />}>
        {() => (
          <VirtualGrid aria-label="Albums" paged={albums} layout={CARDS}>
            {(each) => <LibraryAlbumCard {...each} isWhole={each.path === album} />}
          </VirtualGrid>
        )}
      </Loaded>
    </Page>
  );
}

/** `isWhole`: it stands for all that the screen's own album holds. */
function LibraryAlbumCard(props: LibraryAlbum & { isWhole: boolean }): ReactNode {
  const { path, count, size, subalbums, since, newest, isWhole } = props;
  const span = new Set(
    since && newest ? [since, newest.takenAt].map((time) => formatMonth(time, 'short')) : [],
  );
  const opensLevel = subalbums > 0 && !isWhole;
  const contents = count > 0 ? formatTally({ count, size }) : 'Empty';
  return (
    <button
      type="button"
      className="album-card"
      onClick={() => go({ screen: opensLevel ? 'albums' : 'photos', album: path })}
    >
      <span className="album-cover" data-stacked={opensLevel} data-empty={!newest}>
        {newest ? <Thumbnail picture={newest.picture} name={newest.name} /> : <Folder />}
      </span>
      <strong className="clip">{isWhole ? 'All photos' : albumHeading(path).title}</strong>{' '}
      <span className="clip soft small">
        {opensLevel ? `${formatCount(subalbums, 'album')} · ${contents}` : contents}
      </span>{' '}
      <span className="clip soft small">{[...span].join(' – ')}</span>
    </button>
  );
}
