import { execFileSync } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { CAMERA, sha256 } from '../support/files.ts';
import { toyEdit, toyRated } from '../support/toy-media.ts';
import { at, type Computer, restoring } from './support/computer.ts';
import * as real from './support/real.ts';
import { offloaded, picture } from './support/toy.ts';
import { liveIn } from './support/world.ts';

const kindsIn = async (computer: Computer) =>
  Object.fromEntries(
    (await computer.engine.quarantine.list()).map(({ file, kind }) => [file.path.split('/').at(-1), kind]),
  );

async function keepAll(computer: Computer) {
  for (const { id } of await computer.engine.quarantine.list())
    await computer.engine.quarantine.resolve(id, 'keep');
}

async function rated(name = 'a.jpg') {
  const world = await offloaded({ 'a.jpg': picture(1), 'b.jpg': picture(2), 'v.mp4': picture(3) });
  const bytes = toyRated(world.phone.bytes(name), 5);
  world.phone.put(name, bytes);
  await world.computer.sync();
  return { ...world, bytes };
}

async function kept(name?: string) {
  const world = await rated(name);
  await keepAll(world.computer);
  await world.computer.sync();
  return world;
}

const statusOf = ({ engine, phone }: Computer) =>
  engine.status({
    phones: [{ info: phone.info, use: (work) => work(phone) }],
    verifiedAt: null,
    unusedCopies: [],
  });

describe('a preview that was rated', () => {
  test('is told from an edited one, and once kept is a preview like any other', async () => {
    const { computer, phone, bytes } = await rated();
    expect((await statusOf(computer)).problems.map(({ kind }) => kind)).toContain('quarantine');
    await keepAll(computer);
    await computer.sync();
    expect(await computer.steps()).toEqual([]);
    expect(await computer.states()).toMatchObject({ 'a.jpg': 'preview' });
    expect((await statusOf(computer)).phones[0]).toMatchObject({ previews: 3, phoneOnly: { count: 0 } });
    expect(await computer.engine.quarantine.list('left-out')).toEqual([]);
    expect(phone.bytes('a.jpg')).toEqual(bytes);

    phone.put('b.jpg', toyRated(toyEdit(phone.bytes('b.jpg'), 1), 5));
    await computer.sync();
    expect(await kindsIn(computer)).toEqual({ 'b.jpg': 'altered-preview' });
    await expect(keepAll(computer)).rejects.toThrow('"keep" is not a choice');
  });

  test.each([
    ['a.jpg', 'a.jpg', 1],
    ['v.mp4.jpg', 'v.mp4', 3],
  ])('is saved before a restore overwrites it, and the review says so: %s', async (name, original, seed) => {
    const { computer, phone, bytes } = await kept(name);
    const plan = await computer.plan(restoring(name));
    expect(plan.actions[0].reason).toContain('first saved in the library’s album Rescued');
    await computer.apply(plan);
    expect(phone.bytes(original)).toEqual(picture(seed));
    expect((await liveIn(computer))[`Rescued/${name}`]).toBe(sha256(bytes));
    expect((await computer.photo(original)).versions[0].pins).toEqual([]);
    expect(await computer.steps()).toEqual([]);
  });

  test('keeps its pin if it is moved to a hidden folder before it has one of its own', async () => {
    const { computer } = await rated();
    await keepAll(computer);
    computer.phone.rename(at('a.jpg'), 'Chat/.sent/x.jpg');
    await computer.sync();
    await computer.sync();
    expect((await computer.photo('a.jpg')).versions[0].pins).toHaveLength(1);
  });

  test('is asked about again by a computer with no index, which overwrites nothing', async () => {
    const { phone, bytes, newComputer } = await kept();
    const other = await newComputer();
    await other.restore(CAMERA);
    expect(phone.bytes('a.jpg')).toEqual(bytes);
    expect(await kindsIn(other)).toEqual({ 'a.jpg': 'retagged-preview' });
  });

  test.each(['renamed.jpg', 'Unlinked/a.jpg', 'Download/.trashed-1-a.jpg'])(
    'keeps its original pinned as %s',
    async (path) => {
      const { computer, phone } = await kept();
      phone.rename(at('a.jpg'), at(path));
      await computer.sync();
      await computer.sync();
      expect(await computer.steps()).toEqual([]);
      expect(await kindsIn(computer)).toEqual({});
      expect((await computer.photo('a.jpg')).versions[0].pins).not.toEqual([]);
      phone.delete(at(path));
      await computer.sync();
      await computer.sync();
      expect((await computer.photo('a.jpg')).versions[0].pins).toEqual([]);
    },
  );

  test('is recognised where it was already held as changed', async () => {
    const { computer } = await rated();
    const [hold] = computer.index.quarantine.all();
    computer.index.quarantine.put({
      ...hold,
      kind: 'altered-preview',
      evidence: { code: 'altered-preview' },
    });
    await computer.plan();
    expect(await computer.engine.quarantine.list()).toMatchObject([
      { id: hold.id, kind: 'retagged-preview', because: { code: 'retagged-preview' } },
    ]);
  });
});

const exiftool = (bytes: Uint8Array, ...args: string[]) =>
  execFileSync('exiftool', ['-q', ...args, '-'], { input: bytes });

/** The first release's stamps say nothing of the picture. */
const asReleased = (bytes: Buffer) =>
  Buffer.from(
    bytes.toString('latin1').replace(/ albumen:picture="\w+"/, (found) => ' '.repeat(found.length)),
    'latin1',
  );

test('real previews are told apart by their picture data, with or without a digest in the stamp', async () => {
  const names = ['new.jpg', 'old.jpg', 'new touched.jpg', 'old touched.jpg'];
  const files = Object.fromEntries(
    await Promise.all(names.map(async (name, seed) => [name, await real.picture(seed)])),
  );
  const { computer, phone } = await real.offloaded({ ...files, 'old.mp4': await real.video(1) });
  for (const name of [...names, 'old.mp4.jpg']) {
    const preview = name.startsWith('old') ? asReleased(phone.bytes(name)) : phone.bytes(name);
    if (name.includes('touched')) preview[preview.length - 20] ^= 1;
    const tagged = exiftool(preview, '-XMP:Rating=5', '-EXIF:Rating=5', '-Keywords=beach', '-Comment=x');
    phone.put(name, Buffer.concat([tagged, Buffer.from('a gallery’s trailer')]));
  }
  await computer.plan();
  expect(await kindsIn(computer)).toEqual({
    'new.jpg': 'retagged-preview',
    'old.jpg': 'retagged-preview',
    'old.mp4.jpg': 'retagged-preview',
    'new touched.jpg': 'altered-preview',
    'old touched.jpg': 'altered-preview',
  });
  const read = vi.spyOn(phone, 'read');
  await computer.plan();
  expect(read).not.toHaveBeenCalled();
});
