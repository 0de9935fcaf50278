import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { CAMERA, hashesOf, sha256 } from '../support/files.ts';
import { MemoryLibrary } from '../support/memory-library.ts';
import { backedUp, offloaded, picture } from './support/real.ts';
import { liveIn, trashedIn } from './support/world.ts';

const cropOf = (bytes) =>
  sharp(bytes).extract({ left: 60, top: 40, width: 560, height: 420 }).jpeg({ quality: 92 });

const original = await picture(1, { takenAt: '2021-02-03T04:05:06+01:00' });
const crop = await cropOf(original).toBuffer();
const grey = await sharp(original).greyscale().jpeg({ quality: 92 }).toBuffer();
const shrunken = await sharp(original).resize(400).toBuffer();

describe('an edit', () => {
  test('that is a real crop, smaller than a preview, replaces its original and keeps its date', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original });
    expect((await sharp(crop).metadata()).exif).toBeUndefined();
    phone.put('a.jpg', crop);
    expect((await computer.sync()).jobs).toEqual({ 'replace a.jpg': 'copied' });
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': crop }));
    expect(await computer.photo('a.jpg')).toMatchObject({
      takenAt: '2021-02-03T04:05:06',
      takenOffset: '+01:00',
    });
  });

  test('that was declined is not asked about again, but a further edit is', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original }, { mode: 'mirror' });
    phone.put('a.jpg', crop);
    const plan = await computer.plan();
    await computer.apply(plan, { decline: [plan.actions[0].id] });
    computer.restart();
    expect(await computer.steps()).toEqual([]);
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original }));
    phone.put('a.jpg', grey);
    expect(await computer.steps()).toEqual(['replace a.jpg']);
  });

  test('that is reverted in the library leaves the phone’s file alone, and sync settled', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original });
    const { versionId } = await computer.photo('a.jpg');
    phone.put('a.jpg', crop);
    await computer.sync();
    await computer.engine.revert(versionId);
    expect(await computer.steps()).toEqual([]);
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original }));
    expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': crop }));
  });

  test('made on two phones is a conflict that keeps both, and can become two photos', async () => {
    const { computer, phone, newPhone, newComputer } = await backedUp({ 'a.jpg': original });
    const second = newPhone('SECOND', { 'a.jpg': original });
    const there = await newComputer({ phone: second });
    await there.sync();
    phone.put('a.jpg', crop);
    second.put('a.jpg', grey);
    const plans = [await computer.plan(), await there.plan()];
    await computer.apply(plans[0]);
    await there.apply(plans[1]);
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [{ kind: 'conflict' }] });

    const [{ id }] = await computer.engine.conflicts();
    await computer.engine.settleConflict(id, 'both');
    expect(Object.values(await liveIn(computer)).sort()).toEqual([crop, grey].map(sha256).sort());
    expect([await computer.steps(), await there.steps()]).toEqual([[], []]);
  });
});

describe.each([
  ['with its stamp stripped', (preview) => sharp(preview).toBuffer()],
  ['cropped, with its stamp', (preview) => cropOf(preview).keepMetadata().toBuffer()],
  ['cropped, with no stamp', (preview) => cropOf(preview).toBuffer()],
])('a preview %s never displaces its original, whatever is approved', (_, alter) => {
  async function expectHeld(computer) {
    expect((await computer.sync()).jobs).toEqual({ 'quarantine a.jpg': 'updated' });
    expect(await computer.steps()).toEqual([]);
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original }));
    expect(await computer.photo('a.jpg')).toMatchObject({ versions: [{ state: 'current' }] });
  }

  test('on the computer that made it, or on one with no index', async () => {
    const { computer, phone, newComputer } = await offloaded({ 'a.jpg': original });
    phone.put('a.jpg', await alter(phone.bytes('a.jpg')));
    await expectHeld(computer);
    await expectHeld(await newComputer());
  });

  test('when it is saved over the restored original', async () => {
    const { computer, phone } = await offloaded({ 'a.jpg': original });
    const altered = await alter(phone.bytes('a.jpg'));
    await computer.restore(CAMERA);
    phone.put('a.jpg', altered);
    await expectHeld(computer);
  });
});

describe('a file in quarantine', () => {
  async function held() {
    const world = await backedUp({ 'a.jpg': original });
    world.phone.put('a.jpg', shrunken);
    await world.computer.sync();
    const [item] = await world.computer.engine.quarantine.list();
    expect(item).toMatchObject({ kind: 'degraded', evidence: expect.stringContaining('of the pixels') });
    const resolve = (choice) => world.computer.engine.quarantine.resolve(item.id, choice, world.phone);
    return { ...world, resolve };
  }

  test('can be saved as a photo beside its original', async () => {
    const { computer, resolve } = await held();
    await resolve('save');
    expect(Object.values(await liveIn(computer)).sort()).toEqual([original, shrunken].map(sha256).sort());
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [] });
  });

  test('is stored in the library before the original takes its place', async () => {
    const { computer, phone, resolve } = await held();
    expect(await resolve('restore')).toContain('in the library, as Rescued/a.jpg');
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original, 'Rescued/a.jpg': shrunken }));
    expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': original }));
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [] });
  });

  test('is not overwritten while the library’s copy of it does not read back', async () => {
    const { computer, phone, store, resolve } = await held();
    const { read } = computer.library;
    computer.library.read = (id) => {
      if (store.bytesOf(id).length === shrunken.length) store.damage(id, 'altered');
      return read(id);
    };
    await expect(resolve('restore')).rejects.toThrow(/altered/);
    expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': shrunken }));

    computer.library.read = read;
    await resolve('restore');
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original, 'Rescued/a.jpg': shrunken }));
  });

  test('is not overwritten if it has been edited since it was held', async () => {
    const { computer, phone, resolve } = await held();
    phone.put('a.jpg', grey);
    await expect(resolve('restore')).rejects.toThrow(/changed/);
    expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': grey }));
    expect(await trashedIn(computer)).toEqual([]);
  });

  test('can be left out, which ends the asking, and saved later after all', async () => {
    const { computer, resolve } = await held();
    await resolve('leave');
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [] });
    expect(await computer.engine.quarantine.list('left-out')).toHaveLength(1);
    await resolve('save');
    expect(await computer.engine.photos()).toHaveLength(2);
  });

  test('is what another library’s preview becomes, instead of a photo', async () => {
    const { newComputer } = await offloaded({ 'a.jpg': original });
    const elsewhere = await newComputer({ library: new MemoryLibrary().open() });
    await elsewhere.sync();
    expect(await elsewhere.engine.quarantine.list()).toMatchObject([{ kind: 'foreign-preview' }]);
    expect(await elsewhere.records()).toEqual([]);
    expect(await elsewhere.steps()).toEqual([]);
  });
});
