import { Check, EyeOff, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AlbumRow, PhoneView } from '../../shared/ipc/phones.ts';
import type { Overview } from '../../shared/ipc/plans.ts';
import { Badge } from '../components/states.tsx';
import { Thumbnail } from '../components/thumbnail.tsx';
import { useAnswer } from '../lib/calls.ts';
import { formatNumber, formatTally } from '../lib/format.ts';
import { go } from '../lib/route.ts';

interface AlbumCardProps {
  phone: PhoneView;
  album: AlbumRow;
  onLink(): void;
}

export function AlbumCard({ phone, album, onLink }: AlbumCardProps): ReactNode {
  const place = { phoneId: phone.id, album: album.path };
  const cover = useAnswer('albums.cover', place).data;
  const overview = useAnswer('plans.overview', place, { enabled: album.link !== null }).data;
  return (
    <button
      type="button"
      className="album-card"
      title={album.path}
      onClick={album.link ? () => go({ screen: 'album', ...place }) : onLink}
    >
      <span className="album-cover" aria-hidden>
        {cover && <Thumbnail {...cover} />}
      </span>
      <strong className="clip">{album.label}</strong>
      <span className="soft small clip">{formatTally(album)}</span>
      {album.link ? (
        overview && <AlbumBadge overview={overview} />
      ) : (
        <Badge icon={album.leftOut ? EyeOff : Plus}>{album.leftOut ? 'Left out' : 'Link to back up'}</Badge>
      )}
    </button>
  );
}

function AlbumBadge({ overview }: { overview: Overview }): ReactNode {
  if (overview.allBackedUp) {
    return (
      <Badge tone="good" icon={Check}>
        Backed up
      </Badge>
    );
  }
  const { count } = overview.phoneOnly;
  return count > 0 && overview.actions > 0 ? (
    <Badge tone="accent">{formatNumber(count)} to back up</Badge>
  ) : (
    <Badge tone="warning">Needs a look</Badge>
  );
}
