import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonPieces } from '../../src/cli/json.ts';

const joined = (value) => [...jsonPieces(value)].join('');

test('the pieces of any value make its JSON', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => joined(value) === JSON.stringify(value)),
    { seed: 1 },
  );
  expect(joined({ absent: undefined, at: new Date(0) })).toBe('{"at":"1970-01-01T00:00:00.000Z"}');
});

test.each([1000, 1001, 20_000])(
  'a list of %i is whole, and no piece holds more than a thousand',
  (length) => {
    const value = { actions: Array.from({ length }, () => 'x'), left: [] };
    expect(joined(value)).toBe(JSON.stringify(value));
    expect(Math.max(...[...jsonPieces(value)].map((piece) => piece.split('x').length - 1))).toBe(1000);
  },
);
