import { describe, expect, test, vi } from 'vitest';
import { CAMERA, hashesOf, LONG_AGO, sha256 } from '../support/files.ts';
import { toyEdit, withoutStamp } from '../support/toy-media.ts';
import { at, stepsOf } from './support/computer.ts';
import { backedUp, linked, offloaded, picture } from './support/toy.ts';
import { liveIn } from './support/world.ts';

const [original, other, clip] = [picture(1), picture(2), picture(3)];

describe('a file that cannot be classified waits', () => {
  test('an unreadable one is neither backed up nor taken for deleted', async () => {
    const { computer, phone } = await backedUp({ 'old.jpg': 'old', 'same.jpg': 'same' });
    phone.put('new.jpg', 'brand new');
    for (const name of ['old.jpg', 'new.jpg']) phone.unreadable.add(at(name));
    expect(await computer.plan()).toMatchObject({
      actions: [],
      left: [{ kind: 'waiting' }, { kind: 'waiting' }],
    });

    phone.unreadable.clear();
    expect(await computer.steps()).toEqual(['upload new.jpg']);
  });

  test('one still being written is backed up once it has stopped', async () => {
    const { computer, phone } = await linked({ 'a.mp4': 'start' });
    let written = 'start';
    phone.beforeStep = () => {
      written += 'more';
      phone.write(at('a.mp4'), written);
    };
    expect(await computer.plan()).toMatchObject({
      actions: [],
      left: [{ reason: 'It is still being written.' }],
    });

    phone.beforeStep = undefined;
    await computer.sync();
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.mp4': written }));
  });
});

describe('a new path', () => {
  test('is uploaded, and a first plan reads nothing of it', async () => {
    const { computer, phone } = await linked({ 'a.jpg': original, 'b.jpg': 'b' });
    const asked = new Set();
    phone.beforeStep = (step) => asked.add(step);
    const plan = await computer.plan();
    expect(stepsOf(plan)).toEqual(['upload a.jpg', 'upload b.jpg']);
    expect([...asked]).toEqual(['list', 'listAll']);
    expect(await computer.records()).toEqual([]);

    await computer.apply(plan);
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original, 'b.jpg': 'b' }));
  });

  test('is linked when its content is live in the library', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original });
    phone.put('copy.jpg', original);
    expect((await computer.sync()).jobs).toEqual({ 'link copy.jpg': 'already-there' });
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original }));
  });

  test('makes one photo with its twin in the same run', async () => {
    const { computer } = await linked({ 'a.jpg': original, 'b.jpg': original });
    expect(Object.values((await computer.sync()).jobs).sort()).toEqual(['already-there', 'copied']);
    expect(await computer.records()).toHaveLength(1);
  });

  test('is quarantined when its content was deleted in the library', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original, 'b.jpg': 'b' });
    await computer.engine.trash.put((await computer.photo('a.jpg')).id);
    phone.delete(at('a.jpg'));
    await computer.sync();
    phone.put('again.jpg', original);
    expect((await computer.sync()).jobs).toEqual({ 'quarantine again.jpg': 'updated' });
    const [{ choices }] = await computer.engine.quarantine.list();
    expect(choices.map(({ choice }) => choice)).toEqual(['restore', 'leave']);
  });

  test('is kept beside a different file of the same name', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': 'first' });
    phone.put('Pictures/Camera/a.jpg', 'other');
    await computer.link({}, 'Pictures/Camera');
    await computer.sync();
    expect((await computer.engine.photos()).map(({ name }) => name)).toEqual(['a.jpg', 'a.jpg']);
    expect(Object.values(await liveIn(computer)).sort()).toEqual(['first', 'other'].map(sha256).sort());
  });
});

describe('known content is never sent again', () => {
  test.each([
    ['renamed', 'b.jpg', 'b.jpg'],
    ['moved to another album', 'Pictures/Trip/a.jpg', 'Trip/a.jpg'],
  ])('when %s, and the photo follows under its id', async (_, to, shownAs) => {
    const { computer, phone } = await linked({ 'a.jpg': original, 'Pictures/Trip/z.jpg': 'z' });
    await computer.link({}, 'Pictures/Trip');
    await computer.sync();
    const { id, versionId } = await computer.photo('a.jpg');
    const stage = vi.spyOn(computer.library, 'stage');

    phone.rename(at('a.jpg'), at(to));
    expect((await computer.sync()).jobs).toEqual({ [`rename ${to}`]: 'updated' });
    expect(await liveIn(computer)).toEqual(hashesOf({ [shownAs]: original, 'Trip/z.jpg': 'z' }));
    expect(await computer.engine.photo(id)).toMatchObject({ versionId, versions: [{ state: 'current' }] });
    expect(stage).not.toHaveBeenCalled();
    expect(await computer.steps()).toEqual([]);
  });

  test('when two files swap names', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original, 'b.jpg': other });
    phone.put('a.jpg', other);
    phone.put('b.jpg', original);
    expect((await computer.sync()).jobs).toEqual({ 'rename a.jpg': 'updated', 'rename b.jpg': 'updated' });
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': other, 'b.jpg': original }));
  });

  test('when only its mtime changed', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original });
    phone.put('a.jpg', original, LONG_AGO + 3600);
    expect(await computer.steps()).toEqual([]);
  });

  test('nor offered for the trash, when moved to a folder that is not linked', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original, 'b.jpg': 'b' });
    phone.rename(at('a.jpg'), 'Pictures/Elsewhere/a.jpg');
    expect(await computer.steps()).toEqual([]);
  });
});

describe('where a preview was', () => {
  test('the preview is orphaned while its original is in the trash, and a preview again after', async () => {
    const { computer } = await offloaded({ 'a.jpg': original });
    const { id } = await computer.photo('a.jpg');
    await computer.engine.trash.put(id);
    expect((await computer.sync()).jobs).toEqual({ 'markOrphaned a.jpg': 'updated' });
    expect(await computer.plan()).toMatchObject({
      actions: [],
      entries: [{ state: 'orphaned' }],
      warnings: [{ kind: 'last-copy' }],
    });

    await computer.engine.trash.restore(id);
    expect((await computer.sync()).jobs).toEqual({ 'markPreview a.jpg': 'updated' });
    expect(await computer.plan()).toMatchObject({
      actions: [],
      entries: [{ state: 'preview' }],
      warnings: [],
    });
  });

  test('the preview is orphaned when the library is rolled back to before its original', async () => {
    const { computer, store } = await linked({ 'a.jpg': original });
    const empty = store.snapshot();
    await computer.sync();
    await computer.offload(CAMERA);
    store.rollBack(empty);
    expect((await computer.sync()).jobs).toEqual({ 'markOrphaned a.jpg': 'updated' });
    expect(await computer.warnings()).toEqual(['last-copy']);
    expect(await computer.records()).toEqual([]);
  });

  test.each([
    ['a stamped but altered file', (preview) => toyEdit(preview, 1)],
    ['an unstamped copy', withoutStamp],
    ['another picture altogether', () => other],
  ])('%s is quarantined', async (_, alter) => {
    const { computer, phone } = await offloaded({ 'a.jpg': original });
    phone.put('a.jpg', alter(phone.bytes('a.jpg')));
    expect(await computer.steps()).toEqual(['quarantine a.jpg']);
  });

  test('the original put back by hand is linked, kept and no longer pinned', async () => {
    const { computer, phone } = await offloaded({ 'a.jpg': original }, { mode: 'move' });
    phone.put('a.jpg', original);
    expect((await computer.sync()).jobs).toEqual({ 'link a.jpg': 'already-there' });
    expect(await computer.photo('a.jpg')).toMatchObject({ versions: [{ pins: [] }] });
    expect(await computer.steps()).toEqual([]);
  });

  test('a renamed preview takes its photo along, and restores under the new name', async () => {
    const { computer, phone } = await offloaded({ 'a.jpg': original, 'v.mp4': clip });
    phone.rename(at('a.jpg'), at('b.jpg'));
    phone.rename(at('v.mp4.jpg'), at('w.mp4.jpg'));
    expect((await computer.sync()).jobs).toEqual({
      'rename b.jpg': 'updated',
      'rename w.mp4.jpg': 'updated',
    });
    await computer.restore(CAMERA);
    expect(phone.contents()).toEqual(hashesOf({ 'b.jpg': original, 'w.mp4': clip }));
    expect(await liveIn(computer)).toEqual(phone.contents());
  });
});

describe('where an original was', () => {
  test('an edit is a replacement and a deletion a trashing, and only those need approval', async () => {
    const { computer, phone } = await backedUp({ 'edited.jpg': original, 'gone.jpg': 'gone' });
    phone.put('edited.jpg', toyEdit(original, 1));
    phone.delete(at('gone.jpg'));
    phone.put('new.jpg', 'brand new');
    const { actions } = await computer.plan();
    expect(Object.fromEntries(actions.map(({ kind, needsApproval }) => [kind, needsApproval]))).toEqual({
      replace: true,
      trash: true,
      upload: false,
    });
    for (const { reason } of actions) expect(reason).toMatch(/^[A-Z].+ .+\.$/);
  });

  test('a video whose poster stands for it is not missed', async () => {
    const { computer, phone } = await offloaded({ 'v.mp4': clip, 'b.png': 'b' });
    expect(Object.keys(phone.contents()).sort()).toEqual(['b.png', 'v.mp4.jpg']);
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [] });
  });

  test('it is uploaded again when the library is rolled back to before it', async () => {
    const { computer, phone, store } = await backedUp({ 'a.jpg': 'a' });
    const earlier = store.snapshot();
    phone.put('b.jpg', 'bb');
    await computer.sync();
    store.rollBack(earlier);
    expect((await computer.sync()).jobs).toEqual({ 'upload b.jpg': 'copied' });
    expect(await liveIn(computer)).toEqual(phone.contents());
  });

  test('it heals a library copy that verify found damaged, with no new version', async () => {
    const { computer, store } = await backedUp({ 'a.jpg': original });
    const { versionId } = await computer.photo('a.jpg');
    store.damage(versionId, 'altered');
    await computer.library.verify();
    expect((await computer.sync()).jobs).toEqual({ 'upload a.jpg': 'copied' });
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': original }));
    expect(await computer.photo('a.jpg')).toMatchObject({ versions: [{ id: versionId, damaged: false }] });
  });
});

describe('a file that has not changed', () => {
  /** Backed up, followed, and then opened by a new process. */
  async function reopened(files) {
    const world = await backedUp(files);
    await world.computer.plan();
    world.computer.restart();
    return world;
  }

  test('is passed over with its records and its photo unread', async () => {
    const { computer, phone } = await reopened({ 'a.jpg': original, 'b.jpg': other });
    phone.put('c.jpg', clip);
    const readAll = vi.spyOn(await computer.engine.catalogue(), 'readAll');
    const assets = vi.spyOn(computer.index.assets, 'among');
    const hashes = vi.spyOn(computer.index.hashes, 'among');
    expect(await computer.steps()).toEqual(['upload c.jpg']);
    expect(assets).toHaveReturnedWith([]);
    expect(hashes).toHaveReturnedWith(new Map());
    expect(readAll).not.toHaveBeenCalled();
  });

  test('is classified after all if the library loses it during the scan', async () => {
    const { computer, phone } = await reopened({ 'a.jpg': original });
    const { id, versionId } = await computer.photo('a.jpg');
    const list = phone.list.bind(phone);
    vi.spyOn(phone, 'list').mockImplementationOnce(async (folder) => {
      await computer.library.trash(id, versionId, 'deleted');
      return list(folder);
    });
    expect(await computer.steps()).toEqual(['quarantine a.jpg']);
  });

  test('needs nothing where SQLite and JavaScript order the names differently', async () => {
    const { computer } = await reopened({ '😀.jpg': original, '！.jpg': other, 'z.jpg': clip });
    expect(await computer.steps()).toEqual([]);
    expect(Object.values(await computer.states())).toEqual(['uploaded', 'uploaded', 'uploaded']);
  });
});

test('an edit whose original is purged is planned again with nothing written to the hash cache', async () => {
  const { computer, phone } = await backedUp({ 'a.jpg': original });
  await computer.engine.trash.put((await computer.photo('a.jpg')).id);
  await computer.engine.trash.empty(await computer.engine.trash.forecast(await computer.engine.trash.list()));
  phone.put('a.jpg', toyEdit(original, 1));
  await computer.plan();
  const put = vi.spyOn(computer.index.hashes, 'put');
  expect(await computer.steps()).toEqual(['upload a.jpg']);
  expect(put).not.toHaveBeenCalled();
});

test('a download avoids a name that differs only in its Unicode form', async () => {
  const world = await backedUp({ 'caf\u00e9.jpg': original });
  const phone = world.newPhone('SECOND', { 'cafe\u0301.jpg': other });
  const computer = await world.newComputer({ phone }, { mode: 'mirror' });
  expect((await computer.sync()).jobs).toMatchObject({ 'download caf\u00e9 (2).jpg': 'copied' });
});
