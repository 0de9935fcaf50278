import { describe, expect, test, vi } from 'vitest';
import { filesOf, type Look, lookSchema } from '../../src/main/sync/status/look.ts';
import { AlbumenError } from '../../src/shared/errors.ts';
import { headOf } from '../../src/shared/photo.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { MemoryCopy } from '../support/memory-copy.ts';
import { LIBRARY_DISK } from '../support/memory-copy-list.ts';
import { shrunk } from '../support/toy-media.ts';
import { short } from './support/computer.ts';
import { backedUp, editOf, linked, offloaded, picture } from './support/toy.ts';

const DAY = 86_400_000;
const files = { 'a.jpg': picture(1), 'b.jpg': picture(2) };

/** Asks as a front does, which keeps each look for when the phone is unplugged. */
function asking({ computer, phone, clock }) {
  let earlier: Look | undefined;
  const surroundings = () => ({
    phones: [{ info: phone.info, earlier, use: phone.plugged ? (work) => work(phone) : undefined }],
    verifiedAt: null,
  });
  const copyOf = async (name) => {
    const photo = (await computer.records()).find((each) => each.name === name);
    return { photo, version: headOf(photo) };
  };
  const status = (options = {}) => {
    clock.time += 60_000;
    const onLook = (_, look) => {
      earlier = look;
    };
    return computer.engine.status({ ...surroundings(), onLook, ...options });
  };
  const counts = (list) => Object.fromEntries(list.map(({ kind, count }) => [kind, count]));
  return {
    status,
    copyOf,
    problems: async (options?) => counts((await status(options)).problems),
    advice: async () => counts((await status()).advice),
    places: async (name) => (await computer.engine.placesOf([await copyOf(name)], surroundings()))[0],
    async lastOriginals() {
      const last = await computer.engine.lastOriginals(await computer.engine.trash.list(), surroundings());
      return [last.all, last.changed].map((copies) => copies.map(({ photo }) => photo.name).sort());
    },
  };
}

test('a phone is safe once it is backed up, and no longer with the next photo', async () => {
  const world = await linked(files);
  const ask = asking(world);
  expect(await ask.status()).toMatchObject({ safe: false, problems: [{ kind: 'phone-only', count: 2 }] });
  await world.computer.sync();
  expect(await ask.status()).toMatchObject({ safe: true, problems: [], advice: [] });
  world.phone.put('c.jpg', picture(3));
  world.phone.put('Pictures/New/d.jpg', picture(4));
  world.phone.put('Chat/Sent/.nomedia', '');
  world.phone.put('Chat/Sent/e.jpg', picture(5));
  expect(await ask.problems()).toEqual({ 'phone-only': 1, unlinked: 1, hidden: 1 });
  expect((await ask.status()).phones).toMatchObject([{ phoneOnly: { count: 3 }, both: { count: 2 } }]);
});

test('an unplugged phone is told of as it was last seen, with its age', async () => {
  const world = await backedUp(files);
  const { phone, clock, computer } = world;
  const ask = asking(world);
  phone.unplug();
  expect(await ask.problems()).toEqual({ unchecked: 1 });

  phone.plug();
  phone.put('c.jpg', picture(3));
  const { checkedAt } = (await ask.status()).phones[0];
  phone.unplug();
  expect(await ask.status()).toMatchObject({
    problems: [{ kind: 'phone-only', seenAt: checkedAt }],
    phones: [{ current: false, checkedAt }],
  });

  phone.plug();
  await computer.sync();
  phone.unplug();
  expect(await ask.status()).toMatchObject({
    safe: true,
    advice: [{ kind: 'unplugged', seenAt: checkedAt }],
  });
  clock.time += 8 * DAY;
  expect(await ask.problems()).toEqual({ stale: 1 });
});

describe('a look that is kept', () => {
  const lookAt = async ({ computer }) => (await computer.plan()).look().look;
  const known = ({ computer, phone }, look) =>
    Object.fromEntries(
      filesOf(computer.index.assets.of(phone.info.id), look).map(({ path, identity }) => [
        short(path),
        identity,
      ]),
    );

  test('holds only new, edited and vanished files, and a later run overrules it', async () => {
    const world = await backedUp({ ...files, 'gone.jpg': picture(3) });
    world.phone.put('b.jpg', editOf(2));
    world.phone.put('new.jpg', picture(4));
    world.phone.delete(`${CAMERA}/gone.jpg`);
    const look = await lookAt(world);
    expect(look.differences).toHaveLength(3);
    const identities = { 'a.jpg': sha256(picture(1)), 'b.jpg': sha256(editOf(2)) };
    expect(known(world, look)).toEqual({ ...identities, 'new.jpg': null });
    await world.computer.sync();
    expect(known(world, look)).toEqual({ ...identities, 'new.jpg': sha256(picture(4)) });
  });

  test('does not let an old poster vouch for a new video of the same name', async () => {
    const world = await linked({ 'clip.mp4': picture(1) });
    const before = await lookAt(world);
    await world.computer.sync();
    await world.computer.offload('clip.mp4');
    expect(known(world, before)).toEqual({ 'clip.mp4.jpg': sha256(picture(1)) });
    world.phone.put('clip.mp4', picture(2));
    expect(known(world, await lookAt(world))['clip.mp4']).not.toBe(sha256(picture(1)));
    expect(Object.keys(known(world, await lookAt(world)))).toHaveLength(2);
  });

  test('takes nothing to be gone from a phone that could not be read', async () => {
    const world = await backedUp(files);
    world.phone.locked = true;
    const look = await lookAt(world);
    expect([look.doubts.length, Object.keys(known(world, look))]).toEqual([1, ['a.jpg', 'b.jpg']]);
  });

  test('by the first release is read, and is not taken for a look at the whole phone', () => {
    const released = {
      format: 1,
      at: 1,
      checked: [],
      albums: [],
      differences: [],
      replacements: 0,
      deletions: 0,
    };
    expect(lookSchema.parse(released).doubts).toHaveLength(1);
  });
});

test('a phone that is connected and locked is not answered for by an earlier look', async () => {
  const world = await backedUp(files);
  const ask = asking(world);
  expect(await ask.problems()).toEqual({});
  world.phone.locked = true;
  expect(Object.keys(await ask.problems())).toEqual(['unchecked']);
});

test('a stored edit awaits a decision and is safe; a shrunk file is not', async () => {
  const world = await backedUp(files);
  const { computer, phone } = world;
  const ask = asking(world);
  phone.put('a.jpg', editOf(1));
  expect(await ask.problems()).toEqual({ 'phone-only': 1 });
  await computer.apply(await computer.plan(), { accept: [], store: [`replace:${CAMERA}/a.jpg`] });
  expect(await ask.status()).toMatchObject({ safe: true, advice: [{ kind: 'edits' }, { kind: 'one-copy' }] });

  phone.put('b.jpg', shrunk(picture(2)));
  await computer.apply(await computer.plan(), { accept: [`quarantine:${CAMERA}/b.jpg`] });
  expect(await ask.problems()).toEqual({ quarantine: 1 });
});

describe.for(['lists its files', 'is asked file by file'])('in a library that %s', (how) => {
  async function withPreviews() {
    const world = await offloaded(files);
    if (how !== 'lists its files') world.computer.library.listPresent = async () => null;
    return { ...world, ask: asking(world) };
  }

  test.for(['missing', 'short'] as const)('a %s original behind a preview is found', async (damage) => {
    const { ask, store } = await withPreviews();
    expect(await ask.status()).toMatchObject({ safe: true, advice: [{ kind: 'one-copy', count: 2 }] });
    store.damage((await ask.copyOf('a.jpg')).version.id, damage);
    expect(await ask.problems()).toEqual({ damaged: 1, orphaned: 1 });
    expect((await ask.copyOf('a.jpg')).version.damaged).toBe(true);
  });

  test('an original that cannot be checked is not safe', async () => {
    const { ask, store, computer } = await withPreviews();
    store.damage((await ask.copyOf('a.jpg')).version.id, 'missing');
    computer.library.checkSize = () => Promise.reject(new AlbumenError('transient', 'No answer.', 'Retry.'));
    expect(Object.keys(await ask.problems())).toEqual(['unconfirmed']);
  });
});

test('file by file, a check stands only for as long as the caller allows', async () => {
  const world = await offloaded(files);
  world.computer.library.listPresent = undefined;
  const checks = vi.spyOn(world.computer.library, 'checkSize');
  const ask = asking(world);
  await ask.status();
  await ask.status({ maxAge: DAY });
  expect(checks).toHaveBeenCalledTimes(2);
  await ask.status();
  expect(checks).toHaveBeenCalledTimes(4);
});

describe('second copies', () => {
  async function withCopy(device?: string) {
    const world = await offloaded(files);
    const copy = new MemoryCopy('backup', world.clock, device);
    world.computer.copyList.disks.push(copy);
    await world.computer.engine.copies.add(copy.location);
    return { ...world, copy, ask: asking(world), update: () => world.computer.engine.copies.update(copy.id) };
  }

  test('one that is incomplete or away is named, and is a problem only where two are asked for', async () => {
    const { ask, computer, copy, update } = await withCopy();
    expect(await ask.advice()).toEqual({ 'copy-incomplete': 2, 'one-copy': 2 });
    computer.settings.copiesBeforeFreeing = 2;
    expect(await ask.problems()).toEqual({ 'too-few-copies': 2, 'copy-incomplete': 2 });
    await update();
    expect(await ask.status()).toMatchObject({ safe: true, advice: [] });

    copy.damage((await ask.copyOf('a.jpg')).version.sha256, 'missing');
    expect(await ask.problems()).toEqual({ 'too-few-copies': 1, 'copy-incomplete': 1 });
    copy.away = true;
    expect(await ask.problems()).toEqual({ 'too-few-copies': 2, 'copy-away': 1 });
    expect((await ask.status()).problems[1].message).toContain(copy.location);
    expect((await ask.places('b.jpg'))[1]).toMatchObject({ state: 'away', counts: false });
  });

  test('one of an earlier library is named', async () => {
    const { ask, computer } = await withCopy();
    const [entry] = computer.copyList.entries();
    computer.copyList.put({ ...entry, libraryId: 'earlier' }, entry.id);
    expect(await ask.advice()).toEqual({ 'copy-unused': 1, 'one-copy': 2 });
  });

  test('one on the library’s own disk does not count', async () => {
    const { ask, computer, update } = await withCopy(LIBRARY_DISK);
    await update();
    computer.settings.copiesBeforeFreeing = 2;
    expect(await ask.problems()).toEqual({ 'too-few-copies': 2, 'copy-same-disk': 1 });
    expect((await ask.places('a.jpg'))[1]).toMatchObject({ state: 'original', counts: false });
  });
});

test('each place says when its bytes were last hashed', async () => {
  const world = await backedUp(files);
  const { computer, clock } = world;
  const ask = asking(world);
  const { createdAt } = (await ask.copyOf('a.jpg')).version;
  clock.time += DAY;
  expect(await ask.places('a.jpg')).toMatchObject([
    { kind: 'library', state: 'original', hashedAt: createdAt, counts: true },
    { kind: 'phone', state: 'original', hashedAt: clock.time, current: true, counts: false },
  ]);
  const before = clock.time;
  await computer.offload('a.jpg');
  const [library, phone] = await ask.places('a.jpg');
  expect(library.hashedAt).toBeGreaterThan(before);
  expect(phone.state).toBe('preview');
});

test('a shrunk or edited file is not the original, so a purge is warned of', async () => {
  const world = await backedUp({ ...files, 'c.jpg': picture(3), 'd.jpg': picture(4) });
  const { computer, phone } = world;
  const ask = asking(world);
  phone.put('a.jpg', shrunk(picture(1)));
  phone.put('b.jpg', editOf(2));
  phone.delete(`${CAMERA}/d.jpg`);
  expect((await ask.places('a.jpg'))[1]).toMatchObject({ state: 'changed', current: true });
  await ask.status();
  phone.unplug();
  expect((await ask.places('b.jpg'))[1]).toMatchObject({ state: 'changed', current: false });
  expect(await ask.places('d.jpg')).toHaveLength(1);

  for (const { id } of await computer.engine.photos()) await computer.engine.trash.put(id);
  expect((await ask.lastOriginals())[0]).toHaveLength(4);
  phone.plug();
  expect(await ask.lastOriginals()).toEqual([
    ['a.jpg', 'b.jpg', 'd.jpg'],
    ['a.jpg', 'b.jpg'],
  ]);
});
