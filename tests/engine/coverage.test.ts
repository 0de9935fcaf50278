import { describe, expect, test, vi } from 'vitest';
import { albumsOf } from '../../src/main/sync/albums.ts';
import { CAMERA, LONG_AGO } from '../support/files.ts';
import { at, restoring } from './support/computer.ts';
import { backedUp, offloaded, picture } from './support/toy.ts';

const [SENT, CARD] = ['Chat/Images/Sent', '/storage/1A2B-3C4D'];

async function world(start = backedUp) {
  const parts = await start({ 'a.jpg': picture(1), 'b.jpg': picture(2) });
  const { computer, phone, clock } = parts;
  const albums = albumsOf({ index: computer.index, sources: clock, settings: () => computer.settings });
  const gaps = async () =>
    (await computer.plan()).coverage.gaps.map(({ kind, path }) => `${kind} ${path}`).sort();
  const exclude = (path: string, subfolders?: boolean) => albums.exclude(phone, [path], subfolders);
  return { ...parts, albums, gaps, exclude };
}

describe('what is neither stored nor left out', () => {
  test('takes in unlinked and hidden folders, and not dot folders, private ones or stored content', async () => {
    const { computer, phone, gaps } = await world();
    expect(await computer.engine.coverage(phone)).toMatchObject({ gaps: [], stored: 2, leftOut: 0 });
    phone.put('Chat/Images/Sent/.nomedia', '');
    for (const folder of [SENT, `${SENT}/2020`, 'Trip', 'DCIM/.thumbnails', 'Android/data/app', CAMERA])
      phone.put(`${folder}/x.jpg`, folder);
    phone.put('Trip/notes.txt', 'text');
    phone.put('Trip/twin.jpg', picture(1));
    expect(await gaps()).toEqual([
      `hidden ${SENT}/2020/x.jpg`,
      `hidden ${SENT}/x.jpg`,
      `new ${CAMERA}/x.jpg`,
      'unlinked Trip/x.jpg',
    ]);
    expect((await computer.plan()).warnings).toMatchObject([{ kind: 'not-covered', because: { files: 3 } }]);
  });

  test('is found with one listing, and nothing is hashed twice', async () => {
    const { phone, gaps } = await world();
    phone.put('Trip/twin.jpg', picture(1));
    phone.put('Trip/new.jpg', 'new');
    await gaps();
    const steps = [];
    phone.beforeStep = (step) => steps.push(step);
    await gaps();
    expect(steps).toEqual(['list', 'listAll']);
  });

  test('takes in what cannot be read, an absent card and a locked phone', async () => {
    const { computer, phone, gaps, exclude } = await world();
    for (const path of [at('shut.jpg'), 'Vault/x.jpg', `${CARD}/DCIM/twin.jpg`]) phone.put(path, picture(1));
    phone.unreadable.add(at('shut.jpg')).add('Vault');
    expect(await gaps()).toEqual(['unlisted Vault', `unreadable ${at('shut.jpg')}`]);
    expect((await computer.plan()).entries).toContainEqual(
      expect.objectContaining({ name: 'shut.jpg', difference: 'phone-only' }),
    );
    phone.ejected.add(CARD);
    for (const path of ['Vault', at('shut.jpg')]) await exclude(path);
    expect(await gaps()).toEqual([`unlisted ${CARD}`]);
    await exclude(CARD);
    await exclude('.', true);
    expect(await gaps()).toEqual([]);
    phone.locked = true;
    expect(await gaps()).toEqual(['unlisted .']);
  });

  test('leaves out a folder’s later files too, but its subfolders only if asked, until that is undone', async () => {
    const { phone, albums, gaps, exclude } = await world();
    phone.put('Memes/1.jpg', 'one');
    await exclude('Memes');
    phone.put('Memes/2.jpg', 'two');
    phone.put('Memes/Wedding/3.jpg', 'three');
    expect(await gaps()).toEqual(['unlinked Memes/Wedding/3.jpg']);
    await exclude('Memes', true);
    expect(await gaps()).toEqual([]);
    albums.include(phone.info.id, ['Memes']);
    expect(await gaps()).toHaveLength(3);
    for (const path of [CAMERA, 'Nowhere', 'Memes/9.jpg'])
      await expect(exclude(path)).rejects.toMatchObject({ code: 'misuse' });
  });

  test('a file that is left out is not uploaded, and another under its name is', async () => {
    const { computer, phone, gaps, exclude } = await world();
    phone.put('c.jpg', 'private');
    await exclude(at('c.jpg'));
    expect([await gaps(), await computer.steps()]).toEqual([[], []]);
    phone.put('c.jpg', 'another', LONG_AGO + 60);
    expect(await computer.steps()).toEqual(['upload c.jpg']);
  });

  test('a hidden folder that was left out can be linked and backed up', async () => {
    const { computer, phone, albums, gaps, exclude } = await world();
    phone.put(`${SENT}/.nomedia`, '');
    phone.put(`${SENT}/x.jpg`, 'sent');
    await exclude(SENT);
    await computer.link({}, SENT);
    expect(await albums.list(phone)).toContainEqual(expect.objectContaining({ path: SENT, count: 1 }));
    expect((await computer.sync()).jobs).toEqual({ [`upload ${SENT}/x.jpg`]: 'copied' });
    expect([await gaps(), albums.exclusions(phone.info.id)]).toEqual([[], []]);
  });
});

describe('a pin', () => {
  async function trashed() {
    const parts = await world(offloaded);
    const { engine } = parts.computer;
    await engine.trash.put((await parts.computer.photo('a.jpg')).id);
    const lastCopies = async () => (await engine.trash.lastCopies()).map(({ photo }) => photo.name);
    const empty = async (overrides?) =>
      engine.trash.empty(await engine.trash.forecast(await engine.trash.list()), overrides);
    return { ...parts, lastCopies, empty };
  }

  test('ends once its preview is nowhere on the phone, and the photo can then be purged', async () => {
    const { computer, phone, lastCopies, empty } = await trashed();
    phone.delete(at('a.jpg'));
    expect(await empty()).toMatchObject({ purged: 0, spared: 1 });
    expect([await computer.warnings(), await lastCopies()]).toEqual([[], []]);
    expect(await empty()).toMatchObject({ purged: 1, spared: 0 });
    expect((await computer.photo('b.jpg')).versions[0].pins).toHaveLength(1);
  });

  const moved = (to: string) => (phone) => phone.rename(at('a.jpg'), to);
  test.each([
    ['in an unlinked folder', moved('Trip/z.jpg')],
    ['in a hidden folder', (phone) => [phone.put(`${SENT}/.nomedia`, ''), moved(`${SENT}/a.jpg`)(phone)]],
    ['in the gallery’s bin', moved(at('.trashed-1-a.jpg'))],
    ['in a dot folder', moved('.secret/a.jpg')],
    [
      'in a folder that cannot be read',
      (phone) => [moved('Vault/a.jpg')(phone), phone.unreadable.add('Vault')],
    ],
    ['unreadable', (phone) => [moved('Trip/a.jpg')(phone), phone.unreadable.add('Trip/a.jpg')]],
    ['overwritten', (phone) => phone.put('a.jpg', 'what an editor left')],
    ['on a locked phone', (phone) => Object.assign(phone, { locked: true })],
  ])('stays while its preview is %s', async (_where, act) => {
    const { computer, phone, lastCopies } = await trashed();
    act(phone);
    await computer.plan();
    await computer.plan();
    expect(await lastCopies()).toEqual(['a.jpg']);
  });

  test('stays while a card is out, and ends once the card is back without it', async () => {
    const { computer, phone, lastCopies } = await trashed();
    phone.rename(at('a.jpg'), `${CARD}/DCIM/a.jpg`);
    await computer.plan();
    phone.ejected.add(CARD);
    await computer.plan();
    expect(await lastCopies()).toEqual(['a.jpg']);
    phone.ejected.clear();
    phone.delete(`${CARD}/DCIM/a.jpg`);
    await computer.plan();
    expect(await lastCopies()).toEqual([]);
  });

  test('ends when its phone is forgotten, on any computer, and comes back with the phone', async () => {
    const { computer, phone, newPhone, newComputer, lastCopies } = await trashed();
    phone.unplug();
    const { phones } = (await newComputer({ phone: newPhone('SECOND', { 'c.jpg': 'c' }) })).engine;
    expect(await phones.record('FIRST')).toMatchObject({ previews: 2, lastCopies: ['a.jpg'] });
    await phones.forget('FIRST');
    expect(await lastCopies()).toEqual([]);
    await expect(phones.record('FIRST')).rejects.toMatchObject({ code: 'misuse' });
    phone.plug();
    await computer.sync();
    expect(await lastCopies()).toEqual(['a.jpg']);
  });

  test('ends by an override, but not for a photo restored since the forecast', async () => {
    const { computer, lastCopies, empty } = await trashed();
    const { trash } = computer.engine;
    const shown = await trash.forecast(await trash.list());
    const { photo } = await trash.restore(shown.lastCopies[0].id);
    expect(await trash.empty(shown, { includeLastCopies: true })).toMatchObject({ purged: 0 });
    await trash.put(photo.id);
    expect(await lastCopies()).toEqual(['a.jpg']);
    expect(await empty({ includeLastCopies: true })).toMatchObject({ purged: 1, spared: 0 });
    expect(await lastCopies()).toEqual([]);
  });
});

test('against an older copy of the library, later previews are known as previews with no original', async () => {
  const { computer, phone, store, newComputer } = await backedUp({ 'a.jpg': picture(1) });
  const older = store.snapshot();
  const names = Array.from({ length: 50 }, (_, n) => `later${n}.jpg`);
  for (const [n, name] of names.entries()) phone.put(name, picture(10 + n));
  await computer.sync();
  await computer.offload(...names);
  phone.put('new.jpg', picture(99));
  store.rollBack(older);

  const fresh = await newComputer();
  expect(await fresh.steps()).toEqual(
    ['link a.jpg', ...names.map((name) => `markOrphaned ${name}`), 'upload new.jpg'].sort(),
  );
  expect((await fresh.plan(restoring('later0.jpg'))).left).toMatchObject([
    { failed: true, because: { code: 'original-unknown' } },
  ]);
});

test('a later preview that the plan does not notice is not called new, and is never stored', async () => {
  const { computer, phone, store, newComputer } = await backedUp({ 'a.jpg': picture(1) });
  const older = store.snapshot();
  phone.put('later.jpg', picture(2));
  await computer.sync();
  await computer.offload('later.jpg');
  store.rollBack(older);

  const fresh = await newComputer();
  // As for a file that the sample passes over.
  const peek = phone.peek.bind(phone);
  const sampling = vi.spyOn(phone, 'peek').mockImplementation((paths, length) =>
    peek(
      paths.filter((path) => path !== at('later.jpg')),
      length,
    ),
  );
  const plan = await fresh.plan();
  sampling.mockRestore();
  expect(plan.actions.at(-1)).toMatchObject({ kind: 'upload', reason: expect.stringMatching(/^Looks new/) });
  expect((await fresh.apply(plan)).outcomes).toMatchObject({ copied: { count: 0 }, skipped: { count: 1 } });
  expect((await fresh.records()).map(({ name }) => name)).toEqual(['a.jpg']);
  expect(await fresh.steps()).toEqual(['markOrphaned later.jpg']);
});
