import { describe, expect, test } from 'vitest';
import { albumsOf } from '../../src/main/sync/albums.ts';
import { phoneChoicesOf } from '../../src/main/sync/profiles/choices.ts';
import { EVERYTHING } from '../../src/shared/phone.ts';
import { CAMERA, LONG_AGO } from '../support/files.ts';
import { toyMedia, withoutStamp } from '../support/toy-media.ts';
import { at } from './support/computer.ts';
import { backedUp, picture } from './support/toy.ts';
import { createComputer } from './support/world.ts';

const files = Object.fromEntries(['a', 'b', 'c', 'd'].map((name, seed) => [`${name}.jpg`, picture(seed)]));

const pinsIn = async (computer) =>
  (await computer.records())
    .flatMap(({ name, versions }) =>
      versions.flatMap(({ pins }) => pins.map((pin) => `${name} ${pin.phoneId} ${pin.path}`)),
    )
    .sort();

/** `a` and `b` are previews, `c` was restored, and `d` has always been an original. */
async function oldPhone() {
  const world = await backedUp(files);
  const { computer, phone, newPhone, clock } = world;
  await computer.offload('a.jpg', 'b.jpg', 'c.jpg');
  await computer.restore('c.jpg');
  const next = newPhone('NEXT');
  const copy = (name, to = name, bytes = phone.bytes(name)) => next.put(to, bytes, clock.time / 1000 - 60);
  async function replace(on = computer) {
    on.phone = next;
    const { key } = await on.engine.phones.handover(next, 'FIRST');
    return on.engine.phones.replace(next, 'FIRST', key);
  }
  const bare = () =>
    createComputer({ phone, library: world.store.open(), media: toyMedia(), sources: clock });
  return { ...world, next, copy, replace, bare };
}

describe('replacing a phone', () => {
  test('what came across carries on, with its pins, and the plan is empty', async () => {
    const { computer, copy, replace } = await oldPhone();
    for (const name of Object.keys(files)) copy(name);
    expect(await replace()).toMatchObject({ links: 1, pinned: 2, missing: 0 });
    expect(await pinsIn(computer)).toEqual([`a.jpg NEXT ${at('a.jpg')}`, `b.jpg NEXT ${at('b.jpg')}`]);
    expect((await computer.engine.phones.known()).map(({ id }) => id)).toEqual(['NEXT']);
    expect(await computer.steps()).toEqual([]);
    // The reset mtimes keep nothing, and the restored original is still kept.
    expect(await computer.steps({ goal: 'offload', paths: [CAMERA] })).toEqual(['offload d.jpg']);
    expect(computer.index.activity.lastFinished('NEXT')).not.toBeNull();
  });

  test('what did not come across is never offered for the trash, and a mirror brings it', async () => {
    const { computer, phone, next, copy, replace } = await oldPhone();
    phone.put('deleted.jpg', picture(7));
    await computer.sync();
    phone.delete(at('deleted.jpg'));
    const plan = await computer.plan();
    await computer.apply(plan, { accept: [], decline: plan.actions.map(({ id }) => id) });
    copy('a.jpg', 'Restored/a.jpg');
    copy('c.jpg');
    next.put('d.jpg', picture(9));
    expect(await replace()).toMatchObject({ pinned: 1, missing: 1, lastCopies: [] });
    expect(await pinsIn(computer)).toEqual(['a.jpg NEXT Restored/a.jpg']);
    expect(await computer.steps()).toEqual(['upload d.jpg']);

    next.delete(at('d.jpg'));
    expect(await computer.steps()).toEqual([]);
    await computer.link({ mode: 'mirror' });
    expect(await computer.steps()).toEqual(['download b.jpg']);
  });

  test('a preview that the transfer stripped stays pinned, and is held, even by a new computer', async () => {
    const { computer, phone, copy, replace, bare } = await oldPhone();
    await computer.engine.phones.saveProfiles();
    copy('a.jpg', 'a.jpg', withoutStamp(phone.bytes('a.jpg')));
    copy('b.jpg', 'b.jpg', files['b.jpg']);
    const laptop = bare();
    expect(await replace(laptop)).toMatchObject({ links: 1, pinned: 1, missing: 0 });
    expect(Object.keys((await laptop.sync()).jobs).sort()).toEqual(['link b.jpg', 'quarantine a.jpg']);
    await laptop.plan();
    expect(await pinsIn(laptop)).toEqual([`a.jpg NEXT ${at('a.jpg')}`]);
  });

  test('no pin ends that the person was not told about', async () => {
    const { computer, next, copy } = await oldPhone();
    copy('a.jpg');
    const { phones, trash } = computer.engine;
    const before = await pinsIn(computer);
    const shown = await phones.handover(next, 'FIRST');
    for (const name of ['a.jpg', 'b.jpg']) await trash.put((await computer.photo(name)).id);
    await expect(phones.replace(next, 'FIRST', shown.key)).rejects.toMatchObject({ code: 'stale' });

    const { key, lastCopies } = await phones.handover(next, 'FIRST');
    expect(lastCopies).toEqual(['b.jpg']);
    computer.library.pin = () => Promise.reject(new Error('refused'));
    await expect(phones.replace(next, 'FIRST', key)).rejects.toThrow('refused');
    const listAll = next.listAll.bind(next);
    next.listAll = async () => ({
      ...(await listAll()),
      files: [],
      unlisted: [{ path: '.', reason: 'Locked.' }],
    });
    await expect(phones.handover(next, 'FIRST')).rejects.toThrow('Locked.');
    expect(await pinsIn(computer)).toEqual(before);
  });
});

test('a preview that is missing from an incomplete listing needs consent', async () => {
  const { computer, next, copy } = await oldPhone();
  copy('a.jpg');
  const needsConsent = async () => (await computer.engine.phones.handover(next, 'FIRST')).needsConsent;
  expect(await needsConsent()).toBe(false);
  computer.index.coverage.putCard({ phoneId: 'NEXT', path: '/storage/1A2B-3C4D' });
  expect(await needsConsent()).toBe(true);
});

test('a second phone shares albums unless it is given its own, under a name that no other has', async () => {
  const { computer, phone, next, copy, clock } = await oldPhone();
  const choices = phoneChoicesOf({ index: computer.index, sources: clock });
  copy('d.jpg');
  expect([phone, next].map(({ info }) => choices.isSecond(info))).toEqual([false, true]);
  expect(choices.isSecond({ ...next.info, kind: 'mtp' })).toBe(true);
  expect(choices.isSecond({ ...next.info, kind: 'folder' })).toBe(false);
  choices.chooseAlbums(phone.info, true);
  expect(() => choices.chooseAlbums(next.info, true)).toThrow('Another phone has its albums under');
  for (const name of [' ', 'a\nb', phone.info.name.toUpperCase()])
    expect(() => choices.rename(next.info, name)).toThrow(/name|called/);

  choices.rename(next.info, 'a/{year}');
  choices.chooseAlbums(next.info, true);
  expect(choices.isSecond(next.info)).toBe(false);
  computer.phone = next;
  await computer.link({}, EVERYTHING);
  next.put('new.jpg', picture(8));
  await computer.sync();
  expect((await computer.photo('new.jpg')).album).toBe('a_(year)/DCIM/Camera');
});

describe('a new computer', () => {
  test('is offered links, keep rules and exclusions, which its own links do not overwrite', async () => {
    const { computer, phone, clock, bare } = await oldPhone();
    for (const path of ['Download/x.jpg', 'Pictures/y.jpg']) phone.put(path, path, LONG_AGO);
    await computer.link({ mode: 'move', keepDays: 7 });
    await albumsOf({ index: computer.index, sources: clock, settings: () => computer.settings }).exclude(
      phone,
      ['Download'],
    );
    await computer.engine.phones.saveProfiles();
    expect(await computer.engine.phones.offer(phone.info)).toBeNull();

    const laptop = bare();
    const { phones } = laptop.engine;
    await laptop.link({}, 'Pictures');
    clock.time += 1000;
    await phones.saveProfiles();
    const offer = await phones.offer(phone.info);
    expect(offer).toMatchObject({ links: [{ path: CAMERA, mode: 'move', keepDays: 7 }], exclusions: 1 });
    await expect(phones.takeOffer(phone.info, 'other')).rejects.toMatchObject({ code: 'stale' });
    await phones.takeOffer(phone.info, offer.key);
    expect(laptop.index.albums.of('FIRST').map(({ path }) => path)).toEqual([CAMERA, 'Pictures']);
    expect(laptop.index.coverage.exclusions('FIRST')).toEqual(computer.index.coverage.exclusions('FIRST'));

    await phones.forget('FIRST');
    expect(await bare().engine.phones.known()).toEqual([]);
  });

  test('passes over a note that is no profile, or whose link leaves the phone’s storage', async () => {
    const { computer, phone, bare } = await oldPhone();
    await computer.engine.phones.saveProfiles();
    const { notes } = computer.library;
    const [{ text, savedAt }] = await notes.all();
    await notes.put({ key: 'a', savedAt: savedAt + 1, text: text.replace(CAMERA, '../x') });
    await notes.put({ key: 'b', savedAt: savedAt + 1, text: '{' });
    expect(await bare().engine.phones.offer(phone.info)).toMatchObject({ links: [{ path: CAMERA }] });
  });
});
