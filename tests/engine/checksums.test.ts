import { describe, expect, test, vi } from 'vitest';
import { CAMERA, hashesOf, sha256 } from '../support/files.ts';
import { offloading } from './support/desk.ts';
import { failure, garbleUploads, onCommit, reportChecksum } from './support/faults.ts';
import { backedUp, editOf, linked, picture } from './support/toy.ts';
import { liveIn, trashedIn } from './support/world.ts';

const [original, edit] = [picture(1), editOf(1)];

/** A backed-up photo, edited on the phone, and the plan that offers to replace it. */
async function edited(options = {}) {
  const world = await backedUp({ 'a.jpg': original });
  await world.desk.link(options);
  world.phone.put('a.jpg', edit);
  return { ...world, plan: await world.desk.plan() };
}

const statesOf = async (desk) => (await desk.photo('a.jpg')).versions.map(({ state }) => state);

describe('a replacement whose checksum is', () => {
  test('matched sends the previous version to the trash', async () => {
    const { desk, plan } = await edited();
    expect((await desk.apply(plan)).jobs).toEqual({ 'replace a.jpg': 'copied' });
    expect(await liveIn(desk)).toEqual(hashesOf({ 'a.jpg': edit }));
    expect(await trashedIn(desk)).toEqual([sha256(original)]);
    expect(await desk.steps()).toEqual([]);
  });

  test.each([
    ['mismatched', true],
    ['not reported, and wrong when read back,', false],
  ])('%s is softly discarded and quarantined, and the previous version stays', async (_, reported) => {
    const { desk, phone, plan } = await edited();
    const fault = garbleUploads(desk, { reported });
    expect((await desk.apply(plan)).jobs).toEqual({ 'replace a.jpg': 'failed' });
    fault.mockRestore();
    expect(await liveIn(desk)).toEqual(hashesOf({ 'a.jpg': original }));
    expect(await statesOf(desk)).toEqual(['current', 'trashed']);
    expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': edit }));
    expect(await desk.steps()).toEqual([]);

    const [held] = await desk.engine.quarantine.list();
    expect(held).toMatchObject({ kind: 'mismatch', sha256: sha256(edit) });
    await desk.engine.quarantine.resolve(held.id, 'retry');
    await desk.sync();
    expect(await liveIn(desk)).toEqual(hashesOf({ 'a.jpg': edit }));
  });

  test('not reported stands, but nothing is retired or offloaded until a read-back matches', async () => {
    const { desk, phone, plan } = await edited({ mode: 'move' });
    reportChecksum(desk, null);
    const { receipt } = desk.library;
    desk.library.receipt = async (id) => ({ ...(await receipt(id)), checksum: null });
    const reading = vi.spyOn(desk.library, 'read').mockImplementation(() => {
      throw failure('transient');
    });
    expect((await desk.apply(plan)).jobs).toEqual({ 'replace a.jpg': 'copied' });
    desk.restart();
    expect(await desk.steps()).toEqual([]);
    expect(await desk.steps(offloading('a.jpg'))).toEqual([]);
    expect(await statesOf(desk)).toEqual(['current', 'waiting']);
    expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': edit }));

    reading.mockRestore();
    expect(await desk.steps()).toEqual(['offload a.jpg']);
    expect(await statesOf(desk)).toEqual(['trashed', 'current']);
  });
});

test('a first upload that is mismatched is no photo, and its offload does not run', async () => {
  const { desk, phone } = await linked({ 'a.jpg': original }, { mode: 'move' });
  garbleUploads(desk, { reported: true });
  expect((await desk.sync()).jobs).toEqual({ 'upload a.jpg': 'failed', 'offload a.jpg': 'skipped' });
  expect(await liveIn(desk)).toEqual({});
  expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': original }));
  expect(await desk.plan()).toMatchObject({ actions: [], warnings: [{ kind: 'quarantine' }] });
});

describe('a failing upload', () => {
  test.each([
    ['staging', 3, (desk, fail) => vi.spyOn(desk.library, 'stage').mockImplementation(fail)],
    ['its commit', 9, onCommit],
  ])('is given up after %s fails %i times, and the old version stays live', async (_, most, inject) => {
    const { desk, plan } = await edited();
    const fail = vi.fn().mockRejectedValue(failure('transient'));
    const fault = inject(desk, fail);
    expect(await desk.apply(plan)).toMatchObject({ state: 'finished', jobs: { 'replace a.jpg': 'failed' } });
    expect(fail.mock.calls.length).toBeGreaterThan(1);
    expect(fail.mock.calls.length).toBeLessThanOrEqual(most);
    fault.mockRestore();
    expect(await statesOf(desk)).toEqual(['current']);
    expect(await liveIn(desk)).toEqual(hashesOf({ 'a.jpg': original }));
    expect(await desk.steps()).toEqual(['replace a.jpg']);
  });

  test('whose reply was lost is repeated under one operation id, and commits once', async () => {
    const { desk, plan } = await edited();
    const ids = [];
    onCommit(desk, async (commit, { operationId }) => {
      const receipt = await commit();
      if (ids.push(operationId) === 1) throw failure('transient');
      return receipt;
    });
    expect((await desk.apply(plan)).jobs).toEqual({ 'replace a.jpg': 'copied' });
    expect(ids).toEqual([ids[0], ids[0]]);
    expect(await statesOf(desk)).toEqual(['trashed', 'current']);
  });

  test('that committed as the library went away is confirmed by the next plan, not sent again', async () => {
    const { desk, plan } = await edited();
    const fault = onCommit(desk, async (commit) => {
      await commit();
      throw failure('library-unavailable');
    });
    expect(await desk.apply(plan)).toMatchObject({ state: 'stopped', open: 1 });
    expect(await statesOf(desk)).toEqual(['current', 'waiting']);
    fault.mockRestore();
    desk.restart();
    expect(await desk.steps()).toEqual([]);
    expect(await statesOf(desk)).toEqual(['trashed', 'current']);
  });
});

describe('an open upload job blocks the offload of its item', () => {
  test('while its fate is unknown, though the library has the bytes', async () => {
    const { desk } = await linked({ 'a.jpg': original });
    onCommit(desk, async (commit) => {
      await commit();
      throw failure('library-unavailable');
    });
    await desk.sync();
    const asking = vi.spyOn(desk.library, 'receipt').mockRejectedValue(failure('transient'));
    expect(await liveIn(desk)).toEqual(hashesOf({ 'a.jpg': original }));
    expect(await desk.plan(offloading('a.jpg'))).toMatchObject({
      actions: [],
      left: [{ reason: expect.stringContaining('not yet confirmed') }],
    });

    asking.mockRestore();
    expect(await desk.steps(offloading('a.jpg'))).toEqual(['offload a.jpg']);
  });

  test('while it waits to be resumed, though the library is whole again', async () => {
    const { desk, phone, store } = await backedUp({ 'a.jpg': original });
    const whole = store.snapshot();
    store.damage((await desk.photo('a.jpg')).versionId, 'missing');
    await desk.library.verify();
    const plan = await desk.plan();
    phone.unplug();
    const stopped = await desk.apply(plan);
    expect(stopped).toMatchObject({ state: 'stopped', jobs: { 'upload a.jpg': null } });
    phone.plug();
    store.rollBack(whole);

    expect(await desk.plan(offloading(CAMERA))).toMatchObject({
      actions: [],
      left: [{ reason: 'Its upload has not finished.' }],
    });
    await (await desk.engine.resume(phone, stopped.id)).finished;
    expect(await desk.steps(offloading(CAMERA))).toEqual(['offload a.jpg']);
  });
});
