import { HardDrive } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../shared/ipc/app.ts';
import type { LibrarySafety } from '../../shared/ipc/photos.ts';
import { percentDone } from '../../shared/ipc/run-state.ts';
import { Button } from '../components/button.tsx';
import { Thumbnail } from '../components/thumbnail.tsx';
import { useCommand } from '../lib/calls.ts';
import { formatCount, formatSize } from '../lib/format.ts';
import { go } from '../lib/route.ts';
import { useSettings } from '../lib/settings.ts';
import { useTask } from '../settings/tasks.tsx';
import { IssueLink, When } from './parts.tsx';

interface LibraryCardProps {
  library: LibrarySafety;
  place: Status['library'];
  /** On all phones. Their originals are nowhere else. */
  previews: number;
}

export function LibraryCard({ library, place, previews }: LibraryCardProps): ReactNode {
  const { secondCopy } = useSettings();
  const { count, size, verifiedAt, damaged, conflicts, newest } = library;
  return (
    <section className="card home-card" aria-label="Your library">
      <header>
        <HardDrive />
        <div className="grow">
          <h2>Your library</h2>
          <p className="soft small clip dotted">
            <span>{count === 0 ? 'Empty' : `${formatCount(count, 'item')}, ${formatSize(size)}`}</span>
            {count > 0 && <When what="Verified" at={verifiedAt} />}
            <span title={place.location}>{placeOf(place)}</span>
          </p>
        </div>
        {count > 0 && <VerifyButton />}
      </header>
      {count > 0 && (
        <button
          type="button"
          className="newest"
          aria-label="Browse the library"
          onClick={() => go({ screen: 'photos' })}
        >
          {newest.map(({ photoId, picture, name }) => (
            <Thumbnail key={photoId} picture={picture} name={name} />
          ))}
        </button>
      )}
      {damaged > 0 && (
        <IssueLink tone="danger" to={{ screen: 'photos', kind: 'damaged' }}>
          {formatCount(damaged, 'original is', 'originals are')} damaged
        </IssueLink>
      )}
      {conflicts > 0 && (
        <IssueLink tone="accent" to={{ screen: 'decisions', page: 'conflicts' }}>
          {formatCount(conflicts, 'photo has', 'photos have')} rival edits to choose between
        </IssueLink>
      )}
      {previews > 0 && !secondCopy && !place.onServer && (
        <IssueLink tone="warning" to={{ screen: 'settings' }}>
          {formatCount(previews, 'preview has its', 'previews have their')} only original here. Keep a second
          copy on another disk
        </IssueLink>
      )}
    </section>
  );
}

function placeOf({ location, onServer }: Status['library']): string {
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
