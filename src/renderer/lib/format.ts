import { DateTime, Duration } from 'luxon';
import prettyBytes from 'pretty-bytes';
import type { Failure, Tally } from '../../shared/ipc/call.ts';
import type { Version } from '../../shared/photo.ts';

const locale = 'en';
/** Made on first use, since it loads the calendar's data. */
let dates: Intl.DateTimeFormat | undefined;

export function formatSize(bytes: number): string {
  return prettyBytes(bytes, { maximumFractionDigits: bytes < 1e6 ? 0 : 1, nonBreakingSpace: true });
}

export function formatNumber(count: number): string {
  return count.toLocaleString(locale);
}

/** `1 file`, `1,204 files`. */
export function formatCount(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

/** `12 items · 3.1 MB`. */
export function formatTally({ count, size }: Tally): string {
  return `${formatCount(count, 'item')} · ${formatSize(size)}`;
}

/** `4000 × 3000 · 3.1 MB`. */
export function formatMeasures({ width, height, size }: Pick<Version, 'width' | 'height' | 'size'>): string {
  return width ? `${width} × ${height} · ${formatSize(size)}` : formatSize(size);
}

export function formatFailure({ message, advice }: Failure): string {
  return `${message} ${advice}`;
}

/** Milliseconds since the epoch, or a wall-clock time in ISO 8601. */
export function formatDate(time: number | string): string {
  const date = new Date(time);
  dates ??= new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  // A file's own time can be anything.
  return Number.isNaN(date.getTime()) ? 'Unknown date' : dates.format(date);
}

/** `2024-05`, or any time in it, as `May 2024`. */
export function formatMonth(time: string, length: 'long' | 'short' = 'long'): string {
  return DateTime.fromISO(time.slice(0, 7), { locale }).toLocaleString({ month: length, year: 'numeric' });
}

export function formatTime(time: number): string {
  return new Date(time).toLocaleTimeString(undefined, { timeStyle: 'short' });
}

/** `just now`, `3 days ago`, `in 2 months`. */
export function formatRelative(time: number): string {
  if (Math.abs(Date.now() - time) < 60_000) return 'just now';
  return DateTime.fromMillis(time).toRelative({ locale }) ?? '';
}

/** `40 sec`, `1 hr, 5 min`. */
export function formatDuration(seconds: number): string {
  const rounded = seconds < 60 ? Math.max(1, Math.round(seconds)) : Math.round(seconds / 60) * 60;
  return Duration.fromObject({ seconds: rounded }, { locale }).rescale().toHuman({ unitDisplay: 'short' });
}

export { formatNames, nameOf } from '../../shared/names.ts';
