import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claimName, diskName, PORTABLE } from '../../src/store/disk/names.ts';

test.for([
  ['a:b*c?.jpg', 'a_b_c_.jpg'],
  ['back\\slash\t.jpg', 'back_slash_.jpg'],
  ['CON', '_CON'],
  ['lpt1.tar.jpg', '_lpt1.tar.jpg'],
  ['console.jpg', 'console.jpg'],
  ['dot.', 'dot_'],
  ['space ', 'space_'],
  ['..', '._'],
  ['Ёж 😀 (1).jpg', 'Ёж 😀 (1).jpg'],
])('where Windows rules hold, %j is written as %j', ([name, written]) => {
  expect(diskName(name, 1, PORTABLE)).toBe(written);
});

test('any name becomes one short path segment, different for each copy', () => {
  const piece = fc.oneof(
    fc.constantFrom('.', '/', '\0', ' ', '\ud83d'),
    fc.string({ unit: 'binary', maxLength: 60, size: 'max' }),
  );
  fc.assert(
    fc.property(fc.array(piece), fc.constantFrom(undefined, PORTABLE), (pieces, dialect) => {
      const names = [1, 2, 10].map((copy) => diskName(pieces.join(''), copy, dialect));
      expect(new Set(names).size).toBe(3);
      for (const name of names) {
        expect(name).not.toMatch(/^\.{0,2}$|[/\0]/);
        expect(name.isWellFormed() && Buffer.byteLength(name) <= 255).toBe(true);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a disk that refuses a name gets the portable one', async () => {
  const strict = async (path: string) =>
    !path.includes('?') || Promise.reject(Object.assign(new Error(), { code: 'EINVAL' }));
  expect(await claimName('.', 'why?.jpg', strict)).toBe('why_.jpg');
});
