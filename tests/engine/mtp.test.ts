import { describe, expect, test, vi } from 'vitest';
import { wordState } from '../../src/shared/status-words.ts';
import { CAMERA, hashesOf, LONG_AGO, sha256 } from '../support/files.ts';
import { overMtp } from '../support/mtp-view.ts';
import { shrunk } from '../support/toy-media.ts';
import { at, offloading, restoring } from './support/computer.ts';
import { backedUp, editOf, linked, offloaded, picture } from './support/toy.ts';
import { liveIn, trashedIn } from './support/world.ts';

const FILES = { 'a.jpg': picture(1), 'v.mp4': picture(2) };
const converted = (bytes) => Buffer.concat([bytes, Buffer.from(' converted')]);
const CONVERTS = { convert: (path, bytes) => (path.endsWith('.mp4') ? converted(bytes) : undefined) };

async function backedUpOverMtp(quirks = {}, files = FILES) {
  const world = await linked(files);
  world.clock.time += 60_000;
  world.computer.phone = overMtp(world.phone, quirks);
  await world.computer.sync();
  return world;
}

function readsOf(phone) {
  const reads = [];
  phone.beforeStep = (step) => ['read', 'hash', 'peek'].includes(step) && reads.push(step);
  return reads;
}

const scopeOf = ({ phone }, more = {}) => ({
  phones: [{ info: phone.info, use: (work) => work(phone), ...more }],
  verifiedAt: null,
});

async function kindsIn(computer, earlier?) {
  const onLook = vi.fn();
  const { problems, advice } = await computer.engine.status({ ...scopeOf(computer, { earlier }), onLook });
  const look = onLook.mock.lastCall[1];
  return { problems: problems.map(({ kind }) => kind), advice: advice.map(({ kind }) => kind), look };
}

async function where(computer, name) {
  const photo = await computer.photo(name);
  const version = photo.versions.find(({ id }) => id === photo.versionId);
  const [places] = await computer.engine.placesOf([{ photo, version }], scopeOf(computer));
  return places.map((place) => `${place.kind}: ${wordState(place)}`);
}

describe('over MTP', () => {
  test('a backup is marked as such, and the next plan reads no file', async () => {
    const { computer, phone } = await backedUpOverMtp();
    expect(await liveIn(computer)).toEqual(hashesOf(FILES));
    expect((await computer.photo('a.jpg')).versions[0].source).toBe('Memory Phone (over MTP)');
    const reads = readsOf(phone);
    expect(await computer.steps()).toEqual([]);
    expect(await kindsIn(computer)).toMatchObject({ problems: [], advice: ['over-mtp'] });
    expect(reads).toEqual([]);
    expect(await where(computer, 'a.jpg')).toEqual([
      'library: As received over MTP',
      'phone: As received over MTP',
    ]);
  });

  test('edits and renames are followed, and a deletion offers nothing', async () => {
    const { computer, phone, clock } = await backedUpOverMtp({}, { ...FILES, 'b.jpg': picture(3) });
    phone.put('a.jpg', editOf(1), Math.floor(clock.time / 1000));
    phone.rename(at('b.jpg'), at('c.jpg'));
    phone.delete(at('v.mp4'));
    expect(await computer.steps()).toEqual(['rename c.jpg', 'replace a.jpg']);
    expect(computer.index.assets.at(phone.info.id, at('v.mp4'))).toBeUndefined();
  });

  test('whatever would change the phone is refused', async () => {
    const { computer, phone } = await backedUp(FILES);
    const planned = await computer.plan(offloading(CAMERA));
    computer.phone = overMtp(phone);
    const sending = { goal: 'send', folder: CAMERA, photoIds: [] } as const;
    const everything = { ...restoring(), wholePhone: true };
    for (const request of [offloading(CAMERA), restoring(CAMERA), everything, sending])
      await expect(computer.plan(request)).rejects.toThrow(/needs USB debugging/);
    expect(() => computer.start(planned)).toThrow(/^Freeing space needs USB debugging/);
  });

  test.each([
    ['move', 'freeing space in DCIM/Camera'],
    ['mirror', 'mirroring to DCIM/Camera'],
  ] as const)('a link in %s mode is backed up, and says what waits', async (mode, waits) => {
    const { computer, newPhone } = await backedUp({ 'other.jpg': picture(9) });
    computer.phone = overMtp(newPhone('SECOND', FILES));
    await computer.link({ mode, keepDays: 0, libraryAlbum: 'Camera' });
    computer.index.choices.set('SECOND', { keepFree: 2e12 });
    const plan = await computer.plan();
    expect(plan.warnings.map(({ message }) => message)).toEqual([
      `Over file transfer the phone is only backed up. This waits for USB debugging: ${waits}; keeping 2 TB free.`,
    ]);
    expect((await computer.apply(plan)).jobs).toEqual({ 'upload a.jpg': 'copied', 'upload v.mp4': 'copied' });
    expect(await computer.steps()).toEqual([]);
  });

  test('an interrupted swap waits for ADB, and the rest is backed up', async () => {
    const { computer, phone } = await backedUp(FILES);
    phone.beforeStep = (step) => step === 'place:remove-old' && phone.unplug();
    const { id } = await computer.offload('v.mp4');
    phone.beforeStep = undefined;
    phone.plug();
    phone.put('new.jpg', picture(3));
    computer.phone = overMtp(phone);
    await expect(computer.engine.resume(computer.phone, id)).rejects.toThrow(/needs USB debugging/);
    expect((await computer.sync()).jobs).toEqual({ 'upload new.jpg': 'copied' });
    expect((await computer.plan()).warnings[0].message).toMatch(/settling 1 interrupted swap/);
    computer.phone = phone;
    expect(await computer.steps()).toEqual([]);
    expect(Object.keys(phone.contents()).sort()).toEqual(['a.jpg', 'new.jpg', 'v.mp4']);
  });

  test('a file that changed with its size and mtime kept is not sent in vain for ever', async () => {
    const { computer, phone, store } = await backedUpOverMtp({}, { 'a.jpg': picture(1) });
    const { versionId } = await computer.photo('a.jpg');
    store.damage(versionId, 'missing');
    await computer.library.verify();
    phone.put('a.jpg', Buffer.from(String(picture(1)).replace('picture=1', 'picture=7')), 'keep');
    expect((await computer.sync()).jobs).toEqual({ 'upload a.jpg': 'skipped' });
    expect((await computer.sync()).jobs).toEqual({ 'upload a.jpg': 'copied' });
  });
});

describe('from MTP to ADB', () => {
  test('an identical file is hashed again and confirmed, with nothing sent', async () => {
    const { computer, phone } = await backedUpOverMtp({ shift: 0 });
    const hash = vi.spyOn(phone, 'hash');
    computer.phone = phone;
    expect(await computer.steps()).toEqual([]);
    expect(hash.mock.calls.flat(2).sort()).toEqual([at('a.jpg'), at('v.mp4')]);
    expect(await where(computer, 'a.jpg')).toEqual(['library: Original', 'phone: Original']);
    expect(await kindsIn(computer)).toMatchObject({ problems: [], advice: [] });
  });

  test.each([
    ['mtimes in another zone', 7200, false],
    ['useless mtimes', -12_345, false],
    ['another computer', 7200, true],
  ])('a converted file is completed, with %s', async (_, shift, elsewhere) => {
    const world = await backedUpOverMtp({ ...CONVERTS, shift });
    const { phone } = world;
    const computer = elsewhere ? await world.newComputer() : world.computer;
    computer.phone = phone;
    const run = await computer.sync();
    expect(run.jobs['upload v.mp4']).toBe('copied');
    expect(run.reasons['upload v.mp4']).toMatch(/^The original of a file that the phone converted/);
    expect(await liveIn(computer)).toEqual(hashesOf(FILES));
    expect((await computer.photo('v.mp4')).versions.map(({ state, sha256 }) => [state, sha256])).toEqual([
      ['previous', sha256(converted(FILES['v.mp4']))],
      ['current', sha256(FILES['v.mp4'])],
    ]);
    expect(await trashedIn(computer)).toEqual([]);
    expect(await computer.engine.repair.find()).toEqual([]);
    for (const connection of [overMtp(phone, { ...CONVERTS, shift }), phone]) {
      computer.phone = connection;
      expect(await computer.steps()).toEqual([]);
      expect((await kindsIn(computer)).problems).toEqual([]);
    }
  });

  test('a converted file is completed though it has been renamed', async () => {
    const { computer, phone } = await backedUpOverMtp(CONVERTS, { 'v.mp4': picture(2), 'w.png': picture(1) });
    phone.rename(at('v.mp4'), at('trip.mp4'));
    computer.phone = phone;
    expect((await computer.sync()).jobs).toEqual({ 'upload trip.mp4': 'copied' });
    expect(Object.values(await liveIn(computer)).sort()).toEqual(Object.values(phone.contents()).sort());
    expect(await computer.steps()).toEqual([]);
  });

  test('freeing space swaps a converted file only for its true original', async () => {
    const { computer, phone } = await backedUpOverMtp(CONVERTS);
    computer.phone = phone;
    expect((await computer.offload('v.mp4')).jobs).toEqual({
      'upload v.mp4': 'copied',
      'offload v.mp4': 'freed',
    });
    await computer.restore(CAMERA);
    expect(phone.contents()).toEqual(hashesOf(FILES));
  });

  test('what has really changed meanwhile is an edit, a degraded copy or another photo', async () => {
    const { computer, phone, clock } = await backedUpOverMtp({}, { ...FILES, 'b.jpg': picture(3) });
    clock.time += 1000;
    phone.put('a.jpg', editOf(1), Math.floor(clock.time / 1000));
    phone.put('v.mp4', shrunk(FILES['v.mp4']), 'keep');
    phone.put('b.jpg', picture(4), 'keep');
    computer.phone = phone;
    expect(
      (await computer.plan()).actions.map(({ kind, because }) => `${kind} ${because.code}`).sort(),
    ).toEqual(['quarantine copy-overcompressed', 'replace edited', 'upload name-reused']);
  });

  test('a confirmed file that is edited with its mtime kept needs approval', async () => {
    const { computer, phone } = await backedUpOverMtp();
    computer.phone = phone;
    await computer.sync();
    phone.put('a.jpg', editOf(1), 'keep');
    expect(await computer.steps()).toEqual(['replace a.jpg']);
  });

  test('the original of a photo that was deleted in the library is not sent again unasked', async () => {
    const { computer, phone } = await backedUpOverMtp(CONVERTS);
    const { id, versionId } = await computer.photo('v.mp4');
    await computer.library.trash(id, versionId, 'deleted');
    computer.phone = phone;
    expect(await computer.steps()).toEqual(['quarantine v.mp4']);
  });
});

describe('from ADB to MTP', () => {
  test('originals and previews are known by size and mtime, with no file read', async () => {
    const { computer, phone } = await offloaded(FILES);
    phone.put('b.jpg', picture(3));
    await computer.sync();
    const reads = readsOf(phone);
    for (const connection of [overMtp(phone), phone]) {
      computer.phone = connection;
      expect(await computer.steps()).toEqual([]);
    }
    expect(reads).toEqual([]);
  });

  test.each([
    ['mtimes in another zone', 7200, false],
    ['useless mtimes', -12_345, false],
    ['another computer', 7200, true],
  ])('a converted file is neither stored nor called safe, with %s', async (_, shift, elsewhere) => {
    const world = await backedUp(FILES);
    const computer = elsewhere ? await world.newComputer() : world.computer;
    computer.phone = overMtp(world.phone, { ...CONVERTS, shift });
    expect((await computer.sync()).jobs).toEqual(elsewhere ? { 'link a.jpg': 'already-there' } : {});
    const reads = readsOf(world.phone);
    expect((await computer.left())['v.mp4']).toMatch(/may be converting it/);
    expect((await kindsIn(computer)).problems).toEqual(['converted']);
    expect(reads).toEqual([]);
    if (!elsewhere)
      expect(await where(computer, 'v.mp4')).toEqual(['library: Original', 'phone: Could not be checked']);
  });

  test('a converted file that has been renamed makes no duplicate, and another of its mtime is stored', async () => {
    const { computer, phone } = await backedUp(FILES);
    phone.rename(at('v.mp4'), at('trip.mp4'));
    phone.put('other.mp4', picture(5));
    computer.phone = overMtp(phone, CONVERTS);
    expect(await computer.steps()).toEqual(['upload other.mp4']);
  });

  test('an edit made since is stored', async () => {
    const { computer, phone, clock } = await backedUp(FILES);
    phone.put('a.jpg', editOf(1), Math.floor(clock.time / 1000) + 1);
    computer.phone = overMtp(phone);
    expect(await computer.steps()).toEqual(['replace a.jpg']);
  });

  test('a file that was left out stays out', async () => {
    const { computer, phone } = await linked(FILES);
    const file = { path: at('a.jpg'), size: FILES['a.jpg'].length, mtime: LONG_AGO };
    computer.index.coverage.exclude({ ...file, phoneId: phone.info.id, kind: 'file', createdAt: 0 });
    computer.phone = overMtp(phone);
    expect(await computer.steps()).toEqual(['upload v.mp4']);
  });

  test('a folder that MTP does not show loses no photo, pin, record, hold or warning', async () => {
    const { computer, phone } = await backedUp({ ...FILES, 'b.jpg': picture(3) });
    await computer.offload('a.jpg');
    phone.put('b.jpg', shrunk(picture(3)));
    phone.put('Chat/only.jpg', picture(4));
    await computer.sync();
    const kept = async () => [
      await computer.records(),
      computer.index.assets.of('FIRST'),
      computer.index.quarantine.all(),
    ];
    const before = await kept();
    let { problems, look } = await kindsIn(computer);
    expect(problems).toEqual(['quarantine', 'unlinked']);

    computer.phone = overMtp(phone, { hides: () => true });
    expect(await computer.steps()).toEqual([]);
    for (const _ of [1, 2]) {
      const status = await kindsIn(computer, look);
      expect(status.problems).toEqual(problems);
      look = status.look;
    }
    expect(await kept()).toEqual(before);
  });
});
