import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { picture } from '../engine/support/toy.ts';
import { MTIME } from '../library/steps.ts';
import { CAMERA } from '../support/files.ts';
import type { Fault } from '../support/immich/server.ts';
import { assetShape } from '../support/immich/shapes.ts';
import { toyEdit } from '../support/toy-media.ts';
import { SHAPES } from './connect.ts';
import { FREE, immichWorld, RESTORE } from './world.ts';

/** Immich gets only the start of that file, and takes it for the whole. */
const truncating =
  (name: string, length = 500): Fault =>
  ({ route, body }) => {
    if (route === 'POST /assets' && body.filename === name)
      body.assetData.bytes = body.assetData.bytes.subarray(0, length);
    return undefined;
  };

describe.for(SHAPES)('Immich %i', (version) => {
  test('photos are backed up to an album, freed and brought back byte for byte', async () => {
    const { immich, store, apply, plan, planned, onPhone } = await immichWorld(version, 3);
    await apply();
    expect(
      store
        .own()
        .map((asset) => [asset.name, asset.modifiedAt, store.albumsOf(asset)])
        .sort(),
    ).toEqual([1, 2, 3].map((number) => [`${number}.jpg`, MTIME * 1000, ['Camera']]));
    expect(store.albums.size).toBe(1);
    expect(await plan()).toMatchObject({ actions: [], warnings: [] });

    expect((await plan(FREE)).warnings).toMatchObject([
      {
        kind: 'phone-app',
        message: expect.stringMatching(/^Immich’s phone app would upload.*backup off for DCIM\/Camera/),
      },
    ]);
    await apply(FREE);
    expect(onPhone('2.jpg').length).toBeLessThan(1000);
    expect(immich.callsTo('GET /assets/:id/original')).toHaveLength(3);
    expect(await planned()).toEqual([]);
    await apply(RESTORE);
    expect(['1.jpg', '2.jpg', '3.jpg'].map(onPhone)).toEqual([1, 2, 3].map(picture));
    expect(await planned()).toEqual([]);
  });

  test('what Immich’s own app uploaded is linked and not sent, even from the archive', async () => {
    const { immich, store, apply, planned } = await immichWorld(version, 3);
    const known = [
      store.add('1.jpg', picture(1)),
      store.add('other.jpg', picture(2), { visibility: 'archive' }),
    ];
    store.add('3.jpg', toyEdit(picture(3), 1));
    expect(await planned()).toEqual(['link 1.jpg', 'link 2.jpg', 'upload 3.jpg']);
    await apply();
    expect(immich.callsTo('POST /assets').map(({ body }) => body.filename)).toEqual(['3.jpg']);
    expect(immich.callsTo('GET /assets/:id/original')).toEqual([]);
    expect(known.map((asset) => store.albumsOf(asset))).toEqual([['Camera'], ['Camera']]);
    expect(await planned()).toEqual([]);
  });

  test('a file that changes between its two hashes is not taken for the photo it became', async () => {
    const { store, phone, plan, planned } = await immichWorld(version, 1);
    const edit = toyEdit(picture(1), 1);
    store.add('1.jpg', edit);
    let hashes = 0;
    phone.beforeStep = (step) =>
      void (step === 'hash' && ++hashes === 2 && phone.write(`${CAMERA}/1.jpg`, edit, 'keep'));
    expect(await plan()).toMatchObject({ actions: [], left: [{ kind: 'waiting' }] });
    phone.write(`${CAMERA}/1.jpg`, picture(1), MTIME);
    expect(await planned()).toEqual(['upload 1.jpg']);
  });

  test('what the app uploads after the review is not sent either', async () => {
    const { immich, store, apply, planned } = await immichWorld(version, 1);
    await apply(undefined, () => store.add('1.jpg', picture(1)));
    expect(immich.callsTo('POST /assets')).toEqual([]);
    expect(store.own().map((asset) => store.albumsOf(asset))).toEqual([['Camera']]);
    expect(await planned()).toEqual([]);
  });

  test('in a large library, its own uploads cost no listing, and a change made in Immich still shows', async () => {
    const { immich, store, engine, apply } = await immichWorld(version, 1);
    const assets = Array.from({ length: 2000 }, (_, number) =>
      store.add('old.jpg', `${number}`, { takenAt: number, updatedAt: 0 }),
    );
    store.add('latest.jpg', 'latest');
    const album = store.addAlbum('Camera', assets);
    await apply(undefined, () => immich.calls.splice(0));
    expect(await engine.photos()).toHaveLength(2002);
    const isListing = ({ route, body }) =>
      route === 'GET /albums/:id' ||
      (route === 'POST /search/metadata' && !body.updatedAfter && !body.trashedAfter);
    expect(immich.calls.filter(isListing)).toEqual([]);
    album.assetIds.delete(assets[0].id);
    expect((await engine.photo(assets[0].id)).albums).toEqual([]);
  });

  test('a motion photo is one photo, without the video that Immich hides beside it', async () => {
    const { store, phone, engine, apply } = await immichWorld(version, 1);
    phone.write(`${CAMERA}/1.jpg`, `${picture(1)}MotionPhoto`, MTIME);
    await apply();
    expect(store.own()).toHaveLength(2);
    expect((await engine.photos()).map(({ name }) => name)).toEqual(['1.jpg']);
  });

  test.for([500, 0])(
    'an upload cut to %i bytes and answered 201 is discarded, and frees nothing',
    async (length) => {
      const { immich, store, engine, apply, planned, onPhone } = await immichWorld(version, 2, {
        mode: 'move',
      });
      immich.fault = truncating('1.jpg', length);
      expect((await apply()).outcomes).toEqual({ '1.jpg': 'skipped', '2.jpg': 'freed' });
      expect(onPhone('1.jpg')).toEqual(picture(1));
      const bad = store.holding(picture(1).subarray(0, length));
      expect([bad.trashedAt, store.albumsOf(bad)]).toEqual([expect.any(Number), []]);
      const [held] = await engine.quarantine.list();
      expect(held).toMatchObject({ kind: 'mismatch', file: { path: `${CAMERA}/1.jpg` } });

      immich.fault = undefined;
      await engine.quarantine.resolve(held.id, 'retry');
      expect((await apply()).outcomes).toEqual({ '1.jpg': 'freed' });
      expect(await planned()).toEqual([]);
    },
  );

  test('a truncated edit leaves the old asset as it was', async () => {
    const { immich, store, phone, engine, apply } = await immichWorld(version, 1);
    await apply();
    phone.write(`${CAMERA}/1.jpg`, toyEdit(picture(1), 1));
    immich.fault = truncating('1.jpg');
    expect((await apply()).outcomes).toEqual({ '1.jpg': 'failed' });
    const old = store.holding(picture(1));
    expect(store.own().filter(({ trashedAt }) => trashedAt === null)).toEqual([old]);
    expect(await engine.photos()).toMatchObject([{ versionId: old.id, albums: ['Camera'] }]);
  });

  test('a bad upload that matches an asset already there does not trash it', async () => {
    const { immich, store, apply, planned } = await immichWorld(version, 1);
    const earlier = store.add('earlier.jpg', picture(1).subarray(0, 500));
    immich.fault = truncating('1.jpg');
    expect((await apply()).jobs['1.jpg']).toMatchObject({
      outcome: 'failed',
      reason: expect.stringContaining('did not arrive intact'),
    });
    expect(immich.callsTo('DELETE /assets')).toEqual([]);
    expect([earlier.trashedAt, store.albumsOf(earlier)]).toEqual([null, []]);
    expect(await planned()).toEqual(['upload 1.jpg']);
  });

  test.for([
    ['gone', null],
    ['altered', toyEdit(picture(1), 1)],
  ] as const)('a record whose file is %s blocks offload, until the file is back', async ([, bytes]) => {
    const { store, engine, apply, plan, onPhone, phone } = await immichWorld(version, 2);
    await apply();
    const asset = store.holding(picture(1));
    asset.bytes = bytes;
    const { outcomes, jobs } = await apply(FREE);
    expect(outcomes).toEqual({ '1.jpg': 'failed', '2.jpg': 'freed' });
    expect(jobs['1.jpg'].reason).toMatch(/stays on the phone.*Put the file back/);
    expect(onPhone('1.jpg')).toEqual(picture(1));
    const after = await plan();
    expect(after).toMatchObject({ actions: [], warnings: [{ kind: 'damaged' }] });
    expect(after.entries.map(({ state }) => state)).toEqual(['local', 'preview']);
    const ids = (await engine.repair.damaged()).map(({ version }) => version.id);
    expect(await engine.repair.mend(ids, { phones: [phone] })).toMatchObject([
      { mended: false, reason: expect.stringMatching(/whole in .*1\.jpg.*cannot mend.*Put the file back/) },
    ]);

    asset.bytes = picture(1);
    await engine.library.cleanUp();
    expect((await apply(FREE)).outcomes).toEqual({ '1.jpg': 'freed' });
  });

  test('a duplicate in the trash is no backup, and waits for a person', async () => {
    const { store, engine, apply, planned, onPhone } = await immichWorld(version, 1, { mode: 'move' });
    const asset = store.add('1.jpg', picture(1));
    store.trash(asset);
    expect(await planned()).toEqual(['quarantine 1.jpg']);
    await apply();
    expect([onPhone('1.jpg'), asset.trashedAt]).toEqual([picture(1), expect.any(Number)]);
    await engine.quarantine.resolve((await engine.quarantine.list())[0].id, 'restore');
    expect(asset.trashedAt).toBeNull();
    expect(await planned()).toEqual(['link 1.jpg', 'offload 1.jpg']);
  });

  test('nor is one that the upload is the first to meet, answered 200', async () => {
    const { immich, store, apply, planned, onPhone } = await immichWorld(version, 1, { mode: 'move' });
    immich.fault = ({ route }) =>
      void (route === 'POST /assets' && store.trash(store.add('1.jpg', picture(1))));
    expect((await apply()).outcomes).toEqual({ '1.jpg': 'skipped' });
    expect(onPhone('1.jpg')).toEqual(picture(1));
    expect(await planned()).toEqual(['quarantine 1.jpg']);
  });

  test('nor is the video that Immich has cut out of a motion photo', async () => {
    const { store, apply, planned } = await immichWorld(version, 1);
    store.add('motion.mp4', picture(1), { visibility: 'hidden', isExtracted: true });
    expect((await apply()).jobs['1.jpg'].reason).toContain('only as part of a motion photo');
    expect(await planned(FREE)).toEqual([]);
  });

  test('with no libraryId in its answers, an external asset is still told from an upload', async () => {
    const { immich, store, engine } = await immichWorld(version, 0);
    const assets = [
      store.add('own.jpg', 'own'),
      store.add('external.jpg', 'external', { libraryId: randomUUID() }),
    ];
    const items = assets.map((asset) => ({ ...assetShape(version, asset), libraryId: undefined }));
    immich.fault = ({ route }) =>
      route === 'POST /search/metadata'
        ? { status: 200, body: { assets: { items, nextPage: null } } }
        : undefined;
    expect((await engine.photos()).map(({ name }) => name)).toEqual(['own.jpg']);
  });

  test('uploads share their checks and their additions to an album', async () => {
    const { immich, apply } = await immichWorld(version, 32);
    await apply(undefined, () => immich.calls.splice(0));
    expect(immich.callsTo('GET /assets/:id')).toEqual([]);
    expect(immich.callsTo('POST /assets/bulk-upload-check').length).toBeLessThan(2 * 32);
    expect(immich.callsTo('PUT /albums/:id/assets').length).toBeLessThan(32);
  });

  test('a partner’s, a shared and an external asset are no backup, and a shared album is not used', async () => {
    const { store, engine, apply, planned } = await immichWorld(version, 3);
    const friend = randomUUID();
    store.add('1.jpg', picture(1), { ownerId: store.partnerId });
    const shared = store.add('2.jpg', picture(2), { ownerId: friend });
    const theirs = store.addAlbum('Camera', [shared], friend);
    store.addAlbum('Together', [shared]);
    store.add('3.jpg', picture(3), { libraryId: randomUUID() });
    expect(await engine.photos()).toEqual([]);
    expect(await planned()).toEqual(['upload 1.jpg', 'upload 2.jpg', 'upload 3.jpg']);
    await apply();
    expect([1, 2, 3].map((number) => store.albumsOf(store.holding(picture(number))))).toEqual(
      Array(3).fill(['Camera']),
    );
    expect([...theirs.assetIds]).toEqual([shared.id]);
  });

  test('a mirror brings photos that only Immich has seen, once', async () => {
    const { immich, store, apply, planned, onPhone } = await immichWorld(version, 1, { mode: 'mirror' });
    const assets = [1, 2].map((number) => store.add(`${number}.jpg`, picture(number)));
    store.addAlbum('Best', assets);
    store.addAlbum('Camera', assets);
    expect((await apply()).outcomes).toEqual({ '1.jpg': 'already-there', '2.jpg': 'copied' });
    expect(onPhone('2.jpg')).toEqual(picture(2));
    expect([await planned(), immich.callsTo('POST /assets')]).toEqual([[], []]);
  });
});
