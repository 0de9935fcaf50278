import { fork } from 'node:child_process';
import { on, once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { GRACE_PERIOD } from '../../src/store/core/sweep.ts';
import { scratch } from '../support/scratch.ts';
import { albumsOf, openAt, originalsOf } from './disk.ts';
import { asPhoto, Clock, commitOf, follow, outcomeOf, send, stageBytes } from './steps.ts';

function start(...args: string[]) {
  const child = fork(join(import.meta.dirname, 'other-process.ts'), args, { execArgv: [] });
  onTestFinished(() => void child.kill());
  return child;
}

test.for([
  { step: 'half the bytes', committed: false },
  { step: 'the flush', committed: false },
  { step: 'the records, uncommitted', committed: false },
  { step: 'the transaction', committed: true },
  { step: 'the link', committed: true },
])('killed after $step, a commit is whole or absent, and its retry settles', async ({ step, committed }) => {
  const folder = scratch();
  expect(await once(start(folder, 'die-after', step), 'exit')).toEqual([null, 'SIGKILL']);
  const clock = new Clock();
  clock.time = Date.now();
  const library = await openAt(folder, { sources: clock });
  expect((await library.receipt('once')) !== null).toBe(committed);
  expect(Object.keys(albumsOf(folder))).toEqual(committed ? ['Camera/a.jpg'] : []);

  await send(library, 'x'.repeat(2 * 1024 * 1024), commitOf(asPhoto(), { operationId: 'once' }));
  expect(originalsOf(folder)).toHaveLength(committed ? 1 : 2);
  clock.time += 2 * GRACE_PERIOD;
  await library.cleanUp();
  expect(originalsOf(folder)).toHaveLength(1);
  expect(Object.keys(albumsOf(folder))).toEqual(['Camera/a.jpg']);
  expect(await library.verify()).toMatchObject({ checked: 1, damaged: [] });
});

test('cleanup in one process never takes the bytes of a commit that another acknowledges', async () => {
  const folder = scratch();
  const cleaner = start(folder, 'clean-up');
  const messages = on(cleaner, 'message', { close: ['exit'] });
  const library = await openAt(folder);
  expect((await messages.next()).value[0]).toBe(library.id);

  const outcomes = [];
  for (let round = 0; round < 20; round++) {
    const uploads = await Promise.all([0, 1, 2, 3].map((index) => stageBytes(library, `${round}.${index}`)));
    const [early, ...racing] = uploads.map(
      (staged) => () => outcomeOf(staged.commit(commitOf(asPhoto(`${round}.jpg`)))),
    );
    const late = racing.pop();
    outcomes.push(await early());
    cleaner.send('go');
    outcomes.push(...(await Promise.all([racing[0](), messages.next().then(racing[1])])));
    await messages.next();
    outcomes.push(await late());
  }

  const acknowledged = outcomes.filter((outcome) => outcome === 'succeeded').length;
  expect(new Set(outcomes)).toEqual(new Set(['succeeded', 'transient']));
  expect((await follow(library)).photos).toHaveLength(acknowledged);
  expect(await library.verify()).toMatchObject({ checked: acknowledged, damaged: [] });
  expect([originalsOf(folder).length, Object.keys(albumsOf(folder)).length]).toEqual([
    acknowledged,
    acknowledged,
  ]);
});
