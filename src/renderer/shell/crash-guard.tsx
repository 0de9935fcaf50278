import { Component, type ReactNode } from 'react';
import { explain } from '../../shared/errors.ts';
import type { Failure } from '../../shared/ipc/call.ts';
import { ErrorState } from '../components/states.tsx';

interface State {
  failure: Failure | null;
}

/** Keeps a fault in one screen from blanking the whole window. */
export class CrashGuard extends Component<{ children: ReactNode }, State> {
  override state: State = { failure: null };

  static getDerivedStateFromError(error: unknown): State {
    const message = `This screen could not be drawn (${explain(error)}).`;
    return { failure: { code: 'unexpected', message, advice: 'Your photos are not affected.' } };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    if (!failure) return this.props.children;
    return <ErrorState failure={failure} onRetry={() => this.setState({ failure: null })} />;
  }
}
