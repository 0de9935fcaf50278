import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { emptyReport } from '../../src/shared/albums-folder.ts';
import { albumsOf, originalsOf, writeInPlace } from '../library/disk.ts';
import { hashesOf, sha256 } from '../support/files.ts';
import { MemoryCopy } from '../support/memory-copy.ts';
import { scratch } from '../support/scratch.ts';
import { shrunk, toyEdit, toyMedia } from '../support/toy-media.ts';
import { editOf, picture } from './support/toy.ts';
import { liveIn, worldsWith } from './support/world.ts';

const toy = toyMedia();
/** A library on a disk lends paths. */
const bytesOf = (content) => (typeof content === 'string' ? fs.readFileSync(content) : content);
const { backedUp } = worldsWith({
  ...toy,
  inspect: (content, name) => toy.inspect(bytesOf(content), name),
  preview: (content, ...rest) => toy.preview(bytesOf(content), ...rest),
  compare: (one, other) =>
    toy.compare({ ...one, content: bytesOf(one.content) }, { ...other, content: bytesOf(other.content) }),
});

const [a, b, edit] = [picture(1), picture(2), editOf(1)];

async function library(options = {}) {
  const folder = scratch();
  const world = await backedUp({ 'a.jpg': a, 'b.jpg': b }, { folder, ...options });
  const { engine } = world.computer;
  const at = (path) => join(folder, 'Albums', path);
  return {
    ...world,
    engine,
    folder,
    at,
    ...engine.albumsFolder,
    withPhones: (work) => work([world.phone]),
    /** By rename, as most editors do. */
    save(path, bytes) {
      fs.mkdirSync(dirname(at(path)), { recursive: true });
      fs.writeFileSync(at(`${path}.tmp`), bytes);
      fs.renameSync(at(`${path}.tmp`), at(path));
    },
    shown: () =>
      Object.keys(albumsOf(folder))
        .sort()
        .map((path) => [path, sha256(fs.readFileSync(at(path)))]),
    states: async () => (await world.computer.photo('a.jpg')).versions.map(({ state }) => state),
    problems: async () =>
      (await engine.status({ phones: [], verifiedAt: null, maxAge: 0 })).problems.map(({ kind }) => kind),
  };
}

const inCamera = (files) => Object.entries(hashesOf(files)).map(([name, hash]) => [`Camera/${name}`, hash]);

test('a saved edit waits, is approved, reaches a mirror, and is reverted everywhere', async () => {
  const { engine, computer, phone, save, look, takeIn, shown, states, problems, at } = await library({
    mode: 'mirror',
  });
  expect(await takeIn()).toEqual(emptyReport());
  // As exiftool does, which leaves a link to the stored original in view.
  fs.renameSync(at('Camera/a.jpg'), at('Camera/a.jpg_original'));
  save('Camera/a.jpg', edit);
  expect((await look()).unstored).toEqual([{ path: 'Camera/a.jpg', size: edit.length, isEdit: true }]);
  expect(await problems()).toEqual(['albums-unstored']);
  await engine.library.verify();
  await takeIn();
  await takeIn();
  expect([await states(), await problems(), await computer.steps()]).toEqual([
    ['current', 'waiting'],
    [],
    [],
  ]);

  await takeIn({ edits: 'replace' });
  expect(await states()).toEqual(['previous', 'current']);
  expect(shown()).toEqual(inCamera({ 'a.jpg': edit, 'a.jpg_original': a, 'b.jpg': b }));
  expect(fs.statSync(at('Camera/a.jpg')).nlink).toBe(1);
  expect((await computer.sync()).jobs).toEqual({ 'download a.jpg': 'copied' });
  expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': edit, 'b.jpg': b }));
  expect(fs.statSync(at('Camera/a.jpg_original')).nlink).toBe(1);
  fs.rmSync(at('Camera/a.jpg_original'));

  await engine.revert((await computer.photo('a.jpg')).versions[0].id);
  await computer.sync();
  expect(shown()).toEqual(inCamera({ 'a.jpg': a, 'b.jpg': b }));
  expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': a, 'b.jpg': b }));
  expect([await takeIn(), await computer.steps()]).toEqual([emptyReport(), []]);
});

test('a phone that only backs up keeps its file, and so does a mirror whose file the library has lost', async () => {
  const { computer, phone, save, takeIn, folder } = await library();
  save('Camera/a.jpg', edit);
  await takeIn({ edits: 'replace' });
  expect(await computer.steps()).toEqual([]);
  await computer.link({ mode: 'mirror' });
  fs.rmSync(originalsOf(folder).find((path) => a.equals(fs.readFileSync(path))));
  expect((await computer.sync()).jobs).toEqual({ 'download a.jpg': 'failed' });
  expect(phone.bytes('a.jpg')).toEqual(a);
});

test('a mirror’s file gives way to an edit only once it is in as many places as a freed one', async () => {
  const { computer, phone, save, takeIn } = await library({ mode: 'mirror' });
  const copy = new MemoryCopy('usb');
  computer.copyList.disks.push(copy);
  await computer.engine.copies.add(copy.location);
  computer.settings.copiesBeforeFreeing = 2;
  save('Camera/a.jpg', edit);
  await takeIn({ edits: 'replace' });
  copy.away = true;
  expect(await computer.plan()).toMatchObject({ actions: [], warnings: [{ kind: 'too-few-copies' }] });
  expect((await computer.sync()).jobs).toEqual({});
  expect(phone.bytes('a.jpg')).toEqual(a);
  copy.away = false;
  expect((await computer.sync()).jobs).toEqual({ 'download a.jpg': 'copied' });
  expect(await computer.engine.copies.readsBack(copy, sha256(a))).toBe(true);
});

test('only the last save is asked about, and one that keeps the size and time is noticed', async () => {
  const { save, takeIn, states, computer, at } = await library();
  const { mtime } = fs.statSync(at('Camera/a.jpg'));
  save('Camera/a.jpg', toyEdit(a, 1));
  fs.utimesSync(at('Camera/a.jpg'), mtime, mtime);
  await takeIn();
  save('Camera/a.jpg', edit);
  await takeIn({ edits: 'replace' });
  expect(await states()).toEqual(['previous', 'declined', 'current']);
  expect((await liveIn(computer))['a.jpg']).toBe(sha256(edit));
});

test.for([
  ['decline', { 'a.jpg': a, 'b.jpg': b }],
  ['keepBoth', { 'a (2).jpg': edit, 'a.jpg': a, 'b.jpg': b }],
] as const)('after %s the photo’s own file is back', async ([answer, files]) => {
  const { engine, save, takeIn, shown, look } = await library();
  save('Camera/a.jpg', edit);
  const [{ versionId }] = (await takeIn()).edits;
  await engine.answerEdit(versionId, answer);
  expect(
    shown()
      .map(([, hash]) => hash)
      .sort(),
  ).toEqual(Object.values(hashesOf(files)).sort());
  expect(await look()).toMatchObject({ unstored: [], edits: [], moves: [], held: [] });
});

test('a save through a hard link is kept, and waits until the original is mended from the phone', async (context) => {
  const { engine, at, takeIn, states, shown, withPhones } = await library();
  context.skip(fs.statSync(at('Camera/a.jpg')).nlink === 1, 'This disk has no hard links');
  writeInPlace(at('Camera/a.jpg'), edit);
  expect((await takeIn({ edits: 'replace' })).failed).toMatchObject([
    { reason: expect.stringContaining('damaged') },
  ]);
  expect(await states()).toEqual(['current', 'waiting']);
  await takeIn({ withPhones });
  expect((await engine.library.verify()).damaged).toEqual([]);
  expect(shown()).toEqual(inCamera({ 'a.jpg': edit, 'b.jpg': b }));
  await takeIn({ edits: 'replace' });
  expect(await states()).toEqual(['previous', 'current']);

  writeInPlace(at('Camera/b.jpg'), shrunk(b));
  expect((await takeIn({ edits: 'replace' })).held).toHaveLength(1);
  expect(await takeIn({ edits: 'replace', withPhones })).toMatchObject({
    held: [{ path: 'Camera/b.jpg' }],
    edits: [],
  });
  expect((await engine.library.verify()).damaged).toEqual([]);
});

test('a degraded or stamped file is held until a person keeps it or sets it aside', async () => {
  const { computer, phone, save, takeIn, shown, problems, folder } = await library();
  await computer.offload('b.jpg');
  save('Camera/a.jpg', shrunk(a));
  save('Camera/b.jpg', phone.bytes('b.jpg'));
  save('Camera/c.jpg', toyEdit(phone.bytes('b.jpg'), 1));
  const before = await computer.records();
  expect((await takeIn({ edits: 'replace' })).held).toHaveLength(3);
  expect([await computer.records(), await problems()]).toEqual([before, ['albums-held']]);

  await takeIn({ held: { path: 'Camera/a.jpg', answer: 'keep' } });
  await takeIn({ held: { path: 'Camera/b.jpg', answer: 'set-aside' } });
  await takeIn({ held: { path: 'Camera/c.jpg', answer: 'set-aside' } });
  expect(shown()).toEqual(inCamera({ 'a (2).jpg': shrunk(a), 'a.jpg': a, 'b.jpg': b }));
  expect(fs.readdirSync(join(folder, 'Set aside'))).toEqual(['b.jpg', 'c.jpg']);
  await expect(takeIn({ held: { path: '../x', answer: 'set-aside' } })).rejects.toThrow('No file is held');
});

test('new files are imported, but no clutter, no deleted photo, and none that is being written', async () => {
  const { engine, computer, clock, save, takeIn, at } = await library();
  await engine.trash.put((await computer.photo('b.jpg')).id);
  const clutter = ['._c.jpg', 'c.jpg~', 'c.jpg_original', '~c.jpg', 'c.tmp.jpg', '@eaDir/c.jpg', 'c.xmp'];
  for (const name of clutter) save(`Trip/${name}`, picture(9));
  save('Trip/Day 1/c.jpg', picture(3));
  save('Trip/b.jpg', b);
  save('Trip/slow.jpg', picture(4));
  save('Camera/a.jpg', picture(5));
  save('loose.jpg', picture(6));
  vi.spyOn(clock, 'sleep').mockImplementation(async () => fs.appendFileSync(at('Trip/slow.jpg'), '.'));
  expect(await takeIn()).toMatchObject({
    held: [{ path: 'Trip/b.jpg' }, { path: 'loose.jpg' }],
    waiting: [{ path: 'Trip/slow.jpg' }],
    failed: [],
  });
  expect(Object.values(await liveIn(computer)).sort()).toEqual(
    [a, picture(3), picture(5)].map((each) => sha256(each)).sort(),
  );

  await engine.arrange.rename('Trip/Day 1', 'Best');
  expect([fs.existsSync(at('Trip/Day 1')), fs.existsSync(at('Best/c.jpg'))]).toEqual([false, true]);
});

test('a renamed folder is offered, is not recreated, and takes its link along', async () => {
  const { engine, computer, phone, takeIn, shown, at } = await library();
  fs.mkdirSync(at('2024'));
  fs.renameSync(at('Camera'), at('2024/Trip'));
  await engine.library.verify();
  expect((await takeIn()).moves).toEqual([{ kind: 'album', from: 'Camera', to: '2024/Trip', count: 2 }]);
  expect(fs.existsSync(at('Camera'))).toBe(false);
  expect((await takeIn({ moves: { approve: true } })).moves).toEqual([]);
  phone.put('c.jpg', picture(3));
  await computer.sync();
  expect(shown().map(([path]) => path)).toEqual(['2024/Trip/a.jpg', '2024/Trip/b.jpg', '2024/Trip/c.jpg']);
});

test.for([
  [true, ['Best/b.jpg', 'Best/first.jpg', 'Camera/b.jpg']],
  [false, ['Camera/a.jpg', 'Camera/b.jpg']],
] as const)('a moved and a copied file are offered (approved: %s)', async ([approve, paths]) => {
  const { engine, save, takeIn, look, shown, at } = await library();
  save('Best/b.jpg', b);
  fs.renameSync(at('Camera/a.jpg'), at('Best/first.jpg'));
  expect((await look()).moves.map(({ kind }) => kind)).toEqual(['photo', 'copy']);
  expect(await takeIn({ moves: { approve } })).toMatchObject({ moves: [], failed: [] });
  expect(shown().map(([path]) => path)).toEqual(paths);
  const entries = (await engine.photos()).flatMap((photo) => [photo, ...(photo.alsoIn ?? [])]);
  expect(entries.map(({ album, name }) => `${album}/${name}`).sort()).toEqual(paths);
});

test('deleting there offers nothing and loses nothing', async () => {
  const { engine, takeIn, shown, at } = await library();
  fs.rmSync(at(''), { recursive: true });
  expect(await takeIn({ edits: 'replace', moves: { approve: true } })).toEqual(emptyReport());
  await engine.library.verify();
  expect(shown()).toEqual(inCamera({ 'a.jpg': a, 'b.jpg': b }));
});
