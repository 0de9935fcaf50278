import './states.css';
import { Cable, CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Failure } from '../../shared/ipc/call.ts';
import { useCommand } from '../lib/calls.ts';
import { formatFailure } from '../lib/format.ts';
import { Button, Spinner } from './button.tsx';
import { DebuggingButton } from './debugging-button.tsx';

export type Tone = 'neutral' | 'accent' | 'good' | 'warning' | 'danger';

interface Message {
  tone?: Tone;
  icon?: LucideIcon;
  actions?: ReactNode;
  children?: ReactNode;
}

export function ToneIcon({ icon: Icon, tone = 'neutral' }: { icon: LucideIcon; tone?: Tone }): ReactNode {
  return (
    <span className="emblem" data-tone={tone}>
      <Icon />
    </span>
  );
}

/** Fills the space where there is nothing to list. */
export function EmptyState({
  icon = Info,
  tone,
  title,
  actions,
  children,
}: Message & { title: string }): ReactNode {
  return (
    <div className="state" role={tone === 'danger' ? 'alert' : undefined}>
      <ToneIcon icon={icon} tone={tone} />
      <h2 className="selectable">{title}</h2>
      {children && <div className="soft selectable">{children}</div>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

interface RetryProps {
  failure: Failure;
  onRetry(): void;
}

export function RetryButton({ failure, onRetry }: RetryProps): ReactNode {
  // Reopening the library either fixes the error or leads to the screen that can.
  const reopen = useCommand('library.reopen', () => onRetry());
  const retry = (): void => (failure.code === 'library-unavailable' ? reopen.mutate(undefined) : onRetry());
  return <Button onClick={retry}>Try again</Button>;
}

const FAILURE_TITLES: Record<Failure['code'], string> = {
  misuse: 'Something needs correcting',
  busy: 'Albumen is busy',
  'newer-format': 'This needs a newer Albumen',
  'phone-unavailable': 'The phone or folder can’t be reached',
  'needs-debugging': 'This needs USB debugging',
  'phone-full': 'There is no room',
  'file-unavailable': 'A file can’t be read or written',
  stale: 'This is out of date',
  'name-taken': 'That name is taken',
  'library-unavailable': 'Your library can’t be reached',
  'library-full': 'Your library is full',
  'copy-unavailable': 'A second copy can’t be used',
  'home-unavailable': 'Albumen’s own folder can’t be used',
  damaged: 'A stored file is damaged',
  transient: 'This was interrupted',
  unexpected: 'This can’t be shown',
};

export function ErrorState({ failure, onRetry }: RetryProps): ReactNode {
  if (failure.code === 'needs-debugging') {
    return (
      <EmptyState
        icon={Cable}
        title="This needs USB debugging"
        actions={<DebuggingButton variant="primary" />}
      >
        {failure.message}
      </EmptyState>
    );
  }
  const actions = <RetryButton failure={failure} onRetry={onRetry} />;
  return (
    <EmptyState icon={CircleAlert} tone="danger" title={FAILURE_TITLES[failure.code]} actions={actions}>
      {formatFailure(failure)}
    </EmptyState>
  );
}

/** Appears only if the wait is long enough to notice. */
export function Loading({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <div className="state loading soft" role="status">
      <Spinner />
      {label}
    </div>
  );
}

interface LoadedProps<Data> {
  /** From `useAnswer` or `usePaged`. */
  answer: { data: Data | undefined; error: Failure | null; refetch(): unknown };
  label?: string;
  /** Shown in place of a paged list that has no rows. */
  empty?: ReactNode;
  children(data: Data): ReactNode;
}

/** Shows a spinner, then the error or the content. */
export function Loaded<Data>({ answer, label, empty, children }: LoadedProps<Data>): ReactNode {
  if (answer.error) return <ErrorState failure={answer.error} onRetry={answer.refetch} />;
  if (answer.data === 0 && empty) return empty;
  return answer.data === undefined ? <Loading label={label} /> : children(answer.data);
}

/** A strip of explanation or warning above a screen's content. */
export function Notice({ tone = 'neutral', icon, actions, children }: Message): ReactNode {
  const urgent = tone === 'warning' || tone === 'danger';
  const Icon = icon ?? (urgent ? TriangleAlert : tone === 'good' ? CircleCheck : Info);
  return (
    <div className="notice" data-tone={tone} role={urgent ? 'alert' : 'note'}>
      <Icon />
      <div className="grow selectable">{children}</div>
      {actions}
    </div>
  );
}

/** A failure inside a dialog, beside what the person typed. */
export function Failed({ failure }: { failure: Failure | null }): ReactNode {
  return failure && <Notice tone="danger">{formatFailure(failure)}</Notice>;
}

export function Badge({ tone = 'neutral', icon: Icon, children }: Omit<Message, 'actions'>): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
