import { hash, randomBytes } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import type { WritablePhone } from '../../src/main/sync/phone.ts';
import { sha256 } from '../support/files.ts';
import {
  expected,
  failsWith,
  LARGE,
  listComplete,
  listed,
  MTIME,
  placement,
  readAll,
  readAround,
  streamOf,
} from './helpers.ts';

/** A phone, and a way to its files that does not go through it. */
export interface Subject {
  phone: WritablePhone;
  /** Its storage refuses the characters that FAT does. */
  forbidsNames?: boolean;
  put(path: string, bytes: Uint8Array | string, mtime?: number): void;
  delete(path: string): void;
  /** The text of every file directly in the folder, by name. */
  contents(folder: string): Record<string, string>;
  /** Takes the phone away for good. */
  unplug(): unknown;
  stop(): unknown;
}

const AWKWARD_NAMES = [
  'two  spaces .jpg',
  ' leading space.jpg',
  `it's "quoted".jpg`,
  '$(touch made) `touch made` $HOME;&|.jpg',
  'back\\slash\\n.jpg',
  '*.jpg',
  '[a-z]?{1,2}@(x|y).jpg',
  'new\nline.jpg',
  `x\n${'0'.repeat(64)}  y.jpg`,
  '-rf.jpg',
  'comma,0777%s%n.jpg',
  '🌅 закат.jpg',
  `${'long'.repeat(62)}.jpg`,
];

const FORBIDDEN = /["*:<>?\\|\n]/g;

export async function tryAwkwardNames(subject: Subject) {
  const { phone } = subject;
  const allowed = (name: string) => (subject.forbidsNames ? name.replace(FORBIDDEN, '_') : name);
  const album = allowed(`Pictures/Awkward '$(x)" [*]\n-й`);
  const at = (name: string) => `${album}/${name}`;
  const names = AWKWARD_NAMES.map(allowed);
  if (subject.forbidsNames) await failsWith(phone.place(placement(at('what?.jpg'), 'x')), 'file-unavailable');
  const paths = names.map(at).sort();
  for (const path of paths) await phone.place(placement(path, path));
  expect(subject.contents(album)).toEqual(Object.fromEntries(names.map((name) => [name, at(name)])));

  const { files } = await listComplete(phone, album);
  expect(files.map(({ path }) => path).sort()).toEqual(paths);
  expect((await phone.listAll()).files).toEqual(expect.arrayContaining(files));
  expect(await phone.hash(paths)).toEqual(new Map(paths.map((path) => [path, sha256(path)])));
  expect(await phone.hash(paths, 'sha1')).toEqual(new Map(paths.map((path) => [path, hash('sha1', path)])));
  expect(await phone.freeSpace(album)).toBeGreaterThan(0);
  const starts = await phone.peek(paths, 1000);
  await phone.announce(paths);
  await phone.flush(album);
  const kept = expected(at(allowed(`kept '$(x)" *.jpg`)), 'kept');
  subject.put(kept.path, 'kept');
  for (const file of files) {
    expect(Buffer.from(starts.get(file.path) ?? []).toString()).toBe(file.path);
    expect((await readAll(phone, file)).toString()).toBe(file.path);
    await phone.place(placement(file.path, 'new', { replaces: expected(file.path, file.path) }));
    expect(await phone.remove(expected(file.path, 'new'), kept)).toBe(true);
  }
  expect(Object.values(subject.contents(album))).toEqual(['kept']);
}

/** What a phone cannot do or show. */
export interface Limits {
  /** Only the reading half applies. MTP also has no ctime, and gives the mtime in its place. */
  overMtp?: boolean;
  hidesDotNames?: boolean;
  /** Matches the names that it cannot send. */
  garbles?: RegExp;
}

/** What every `Phone` promises. */
export function phoneContract(
  start: () => Promise<Subject>,
  { overMtp, hidesDotNames, garbles }: Limits = {},
) {
  const shown = (paths: string[]) =>
    paths.filter((path) => !(hidesDotNames && /(^|\/)\./.test(path)) && !garbles?.test(path));
  const describeWriting = overMtp ? () => {} : describe;
  let subject: Subject;
  let phone: WritablePhone;
  let album: string;
  let albums = 0;
  const at = (name: string) => `${album}/${name}`;

  beforeAll(async () => {
    subject = await start();
    phone = subject.phone;
    subject.put('DCIM/Camera/first.jpg', 'first');
  });
  afterAll(() => subject?.stop());
  beforeEach(() => {
    album = `Pictures/Album ${++albums}`;
  });

  describe('listing', () => {
    test('gives every regular file directly in the folder, with its size and times', async () => {
      subject.put(at('a.jpg'), 'abc', MTIME);
      for (const name of ['.trashed-1-b.jpg', 'notes.txt', 'inner/c.jpg']) subject.put(at(name), '');
      const listing = await listComplete(phone, album);
      expect(listing).toMatchObject({ exists: true, unreadable: [] });
      expect(listing.files.map(({ path }) => path).sort()).toEqual(
        shown(['.trashed-1-b.jpg', 'a.jpg', 'notes.txt']).map(at),
      );
      const file = await listed(phone, at('a.jpg'));
      expect(file).toEqual({ path: at('a.jpg'), size: 3, mtime: MTIME, ctime: expect.any(Number) });
      if (overMtp) expect(file.ctime).toBe(MTIME);
      else expect(file.ctime).toBeGreaterThan(MTIME);
      expect(listing.now).toBeGreaterThanOrEqual(file.ctime - 1);
    });

    test('names files in the top folder without a prefix', async () => {
      subject.put('top.jpg', 'top');
      expect((await readAll(phone, await listed(phone, 'top.jpg'))).toString()).toBe('top');
      if (overMtp) return;
      await phone.place(placement('top2.jpg', 'new', { replaces: expected('top.jpg', 'top') }));
      expect(subject.contents('.')).toEqual({ 'top2.jpg': 'new' });
    });

    test('tells an emptied folder from one that does not exist', async () => {
      subject.put(at('a.jpg'), 'a');
      subject.delete(at('a.jpg'));
      expect(await phone.list(album)).toMatchObject({ complete: true, exists: true, files: [] });
      expect(await phone.list(at('no/such'))).toMatchObject({ complete: true, exists: false, files: [] });
    });

    test('spells a folder as the phone does, as far as it exists', async () => {
      const [folder] = shown(['Été', 'Summer']);
      subject.put(at(`${folder}/a.jpg`), 'a');
      expect(await phone.spell(at(`${folder}/New`).toLowerCase())).toBe(at(`${folder}/new`));
      expect(await phone.spell('.')).toBe('.');
    });

    test('the whole listing finds every picture, hidden folders too, outside dot and private folders', async () => {
      const pictures = ['a.JPG', 'deep/er/b.mp4', 'Android/data/c.jpg', 'sent/g.jpg', 'sent/below/h.jpg']
        .map(at)
        .concat('Android/media/app/d.jpg');
      const others = ['notes.txt', '.pending-1-e.jpg', '.thumbnails/f.jpg', 'sent/.nomedia'].map(at);
      const all = [...pictures, ...others, 'Android/data/app/i.jpg', 'Android/obb/app/j.jpg'];
      for (const path of all) subject.put(path, 'x');
      const found = async (scope?) =>
        (await phone.listAll(scope)).files
          .map(({ path }) => path)
          .filter((path) => all.includes(path))
          .sort();

      expect(await found()).toEqual(pictures.toSorted());
      expect(await found({ everything: true })).toEqual(shown([...pictures, ...others]).sort());
      expect(await found({ allFiles: true })).toEqual(shown([...pictures, ...others.toSpliced(2, 1)]).sort());
      const except = new Set([album, at('sent')]);
      expect(await found({ except })).toEqual(pictures.filter((path) => !/(a.JPG|g.jpg)$/.test(path)).sort());
      expect(await phone.listAll({ except })).toMatchObject({
        hidden: hidesDotNames ? [] : [at('sent')],
        unlisted: [],
        unreadable: [],
      });
      expect((await phone.listAll()).files).toContainEqual(await listed(phone, at('a.JPG')));
    });

    test.each(['../outside', 'DCIM/../../x', '/etc', '', 'DCIM//a', 'a\0b'])(
      'refuses the path %j',
      async (path) => {
        await failsWith(phone.list(path), 'misuse');
        await failsWith(phone.hash([path]), 'misuse');
        if (!overMtp) await failsWith(phone.remove(expected(path, '')), 'misuse');
      },
    );
  });

  describe('reading', () => {
    test('delivers many files at once, byte for byte', async () => {
      const sizes = [0, 1, 65_535, 65_536, 65_537, 200_000, 3_000_000, 7, 8, 9];
      const originals = new Map(sizes.map((size) => [at(`${size}.jpg`), randomBytes(size)]));
      for (const [path, bytes] of originals) subject.put(path, bytes);
      const { files } = await listComplete(phone, album);
      const hashes = await Promise.all(
        files.map(async (file) => [file.path, sha256(await readAll(phone, file))]),
      );
      expect(hashes.sort()).toEqual([...originals].map(([path, bytes]) => [path, sha256(bytes)]).sort());
    });

    test('a file that differs from its listing, or is gone, is stale', async () => {
      subject.put(at('a.jpg'), 'abc');
      const file = await listed(phone, at('a.jpg'));
      for (const change of [{ size: 2 }, { size: 4 }, { mtime: 1 }, { ctime: 1 }, { path: at('gone.jpg') }]) {
        await failsWith(readAll(phone, { ...file, ...change }), 'stale');
      }
      expect((await readAll(phone, file)).toString()).toBe('abc');
    });

    test('small files that are read at once are not harmed by a stale one among them', async () => {
      const names = ['a.jpg', 'b.jpg', 'c.jpg'];
      for (const name of names) subject.put(at(name), name);
      const [a, b, c] = await Promise.all(names.map((name) => listed(phone, at(name))));
      for (const change of [{ size: 2 }, { size: 9 }, { mtime: 1 }, { path: at('gone.jpg') }]) {
        const outcomes = [a, { ...b, ...change }, c].map((file) =>
          readAll(phone, file).then(String, ({ code }) => code),
        );
        expect(await Promise.all(outcomes)).toEqual(['a.jpg', 'stale', 'c.jpg']);
      }
    });

    test('a file edited while it is read is stale', async () => {
      const bytes = Buffer.alloc(LARGE);
      subject.put(at('a.mp4'), bytes, MTIME);
      const edit = () => subject.put(at('a.mp4'), Buffer.alloc(bytes.length, 1));
      await failsWith(readAround(phone, await listed(phone, at('a.mp4')), edit), 'stale');
      subject.delete(at('a.mp4'));
    });

    test('readers that stop early do not spoil later reads', async () => {
      const bytes = randomBytes(2_000_000);
      subject.put(at('a.jpg'), bytes);
      const file = await listed(phone, at('a.jpg'));
      for (let round = 0; round < 6; round++) for await (const _ of phone.read(file)) break;
      expect(sha256(await readAll(phone, file))).toBe(sha256(bytes));
    });

    test('peek and hash answer for what can be read and leave out the rest', async () => {
      const files = {
        [at('big.jpg')]: randomBytes(300_000),
        [at('a')]: randomBytes(9),
        [at('e')]: Buffer.alloc(0),
      };
      for (const [path, bytes] of Object.entries(files)) subject.put(path, bytes);
      const paths = [at('gone.jpg'), album, ...Object.keys(files)];
      const each = (get: (bytes: Buffer) => string) =>
        new Map(Object.entries(files).map(([path, bytes]) => [path, get(bytes)]));
      expect(await phone.hash(paths)).toEqual(each(sha256));
      expect(await phone.hash(paths, 'sha1')).toEqual(each((bytes) => hash('sha1', bytes)));
      const starts = [...(await phone.peek(paths, 131_072))].map(
        ([path, start]) => [path, sha256(start)] as const,
      );
      expect(new Map(starts)).toEqual(each((bytes) => sha256(bytes.subarray(0, 131_072))));
      expect(await phone.hash([])).toEqual(new Map());
    });

    test('free space is known before the folder exists', async () => {
      expect(await phone.freeSpace(at('not/yet'))).toBeGreaterThan(1_000_000);
    });
  });

  describeWriting('placing', () => {
    test('creates the folder and the file, with its mtime', async () => {
      const parts = [randomBytes(200_000), Buffer.alloc(0), randomBytes(5)];
      await phone.place(placement(at('new/a.jpg'), Buffer.concat(parts), { content: streamOf(...parts) }));
      await phone.place(placement(at('new/empty.jpg'), ''));
      const file = await listed(phone, at('new/a.jpg'));
      expect(file.mtime).toBe(MTIME);
      expect(sha256(await readAll(phone, file))).toBe(sha256(Buffer.concat(parts)));
      expect(Object.keys(subject.contents(at('new'))).sort()).toEqual(['a.jpg', 'empty.jpg']);
    });

    test.each(['a.heic', 'a.jpg', 'A.HEIC'])('replaces a.heic with %s', async (name) => {
      subject.put(at('a.heic'), 'old');
      await phone.place(placement(at(name), 'new', { replaces: expected(at('a.heic'), 'old') }));
      // Storage that ignores case keeps the spelling of a name that is renamed over.
      const spellings = name === 'A.HEIC' ? [name, 'a.heic'] : [name];
      expect(subject.contents(album)).toBeOneOf(spellings.map((each) => ({ [each]: 'new' })));
    });

    test.each(['a.heic', 'a.jpg'])('as %s, never replaces a file that differs or is gone', async (name) => {
      subject.put(at('a.heic'), 'edit');
      await failsWith(
        phone.place(placement(at(name), 'new', { replaces: expected(at('a.heic'), 'old') })),
        'stale',
      );
      await failsWith(
        phone.place(placement(at(name), 'new', { replaces: expected(at('gone'), '') })),
        'stale',
      );
      expect(subject.contents(album)).toEqual({ 'a.heic': 'edit' });
    });

    test.each([
      ['a.jpg', 'a.jpg'],
      ['IMG_1.JPG', 'img_1.jpg'],
      ['ЗАКАТ É.jpg', 'закат é.jpg'],
      ['οδος.jpg', 'ΟΔΟΣ.jpg'],
      ['cafe\u0301.jpg', 'CAFÉ.jpg'],
      ["IT'S [*].jpg", "it's [*].jpg"],
    ])('never overwrites %s to make %s', async (there, name) => {
      subject.put(at(there), 'theirs');
      subject.put(at('old.mp4'), 'old');
      const replaces = expected(at('old.mp4'), 'old');
      await failsWith(phone.place(placement(at(name), 'new')), 'name-taken');
      await failsWith(phone.place(placement(at(name), 'new', { replaces })), 'name-taken');
      expect(subject.contents(album)).toEqual({ [there]: 'theirs', 'old.mp4': 'old' });
    });

    test('a folder holds its name too', async () => {
      subject.put(at('a.jpg/inner.jpg'), 'inner');
      await failsWith(phone.place(placement(at('a.jpg'), 'new')), 'name-taken');
      expect(subject.contents(at('a.jpg'))).toEqual({ 'inner.jpg': 'inner' });
    });

    test('an edit made during the push is kept, even with the same size and mtime', async () => {
      subject.put(at('a.jpg'), 'old', MTIME);
      async function* content() {
        yield Buffer.from('ne');
        subject.put(at('a.jpg'), 'odd', MTIME);
        yield Buffer.from('w');
      }
      const replaces = expected(at('a.jpg'), 'old');
      await failsWith(phone.place(placement(at('a.jpg'), 'new', { content: content(), replaces })), 'stale');
      expect(subject.contents(album)).toEqual({ 'a.jpg': 'odd' });
    });

    test('content that is garbled or fails leaves all as it was', async () => {
      subject.put(at('a.jpg'), 'old');
      const replaces = expected(at('a.jpg'), 'old');
      const place = (content: AsyncIterable<Uint8Array>) =>
        phone.place(placement(at('a.jpg'), 'new', { content, replaces }));
      const failure = Object.assign(new Error('the library is full'), { code: 'ENOSPC', syscall: 'read' });
      async function* failing() {
        yield Buffer.from('ne');
        throw failure;
      }
      await failsWith(place(streamOf(Buffer.from('now'))), 'transient');
      await expect(place(failing())).rejects.toBe(failure);
      expect(subject.contents(album)).toEqual({ 'a.jpg': 'old' });
    });

    test('many files can be placed at once, even from reads of the same phone', async () => {
      subject.put(at('source.jpg'), 'source');
      const file = await listed(phone, at('source.jpg'));
      const names = Array.from({ length: 10 }, (_, index) => `${index}.jpg`);
      await Promise.all(
        names.map((name) => phone.place(placement(at(name), 'source', { content: phone.read(file) }))),
      );
      expect(Object.values(subject.contents(album))).toEqual(Array(11).fill('source'));
    });

    test('of files placed at once, with long names, each succeeds or fails by itself', async () => {
      const names = Array.from({ length: 24 }, (_, index) => `${index}${'é'.repeat(120)}.jpg`);
      subject.put(at(names[1]), 'theirs');
      const flaws = [{ sha256: sha256('other') }, {}, { replaces: expected(at('gone.jpg'), '') }];
      const placing = names.map((name, index) => phone.place(placement(at(name), 'new', flaws[index])));
      const codes = await Promise.all(placing.map((each) => each.catch(({ code }) => code)));
      expect(codes).toEqual(['transient', 'name-taken', 'stale', ...Array(21)]);
      expect(Object.values(subject.contents(album)).sort()).toEqual([...Array(21).fill('new'), 'theirs']);
    });

    test.each([0, -3600, 2 ** 32 + 8])('sets the mtime %i', async (mtime) => {
      await phone.place(placement(at('a.jpg'), 'new', { mtime }));
      expect((await listed(phone, at('a.jpg'))).mtime).toBe(mtime);
    });

    test('of two files placed at once under one name, one is refused', async () => {
      subject.put(at('other.jpg'), 'other');
      const results = await Promise.allSettled(
        ['a.jpg', 'A.jpg'].map((name) => phone.place(placement(at(name), name))),
      );
      expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
      expect(Object.keys(subject.contents(album))).toHaveLength(2);
    });

    test('refuses to push onto a live name, or to replace a file elsewhere', async () => {
      subject.put(at('live.jpg'), 'live');
      await failsWith(
        phone.place(placement(at('a.jpg'), 'new', { temporaryPath: at('live.jpg') })),
        'misuse',
      );
      const replaces = expected(at('live.jpg'), 'live');
      await failsWith(phone.place(placement(at('inner/a.jpg'), 'new', { replaces })), 'misuse');
      expect(subject.contents(album)).toEqual({ 'live.jpg': 'live' });
    });
  });

  describeWriting('removing', () => {
    function pair() {
      subject.put(at('a.jpg'), 'a');
      subject.put(at('b.jpg'), 'b');
      return [expected(at('a.jpg'), 'a'), expected(at('b.jpg'), 'b')];
    }

    test('removes only the expected bytes', async () => {
      const [a, b] = pair();
      subject.put(at('folder/c.jpg'), 'c');
      expect(await phone.remove(expected(a.path, 'other'), b)).toBe(false);
      expect(await phone.remove(expected(at('folder'), ''), b)).toBe(false);
      expect(subject.contents(at('folder'))).toEqual({ 'c.jpg': 'c' });
      expect(await phone.remove(a, b)).toBe(true);
      expect(await phone.remove(a, b)).toBe(false);
      expect(await phone.hash([a.path, b.path])).toEqual(new Map([[b.path, b.sha256]]));
    });

    test('removes nothing unless the file to keep is there, and whole', async () => {
      const [a, b] = pair();
      subject.put(b.path, '');
      expect(await phone.remove(a, b)).toBe(false);
      subject.delete(b.path);
      expect(await phone.remove(a, b)).toBe(false);
      expect(subject.contents(album)).toEqual({ 'a.jpg': 'a' });
    });

    test('refuses to keep the very file that goes, or one in another folder', async () => {
      const [a] = pair();
      for (const path of [a.path, at('A.JPG'), at('inner/a.jpg')])
        await failsWith(phone.remove(a, expected(path, 'a')), 'misuse');
      expect(subject.contents(album)).toEqual({ 'a.jpg': 'a', 'b.jpg': 'b' });
    });

    test('of two removals at once, each keeping the other’s file, one is refused', async () => {
      const [a, b] = pair();
      expect((await Promise.all([phone.remove(a, b), phone.remove(b, a)])).sort()).toEqual([false, true]);
      expect(Object.keys(subject.contents(album))).toHaveLength(1);
    });

    test('flushes a folder, whether or not it is there', async () => {
      pair();
      for (const folder of [album, at('gone')]) await expect(phone.flush(folder)).resolves.toBeUndefined();
    });

    test('discards temporary files and nothing else', async () => {
      for (const name of ['.albumen-1.tmp', 'a.jpg']) subject.put(at(name), 'x');
      for (const name of ['.albumen-1.tmp', '.albumen-1.tmp', 'no/.albumen-2.tmp'])
        await phone.discard(at(name));
      await failsWith(phone.discard(at('a.jpg')), 'misuse');
      expect(subject.contents(album)).toEqual({ 'a.jpg': 'x' });
    });
  });

  test('awkward names of files and folders are plain text in every method', async () => {
    if (!overMtp) return tryAwkwardNames(subject);
    const folder = at(`Awkward '$(x)" [*]\n`);
    const paths = shown(AWKWARD_NAMES).map((name) => `${folder}/${name}`);
    for (const path of paths) subject.put(path, path);
    const { files } = await listComplete(phone, folder);
    expect(files.map(({ path }) => path).sort()).toEqual(paths.toSorted());
    expect((await phone.listAll()).files).toEqual(expect.arrayContaining(files));
    expect(await phone.hash(paths)).toEqual(new Map(paths.map((path) => [path, sha256(path)])));
    for (const file of files) expect((await readAll(phone, file)).toString()).toBe(file.path);
  });

  test('every method says so once the phone is gone', async () => {
    const file = await listed(phone, 'DCIM/Camera/first.jpg');
    await subject.unplug();
    const calls = [
      () => phone.listAll(),
      () => phone.list('DCIM/Camera'),
      () => phone.spell('DCIM/Camera'),
      () => readAll(phone, file),
      () => phone.peek([file.path], 1),
      () => phone.hash([file.path]),
      () => phone.freeSpace('DCIM'),
      () => phone.favourites(),
    ];
    const changes = [
      () => phone.place(placement('DCIM/a.jpg', 'a')),
      () => phone.remove(expected(file.path, 'first'), expected('DCIM/Camera/b.jpg', 'b')),
      () => phone.flush('DCIM'),
      () => phone.discard('DCIM/.albumen-1.tmp'),
      () => phone.announce([file.path]),
    ];
    for (const call of overMtp ? calls : [...calls, ...changes]) await failsWith(call(), 'phone-unavailable');
  });
}
