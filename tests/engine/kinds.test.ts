import { expect, test, vi } from 'vitest';
import { rawFile, screenshot } from '../media/fixtures/kinds.ts';
import { CAMERA, hashesOf, LONG_AGO, sha256 } from '../support/files.ts';
import { describeOnRig } from '../support/on-rig.ts';
import { toyEdit, toyPhoto, toyRated } from '../support/toy-media.ts';
import { at, offloading, restoring } from './support/computer.ts';
import * as real from './support/real.ts';
import { backedUp, editOf, linked, picture } from './support/toy.ts';

const PAIR = { 'a.dng': picture(1), 'a.jpg': picture(2) };
const EVERY_PREVIEW = { goal: 'restore' as const, paths: [], wholePhone: true };
const TWINS = { freeScreenshots: true, freeRaws: 'twin' };

const namesOn = (phone) => Object.keys(phone.contents()).sort();
const pinsOf = async (computer, name) => (await computer.photo(name)).versions.flatMap(({ pins }) => pins);

/** The raw file has gone, and its twin is still an original. */
async function rawFreed(files = PAIR) {
  const world = await backedUp(files);
  Object.assign(world.computer.settings, TWINS);
  await world.computer.offload('a.dng');
  expect(namesOn(world.phone)).not.toContain('a.dng');
  return world;
}

test('each kind stays until it is chosen, and a raw file’s preview leaves its twin’s name alone', async () => {
  const files = { ...PAIR, 's.png': picture(3), 's.webp': picture(4), 'x.jfif': picture(5) };
  const { computer, phone } = await backedUp(files);
  expect(await computer.left(offloading(CAMERA))).toEqual({
    'a.dng': expect.stringContaining('Raw files stay until'),
    's.png': expect.stringContaining('PNG and WebP files stay until'),
    's.webp': expect.stringContaining('PNG and WebP files stay until'),
  });
  computer.settings.freeScreenshots = true;
  expect(Object.keys(await computer.left(offloading(CAMERA)))).toEqual(['a.dng']);
  computer.settings.freeRaws = 'preview';
  await computer.offload(CAMERA);
  expect(namesOn(phone)).toEqual(['a.dng.jpg', 'a.jpg', 's.png.jpg', 's.webp.jpg', 'x.jfif.jpg']);

  Object.assign(computer.settings, { freeScreenshots: false, freeRaws: 'off' });
  await computer.restore(CAMERA);
  expect(phone.contents()).toEqual(hashesOf(files));
});

test('one sync backs up a new pair and frees both, and then all is settled and safe', async () => {
  const pixel = { 'P.RAW-01.COVER.jpg': picture(3), 'P.RAW-02.ORIGINAL.dng': picture(4) };
  const { computer, phone } = await linked({ ...PAIR, ...pixel, 'alone.dng': picture(5) }, { mode: 'move' });
  Object.assign(computer.settings, TWINS);
  const plan = await computer.plan({ goal: 'sync', tryPreviews: true });
  const earlier = plan.look().look;
  const run = await computer.apply(plan);
  expect(namesOn(phone)).toEqual(['P.RAW-01.COVER.jpg', 'a.jpg', 'alone.dng.jpg']);
  expect(plan.actions.reduce((sum, { frees = 0 }) => sum + frees, 0) / run.freed).toBeCloseTo(1, 1);
  expect(phone.announced).toContain(at('a.dng'));
  expect(await computer.engine.status({ phones: [{ info: phone.info, earlier }] })).toMatchObject({
    problems: [],
  });
  expect(await computer.steps()).toEqual([]);
  expect((await computer.plan()).entries.find(({ name }) => name === 'a.dng')).toMatchObject({
    freedFrom: at('a.dng'),
  });
});

test('a raw file that is freed by name has its new twin backed up first, or stays', async () => {
  const { computer, phone } = await linked(PAIR);
  Object.assign(computer.settings, TWINS);
  const plan = await computer.plan(offloading('a.dng'));
  const accept = plan.actions.filter(({ path }) => path === at('a.dng')).map(({ id }) => id);
  expect((await computer.apply(plan, { accept })).reasons['offload a.dng']).toContain(
    'JPEG is not in the library',
  );
  expect((await computer.offload('a.dng')).jobs).toEqual({
    'upload a.jpg': 'copied',
    'offload a.dng': 'freed',
  });
  expect(namesOn(phone)).toEqual(['a.jpg']);
});

test.each([
  [
    'the JPEG of that name is of another day',
    ({ phone }) => phone.put('a.jpg', picture(3), LONG_AGO + 86_400),
  ],
  [
    'the library cannot pin',
    ({ computer }) => (computer.library.capabilities = { ...computer.library.capabilities, pins: false }),
  ],
])('a raw file leaves a preview if %s', async (_, arrange) => {
  const world = await linked(PAIR);
  Object.assign(world.computer.settings, TWINS);
  arrange(world);
  await world.computer.offload('a.dng');
  expect(namesOn(world.phone)).toEqual(['a.dng.jpg', 'a.jpg']);
});

test.each([
  ['its twin is edited', (phone) => phone.put('a.jpg', toyEdit(PAIR['a.jpg'], 1), 'keep')],
  ['its twin is deleted', (phone) => phone.delete(at('a.jpg'))],
  ['it is edited', (phone) => phone.put('a.dng', toyEdit(PAIR['a.dng'], 1), 'keep')],
])('a raw file stays, unpinned, if %s after the review', async (_, change) => {
  const { computer, phone } = await backedUp(PAIR);
  Object.assign(computer.settings, TWINS);
  const plan = await computer.plan(offloading('a.dng'));
  change(phone);
  expect((await computer.apply(plan)).jobs).toEqual({ 'offload a.dng': 'skipped' });
  expect(namesOn(phone)).toContain('a.dng');
  expect(await pinsOf(computer, 'a.dng')).toEqual([]);
});

test.each([
  ['left alone', () => {}],
  ['freed', ({ computer }) => computer.offload('a.jpg')],
  ['edited', ({ phone }) => phone.put('a.jpg', editOf(2))],
  ['moved', ({ phone }) => phone.rename(at('a.jpg'), 'Pictures/a.jpg')],
  ['deleted', ({ phone }) => phone.delete(at('a.jpg'))],
])('with its twin %s and the index lost, a raw file is not mirrored, and comes back', async (_, change) => {
  const world = await rawFreed();
  await change(world);
  await world.computer.sync();
  const other = await world.newComputer({}, { mode: 'mirror' });
  expect((await other.steps()).filter((step) => step.includes('dng'))).toEqual([]);
  await other.sync(EVERY_PREVIEW);
  expect(world.phone.file(at('a.dng'))).toMatchObject({ sha256: sha256(PAIR['a.dng']), mtime: LONG_AGO });
  expect(await pinsOf(other, 'a.dng')).toEqual([]);
});

test('a raw file leaves a preview if its twin is a preview that has been rated', async () => {
  const { computer, phone } = await backedUp(PAIR);
  await computer.offload('a.jpg');
  phone.put('a.jpg', toyRated(phone.bytes('a.jpg'), 5));
  await computer.sync();
  const [{ id }] = await computer.engine.quarantine.list();
  await computer.engine.quarantine.resolve(id, 'keep', phone);
  await computer.sync();
  Object.assign(computer.settings, TWINS);
  await computer.offload('a.dng');
  expect(namesOn(phone)).toEqual(['a.dng.jpg', 'a.jpg']);
});

test('a computer that knew the raw files takes none for deleted', async () => {
  const shots = Array.from({ length: 25 }, (_, shot) => [
    [`${shot}.dng`, picture(shot)],
    [`${shot}.jpg`, picture(100 + shot)],
  ]);
  const { computer, newComputer } = await backedUp(Object.fromEntries(shots.flat()));
  const other = await newComputer();
  Object.assign(other.settings, TWINS);
  await other.offload(...shots.map(([[name]]) => name));
  expect(await computer.plan()).toMatchObject({ actions: [], warnings: [] });
  expect(computer.index.assets.of('FIRST')).toHaveLength(25);
});

test.each(['a.dng', 'a.jpg', CAMERA])('restoring %s brings the raw file back, to be kept', async (name) => {
  const { computer } = await rawFreed();
  expect((await computer.restore(name)).jobs).toEqual({ 'restore a.dng': 'copied' });
  expect((await computer.left(offloading(CAMERA)))['a.dng']).toContain('brought this original back');
});

test('a new raw file under a freed one’s name is backed up, and never overwritten', async () => {
  const { computer, phone } = await rawFreed();
  phone.put('a.dng', picture(9));
  expect((await computer.sync()).jobs).toEqual({ 'upload a.dng': 'copied' });
  expect(await computer.plan(EVERY_PREVIEW)).toMatchObject({
    actions: [],
    left: [{ path: at('a.dng'), failed: true, because: { code: 'raw-name-taken' } }],
  });
});

test('a raw file that is put back by hand ends its pin', async () => {
  const { computer, phone } = await rawFreed();
  phone.put('a.dng', PAIR['a.dng']);
  await computer.sync();
  expect(await pinsOf(computer, 'a.dng')).toEqual([]);
});

test('emptying the trash spares a freed raw file, which still comes back', async () => {
  const { computer, phone } = await rawFreed();
  await computer.engine.trash.put((await computer.photo('a.dng')).id);
  const { trash } = computer.engine;
  await trash.empty(await trash.forecast(await trash.list()));
  expect(await computer.warnings()).toContain('last-copy');
  await computer.sync(restoring(CAMERA));
  expect(phone.contents()).toEqual(hashesOf(PAIR));
});

test('a phone that replaces this one and has the twin can have the raw file back', async () => {
  const { computer, newPhone } = await rawFreed();
  const phone = newPhone('SECOND', { 'a.jpg': PAIR['a.jpg'] });
  const { phones } = computer.engine;
  await phones.replace(phone, 'FIRST', (await phones.handover(phone, 'FIRST')).key);
  computer.phone = phone;
  await computer.sync(EVERY_PREVIEW);
  expect(phone.contents()).toEqual(hashesOf(PAIR));
  expect(await pinsOf(computer, 'a.dng')).toEqual([]);
});

test('a raw file with a twin is not read for the estimate, and goes from a phone with no room', async () => {
  const { computer, phone } = await backedUp({ 'a.dng': toyPhoto(1, 50_000), 'a.jpg': picture(2) });
  Object.assign(computer.settings, TWINS);
  phone.capacity = 0;
  const read = vi.spyOn(phone, 'read');
  expect(await computer.sync({ ...offloading('a.dng'), tryPreviews: true })).toMatchObject({ freed: 50_000 });
  expect(read).not.toHaveBeenCalled();
});

describeOnRig('on the real adbd', () => {
  test('each kind is freed as estimated, and another computer restores it byte for byte', async () => {
    const [shot, jpeg] = [await screenshot(), await real.picture(1)];
    const taken = '2021:05:06 07:08:09';
    const files = {
      's.png': await shot.clone().png().toBuffer(),
      's.webp': await shot.clone().webp({ lossless: true, effort: 0 }).toBuffer(),
      'alone.dng': rawFile([jpeg]),
      'bare.dng': rawFile([], { sensor: 3_000_000 }),
      'pair.dng': rawFile([], { taken }),
      'pair.jpg': await real.picture(2, { takenAt: '2021-05-06T07:08:09' }),
    };
    const { rig, computer, newComputer } = await real.linkedRig(files);
    const before = real.albumOn(rig);
    Object.assign(computer.settings, TWINS);
    const plan = await computer.plan({ ...offloading(CAMERA), tryPreviews: true });
    expect(plan.left).toMatchObject([{ path: at('bare.dng'), because: { code: 'raw-has-no-jpeg' } }]);
    const run = await computer.apply(plan);
    const freed = real.albumOn(rig);
    expect(Object.keys(freed).sort()).toEqual([
      'alone.dng.jpg',
      'bare.dng',
      'pair.jpg',
      's.png.jpg',
      's.webp.jpg',
    ]);
    expect(Object.values(freed).map(({ mtime }) => mtime)).toEqual(Array(5).fill(LONG_AGO));
    expect(plan.actions.reduce((sum, { frees = 0 }) => sum + frees, 0) / run.freed).toBeCloseTo(1, 1);

    await (await newComputer()).sync(EVERY_PREVIEW);
    expect(real.albumOn(rig)).toEqual(before);
  });
});
