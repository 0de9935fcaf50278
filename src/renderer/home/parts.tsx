import { ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useReducer } from 'react';
import type { Tone } from '../components/states.tsx';
import { formatDate, formatRelative } from '../lib/format.ts';
import { go, type Route } from '../lib/route.ts';

/** A problem at the foot of a card, linking to the screen that deals with it. */
export function IssueLink({ tone, to, children }: { tone: Tone; to: Route; children: ReactNode }): ReactNode {
  return (
    <button type="button" className="concern" onClick={() => go(to)}>
      <span className="lamp" data-tone={tone} />
      <span className="grow">{children}</span>
      <ChevronRight />
    </button>
  );
}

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
