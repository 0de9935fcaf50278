import type { ReactNode } from 'react';
import type { FallbackProps } from 'react-error-boundary';
import { causeOf } from '../../shared/errors.ts';
import { ErrorState } from '../components/states.tsx';

/** Takes the place of a screen that threw, so that the rest of the window still works. */
export function CrashedScreen({ error, resetErrorBoundary }: FallbackProps): ReactNode {
  const message = `This screen could not be drawn (${causeOf(error)}).`;
  const failure = { code: 'unexpected', message, advice: 'Your photos are not affected.' } as const;
  return <ErrorState failure={failure} onRetry={resetErrorBoundary} />;
}
