import fc from 'fast-check';
import { expect, test } from 'vitest';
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
