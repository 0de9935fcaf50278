import { InvalidArgumentError } from 'commander';
import { normalisePath } from '../main/sync/paths.ts';
import { EVERYTHING } from '../shared/phone.ts';
import { parseSize, SIZE_ADVICE } from '../shared/size.ts';

const MAX_DAYS = 36_500;

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function positive(text: string): number {
  if (wholeNumber(text) === 0) throw new InvalidArgumentError('It must be at least 1.');
  return Number(text);
}

/** An unset shell variable gives an empty word. */
export function notEmpty(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

export function days(text: string): number {
  const number = wholeNumber(text);
  if (number > MAX_DAYS) throw new InvalidArgumentError(`It must be at most ${MAX_DAYS}.`);
  return number;
}

export function positiveDays(text: string): number {
  positive(text);
  return days(text);
}

export function size(text: string): number {
  const bytes = parseSize(text);
  if (bytes === undefined) throw new InvalidArgumentError(SIZE_ADVICE);
  return bytes;
}

/** Forgives `/sdcard/`, and the `./` and trailing slash that a shell's completion adds. */
export function phonePath(text: string): string {
  if (text === '')
    throw new InvalidArgumentError('It must be a path in the phone’s or folder’s storage, like DCIM/Camera.');
  return normalisePath(text);
}

/** The same, or `/` for the link of the whole phone. */
export function linkPaths(text: string, earlier: string[] = []): string[] {
  return [...earlier, text === EVERYTHING ? text : phonePath(text)];
}

export function phonePaths(text: string, earlier: string[] = []): string[] {
  earlier.push(phonePath(text));
  return earlier;
}
