import type { Settings } from '../../shared/settings.ts';
import { formatCount, formatNumber } from '../lib/format.ts';

interface Option<Value> {
  value: Value;
  label: string;
}

/** The usual values, and the present one: the command line can set any. */
function withCurrent(
  values: number[],
  current: number | null,
  label: (value: number) => string,
): Option<number>[] {
  return [...new Set(current === null ? values : [...values, current])]
    .sort((a, b) => a - b)
    .map((value) => ({ value, label: label(value) }));
}

export function keepDaysOptions(current: number): Option<number>[] {
  return withCurrent([0, 7, 14, 30, 90, 180, 365], current, (days) =>
    days === 0 ? 'Keep none' : `Last ${formatCount(days, 'day')}`,
  );
}

export function previewEdgeOptions(current: number): Option<number>[] {
  return withCurrent([1280, 1600, 2048, 2560, 3200], current, (edge) => `${formatNumber(edge)} pixels`);
}

export const SCREENSHOT_OPTIONS: Option<boolean>[] = [
  { value: false, label: 'Keep on the phone' },
  { value: true, label: 'Swap for previews' },
];

export const RAW_OPTIONS: Option<Settings['freeRaws']>[] = [
  { value: 'off', label: 'Keep on the phone' },
  { value: 'preview', label: 'Swap for previews' },
  { value: 'twin', label: 'Leave the JPEG' },
];

export function retentionOptions(current: number | null): Option<number | null>[] {
  return [
    { value: null, label: 'Until I empty it' },
    ...withCurrent([30, 90, 365], current, (days) => `For ${formatCount(days, 'day')}`),
  ];
}

export function scrubOptions(current: number | null): Option<number | null>[] {
  return [
    ...withCurrent([7, 30, 90], current, (days) => `Every ${formatCount(days, 'day')}`),
    { value: null, label: 'Never' },
  ];
}

export function placesOptions(current: number, places: number): Option<number>[] {
  const possible = Array.from({ length: Math.min(places, 9) }, (_, index) => index + 1);
  return withCurrent(possible, current, (count) => (count === 1 ? '1 place' : `${count} places`));
}
