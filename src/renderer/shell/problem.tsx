import { CircleAlert, FolderX, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../shared/ipc/app.ts';
import type { Failure } from '../../shared/ipc/call.ts';
import { Button } from '../components/button.tsx';
import { EmptyState } from '../components/states.tsx';
import { formatFailure } from '../lib/format.ts';
import { LibraryRemedies } from '../settings/choose-library.tsx';

const TITLES: Partial<Record<Failure['code'], string>> = {
  busy: 'Albumen is already at work',
  'newer-format': 'This needs a newer Albumen',
  'library-unavailable': 'Your library can’t be opened',
};

function titleOf(failure: Failure): string {
  return TITLES[failure.code] ?? 'Albumen can’t start';
}

export function HomeProblem({ failure, onRetry }: { failure: Failure; onRetry(): void }): ReactNode {
  const actions = (
    <Button variant="primary" onClick={onRetry}>
      Try again
    </Button>
  );
  const icon = failure.code === 'busy' ? Lock : CircleAlert;
  return (
    <EmptyState icon={icon} tone="danger" title={titleOf(failure)} actions={actions}>
      {formatFailure(failure)}
    </EmptyState>
  );
}

export function LibraryProblem({ failure, status }: { failure: Failure; status: Status }): ReactNode {
  const actions = <LibraryRemedies failure={failure} library={status.library} />;
  return (
    <EmptyState icon={FolderX} tone="danger" title={titleOf(failure)} actions={actions}>
      {formatFailure(failure)}
    </EmptyState>
  );
}
