import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { entriesOf, headOf } from '../../src/shared/photo.ts';
import { CAMERA, type Files, hashesIn, LONG_AGO, sha256, writeAt } from '../support/files.ts';
import { MemoryCopy } from '../support/memory-copy.ts';
import { scratch } from '../support/scratch.ts';
import { withArchives } from '../support/toy-archives.ts';
import { toyPreview } from '../support/toy-media.ts';
import { editOf, linked, offloaded, picture } from './support/toy.ts';

const [A, B, C] = [picture(1), picture(2), picture(3)];

/** An archive with these files, catalogued, beside a phone with those. */
async function adopted(files: Files, onPhone: Files = { 'notes.txt': '' }, start = linked) {
  const world = await start(onPhone);
  const hooks = { beforeCall(_call: string) {} };
  const parts = withArchives(world.store, (call) => hooks.beforeCall(call));
  const { archives, library } = parts;
  const computer = await world.newComputer({ library });
  const dir = join(scratch(), 'Photos');
  let clock = LONG_AGO;
  const put = (path, bytes, mtime = ++clock) => writeAt(dir, path, bytes, mtime);
  for (const [path, bytes] of Object.entries(files)) put(path, bytes, LONG_AGO);
  const { id } = await archives.add(dir, null);
  const scan = (options?) => archives.scan(id, options);
  const status = () =>
    computer.engine.status({
      phones: [{ info: world.phone.info, use: (work) => work(world.phone) }],
      verifiedAt: null,
    });
  return {
    ...world,
    ...parts,
    computer,
    hooks,
    dir,
    id,
    put,
    scan,
    first: await scan(),
    move: (from, to) => {
      mkdirSync(join(dir, to, '..'), { recursive: true });
      renameSync(join(dir, from), join(dir, to));
    },
    remove: (path) => rmSync(join(dir, path), { recursive: true }),
    /** Leaves an empty mount point. Returns how to mount it again. */
    unmount() {
      renameSync(dir, `${dir}.away`);
      mkdirSync(dir);
      return () => {
        rmSync(dir, { recursive: true });
        renameSync(`${dir}.away`, dir);
      };
    },
    /** Each live photo's paths. */
    shown: async () =>
      (await computer.engine.photos())
        .map((photo) =>
          entriesOf(photo)
            .map(({ album, name }) => `${album}/${name}`)
            .sort()
            .join(' + '),
        )
        .sort(),
    problems: async () => (await status()).problems.map(({ kind, count }) => `${kind} ${count}`),
    async where(name) {
      const photo = await computer.photo(name);
      const [places] = await computer.engine.placesOf([{ photo, version: headOf(photo) }], {
        phones: [],
        verifiedAt: null,
      });
      return places.map(({ kind, state }) => `${kind} ${state}`);
    },
    async addCopy() {
      const copy = new MemoryCopy('disk', world.clock);
      computer.copyList.disks.push(copy);
      await computer.engine.copies.add(copy.location);
      await computer.engine.copies.update(copy.id);
      return copy;
    },
  };
}

describe('cataloguing', () => {
  test('makes albums of folders and one photo of duplicates, and stores nothing', async () => {
    const { first, shown, store } = await adopted({
      '2015/Day 1/a.jpg': A,
      'Best/first.jpg': A,
      ['Отпуск/Май/b.jpg'.normalize('NFD')]: B,
      'c.jpg': C,
    });
    expect(first).toMatchObject({ added: 3, duplicates: 1, complete: true, files: { count: 4 } });
    expect(await shown()).toEqual(['2015/Day 1/a.jpg + Best/first.jpg', 'Photos/c.jpg', 'Отпуск/Май/b.jpg']);
    expect(store.storedBytes()).toEqual([]);
  });

  test('skips clutter, and lists all else that it does not cover', async () => {
    const { dir, scan, archives, id, shown } = await adopted({
      'x/a.jpg': A,
      'x/a.xmp': '<x/>',
      'x/a.AAE': '<plist/>',
      'x/notes.txt': 'n',
      'x/empty.jpg': '',
      'x/small.jpg': toyPreview(B, { hash: sha256(B) } as never),
      'x/@eaDir/a.jpg/SYNOPHOTO_THUMB_M.jpg': B,
      '#recycle/b.jpg': B,
      'x/._a.jpg': B,
      'x/Thumbs.db': 't',
      'Albumen/.albumen/library.json': '{}',
      'Albumen/Albums/c.jpg': C,
    });
    symlinkSync('..', join(dir, 'x/loop'));
    writeFileSync(Buffer.concat([Buffer.from(join(dir, 'x/')), Buffer.from('\xff.jpg', 'latin1')]), C);
    await scan();
    expect(await shown()).toEqual(['x/a.jpg']);
    expect(Object.fromEntries(archives.notCovered(id).map(({ path, reason }) => [path, reason]))).toEqual({
      Albumen: 'library',
      'x/empty.jpg': 'empty',
      'x/loop': 'link',
      'x/notes.txt': 'other',
      'x/small.jpg': 'preview',
      'x/\ufffd.jpg': 'misnamed',
    });
  });

  test('shows photos as it goes, and goes on where it was stopped', async () => {
    const { put, scan, shown } = await adopted({ 'a.jpg': A });
    for (let n = 10; n < 610; n++) put(`many/${n}.jpg`, picture(n));
    const stopping = new AbortController();
    const onProgress = (done) => done > 0 && stopping.abort(new Error('stopped'));
    await expect(scan({ signal: stopping.signal, onProgress })).rejects.toThrow('stopped');
    const sofar = (await shown()).length - 1;
    expect(sofar).toBeGreaterThan(0);
    expect(await scan()).toMatchObject({ added: 600 - sofar, read: { count: 600 - sofar }, complete: true });
    expect(await scan()).toMatchObject({ read: { count: 0 } });
  });

  test('a lost inventory is made anew, and still finds what has vanished meanwhile', async () => {
    const { loseInventory, remove, scan, shown, problems } = await adopted({ 'x/a.jpg': A, 'x/b.jpg': B });
    loseInventory();
    remove('x/b.jpg');
    expect(await problems()).toEqual(['unconfirmed 2']);
    expect(await scan()).toMatchObject({ added: 0, vanished: 1 });
    expect(await shown()).toEqual(['x/a.jpg', 'x/b.jpg']);
  });
});

describe('a phone’s file that the archive holds', () => {
  test('is linked, not uploaded, and is safe', async () => {
    const { computer, store, problems, where, shown } = await adopted(
      { '2015/a.jpg': A },
      { 'a.jpg': A, 'b.jpg': B },
    );
    const { jobs, reasons } = await computer.sync();
    expect(jobs).toEqual({ 'link a.jpg': 'already-there', 'upload b.jpg': 'copied' });
    expect(reasons['link a.jpg']).toContain('in an archive');
    expect(store.storedBytes().map(sha256)).toEqual([sha256(B)]);
    expect(await shown()).toEqual(['2015/a.jpg + Camera/a.jpg', 'Camera/b.jpg']);
    expect(await problems()).toEqual([]);
    expect(await where('a.jpg')).toEqual(['library missing', 'archive original']);
  });

  test('is copied into the library before it is freed, and comes back without the archive', async () => {
    const { computer, phone, where, unmount } = await adopted({ '2015/a.jpg': A }, { 'a.jpg': A });
    await computer.sync();
    expect((await computer.offload(CAMERA)).jobs).toEqual({ 'offload a.jpg': 'freed' });
    expect(await where('a.jpg')).toEqual(['library original', 'archive original']);
    unmount();
    await computer.restore(CAMERA);
    expect(phone.bytes('a.jpg')).toEqual(A);
  });

  test.each([true, false])('is never pinned without that copy (live: %s)', async (live) => {
    const { computer, library, store, unmount } = await adopted({ 'a.jpg': A });
    const { versionId } = await computer.photo('a.jpg');
    const pin = { phoneId: 'P', path: 'a.jpg', previewSha256: sha256('p'), previewSize: 1 };
    const mount = unmount();
    await expect(library.pin(versionId, pin, { live })).rejects.toThrow('is away');
    expect(headOf(await computer.photo('a.jpg'))).toMatchObject({ pins: [], damaged: false });
    mount();
    await library.pin(versionId, pin, { live });
    expect(store.bytesOf(versionId)).toEqual(A);
  });

  test('is not one of the places that must hold it before it is freed', async () => {
    const { computer, addCopy } = await adopted({ 'a.jpg': A }, { 'a.jpg': A });
    await computer.sync();
    const copy = await addCopy();
    computer.settings.copiesBeforeFreeing = 2;
    const plan = await computer.plan({ goal: 'offload', paths: [CAMERA] });
    copy.read = async function* () {
      yield B;
    };
    expect((await computer.apply(plan)).jobs).toEqual({ 'offload a.jpg': 'failed' });
  });

  test('stays on the phone if the archive’s file has changed unseen, and is then uploaded', async () => {
    const { computer, phone, put, store } = await adopted({ 'a.jpg': A, 'b.jpg': B }, { 'a.jpg': A });
    await computer.sync();
    put('a.jpg', Buffer.from(A).fill('#', 100, 101), LONG_AGO);
    expect((await computer.offload(CAMERA)).jobs).toEqual({ 'offload a.jpg': 'failed' });
    expect(phone.bytes('a.jpg')).toEqual(A);
    expect((await computer.sync()).jobs).toEqual({ 'upload a.jpg': 'copied' });
    expect(store.storedBytes().map(sha256)).toEqual([sha256(A)]);
  });

  test('offers nothing for the trash when it is deleted on the phone', async () => {
    const { computer, phone } = await adopted({ 'Camera/a.jpg': A }, { 'a.jpg': A, 'b.jpg': B });
    await computer.sync();
    phone.delete(`${CAMERA}/a.jpg`);
    expect(await computer.steps()).toEqual([]);
  });

  test('keeps its version out of the trash when an edit on the phone replaces it', async () => {
    const { computer, phone } = await adopted({ 'a.jpg': A }, { 'a.jpg': A });
    await computer.sync();
    phone.put('a.jpg', editOf(1), LONG_AGO + 9);
    await computer.sync();
    expect((await computer.photo('a.jpg')).versions.map(({ state }) => state)).toEqual([
      'previous',
      'current',
    ]);
  });
});

describe('a rescan', () => {
  test('follows renames, moves and swaps, under the same ids', async () => {
    const { computer, move, scan, shown } = await adopted({ 'x/a.jpg': A, 'x/b.jpg': B, 'y/c.jpg': C });
    const ids = async () => (await computer.engine.photos()).map(({ id }) => id).sort();
    const before = await ids();
    move('x/a.jpg', 'x/t');
    move('x/b.jpg', 'x/a.jpg');
    move('x/t', 'x/b.jpg');
    move('y', '2020/z');
    expect(await scan()).toMatchObject({
      moved: 3,
      added: 0,
      edited: 0,
      duplicates: 0,
      vanished: 0,
      altered: 0,
    });
    expect(await shown()).toEqual(['2020/z/c.jpg', 'x/a.jpg', 'x/b.jpg']);
    expect(headOf(await computer.photo('b.jpg')).sha256).toBe(sha256(A));
    expect(await ids()).toEqual(before);
  });

  test('takes an edit for a version, which is no damage, and follows it being undone', async () => {
    const { computer, put, scan, problems } = await adopted({ 'a.jpg': A });
    put('a.jpg', editOf(1));
    expect(await scan()).toMatchObject({ edited: 1, added: 0, vanished: 0 });
    expect(headOf(await computer.photo('a.jpg')).sha256).toBe(sha256(editOf(1)));
    expect(await problems()).toEqual([]);
    expect(await computer.engine.repair.damaged()).toEqual([]);
    put('a.jpg', A);
    expect(await scan()).toMatchObject({ edited: 1, vanished: 0 });
    expect(headOf(await computer.photo('a.jpg'))).toMatchObject({ sha256: sha256(A), damaged: false });
  });

  test('makes an edit of one duplicate a photo of its own', async () => {
    const { put, scan, shown } = await adopted({ 'x/a.jpg': A, 'y/a.jpg': A });
    put('y/a.jpg', editOf(1));
    expect(await scan()).toMatchObject({ added: 1, vanished: 0 });
    expect(await shown()).toEqual(['x/a.jpg', 'y/a.jpg']);
  });

  test('a photo that is lost comes before one that is not backed up yet', async () => {
    const { remove, scan, problems } = await adopted({ 'a.jpg': A, 'b.jpg': B }, { 'new.jpg': picture(77) });
    remove('a.jpg');
    await scan();
    expect(await problems()).toEqual(['archive-lost 1', 'phone-only 1']);
  });

  test('reports what vanished, and gets it back from a second copy without touching the archive', async () => {
    const { computer, addCopy, remove, scan, id, dir, problems, library } = await adopted({
      'a.jpg': A,
      'b.jpg': B,
    });
    await addCopy();
    remove('a.jpg');
    expect(await problems()).toEqual(['archive-changed 1']);
    expect(await scan()).toMatchObject({ vanished: 1 });
    expect(await problems()).toEqual(['archive-lost 1']);
    expect(await computer.engine.archives.losses(id)).toMatchObject([
      { path: 'a.jpg', keptIn: [{ kind: 'copy' }] },
    ]);
    expect(await computer.engine.archives.recover(id)).toMatchObject([{ name: 'a.jpg', recovered: true }]);
    expect(await buffer(library.read((await computer.photo('a.jpg')).versionId))).toEqual(A);
    expect(hashesIn(dir)).toEqual({ 'b.jpg': sha256(B) });
    expect(await problems()).toEqual([]);
    expect(await scan()).toMatchObject({ vanished: 0 });
  });

  test('lets a vanished file come back, or be forgotten', async () => {
    const { put, remove, scan, archives, id, shown, problems } = await adopted({
      'x/a.jpg': A,
      'x/b.jpg': B,
      'x/c.jpg': C,
    });
    remove('x/a.jpg');
    remove('x/b.jpg');
    await scan();
    put('y/a.jpg', A);
    expect(await scan()).toMatchObject({ vanished: 1 });
    expect(await archives.forget(id)).toBe(1);
    expect(await shown()).toEqual(['x/c.jpg', 'y/a.jpg']);
    expect(await problems()).toEqual([]);
  });

  test.each([
    ['other bytes under the same size and mtime', Buffer.from(A).fill('#', 100, 101), LONG_AGO],
    ['a picture that has become none', Buffer.from('ransom'), undefined],
  ])('reports %s as possible damage, until it is accepted', async (_, bytes, mtime) => {
    const { computer, put, scan, archives, id, problems } = await adopted({ 'a.jpg': A, 'b.jpg': B });
    put('a.jpg', bytes, mtime);
    expect(await scan({ thorough: true })).toMatchObject({ altered: 1, edited: 0, added: 0 });
    expect(await scan({ thorough: true })).toMatchObject({ altered: 1, added: 0 });
    expect(await problems()).toEqual(['archive-lost 1', 'archive-damaged 1']);
    await archives.forget(id);
    expect(await scan()).toMatchObject({ altered: 0, added: 1 });
    expect(headOf(await computer.photo('a.jpg')).sha256).toBe(sha256(bytes));
  });

  test('clears the mark that a read left on a file which had only moved', async () => {
    const { computer, library, move, scan, problems } = await adopted({ 'x/a.jpg': A, 'b.jpg': B });
    const { versionId } = await computer.photo('a.jpg');
    move('x', 'y');
    await expect(buffer(library.read(versionId))).rejects.toMatchObject({ code: 'damaged' });
    move('y', 'x');
    await scan();
    expect(await problems()).toEqual([]);
  });

  test('does not bring back a photo that was deleted in the library, whose file stays', async () => {
    const { computer, library, move, scan, shown, dir } = await adopted({ 'a.jpg': A, 'b.jpg': B });
    const { id, versionId } = await computer.photo('a.jpg');
    await computer.engine.trash.put(id);
    expect(await library.purge([versionId])).toEqual({ purged: 1, spared: 0, freed: 0 });
    await library.cleanUp();
    move('a.jpg', 'x/a.jpg');
    await scan();
    expect(await shown()).toEqual(['Photos/b.jpg']);
    expect(hashesIn(dir)).toEqual({ 'x/a.jpg': sha256(A), 'b.jpg': sha256(B) });
  });
});

describe('an archive that is away', () => {
  test.each([
    ['an empty mount point', () => {}],
    ['no folder', (dir) => rmSync(dir, { recursive: true })],
    ['another disk', (dir) => writeAt(dir, 'x/a.jpg', C)],
  ])('loses nothing to %s', async (_, replace) => {
    const { computer, dir, unmount, scan, problems, where } = await adopted({ 'x/a.jpg': A, 'x/b.jpg': B });
    const before = await computer.records();
    unmount();
    replace(dir);
    expect(await scan()).toMatchObject({
      here: false,
      problem: expect.stringContaining('is away'),
      vanished: 0,
    });
    expect(await problems()).toEqual(['archive-away 1']);
    expect(await where('a.jpg')).toEqual(['library missing', 'archive away']);
    expect(await computer.records()).toEqual(before);
  });

  test('loses nothing by going away in the middle of a scan', async () => {
    const { computer, hooks, unmount, scan } = await adopted({ 'x/a.jpg': A, 'y/b.jpg': B });
    const before = await computer.records();
    let [lists, mount] = [0, () => {}];
    hooks.beforeCall = (call) => {
      if (call === 'list' && ++lists === 2) mount = unmount();
    };
    expect(await scan()).toMatchObject({ here: false, vanished: 0 });
    mount();
    expect(await scan()).toMatchObject({ here: true, read: { count: 0 }, notCovered: {} });
    expect(await computer.records()).toEqual(before);
  });

  test('is known again on a new disk, even if it was rearranged', async () => {
    const { dir, unmount, scan } = await adopted({ 'x/a.jpg': A });
    unmount();
    cpSync(`${dir}.away/x`, join(dir, 'y'), { recursive: true });
    expect(await scan()).toMatchObject({ here: true, moved: 1 });
  });

  test('for good is recovered whole from a second copy', async () => {
    const { computer, addCopy, unmount, archives, id, shown, store } = await adopted({
      'x/a.jpg': A,
      'y/a.jpg': A,
    });
    await addCopy();
    unmount();
    expect(await computer.engine.archives.recover(id, { everything: true })).toMatchObject([
      { recovered: true },
    ]);
    expect(await archives.remove(id)).toBe(0);
    expect(await shown()).toEqual(['x/a.jpg + y/a.jpg']);
    expect(store.storedBytes().map(sha256)).toEqual([sha256(A)]);
  });
});

test('once an archive is removed, a phone’s file is uploaded rather than taken for deleted', async () => {
  const { computer, archives, id, shown, problems } = await adopted(
    { 'x/a.jpg': A, 'x/b.jpg': B },
    { 'a.jpg': A },
  );
  await computer.sync();
  expect(await archives.remove(id)).toBe(2);
  expect(await problems()).toEqual(['phone-only 1']);
  expect((await computer.sync()).jobs).toEqual({ 'upload a.jpg': 'copied' });
  expect(await shown()).toEqual(['Camera/a.jpg']);
});

test('an archive that is added at its new place takes over from the old', async () => {
  const { archives, id, dir, shown, problems } = await adopted({ 'x/a.jpg': A });
  renameSync(dir, `${dir}2`);
  await archives.scan((await archives.add(`${dir}2`, null)).id);
  expect(await archives.remove(id)).toBe(0);
  expect(await shown()).toEqual(['x/a.jpg']);
  expect(await problems()).toEqual([]);
});

test('the library’s damaged original is mended from an archive', async () => {
  const { computer, store, phone } = await adopted({ 'x/old.jpg': A }, { 'a.jpg': A }, offloaded);
  store.damage((await computer.photo('a.jpg')).versionId, 'missing');
  await computer.sync();
  await computer.restore(CAMERA);
  expect(phone.bytes('a.jpg')).toEqual(A);
});

test('removing the last archive leaves no photo behind, even if the inventory was lost', async () => {
  const { archives, id, loseInventory, shown } = await adopted({ 'x/a.jpg': A });
  loseInventory();
  expect(await archives.remove(id)).toBe(1);
  expect(await shown()).toEqual([]);
});
