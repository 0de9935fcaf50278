import { describe, expect, test, vi } from 'vitest';
import { CAMERA, hashesOf, sha256 } from '../support/files.ts';
import { MemoryCopy } from '../support/memory-copy.ts';
import { LIBRARY_DISK } from '../support/memory-copy-list.ts';
import { offloading } from './support/computer.ts';
import { backedUp, linked, picture } from './support/toy.ts';

const files = { 'a.jpg': picture(1), 'b.jpg': picture(2), 'c.jpg': picture(3) };
const [a] = Object.values(files).map(sha256);

async function addCopy(computer, name: string, device?: string) {
  const copy = new MemoryCopy(name, undefined, device);
  computer.copyList.disks.push(copy);
  await computer.engine.copies.add(copy.location);
  return copy;
}

const states = async ({ engine }, fresh = true) =>
  (await engine.copies.look({ fresh })).map(({ state }) => state);

describe('what a second copy holds', () => {
  test('an update that stops leaves evidence of what it copied, and the copy is incomplete', async () => {
    const { computer } = await backedUp(files);
    const copy = await addCopy(computer, 'usb');
    const onProgress = () => Object.assign(copy, { away: true });
    await expect(computer.engine.copies.update('usb', { onProgress })).rejects.toThrow(/away/);
    computer.restart();
    const stopped = { complete: false, completedAt: null, held: { count: 1 }, lacks: { count: 2 } };
    expect(await states(computer)).toMatchObject([{ ...stopped, here: false }]);
    expect([...computer.index.copies.of('usb').values()]).toEqual([expect.any(Number)]);

    copy.away = false;
    await computer.engine.copies.update('usb');
    expect(await states(computer)).toMatchObject([{ here: true, complete: true, held: { count: 3 } }]);
  });

  test('a file lost from the copy, or new in the library, is lacking, also once the disk is away', async () => {
    const { computer, phone } = await backedUp(files);
    const copy = await addCopy(computer, 'usb');
    await computer.engine.copies.update('usb');
    copy.damage(a, 'missing');
    phone.put('d.jpg', picture(4));
    await computer.sync();
    expect(await states(computer)).toMatchObject([{ complete: false, lacks: { count: 2 } }]);
    copy.away = true;
    expect(await states(computer)).toMatchObject([{ here: false, lacks: { count: 2 } }]);
  });

  test('with the evidence lost, the copy is asked, and no time of hashing is claimed', async () => {
    const { computer } = await backedUp(files);
    await addCopy(computer, 'usb');
    await computer.engine.copies.update('usb');
    computer.index.copies.clear('usb');
    const [{ state, contents }] = await computer.engine.copies.look({ fresh: false });
    expect([state.complete, [...contents.values()]]).toEqual([true, [null, null, null]]);
  });

  test('each disk counts once, and the library’s not at all', async () => {
    const { computer } = await backedUp(files);
    for (const [name, device] of Object.entries({ own: LIBRARY_DISK, usb: 'sdb', twin: 'sdb' }))
      await addCopy(computer, name, device);
    expect(await states(computer)).toMatchObject([
      { sameDiskAs: 'library', counts: false },
      { sameDiskAs: null, counts: true },
      { sameDiskAs: 'copy', counts: false },
    ]);
  });
});

describe('with two places asked for before freeing', () => {
  async function askingForTwo(device?: string) {
    const world = await backedUp(files);
    world.computer.settings.copiesBeforeFreeing = 2;
    return { ...world, copy: await addCopy(world.computer, 'usb', device) };
  }

  test('a move copies first, and its plan says where', async () => {
    const { computer } = await linked(files);
    await computer.link({ mode: 'move', keepDays: 0 });
    computer.settings.copiesBeforeFreeing = 2;
    const copy = await addCopy(computer, 'usb');
    const plan = await computer.plan();
    expect(plan.actions.at(-1)).toMatchObject({ kind: 'offload', copiesTo: [copy.location] });
    expect(copy.contents().size).toBe(0);
    expect((await computer.apply(plan)).outcomes.freed.count).toBe(3);
    expect(copy.contents()).toEqual(new Set(Object.values(files).map(sha256)));
  });

  test('a disk that is away frees nothing and is named, and backing up goes on', async () => {
    const { computer, phone, copy } = await askingForTwo();
    copy.away = true;
    phone.put('d.jpg', picture(4));
    const plan = await computer.plan(offloading(CAMERA));
    expect(plan.actions.map(({ kind }) => kind)).toEqual(['upload']);
    expect(plan.left).toHaveLength(4);
    expect(plan.warnings.map(({ message }) => message)).toEqual([
      'No space is freed while the second copy at /copies/usb is away. Plug in its disk, and try again.',
    ]);
  });

  test('a copy on the library’s disk, or none, frees nothing', async () => {
    const { computer } = await askingForTwo(LIBRARY_DISK);
    const refused = { actions: [], warnings: [{ because: { code: 'too-few-copies', asked: 2, places: 1 } }] };
    expect(await computer.plan(offloading(CAMERA))).toMatchObject(refused);
    await computer.engine.copies.remove('usb');
    expect(await computer.plan(offloading(CAMERA))).toMatchObject(refused);
  });

  test.each(['before', 'during'])('a disk pulled %s the run leaves the originals', async (moment) => {
    const { computer, phone, copy } = await askingForTwo();
    const plan = await computer.plan(offloading(CAMERA));
    const { borrow } = computer.library;
    copy.away = moment === 'before';
    computer.library.borrow = (...args) => {
      copy.away = true;
      return borrow.apply(computer.library, args);
    };
    const run = await computer.apply(plan);
    expect(run.outcomes.failed.count).toBe(3);
    expect(run.reasons['offload a.jpg']).toMatch(/\/copies\/usb is away/);
    expect(phone.contents()).toEqual(hashesOf(files));
  });

  test('bytes that rotted in the copy are copied again first', async () => {
    const { computer, copy } = await askingForTwo();
    await computer.engine.copies.update('usb');
    copy.damage(a, 'altered');
    expect((await computer.offload('a.jpg')).jobs).toEqual({ 'offload a.jpg': 'freed' });
    expect(copy.contents()).toContain(a);
  });

  test('a copy that spoils what it is given keeps the original on the phone, unless another has it', async () => {
    const { computer, phone, copy } = await askingForTwo();
    const update = copy.update.bind(copy);
    copy.update = (...args) => update(...args).finally(() => copy.damage(a, 'altered'));
    const run = await computer.offload('a.jpg');
    expect(run.reasons['offload a.jpg']).toMatch(/does not give the original back whole/);
    expect(phone.contents()).toEqual(hashesOf(files));
    expect(computer.index.copies.of('usb').has(a)).toBe(false);

    const other = await addCopy(computer, 'other');
    expect((await computer.offload('a.jpg')).jobs).toEqual({ 'offload a.jpg': 'freed' });
    expect(other.contents()).toContain(a);
  });
});

test('an original that is lost while its preview is made stays on the phone', async () => {
  const { computer, phone, store } = await backedUp(files);
  const { versionId } = await computer.photo('a.jpg');
  const borrow = computer.library.borrow.bind(computer.library);
  vi.spyOn(computer.library, 'borrow').mockImplementation((...args) =>
    borrow(...args).finally(() => store.damage(versionId, 'missing')),
  );
  expect((await computer.offload('a.jpg')).reasons['offload a.jpg']).toMatch(/missing or damaged/);
  expect(phone.contents()).toEqual(hashesOf(files));
});
