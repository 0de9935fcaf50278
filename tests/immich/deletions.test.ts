import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../src/store/core/clock.ts';
import { picture } from '../engine/support/toy.ts';
import { MTIME } from '../library/steps.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { toyEdit } from '../support/toy-media.ts';
import { SHAPES } from './connect.ts';
import { FREE, immichWorld, RESTORE } from './world.ts';

describe.for(SHAPES)('Immich %i', (version) => {
  /** Two photos, backed up. `asset` is the first. */
  async function backedUp() {
    const home = await immichWorld(version, 2);
    await home.apply();
    return { ...home, asset: home.store.holding(picture(1)) };
  }

  test('a deleted file sends its asset to the trash, and never by force', async () => {
    const { immich, store, phone, asset, apply, planned } = await backedUp();
    phone.delete(`${CAMERA}/1.jpg`);
    await apply();
    expect(immich.callsTo('DELETE /assets').map(({ body }) => body)).toEqual([{ ids: [asset.id] }]);
    expect(await planned()).toEqual([]);
    store.update(asset, { trashedAt: null });
    expect(await planned()).toEqual([]);
  });

  test('one whose asset is in another album is only taken out of this one', async () => {
    const { store, phone, asset, apply, plan, planned } = await backedUp();
    store.addAlbum('Wedding', [asset]);
    phone.delete(`${CAMERA}/1.jpg`);
    expect((await plan()).actions).toMatchObject([
      { kind: 'trash', needsApproval: true, reason: expect.stringContaining('leave Camera, and stay') },
    ]);
    await apply();
    expect([asset.trashedAt, store.albumsOf(asset), await planned()]).toEqual([null, ['Wedding'], []]);
  });

  test('so is one that is in someone else’s shared album, which no plan shows', async () => {
    const { store, phone, asset, apply } = await backedUp();
    store.addAlbum('Theirs', [asset], randomUUID());
    phone.delete(`${CAMERA}/1.jpg`);
    expect((await apply()).jobs['1.jpg'].reason).toContain('left only this one');
    expect([asset.trashedAt, store.albumsOf(asset)]).toEqual([null, ['Theirs']]);
  });

  test('what was reviewed as leaving an album never becomes a trashing', async () => {
    const { immich, store, phone, asset, apply } = await backedUp();
    const wedding = store.addAlbum('Wedding', [asset]);
    phone.delete(`${CAMERA}/1.jpg`);
    immich.fault = ({ route }) => {
      // After the last listing before the job, whose own question comes next.
      const asked = immich.calls.at(-2)?.route;
      if (route === 'GET /albums' && asked?.startsWith('GET /server')) wedding.assetIds.clear();
      return undefined;
    };
    expect((await apply()).jobs['1.jpg']).toMatchObject({
      outcome: 'skipped',
      reason: expect.stringContaining('No other album'),
    });
    expect([asset.trashedAt, store.albumsOf(asset)]).toEqual([null, ['Camera']]);
  });

  test('a photo in two of the phone’s albums is one asset, which goes to the trash only from the last', async () => {
    const { store, phone, link, apply, planned } = await immichWorld(version, 2);
    phone.write('Pictures/Best/copy.jpg', picture(1), MTIME);
    phone.write('Pictures/Best/3.jpg', picture(3), MTIME);
    await link('Pictures/Best');
    await apply();
    const asset = store.holding(picture(1));
    expect([store.own().length, store.albumsOf(asset)]).toEqual([3, ['Best', 'Camera']]);
    phone.delete(`${CAMERA}/1.jpg`);
    await apply();
    expect([asset.trashedAt, store.albumsOf(asset), await planned()]).toEqual([null, ['Best'], []]);
    phone.delete('Pictures/Best/copy.jpg');
    await apply();
    expect(asset.trashedAt).not.toBeNull();
  });

  test('a move changes the album, and a rename changes nothing in Immich', async () => {
    const { immich, store, phone, asset, link, apply, planned } = await backedUp();
    phone.rename(`${CAMERA}/2.jpg`, `${CAMERA}/two.jpg`);
    phone.rename(`${CAMERA}/1.jpg`, 'Pictures/Best/one.jpg');
    await link('Pictures/Best');
    await apply();
    expect([asset.name, store.albumsOf(asset)]).toEqual(['1.jpg', ['Best']]);
    expect(store.albumsOf(store.holding(picture(2)))).toEqual(['Camera']);
    expect([await planned(), immich.callsTo('POST /assets').length]).toEqual([[], 2]);
  });

  test('with the trash disabled nothing is deleted: not a vanished photo, nor a replaced one', async () => {
    const { immich, store, phone, apply, plan, planned } = await backedUp();
    store.trashEnabled = false;
    phone.delete(`${CAMERA}/1.jpg`);
    phone.write(`${CAMERA}/2.jpg`, toyEdit(picture(2), 1));
    expect(await plan()).toMatchObject({
      actions: [{ kind: 'replace', reason: expect.stringContaining('has no trash') }],
      warnings: [{ kind: 'no-trash' }],
    });
    expect((await apply()).outcomes).toEqual({ '2.jpg': 'copied' });
    store.cleanUp();
    expect([store.own().length, immich.callsTo('DELETE /assets'), await planned()]).toEqual([3, [], []]);
  });

  test('nor when it is disabled at the last moment', async () => {
    const { immich, store, engine, asset } = await backedUp();
    await engine.photos();
    store.trashEnabled = false;
    await expect(engine.library.trash(asset.id, asset.id, 'deleted')).rejects.toThrow('trash is disabled');
    expect(immich.callsTo('DELETE /assets')).toEqual([]);
  });

  test('an asset that paging skips stays backed up', async () => {
    const { immich, store, clock, engine, apply, plan } = await immichWorld(version, 1);
    await apply();
    await apply(FREE);
    const asset = store.holding(picture(1));
    // It comes first on the second page, among others of the very same time.
    store.assets.delete(asset.id);
    for (let count = 0; count < 1000; count++)
      store.add('burst.jpg', `burst ${count}`, { takenAt: asset.takenAt });
    store.assets.set(asset.id, asset);
    for (const _ of ['a complete listing', 'one of what has changed', 'a complete one again']) {
      immich.calls.length = 0;
      expect(await plan()).toMatchObject({ actions: [], warnings: [], entries: [{ state: 'preview' }] });
      clock.time += 15_000;
    }
    expect(await engine.photos()).toHaveLength(1001);

    // In a library of this size, most looks are only at what has changed.
    store.trash(asset);
    expect(await engine.trash.lastCopies()).toHaveLength(1);
    store.emptyTrash();
    expect(await engine.trash.list()).toEqual([]);
  });

  test('a 400 for an asset means that it is gone, and it is not silently sent again', async () => {
    const { store, phone, engine, asset, apply, planned } = await backedUp();
    store.purge(asset);
    expect(await planned()).toEqual(['quarantine 1.jpg']);
    await apply();
    const [held] = await engine.quarantine.list();
    expect(held.evidence).toContain('emptied from the trash');
    await engine.quarantine.resolve(held.id, 'restore', phone);
    expect(store.holding(picture(1)).id).not.toBe(asset.id);
    expect(await planned()).toEqual([]);
  });

  test('a proxy’s 400 means nothing of the kind', async () => {
    const { immich, store, asset, planned } = await backedUp();
    asset.visibility = 'locked';
    immich.fault = ({ id }) => (id === asset.id ? { status: 400, body: '<h1>Bad Request</h1>' } : undefined);
    await expect(planned()).rejects.toThrow('A proxy or another web page answered');
    immich.fault = undefined;
    asset.visibility = 'timeline';
    expect([await planned(), store.own().length]).toEqual([[], 2]);
  });

  test('a locked photo is a backup again once it is unlocked, and gone once it is deleted there', async () => {
    const { store, engine, asset, apply, plan } = await backedUp();
    store.update(asset, { visibility: 'locked' });
    await apply();
    store.update(asset, { visibility: 'timeline' });
    expect([(await plan()).warnings, await engine.quarantine.list()]).toEqual([[], []]);
    store.update(asset, { visibility: 'locked' });
    await plan();
    store.purge(asset);
    expect((await plan()).actions).toMatchObject([
      { reason: expect.stringContaining('emptied from the trash') },
    ]);
  });

  test('a trashed original of a preview is a last copy until Immich’s date, and is restored by its hash', async () => {
    const { store, clock, engine, asset, apply, plan, planned, onPhone } = await backedUp();
    await apply(FREE);
    store.trashDays = 10;
    clock.time = Date.UTC(2026, 2, 5, 12);
    store.trash(asset);
    // Immich's own jobs go on touching it, so the time of its last change is not that of its trashing.
    clock.time += 3 * DAY;
    store.update(asset, {});
    expect((await plan()).warnings).toMatchObject([
      { kind: 'last-copy', message: expect.stringMatching(/\(1\.jpg\).*for good on 1[56] March 2026\.$/) },
    ]);
    const [item] = await engine.trash.lastCopies();
    const early = asset.trashedAt + 10 * DAY - item.version.trash.expiresAt;
    expect(early).toBeGreaterThanOrEqual(0);
    expect(early).toBeLessThanOrEqual(60_000);

    asset.bytes = toyEdit(picture(1), 1);
    await expect(engine.trash.restore(item.id)).rejects.toMatchObject({ code: 'damaged' });
    asset.bytes = picture(1);
    expect((await engine.trash.restore(item.id)).version).toMatchObject({
      state: 'current',
      sha256: sha256(picture(1)),
    });
    expect([asset.trashedAt, store.albumsOf(asset), (await plan()).warnings]).toEqual([null, ['Camera'], []]);
    await apply(RESTORE);
    expect([onPhone('1.jpg'), await planned()]).toEqual([picture(1), []]);
  });

  test('a restore that Immich counts but does not make is not believed', async () => {
    const { immich, store, engine, asset } = await backedUp();
    store.trash(asset);
    immich.fault = ({ route }) =>
      route === 'POST /trash/restore/assets' ? { status: 200, body: { count: 1 } } : undefined;
    await expect(engine.trash.restore(asset.id)).rejects.toThrow('Immich did not restore 1.jpg');
  });

  test('a new computer knows the previews’ originals with no download, and warns of a last copy', async () => {
    const { immich, store, phone, newComputer, onPhone, ...first } = await backedUp();
    phone.write(`${CAMERA}/2.jpg`, toyEdit(picture(2), 1), MTIME + 1);
    await first.apply();
    await first.apply(FREE);
    store.trash(first.asset);
    immich.calls.length = 0;
    const { apply, plan, planned, engine } = await newComputer();
    expect(await planned()).toEqual(['markOrphaned 1.jpg', 'markPreview 2.jpg']);
    expect((await plan()).warnings[0].message).toMatch(/last copy of 1 original.*for good on/);
    expect(immich.callsTo('GET /assets/:id/original')).toEqual([]);
    await apply();
    expect(await engine.trash.lastCopies()).toHaveLength(1);
    await apply(RESTORE);
    expect(['1.jpg', '2.jpg'].map(onPhone)).toEqual([picture(1), toyEdit(picture(2), 1)]);
  });

  test('a new computer knows a preview that has been renamed', async () => {
    const { phone, apply, newComputer } = await backedUp();
    await apply(FREE);
    phone.rename(`${CAMERA}/1.jpg`, `${CAMERA}/one.jpg`);
    expect(await (await newComputer()).planned()).toEqual(['markPreview 2.jpg', 'markPreview one.jpg']);
  });

  test('an original that came back under another id is found for its preview', async () => {
    const { store, asset, apply, planned, newComputer } = await backedUp();
    await apply(FREE);
    store.purge(asset);
    store.add('1.jpg', picture(1));
    expect(await (await newComputer()).planned()).toEqual(['markPreview 1.jpg', 'markPreview 2.jpg']);
    expect(await planned()).toEqual(['markPreview 1.jpg']);
  });

  test.for(['this', 'a new'])(
    'Repair on %s computer finds a preview that Immich’s app uploaded',
    async (which) => {
      const { store, asset, apply, onPhone, newComputer, ...first } = await backedUp();
      await apply(FREE);
      const uploaded = store.add('1.jpg', onPhone('1.jpg'));
      store.add('2.jpg', picture(9).subarray(0, 300));
      const { engine } = which === 'this' ? first : await newComputer();
      const pairs = await engine.repair.find();
      expect(pairs).toMatchObject([{ id: uploaded.id, original: { version: { id: asset.id } } }]);
      expect(await engine.repair.apply(pairs)).toMatchObject([
        { problem: null, after: { sha256: sha256(picture(1)) } },
      ]);
      expect(store.own().filter(({ trashedAt }) => trashedAt !== null)).toEqual([uploaded]);
      expect(await engine.repair.find()).toEqual([]);
    },
  );
});
