// A library cannot tell a clock that jumped from a long time unused. So it ages its trash only by the time
// that it has seen pass, and by a little for each gap.

import type { Clock, Gap } from './records.ts';
import type { Transaction } from './stores.ts';

export const DAY = 24 * 60 * 60 * 1000;

const READING_INTERVAL = DAY / 24;
/** A longer step between two readings is a gap. */
const LONGEST_STEP = 2 * DAY;
/** The most that a gap counts for, and only once the clock has run on for a day without going back. */
const GAP_CREDIT = 7 * DAY;

export const UNREAD_CLOCK: Clock = { readAt: 0, gaps: [] };

/** The clock with this reading taken. The same object if the last one is recent. */
export function withReading(clock: Clock, now: number): Clock {
  if (Math.abs(now - clock.readAt) < READING_INTERVAL) return clock;
  const gaps = clock.gaps
    .filter(({ from }) => from < now)
    .map(({ from, to }): Gap => ({ from, to: Math.min(to, now) }))
    .filter((gap) => creditOf(gap, now) < gap.to - gap.from);
  if (now - clock.readAt > LONGEST_STEP) gaps.push({ from: clock.readAt, to: now });
  return { readAt: now, gaps };
}

export async function takeReading(transaction: Transaction, now: number): Promise<void> {
  const before = await transaction.clock();
  const after = withReading(before, now);
  if (after !== before) await transaction.setClock(after);
}

/** The latest time since which this much has been seen to pass. */
export function timeAgo(clock: Clock, now: number, age: number): number {
  let time = now - age;
  for (const gap of withReading(clock, now).gaps.toReversed()) {
    const uncountedUntil = gap.to - creditOf(gap, now);
    if (uncountedUntil > time) time -= uncountedUntil - gap.from;
  }
  return time;
}

function creditOf({ from, to }: Gap, now: number): number {
  return now - to >= DAY ? Math.min(to - from, GAP_CREDIT) : 0;
}
