import { expect, test } from 'vitest';
import { openIndex } from '../../src/main/db/index.ts';

test('a query that lacks a parameter says so', () => {
  const { assets } = openIndex(':memory:');
  expect(() => assets.put({ phoneId: 'A' })).toThrow('The parameter path is missing');
});
