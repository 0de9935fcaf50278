import type { ReactNode } from 'react';
import type { Failure } from '../../shared/ipc/call.ts';
import { Notice } from '../components/states.tsx';

/** A failure inside a dialog, beside what the person typed. */
export function Failed({ failure }: { failure: Failure | null }): ReactNode {
  return (
    failure && (
      <Notice tone="danger">
        {failure.message} {failure.advice}
      </Notice>
    )
  );
}
