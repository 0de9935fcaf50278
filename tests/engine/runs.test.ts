import { setTimeout as delay } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { CAMERA, hashesOf } from '../support/files.ts';
import { at } from './support/computer.ts';
import { failure } from './support/faults.ts';
import { backedUp, linked, offloaded, picture } from './support/toy.ts';
import { liveIn } from './support/world.ts';

/** More than a run has under way at once. */
const COUNT = 600;
const FILES = Object.fromEntries(Array.from({ length: COUNT }, (_, n) => [`${n}.jpg`, `photo number ${n}`]));
const BYTES = Object.values(FILES).join('').length;

/** Starts a backup, and calls `act` in the middle of reading the 30th file. */
async function interrupted(act) {
  const world = await linked(FILES);
  const run = world.computer.start(await world.computer.plan());
  const reads = [];
  world.phone.beforeStep = (step, path) => {
    if (step === 'read:rest' && reads.push(path) === 30) act(run, world);
  };
  return { ...world, run, reads };
}

async function paused() {
  const world = await interrupted((run) => run.pause());
  const { run, reads } = world;
  await vi.waitUntil(() => reads.length >= 30 && run.progress().done === reads.length, 60_000);
  return world;
}

test('a pause lets the jobs under way finish and starts no other, until it is resumed', async () => {
  const { computer, run, reads } = await paused();
  const done = reads.length;
  await delay(100);
  expect(done).toBeLessThan(COUNT);
  expect(run.progress()).toMatchObject({ state: 'paused', done, total: COUNT, bytesTotal: BYTES });
  expect(await computer.engine.photos()).toHaveLength(done);
  expect(reads).toHaveLength(done);

  run.resume();
  expect(await run.finished).toMatchObject({ state: 'finished', outcomes: { copied: { count: COUNT } } });
  expect(run.progress()).toMatchObject({ done: COUNT, bytesDone: BYTES, current: null });
  expect(reads).toHaveLength(COUNT);
});

test('a phone has one run at a time, and a paused one can be cancelled', async () => {
  const { computer, run, reads } = await paused();
  const plan = await computer.plan();
  expect(() => computer.start(plan)).toThrow(expect.objectContaining({ code: 'busy' }));
  run.cancel();
  expect(await run.finished).toMatchObject({
    state: 'cancelled',
    outcomes: { copied: { count: reads.length } },
  });
  await computer.apply(plan);
  expect(await liveIn(computer)).toEqual(hashesOf(FILES));
});

test('a cancel leaves no partial photo, its totals add up, and the rest is planned again', async () => {
  const { computer, run } = await interrupted((run) => run.cancel());
  const { state, total, open, outcomes } = await run.finished;
  const { copied, skipped } = outcomes;
  expect({ state, total, open }).toEqual({ state: 'cancelled', total: COUNT, open: 0 });
  expect([copied.count + skipped.count, copied.size + skipped.size]).toEqual([COUNT, BYTES]);
  expect(Math.min(copied.count, skipped.count)).toBeGreaterThan(0);

  const live = await liveIn(computer);
  expect(Object.keys(live)).toHaveLength(copied.count);
  expect(hashesOf(FILES)).toMatchObject(live);
  expect(await computer.steps()).toHaveLength(skipped.count);
});

test.each([
  ['the phone goes', ({ phone }) => phone.unplug()],
  ['the library fills up', ({ store }) => store.setCapacity(store.used)],
])('a run that stops when %s resumes after a restart, with only what was reviewed', async (_, mishap) => {
  const { computer, phone, store, run } = await interrupted((_, world) => mishap(world));
  const stopped = await run.finished;
  expect(stopped).toMatchObject({ state: 'stopped', problem: expect.any(String) });
  expect(stopped.open).toBe(COUNT - (await computer.engine.photos()).length);

  phone.plug();
  store.setCapacity(Number.POSITIVE_INFINITY);
  phone.put('later.jpg', 'came later');
  computer.restart();
  const stage = vi.spyOn(computer.library, 'stage');
  const resumed = await computer.engine.resume(phone, run.id);
  expect(await resumed.finished).toMatchObject({ id: run.id, state: 'finished', total: COUNT, open: 0 });
  expect(stage).toHaveBeenCalledTimes(stopped.open);
  expect(await liveIn(computer)).toEqual(hashesOf(FILES));
});

test('a passing failure while an action is checked again is retried', async () => {
  const { computer, phone } = await backedUp({ 'a.jpg': 'a', 'b.jpg': 'bb' });
  phone.delete(at('a.jpg'));
  const plan = await computer.plan();
  const list = vi.spyOn(phone, 'list').mockRejectedValueOnce(failure('transient'));

  expect((await computer.apply(plan)).jobs).toEqual({ 'trash a.jpg': 'updated' });
  expect(list.mock.settledResults[0].type).toBe('rejected');
});

test('a file that fails or vanishes is reported with why, and the rest are copied', async () => {
  const { computer, phone } = await linked({ 'denied.jpg': 'a', 'gone.jpg': 'bb', 'fine.jpg': 'ccc' });
  const plan = await computer.plan();
  phone.unreadable.add(at('denied.jpg'));
  phone.delete(at('gone.jpg'));
  expect(await computer.apply(plan)).toMatchObject({
    state: 'finished',
    jobs: { 'upload denied.jpg': 'failed', 'upload gone.jpg': 'skipped', 'upload fine.jpg': 'copied' },
    reasons: { 'upload denied.jpg': expect.stringContaining('permission denied') },
  });
});

test('a run whose phone goes during a pause stays paused, and goes on over a new connection', async () => {
  const { computer, phone, run } = await interrupted((run, { phone }) => {
    run.pause();
    phone.unplug();
  });
  await vi.waitFor(() => expect([phone.plugged, run.progress().current]).toEqual([false, null]));
  expect(run.progress().state).toBe('paused');
  phone.plug();
  run.resume(phone);
  expect(await run.finished).toMatchObject({ state: 'finished', outcomes: { copied: { count: COUNT } } });
  expect(await liveIn(computer)).toEqual(hashesOf(FILES));
});

test.each([
  ['offload', backedUp, 'a.jpg', 'freed'],
  ['restore', offloaded, 'a.jpg', 'copied'],
  ['restore', offloaded, 'a.heic', 'copied'],
  ['send', backedUp, 'a.jpg', 'copied'],
])(
  'a write that lands as the phone goes is reported as done: %s (%#)',
  async (goal, world, name, outcome) => {
    const { computer, phone } = await world({ [name]: picture(1) });
    const sending = { folder: 'Pictures', photoIds: [(await computer.photo(name)).id] };
    const plan = await computer.plan({ goal, ...(goal === 'send' ? sending : { paths: [at(name)] }) });
    phone.beforeStep = (step) => step === 'place:renamed' && phone.unplug();
    const stopped = await computer.apply(plan);
    expect(stopped).toMatchObject({ state: 'stopped', open: 1 });
    phone.beforeStep = undefined;
    phone.plug();
    const { jobs } = await computer.report(await computer.engine.resume(phone, stopped.id));
    expect(Object.values(jobs)).toEqual([outcome]);
  },
);

test.each([
  ['unlinked', ({ computer, phone }) => computer.albums.unlink(phone.info.id, CAMERA), []],
  ['left out', ({ computer, phone }) => computer.albums.exclude(phone, [at('a.jpg')]), ['b.jpg']],
  ['linked elsewhere', ({ computer }) => computer.link({ libraryAlbum: 'Other' }), []],
  ['saved as it was', ({ computer }) => computer.link(), ['a.jpg', 'b.jpg']],
])('a resumed run follows a link that has been %s since', async (_, change, copied) => {
  const world = await linked({ 'a.jpg': 'a', 'b.jpg': 'bb' });
  const { computer, phone } = world;
  const plan = await computer.plan();
  phone.unplug();
  const stopped = await computer.apply(plan);
  phone.plug();
  await change(world);
  await (await computer.engine.resume(phone, stopped.id)).finished;
  expect(Object.keys(await liveIn(computer)).sort()).toEqual(copied);
});
