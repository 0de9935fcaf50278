import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Batcher } from '../../src/common/batcher.ts';

function travelling(...sizes) {
  const batcher = new Batcher();
  const through = [];
  const files = sizes.map((size) => {
    const arrival = Promise.withResolvers();
    batcher.join(size, arrival.promise).then(
      (name) => through.push(name),
      (error) => through.push(error.message),
    );
    return arrival;
  });
  return { files, soFar: () => setImmediate(through) };
}

test('small files wait until half have come, and the last one waits for nobody', async () => {
  const { files, soFar } = travelling(1, 1, 1, 1);
  files[0].resolve('a');
  expect(await soFar()).toEqual([]);
  files[1].resolve('b');
  expect(await soFar()).toEqual(['a', 'b']);
  files[2].resolve('c');
  files[3].resolve('d');
  expect(await soFar()).toEqual(['a', 'b', 'c', 'd']);
});

test('a large file goes on at once, with those that were waiting', async () => {
  const { files, soFar } = travelling(1, 9e6, 1, 1, 1, 1);
  files[0].resolve('small');
  files[1].resolve('video');
  expect(await soFar()).toEqual(['small', 'video']);
});

test('a failure is told at once, and strands nobody', async () => {
  const { files, soFar } = travelling(1, 1, 1, 1);
  files[0].resolve('a');
  files[1].reject(new Error('b failed'));
  expect(await soFar()).toEqual(['b failed']);
  files[2].reject(new Error('c failed'));
  expect((await soFar()).toSorted()).toEqual(['a', 'b failed', 'c failed']);
});
