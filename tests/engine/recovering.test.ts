import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { LONG_AGO, sha256 } from '../support/files.ts';
import { toyEdit, withoutStamp } from '../support/toy-media.ts';
import { at, type Computer } from './support/computer.ts';
import * as real from './support/real.ts';
import { backedUp, editOf, offloaded, picture } from './support/toy.ts';
import { liveIn } from './support/world.ts';

const emptyTrash = async ({ engine: { trash } }: Computer) =>
  trash.empty(await trash.forecast(await trash.list()));

describe('putting back', () => {
  const putBack = async (computer: Computer, id: string) =>
    computer.sync({
      goal: 'send',
      formerPaths: await computer.engine.trash.formerPaths(computer.phone.info, [id]),
    });

  test('takes a photo to its old path, and never over a namesake', async () => {
    const { computer, phone } = await backedUp({
      'a.jpg': picture(1),
      'b.jpg': picture(2),
      'c.jpg': picture(3),
    });
    const [a, b, c] = await computer.engine.photos();
    for (const name of ['a.jpg', 'b.jpg']) phone.delete(at(name));
    await computer.sync();
    const { trash } = computer.engine;
    expect(await trash.formerPaths(phone.info, [a.id, c.id])).toEqual({});
    phone.put('b.jpg', picture(4));
    for (const { id } of [a, b]) {
      await trash.restore(id);
      await putBack(computer, id);
    }
    expect(['a.jpg', 'b.jpg', 'b (2).jpg'].map((name) => phone.bytes(name))).toEqual([1, 4, 2].map(picture));
    expect(await trash.formerPaths(phone.info, [a.id, b.id])).toEqual({});
    expect(await computer.steps()).toEqual(['upload b.jpg']);
  });

  test('gives a deleted poster’s video its own name, and finds a folder where no path was recorded', async () => {
    const { computer, phone } = await offloaded({ 'v.mp4': picture(1), 'b.jpg': picture(2) });
    const { id } = await computer.photo('v.mp4');
    phone.delete(at('v.mp4.jpg'));
    await computer.sync();
    const expected = { [id]: at('v.mp4') };
    expect(await computer.engine.trash.formerPaths(phone.info, [id])).toEqual(expected);
    computer.index.sqlite.exec(`update deletions set path = '', preview_size = null`);
    expect(await computer.engine.trash.formerPaths(phone.info, [id])).toEqual(expected);
  });
});

describe('after an edit has replaced its original', () => {
  async function edited() {
    const world = await backedUp({ 'a.jpg': picture(1) });
    world.phone.put('a.jpg', editOf(1));
    await world.computer.sync();
    const [item] = await world.computer.engine.trash.list();
    await world.computer.engine.trash.restore(item.id, 'current');
    return world;
  }

  test('the original can come back as the current version of the one photo', async () => {
    const { computer } = await edited();
    expect(await liveIn(computer)).toEqual({ 'a.jpg': sha256(picture(1)) });
    expect((await computer.photo('a.jpg')).versions.map(({ state }) => state)).toEqual([
      'current',
      'previous',
    ]);
  });

  test('a second edit on the same phone, after that revert, is no conflict', async () => {
    const { computer, phone } = await edited();
    phone.put('a.jpg', editOf(1, 2));
    const plan = await computer.plan();
    expect(plan.actions).toMatchObject([{ kind: 'replace', because: { conflicts: false } }]);
    await computer.apply(plan);
    expect(await liveIn(computer)).toEqual({ 'a.jpg': sha256(editOf(1, 2)) });
    expect(await computer.engine.conflicts()).toEqual([]);
    expect(await computer.steps()).toEqual([]);
  });
});

test.each([
  ['with its stamp', (bytes) => toyEdit(bytes, 1), 'altered-preview'],
  ['without', withoutStamp, 'degraded'],
])('a changed preview that Repair took out, %s, still offers its original', async (_, change, kind) => {
  const { computer, phone } = await offloaded({ 'a.jpg': picture(1) });
  const { quarantine, repair, trash } = computer.engine;
  const original = await computer.photo('a.jpg');
  phone.put('a.jpg', change(phone.bytes('a.jpg')));
  await computer.sync();
  await quarantine.resolve((await quarantine.list())[0].id, 'save', phone);
  await trash.put(original.id);
  expect(await repair.apply(await repair.find())).toMatchObject([{ problem: null }]);
  await emptyTrash(computer);
  await computer.sync();
  const [item] = await quarantine.list();
  expect(item).toMatchObject({ kind, versionId: original.versionId });
  await quarantine.resolve(item.id, 'restore', phone);
  expect(phone.bytes('a.jpg')).toEqual(picture(1));
});

test('what a plan has found can be decided before it is applied, and leaves the list with its file', async () => {
  const { computer, phone } = await offloaded({
    'a.jpg': picture(1),
    'b.jpg': picture(2),
    'c.jpg': picture(3),
  });
  const { quarantine } = computer.engine;
  for (const name of ['a.jpg', 'b.jpg']) phone.put(name, toyEdit(phone.bytes(name), 1));
  await computer.plan();
  const found = await quarantine.list();
  expect(found).toHaveLength(2);
  const { id } = found.find(({ file }) => file.path === at('a.jpg'));
  phone.delete(at('b.jpg'));
  expect(await computer.steps()).toEqual(['quarantine a.jpg']);
  expect(await quarantine.list()).toMatchObject([{ id }]);
  await quarantine.resolve(id, 'leave');
  expect(await computer.steps()).toEqual([]);
  await quarantine.resolve(id, 'forget');
  expect(await quarantine.list('left-out')).toEqual([]);
  expect(await computer.steps()).toEqual(['quarantine a.jpg']);
});

test('a file that is left out while a plan lists the phone stays left out, though it has gone', async () => {
  const { computer, phone } = await offloaded({ 'a.jpg': picture(1), 'b.jpg': picture(2) });
  const { quarantine } = computer.engine;
  phone.put('a.jpg', toyEdit(phone.bytes('a.jpg'), 1));
  await computer.sync();
  const [{ id }] = await quarantine.list();
  const list = computer.phone.list.bind(computer.phone);
  vi.spyOn(computer.phone, 'list').mockImplementationOnce(async (folder) => {
    await quarantine.resolve(id, 'leave');
    phone.delete(at('a.jpg'));
    return list(folder);
  });
  await computer.plan();
  expect(await quarantine.list('left-out')).toMatchObject([{ id }]);
});

test('a preview that lost its stamp and its path is held, and another picture of its shape is not', async () => {
  const { computer, phone } = await real.offloaded({
    'a.jpg': await real.picture(1),
    'b.jpg': await real.picture(2),
    'v.mp4': await real.video(3),
    'stays.jpg': await real.picture(4),
  });
  const saveAs = async (from: string, to: string, change = (image) => image) => {
    phone.put(
      to,
      await change(sharp(phone.bytes(from)))
        .jpeg()
        .toBuffer(),
      LONG_AGO + 999,
    );
    phone.delete(at(from));
  };
  await saveAs('a.jpg', 'nothing left.jpg');
  await saveAs('b.jpg', 'Pictures/dated.jpg', (image) => image.keepExif().resize(600));
  await saveAs('v.mp4.jpg', 'Pictures/v.mp4.jpg');
  await computer.link({}, 'Pictures');
  phone.put(
    'other.jpg',
    await sharp(await real.picture(5))
      .resize(640)
      .toBuffer(),
  );
  await computer.sync();

  const { quarantine } = computer.engine;
  const held = Object.fromEntries((await quarantine.list()).map((item) => [item.file.path, item]));
  expect(Object.keys(held).sort()).toEqual([
    at('nothing left.jpg'),
    'Pictures/dated.jpg',
    'Pictures/v.mp4.jpg',
  ]);
  expect(Object.keys(await liveIn(computer))).toEqual(['a.jpg', 'b.jpg', 'other.jpg', 'stays.jpg', 'v.mp4']);
  expect(await computer.steps()).toEqual([]);
  expect((await computer.photo('a.jpg')).versions[0].pins).toHaveLength(1);
  await quarantine.resolve(held[at('nothing left.jpg')].id, 'restore', phone);
  expect(sha256(phone.bytes('nothing left.jpg'))).toBe(sha256(await real.picture(1)));
  expect((await computer.photo('a.jpg')).versions[0].pins).toEqual([]);
});
