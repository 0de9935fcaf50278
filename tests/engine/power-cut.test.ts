import { describe, expect, test, vi } from 'vitest';
import { CAMERA, hashesOf } from '../support/files.ts';
import { at, offloading, restoring } from './support/computer.ts';
import { backedUp, offloaded, picture } from './support/toy.ts';

const pinsIn = async (computer) => (await computer.records()).flatMap(({ versions }) => versions[0].pins);

describe.each(['v.mp4', 'h.heic'])('%s and its preview', (name) => {
  const files = { [name]: picture(1) };
  const preview = `${name}.jpg`;

  async function expectOnly(kept, { computer, phone }) {
    expect(Object.keys(phone.contents())).toEqual([kept]);
    if (kept === name) expect(phone.contents()).toEqual(hashesOf(files));
    const pins = kept === name ? [] : [{ path: at(kept), previewSha256: phone.contents()[kept] }];
    expect(await pinsIn(computer)).toMatchObject(pins);
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [], left: [] });
  }

  /** Cuts the phone's power when a run has swapped everything, and is about to flush. */
  async function cutBeforeFlush({ computer, phone }, request) {
    phone.beforeStep = (step) => step === 'flush' && phone.unplug();
    expect(await computer.sync(request)).toMatchObject({ state: 'stopped' });
    phone.beforeStep = undefined;
    expect(phone.losePower()).toHaveLength(1);
    phone.plug();
    computer.restart();
  }

  test('are not both there after a power cut that follows a run', async () => {
    const world = await offloaded(files);
    expect(world.phone.losePower()).toEqual([]);
    await world.computer.restore(CAMERA);
    expect(world.phone.losePower()).toEqual([]);
    await expectOnly(name, world);
  });

  test('are settled by the next run after a power cut in an offload', async () => {
    const world = await backedUp(files);
    await cutBeforeFlush(world, offloading(CAMERA));
    await world.computer.plan();
    await expectOnly(name, world);
    await world.computer.offload(CAMERA);
    await expectOnly(preview, world);
  });

  test('are settled by the next run after a power cut in a restore', async () => {
    const world = await offloaded(files);
    await cutBeforeFlush(world, restoring(CAMERA));
    await world.computer.plan();
    await expectOnly(name, world);
  });

  test('keep the preview, pinned, when the interrupted swap ends while it is being undone', async () => {
    const world = await backedUp(files);
    const { computer, phone } = world;
    phone.beforeStep = (step) => step === 'place:remove-old' && phone.unplug();
    await computer.offload(CAMERA);
    phone.plug();
    phone.beforeStep = (step) => step === 'remove' && phone.delete(at(name));
    await computer.plan();
    await expectOnly(preview, world);
  });

  describe.each(['kept', 'lost'])('side by side, with no journal entry and the index %s,', (index) => {
    async function sideBySide() {
      const world = await offloaded(files);
      world.phone.put(name, files[name]);
      return index === 'kept' ? world : { ...world, computer: await world.newComputer() };
    }

    test.each([
      ['offload', preview],
      ['restore', name],
    ])('let %s finish', async (goal, kept) => {
      const world = await sideBySide();
      world.phone.announced.length = 0;
      const { outcomes } = await world.computer[goal](CAMERA);
      expect(outcomes).toMatchObject({ failed: { count: 0 }, skipped: { count: 0 } });
      await expectOnly(kept, world);
      expect(world.phone.announced).toEqual(expect.arrayContaining([at(name), at(preview)]));
    });

    test.each([
      ['offload', name],
      ['offload', preview],
      ['restore', name],
      ['restore', preview],
    ])('both stay if, after the review of %s, %s is edited', async (goal, edited) => {
      const { computer, phone } = await sideBySide();
      const plan = await computer.plan({ goal, paths: [CAMERA] });
      phone.put(edited, 'edited');
      const before = phone.contents();
      expect((await computer.apply(plan)).outcomes.skipped.count).toBeGreaterThan(0);
      expect(phone.contents()).toEqual(before);
      expect(await pinsIn(computer)).toHaveLength(1);
    });
  });

  test('are both left alone when they are of different pictures', async () => {
    const { computer, phone } = await offloaded(files);
    phone.put(name, picture(2));
    await computer.sync();
    expect((await computer.left(offloading(CAMERA)))[name]).toContain('Another file has');
    expect((await computer.left(restoring(CAMERA)))[preview]).toContain('Another file has');
  });
});

test('a batch of swaps shares one flush of its folder', async () => {
  const { computer, phone } = await backedUp({
    'a.mp4': picture(1),
    'b.mp4': picture(2),
    'c.heic': picture(3),
  });
  const flush = vi.spyOn(phone, 'flush');
  await computer.offload(CAMERA);
  expect(flush.mock.calls).toEqual([[CAMERA]]);
});
