import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matching } from '../../src/main/service/gallery/search.ts';
import { rowAt, rowsOf, stepFrom } from '../../src/renderer/components/rows.ts';

test('a grid’s rows hold each item once, in its own section, and Down never leaves them', () => {
  const sections = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 });
  fc.assert(
    fc.property(sections, fc.integer({ min: 1, max: 8 }), (counts, columns) => {
      const rows = rowsOf(counts, columns);
      const owners = counts.flatMap((count, section) => Array(count).fill(section));
      expect(rows.flatMap(({ count, section }) => Array(count).fill(section))).toEqual(owners);
      for (const index of owners.keys()) {
        const next = stepFrom(rows, index, 'ArrowDown');
        expect(next).toBeLessThan(owners.length);
        expect(rowAt(rows, next)).toBe(Math.min(rowAt(rows, index) + 1, rows.length - 1));
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

const finds = (search: string, takenAt: string, { locale = 'en-US', name = 'a.jpg', album = 'A' } = {}) =>
  matching({ search, locale, kind: 'all' })({ takenAt, name, album });

const LOCALES = 'en-US en-GB de fr pt-BR ru hu ja ko zh-TW ar-EG th fa';

test.for(LOCALES.split(' '))('a date is found as %s writes it, and no other is', (locale) => {
  for (let month = 0; month < 12; month++) {
    const date = new Date(Date.UTC(2023, month, 3 + 2 * month, 2 * month + (month % 2), 7));
    const after = (hours: number) => new Date(+date + hours * 3_600_000).toISOString().slice(0, 19);
    for (const [style, hoursToNext] of [
      [{ dateStyle: 'medium', timeStyle: 'short' }, month < 6 ? 12 : -12],
      [{ dateStyle: 'medium' }, 24],
      [{ year: 'numeric', month: 'long' }, 31 * 24],
    ] as const) {
      const search = date.toLocaleString(locale, { ...style, timeZone: 'UTC' });
      expect(
        [0, hoursToNext].map((hours) => finds(search, after(hours), { locale })),
        search,
      ).toEqual([true, false]);
    }
  }
});

test('a search reads dates in the locale’s order first, and leaves other numbers to names', () => {
  const day = '2023-04-03T10:00:00';
  expect(['en-GB', 'en-US'].map((locale) => finds('03/04/2023', day, { locale }))).toEqual([true, false]);
  expect(finds('31/10/2023', '2023-10-31T10:00:00')).toBe(true);
  for (const search of ['2023 april', 'Apr 3', '2023-04-03T10:00:00', 'a.jpg apr 2023'])
    expect(finds(search, day, { locale: 'ja' }), search).toBe(true);
  expect(finds('day 1 2015', day, { album: '2015/Day 1' })).toBe(true);
  expect(finds('0042', day, { name: 'IMG_00421.jpg' })).toBe(true);
  expect(finds('2021', day, { name: 'IMG_120210.jpg' })).toBe(false);
  expect(finds('may', day, { name: 'Maya.jpg' })).toBe(true);
  for (const search of ['13/13/2023', '(', '\\', '[a-', ',']) expect(finds(search, day), search).toBe(false);
});
