import { describe, expect, test, vi } from 'vitest';
import { CAMERA, hashesOf, sha256 } from '../support/files.ts';
import { offloading } from './support/computer.ts';
import { failure, garbleUploads, onCommit, reportChecksum } from './support/faults.ts';
import { backedUp, editOf, linked, picture } from './support/toy.ts';
import { liveIn, trashedIn } from './support/world.ts';

const [original, edit] = [picture(1), editOf(1)];

/** A backed-up photo, edited on the phone, and the plan that offers to replace it. */
async function edited(options = {}) {
  const world = await backedUp({ 'a.jpg': original });
  await world.computer.link(options);
  world.phone.put('a.jpg', edit);
  return { ...world, plan: await world.computer.plan() };
}

const statesOf = async (computer) => (await computer.photo('a.jpg')).versions.map(({ state }) => state);

describe('a replacement whose checksum is', () => {
  test('matched sends the previous version to the trash', async () => {
    const { computer, plan } = await edited();
    expect((await computer.apply(plan)).jobs).toEqual({ 'replace a.jpg': 'copied' });
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': edit }));
    expect(await trashedIn(computer)).toEqual([sha256(original)]);
    expect(await computer.steps()).toEqual([]);
  });

  test.each([
    ['mismatched', true],
    ['not reported, and wrong when read back,', false],
  ])('%s is softly discarded and quarantined, and the previous version stays', async (_, reported) => {
    const { computer, phone, plan } = await edited();
    const fault = garbleUploads(computer, { reported });
    expect((await computer.apply(plan)).jobs).toEqual({ 'replace a.jpg': 'failed' });
    fault.mockRestore();
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original }));
    expect(await statesOf(computer)).toEqual(['current', 'trashed']);
    expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': edit }));
    expect(await computer.steps()).toEqual([]);

    const [held] = await computer.engine.quarantine.list();
    expect(held).toMatchObject({ kind: 'mismatch', sha256: sha256(edit) });
    await computer.engine.quarantine.resolve(held.id, 'retry');
    await computer.sync();
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': edit }));
  });

  test('not reported stands, but nothing is retired or offloaded until a read-back matches', async () => {
    const { computer, phone, plan } = await edited({ mode: 'move' });
    reportChecksum(computer, null);
    const { receipt } = computer.library;
    computer.library.receipt = async (id) => ({ ...(await receipt(id)), checksum: null });
    const reading = vi.spyOn(computer.library, 'read').mockImplementation(() => {
      throw failure('transient');
    });
    expect((await computer.apply(plan)).jobs).toEqual({ 'replace a.jpg': 'copied' });
    computer.restart();
    expect(await computer.steps()).toEqual([]);
    expect(await computer.steps(offloading('a.jpg'))).toEqual([]);
    expect(await statesOf(computer)).toEqual(['current', 'waiting']);
    expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': edit }));

    reading.mockRestore();
    expect(await computer.steps()).toEqual(['offload a.jpg']);
    expect(await statesOf(computer)).toEqual(['trashed', 'current']);
  });
});

test('a first upload that is mismatched is no photo, and its offload does not run', async () => {
  const { computer, phone } = await linked({ 'a.jpg': original }, { mode: 'move' });
  garbleUploads(computer, { reported: true });
  expect((await computer.sync()).jobs).toEqual({ 'upload a.jpg': 'failed', 'offload a.jpg': 'skipped' });
  expect(await liveIn(computer)).toEqual({});
  expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': original }));
  expect(await computer.plan()).toMatchObject({ actions: [], warnings: [{ kind: 'quarantine' }] });
});

describe('a failing upload', () => {
  test.each([
    ['staging', 3, (computer, fail) => vi.spyOn(computer.library, 'stage').mockImplementation(fail)],
    ['its commit', 9, onCommit],
  ])('is given up after %s fails %i times, and the old version stays live', async (_, most, inject) => {
    const { computer, plan } = await edited();
    const fail = vi.fn().mockRejectedValue(failure('transient'));
    const fault = inject(computer, fail);
    expect(await computer.apply(plan)).toMatchObject({
      state: 'finished',
      jobs: { 'replace a.jpg': 'failed' },
    });
    expect(fail.mock.calls.length).toBeGreaterThan(1);
    expect(fail.mock.calls.length).toBeLessThanOrEqual(most);
    fault.mockRestore();
    expect(await statesOf(computer)).toEqual(['current']);
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original }));
    expect(await computer.steps()).toEqual(['replace a.jpg']);
  });

  test('whose reply was lost is repeated under one operation id, and commits once', async () => {
    const { computer, plan } = await edited();
    const ids = [];
    onCommit(computer, async (commit, { operationId }) => {
      const receipt = await commit();
      if (ids.push(operationId) === 1) throw failure('transient');
      return receipt;
    });
    expect((await computer.apply(plan)).jobs).toEqual({ 'replace a.jpg': 'copied' });
    expect(ids).toEqual([ids[0], ids[0]]);
    expect(await statesOf(computer)).toEqual(['trashed', 'current']);
  });

  test('that committed as the library went away is confirmed by the next plan, not sent again', async () => {
    const { computer, plan } = await edited();
    const fault = onCommit(computer, async (commit) => {
      await commit();
      throw failure('library-unavailable');
    });
    expect(await computer.apply(plan)).toMatchObject({ state: 'stopped', open: 1 });
    expect(await statesOf(computer)).toEqual(['current', 'waiting']);
    fault.mockRestore();
    computer.restart();
    expect(await computer.steps()).toEqual([]);
    expect(await statesOf(computer)).toEqual(['trashed', 'current']);
  });
});

describe('an open upload job blocks the offload of its item', () => {
  test('while its fate is unknown, though the library has the bytes', async () => {
    const { computer } = await linked({ 'a.jpg': original });
    onCommit(computer, async (commit) => {
      await commit();
      throw failure('library-unavailable');
    });
    await computer.sync();
    const asking = vi.spyOn(computer.library, 'receipt').mockRejectedValue(failure('transient'));
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original }));
    expect(await computer.plan(offloading('a.jpg'))).toMatchObject({
      actions: [],
      left: [{ reason: expect.stringContaining('not yet confirmed') }],
    });

    asking.mockRestore();
    expect(await computer.steps(offloading('a.jpg'))).toEqual(['offload a.jpg']);
  });

  test('while it waits to be resumed, though the library is whole again', async () => {
    const { computer, phone, store } = await backedUp({ 'a.jpg': original });
    const whole = store.snapshot();
    store.damage((await computer.photo('a.jpg')).versionId, 'missing');
    await computer.library.verify();
    const plan = await computer.plan();
    phone.unplug();
    const stopped = await computer.apply(plan);
    expect(stopped).toMatchObject({ state: 'stopped', jobs: { 'upload a.jpg': null } });
    phone.plug();
    store.rollBack(whole);

    expect(await computer.plan(offloading(CAMERA))).toMatchObject({
      actions: [],
      left: [{ reason: 'Its upload has not finished.' }],
    });
    await (await computer.engine.resume(phone, stopped.id)).finished;
    expect(await computer.steps(offloading(CAMERA))).toEqual(['offload a.jpg']);
  });
});
