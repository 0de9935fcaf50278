import { expect, test, vi } from 'vitest';
import { LONG_AGO, sha256 } from '../support/files.ts';
import { at, offloading } from './support/computer.ts';
import { backedUp, linked, picture } from './support/real.ts';
import { liveIn } from './support/world.ts';

const [one, two] = await Promise.all([1, 2].map((seed) => picture(seed, { width: 320, height: 240 })));
const mp4 = (brand) => Buffer.from(`\0\0\0\x10ftyp${brand}\0\0\0\0`, 'latin1');
const PICTURES = { 'saved.pic': one, drone_photo: two, 'clip.bin': mp4('isom') };
const OTHERS = { 'notes.txt': 'The wide sea', 'memo.m4a': mp4('mp42'), song: mp4('M4A '), empty: '' };

test('pictures are known by their content, and other files are peeked at once', async () => {
  const { computer, phone } = await backedUp({ ...PICTURES, ...OTHERS });
  const hashes = Object.entries(PICTURES).map(([name, bytes]) => [name, sha256(bytes)]);
  expect(await liveIn(computer)).toEqual(Object.fromEntries(hashes));

  const peek = vi.spyOn(phone, 'peek');
  computer.restart();
  const { actions, left } = await computer.plan();
  expect([actions, peek.mock.calls]).toEqual([[], []]);
  expect(left.map(({ path, because }) => [path, because.code])).toEqual(
    Object.keys(OTHERS)
      .sort()
      .map((name) => [at(name), 'not-media']),
  );

  expect(await computer.plan(offloading('saved.pic'))).toMatchObject({
    actions: [],
    left: expect.arrayContaining([expect.objectContaining({ because: { code: 'name-has-no-preview' } })]),
  });

  phone.put('empty', await picture(3, { width: 320, height: 240 }));
  expect(await computer.steps()).toEqual(['upload empty']);
});

test('a file that cannot be peeked at waits, and is not said to be no photo', async () => {
  const { computer, phone } = await backedUp({ 'saved.pic': one });
  phone.put('saved.pic', two);
  vi.spyOn(phone, 'peek').mockResolvedValue(new Map());
  expect(await computer.plan()).toMatchObject({
    actions: [],
    left: [{ kind: 'waiting', because: { code: 'unreadable' } }],
  });
});

test('an oddly named photo that is ruined, or moved out of its album, has not vanished', async () => {
  const { computer, phone } = await backedUp({ 'saved.pic': one, drone_photo: two });
  phone.put('saved.pic', 'ruined');
  phone.delete(at('drone_photo'));
  phone.write('Documents/drone_photo', two, LONG_AGO);
  for (const _ of [1, 2]) expect(await computer.steps()).toEqual(['quarantine saved.pic']);
});

test('a subfolder that holds only oddly named pictures is an album, and one of documents is not', async () => {
  const { computer } = await linked(
    { 'a.jpg': one, 'DCIM/Camera/Drone/0001': two, 'DCIM/Camera/Notes/a.txt': 'text' },
    { subfolders: true },
  );
  await computer.sync();
  expect(Object.keys(await liveIn(computer))).toEqual(['a.jpg', 'Camera/Drone/0001']);
  expect((await computer.plan()).left).toEqual([]);
});
