import { type ReactNode, useEffect, useReducer } from 'react';
import { formatDate, formatRelative } from '../lib/format.ts';

/** `Checked 3 days ago`, or `Never checked`. */
export function When({ what, at }: { what: string; at: number | null }): ReactNode {
  if (at === null) return <span>Never {what.toLowerCase()}</span>;
  return (
    <span title={formatDate(at)}>
      {what} {formatRelative(at)}
    </span>
  );
}

/** Draws again each minute, so that “just now” does not stay on a window left open. */
export function useMinutes(): void {
  const [, tick] = useReducer((minutes: number) => minutes + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, 60_000);
    return () => clearInterval(timer);
  }, []);
}
