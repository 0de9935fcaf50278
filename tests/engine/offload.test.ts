import { rmSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { originalsOf, writeInPlace } from '../library/disk.ts';
import { CAMERA, hashesOf, sha256 } from '../support/files.ts';
import { spoil } from '../support/memory-library.ts';
import { scratch } from '../support/scratch.ts';
import { at, offloading, restoring } from './support/computer.ts';
import { backedUp, offloaded, picture, video } from './support/real.ts';
import { liveIn, trashedIn } from './support/world.ts';

const [original, other, clip] = await Promise.all([picture(1), picture(2), video(3)]);

/** The same size, and one bit apart. */
const retouched = (bytes) =>
  Buffer.from(bytes).map((byte, index) => (index === bytes.length - 100 ? byte ^ 1 : byte));

describe('a record is not a file', () => {
  test.each(['missing', 'empty', 'altered'] as const)(
    'an original whose library bytes are %s stays, is named, and repairs the library',
    async (how) => {
      const folder = scratch();
      const { computer, phone } = await backedUp({ 'a.jpg': original }, { folder });
      const [stored] = originalsOf(folder);
      if (how === 'missing') rmSync(stored);
      else writeInPlace(stored, spoil(original, how));
      phone.put('b.jpg', other);

      const run = await computer.offload(CAMERA);
      expect(run.jobs).toMatchObject({ 'offload a.jpg': 'failed', 'offload b.jpg': 'freed' });
      expect(run.reasons['offload a.jpg']).toMatch(/missing or damaged, so the original stays/);
      expect(phone.contents()['a.jpg']).toBe(sha256(original));

      expect((await computer.sync()).jobs).toEqual({ 'upload a.jpg': 'copied' });
      expect(await computer.library.verify()).toMatchObject({ checked: 2, damaged: [] });
      expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original, 'b.jpg': other }));
      expect((await computer.offload(CAMERA)).jobs).toEqual({ 'offload a.jpg': 'freed' });
    },
  );

  test('a download that is lent for the preview is hashed in place of a second one', async () => {
    const { computer, phone, store } = await backedUp({ 'a.jpg': original, 'b.jpg': other });
    // Unlike a real library that downloads, this one does not check what it lends.
    Object.assign(computer.library, {
      capabilities: { ...computer.library.capabilities, lendsDownloads: true },
    });
    store.damage((await computer.photo('a.jpg')).versionId, 'altered');
    const read = vi.spyOn(computer.library, 'read');

    expect((await computer.offload(CAMERA)).jobs).toEqual({
      'offload a.jpg': 'failed',
      'offload b.jpg': 'freed',
    });
    expect(phone.contents()['a.jpg']).toBe(sha256(original));
    expect(read).not.toHaveBeenCalled();
  });

  test('a preview whose library bytes are damaged stays, and becomes the last copy', async () => {
    const { computer, phone, store } = await offloaded({ 'a.jpg': original });
    const before = phone.contents();
    store.damage((await computer.photo('a.jpg')).versionId, 'altered');
    expect((await computer.restore('a.jpg')).jobs).toEqual({ 'restore a.jpg': 'failed' });
    expect(phone.contents()).toEqual(before);
    expect(await computer.warnings()).toEqual(['last-copy']);
  });
});

describe.each([
  { name: 'a.jpg', preview: 'a.jpg', bytes: original },
  { name: 'v.mp4', preview: 'v.mp4.jpg', bytes: clip },
])('an edit of $name that keeps size and mtime', ({ name, preview, bytes }) => {
  const swaps = [
    { verb: 'offload', start: backedUp, request: offloading(CAMERA), target: name },
    { verb: 'restore', start: offloaded, request: restoring(CAMERA), target: preview },
  ];

  test.each(swaps)('is not overwritten by $verb when made before the review', async (swap) => {
    const { computer, phone } = await swap.start({ [name]: bytes });
    await computer.plan();
    const edit = retouched(phone.bytes(swap.target));
    phone.put(swap.target, edit, 'keep');
    expect(await computer.steps(swap.request)).not.toContain(`${swap.verb} ${swap.target}`);
    await computer.sync(swap.request);
    expect(phone.contents()).toEqual({ [swap.target]: sha256(edit) });
  });

  test.each(swaps)('is not overwritten by $verb when it keeps ctime too, fooling the cache', async (swap) => {
    const { computer, phone } = await swap.start({ [name]: bytes });
    await computer.plan();
    const edit = retouched(phone.bytes(swap.target));
    Object.assign(phone.file(at(swap.target)), { bytes: edit, sha256: sha256(edit) });
    expect((await computer.sync(swap.request)).jobs).toEqual({ [`${swap.verb} ${swap.target}`]: 'skipped' });
    expect(phone.contents()).toEqual({ [swap.target]: sha256(edit) });
    // What the phone has shown to be wrong is not believed again.
    expect(await computer.steps(swap.request)).not.toContain(`${swap.verb} ${swap.target}`);
  });

  test.each(swaps)('is not overwritten by $verb when made between review and apply', async (swap) => {
    const { computer, phone } = await swap.start({ [name]: bytes });
    const plan = await computer.plan(swap.request);
    const edit = retouched(phone.bytes(swap.target));
    phone.put(swap.target, edit, 'keep');
    expect((await computer.apply(plan)).jobs).toEqual({ [`${swap.verb} ${swap.target}`]: 'skipped' });
    expect(phone.contents()).toEqual({ [swap.target]: sha256(edit) });
    expect((await computer.photo(name)).versions[0].pins).toHaveLength(swap.verb === 'restore' ? 1 : 0);
  });
});

describe('another file with the name that a swap needs', () => {
  const swaps = [
    { verb: 'offload', start: backedUp, request: offloading('v.mp4'), taken: 'V.MP4.JPG' },
    { verb: 'restore', start: offloaded, request: restoring('v.mp4.jpg'), taken: 'V.mp4' },
  ];

  test.each(swaps)('keeps the $verb out of the plan', async ({ start, request, taken }) => {
    const { computer, phone } = await start({ 'v.mp4': clip });
    phone.put(taken, 'something else');
    expect(await computer.plan(request)).toMatchObject({
      actions: [],
      left: [{ reason: expect.stringContaining('Another file has') }],
    });
  });

  test.each(swaps)('survives a $verb that was reviewed before it came', async ({ start, request, taken }) => {
    const { computer, phone } = await start({ 'v.mp4': clip });
    const plan = await computer.plan(request);
    phone.put(taken, 'something else');
    const before = phone.contents();
    expect(Object.values((await computer.apply(plan)).jobs)).toEqual(['skipped']);
    expect(phone.contents()).toEqual(before);
  });
});

test('an edited preview is quarantined by a restore, not overwritten', async () => {
  const { computer, phone } = await offloaded({ 'a.jpg': original });
  const edit = await sharp(phone.bytes('a.jpg')).keepMetadata().greyscale().toBuffer();
  phone.put('a.jpg', edit);
  expect((await computer.restore(CAMERA)).jobs).toEqual({ 'quarantine a.jpg': 'updated' });
  expect(phone.contents()).toEqual({ 'a.jpg': sha256(edit) });
});

test('deleting a preview or a poster ends its pin, and touches nothing else in the library', async () => {
  const { computer, phone } = await offloaded({ 'a.jpg': original, 'v.mp4': clip, 'stays.png': 'png' });
  const before = await computer.records();
  for (const name of ['a.jpg', 'v.mp4.jpg']) phone.delete(at(name));
  for (const _ of ['noticed', 'forgotten']) expect((await computer.sync()).jobs).toEqual({});
  const unpinned = before.map((photo) => ({
    ...photo,
    versions: photo.versions.map((each) => ({ ...each, pins: [] })),
  }));
  expect(await computer.records()).toEqual(unpinned);
});

describe('of two identical files', () => {
  const TWIN = 'Pictures/Trip/twin.jpg';

  async function oneOffloaded() {
    const world = await backedUp({ 'a.jpg': original, [TWIN]: original, 'Pictures/Trip/z.png': 'z' });
    await world.computer.link({}, 'Pictures/Trip');
    await world.computer.sync();
    expect((await world.computer.offload(CAMERA)).jobs).toEqual({ 'offload a.jpg': 'freed' });
    return world;
  }

  test('freeing one album leaves the one in the other alone', async () => {
    const { computer, phone } = await oneOffloaded();
    await computer.link({ mode: 'move' });
    expect(await computer.steps()).toEqual([]);
    expect(phone.contents()[TWIN]).toBe(sha256(original));
    expect(await computer.states()).toMatchObject({ 'a.jpg': 'preview', 'twin.jpg': 'uploaded' });
  });

  test.each([
    ['deleting', (phone) => phone.delete(TWIN), {}],
    ['editing', (phone) => phone.put(TWIN, other), { 'Trip/twin.jpg': other }],
  ])('%s the other leaves the preview’s original live, whatever is approved', async (_, change, added) => {
    const { computer, phone } = await oneOffloaded();
    change(phone);
    await computer.sync();
    expect(await computer.steps()).toEqual([]);
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original, 'Trip/z.png': 'z', ...added }));
    expect(await trashedIn(computer)).toEqual([]);
    await computer.restore('a.jpg');
    expect(phone.contents()['a.jpg']).toBe(sha256(original));
  });
});
