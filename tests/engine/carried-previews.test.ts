import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { CAMERA, hashesOf, LONG_AGO, sha256 } from '../support/files.ts';
import { decode, toyPhoto } from '../support/toy-media.ts';
import { at, stepsOf } from './support/computer.ts';
import * as real from './support/real.ts';
import { backedUp, picture } from './support/toy.ts';

const CARRY = { mode: 'mirror', previews: true } as const;
/** Too large to go in place of a preview. */
const LARGE = 200_000;

/** The files are in the library, and a second phone mirrors their album as previews. */
async function carrying(files, start = backedUp) {
  const world = await start(files);
  const phone = world.newPhone('SECOND');
  return { ...world, phone, computer: await world.newComputer({ phone }, CARRY) };
}

test('a mirror brings previews that are pinned first, settles, and restores them without its index', async () => {
  const files = { 'a.jpg': picture(1), 'b.heic': picture(2), 'c.mp4': picture(3) };
  const { computer, phone, newComputer } = await carrying(files);
  const place = phone.place.bind(phone);
  const pinnedFirst = [];
  vi.spyOn(phone, 'place').mockImplementation(async (placement) => {
    const pins = (await computer.records()).flatMap(({ versions }) => versions[0].pins);
    pinnedFirst.push(pins.some(({ previewSha256 }) => previewSha256 === placement.sha256));
    return place(placement);
  });
  const run = await computer.sync();
  expect(pinnedFirst).toEqual([true, true, true]);
  expect(run.outcomes.copied.size).toBe(phone.files().reduce((sum, { size }) => sum + size, 0));
  expect(await computer.states()).toEqual({
    'a.jpg': 'preview',
    'b.heic.jpg': 'preview',
    'c.mp4.jpg': 'preview',
  });
  expect(await computer.steps()).toEqual([]);

  const fresh = await newComputer({ phone }, CARRY);
  await fresh.restore(CAMERA);
  expect(phone.contents()).toEqual(hashesOf(files));
  expect(await fresh.steps()).toEqual([]);
  expect((await fresh.records()).flatMap(({ versions }) => versions[0].pins)).toEqual([]);
});

test('an original that does not read back gets no preview and no pin', async () => {
  const { computer, phone, store } = await carrying({ 'a.jpg': picture(1) });
  const plan = await computer.plan();
  store.damage((await computer.photo('a.jpg')).versionId, 'altered');
  expect((await computer.apply(plan)).jobs).toEqual({ 'download a.jpg': 'failed' });
  expect(phone.contents()).toEqual({});
  expect((await computer.records())[0].versions[0].pins).toEqual([]);
});

test('what gives no preview goes as it is if small, and is otherwise left alone for good', async () => {
  const small = { 'small.png': picture(1), 'small.heic': 'undecodable' };
  const { computer, phone } = await carrying({
    ...small,
    'large.png': toyPhoto(2, LARGE),
    'large.jpg': '?'.repeat(LARGE),
  });
  expect((await computer.sync()).jobs).toEqual({
    'download small.png': 'copied',
    'download small.heic.jpg': 'copied',
    'download large.jpg': 'skipped',
  });
  expect(phone.contents()).toEqual(hashesOf(small));
  expect(await computer.steps()).toEqual([]);
  expect(Object.keys(await computer.left()).sort()).toEqual(['large.jpg', 'large.png']);
});

test('a sent preview leaves room for its original’s name, and a deleted one does not come back', async () => {
  const { computer, phone } = await carrying({ 'a.heic': picture(1) });
  phone.put('a.heic', picture(2));
  const { id } = await computer.photo('a.heic');
  const plan = await computer.plan({ goal: 'send', folder: CAMERA, photoIds: [id], previews: true });
  expect(stepsOf(plan)).toEqual(['download a (2).heic.jpg']);
  await computer.apply(plan);
  expect(decode(phone.bytes('a (2).heic.jpg'))).toMatchObject({ picture: 1, detail: 1000 });

  phone.delete(at('a (2).heic.jpg'));
  expect(await computer.steps()).toEqual(['upload a.heic']);
  expect(await computer.steps()).toEqual(['upload a.heic']);
});

test('only a mirror takes previews', async () => {
  const { computer } = await carrying({ 'a.jpg': picture(1) });
  await computer.sync();
  expect(await computer.link({ mode: 'backup' })).not.toHaveProperty('previews');
  await expect(computer.link({ previews: true })).rejects.toThrow('Only a mirror');
});

test('a photo with no EXIF is dated for the gallery, and comes back with its own mtime', async () => {
  const name = 'IMG_20150304_101112.jpg';
  const original = await sharp(await real.picture(1))
    .jpeg({ quality: 98 })
    .toBuffer();
  const { computer, phone } = await carrying({ [name]: original }, real.backedUp);
  await computer.sync();
  const { captured, marking } = await real.media.inspect(phone.bytes(name), 'unnamed.jpg');
  expect(captured.takenAt).toBe('2015-03-04T10:11:12');
  expect(marking).toMatchObject({ sealed: true, stamp: { hash: sha256(original), origin: 'download' } });
  expect(phone.file(at(name)).mtime).toBe(Date.parse(captured.takenAt + (captured.takenOffset ?? '')) / 1000);
  await computer.restore(name);
  expect(phone.file(at(name))).toMatchObject({ sha256: sha256(original), mtime: LONG_AGO });
});
