import { keepPreviousData } from '@tanstack/react-query';
import { HardDrive } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status as AppStatus } from '../../shared/ipc/app.ts';
import { percentDone } from '../../shared/ipc/run-state.ts';
import type { Status } from '../../shared/status.ts';
import { Button } from '../components/button.tsx';
import { Thumbnail } from '../components/thumbnail.tsx';
import { useAnswer, useCommand } from '../lib/calls.ts';
import { formatCount, formatSize } from '../lib/format.ts';
import { go } from '../lib/route.ts';
import { useTask } from '../settings/tasks.tsx';
import { When } from './parts.tsx';

const NEWEST = 12;

interface LibraryCardProps {
  library: Status['library'];
  place: AppStatus['library'];
  /** Its problems and advice. */
  children: ReactNode;
}

export function LibraryCard({ library, place, children }: LibraryCardProps): ReactNode {
  const { count = 0, size = 0, verifiedAt = null, archived } = library ?? {};
  const holds = count === 0 ? 'Empty' : `${formatCount(count, 'item')}, ${formatSize(size)}`;
  return (
    <section className="card home-card" aria-label="Your library">
      <header>
        <HardDrive />
        <div className="grow">
          <h2>Your library</h2>
          <p className="soft small dotted">
            <span>{library ? holds : 'Away'}</span>
            {archived && <span>{formatCount(archived, 'is', 'are')} only in archives</span>}
            {count > 0 && <When what="Verified" at={verifiedAt} />}
            <span title={place.location}>{placeOf(place)}</span>
          </p>
        </div>
        {count > 0 && <VerifyButton />}
      </header>
      {count > 0 && <Newest />}
      {children}
    </section>
  );
}

function Newest(): ReactNode {
  const kept = { placeholderData: keepPreviousData };
  const listKey = useAnswer('photos.timeline', { search: '', kind: 'all' }, kept).data?.listKey ?? '';
  const page = useAnswer(
    'photos.page',
    { listKey, offset: 0, limit: NEWEST },
    { ...kept, enabled: listKey !== '' },
  );
  return (
    <button
      type="button"
      className="newest"
      aria-label="Browse the library"
      onClick={() => go({ screen: 'photos' })}
    >
      {page.data?.items.map(({ photoId, picture, name }) => (
        <Thumbnail key={photoId} picture={picture} name={name} />
      ))}
    </button>
  );
}

function placeOf({ location, onServer }: AppStatus['library']): string {
  if (onServer) return `On ${new URL(location).host}`;
  return `In the folder ${location.split(/[\\/]/).at(-1) || location}`;
}

function VerifyButton(): ReactNode {
  const start = useCommand('task.start');
  const task = useTask('verify');
  const underWay = task?.result === null;
  return (
    <Button
      busy={underWay}
      title="Rereads every original and compares it with its fingerprint"
      onClick={() => start.mutate('verify')}
    >
      {underWay ? `Verifying, ${percentDone(task)}%` : 'Verify now'}
    </Button>
  );
}
