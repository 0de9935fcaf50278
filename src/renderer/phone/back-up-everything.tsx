import type { ReactNode } from 'react';
import { EVERYTHING } from '../../shared/phone.ts';
import { Button } from '../components/button.tsx';
import { useCommand } from '../lib/calls.ts';
import { go } from '../lib/route.ts';

/** Links the whole phone, and opens the review of its backup. */
export function BackUpEverything({ phoneId, onLinked }: { phoneId: string; onLinked?(): void }): ReactNode {
  const link = useCommand('albums.link', () => {
    go({ screen: 'review', scope: { phoneId, goal: 'sync' } });
    onLinked?.();
  });
  return (
    <Button
      variant="primary"
      size="large"
      title="Every folder of photos and videos, now and later. You review it first."
      busy={link.isPending}
      onClick={() => link.mutate({ phoneId, album: EVERYTHING, options: {} })}
    >
      Back up everything
    </Button>
  );
}
