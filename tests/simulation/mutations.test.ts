import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/common/package-path.ts';
import { MUTATIONS } from './mutations/mutations.ts';

test('each of safety rules 1 to 11 and 14 to 18 has a mutation', () => {
  expect([...new Set(MUTATIONS.map(({ rule }) => rule))]).toEqual([
    1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 14, 15, 16, 17, 18,
  ]);
});

test.each(MUTATIONS)('“$breach” still applies to the source', ({ edits }) => {
  for (const [file, text] of edits) {
    const occurrences = readFileSync(packagePath(`src/${file}`), 'utf8').split(text).length - 1;
    expect(occurrences, `${text} in ${file}`).toBe(1);
  }
});
