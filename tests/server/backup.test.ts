import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Library } from '../../src/main/sync/library.ts';
import { addWorkspace, revokeToken } from '../../src/server/access/accounts.ts';
import { backUp, openExistingFolder, restore } from '../../src/store/backup/backup.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import { copyAt } from '../copies/sites.ts';
import { albumsOf, openAt, originalsOf, writeInPlace } from '../library/disk.ts';
import {
  add,
  asPhoto,
  Clock,
  commitOf,
  edit,
  follow,
  heal,
  latest,
  outcomeOf,
  PIN,
  patterned,
  send,
  statesOf,
  textOf,
} from '../library/steps.ts';
import { scratch } from '../support/scratch.ts';
import { admit } from '../support/server.ts';
import { updateTelling } from '../support/update-telling.ts';
import { onBothStorages, type Site, serve } from './stage.ts';

const THOROUGH = { thorough: true };
const photosOf = async (library: Library) =>
  (await follow(library)).photos.sort((a, b) => a.id.localeCompare(b.id));
const fileHolding = (folder: string, text: string) =>
  originalsOf(folder).find((path) => readFileSync(path, 'utf8') === text);
const restoreInto = async (site: Site, folder: string) =>
  restore(await openExistingFolder(folder, new Clock()), (first) => site.open(new Clock(), first));

/** Photos in every state: 6 stored versions. */
async function furnish(library: Library) {
  const commit = commitOf(asPhoto('pinned.jpg'));
  const { photo: pinned } = await send(library, 'pinned', commit);
  await library.pin(pinned.versionId, PIN, { live: true });
  const edited = await add(library, 'first', 'edited.jpg');
  for (const text of ['second', 'rival']) await edit(library, edited, text);
  const [trashed, purged] = [await add(library, 'trashed'), await add(library, 'purged')];
  await library.setRetention(30);
  for (const { id, versionId } of [trashed, purged]) await library.trash(id, versionId, 'deleted');
  await library.purge([purged.versionId]);
  await add(library, patterned(BLOCK_SIZE + 1), 'large.mp4');
  return { pinned, commit };
}

onBothStorages((newSite) => {
  test('a restored server has the same ids, photos, pins, receipts and tokens, and clients reconcile', async () => {
    const folder = scratch();
    const before = await serve(await newSite());
    const library = await before.open();
    const { commit } = await furnish(library);
    await addWorkspace(before.storage, 'work', 1000);
    const colleague = await admit(before.storage, 'editor', { workspace: 'work' });
    const memo = await add(await before.open(colleague.token), 'memo');
    const revoked = await admit(before.storage, 'viewer');
    expect(await backUp(before.storage, folder, THOROUGH)).toMatchObject({
      checked: 7,
      copied: 7,
      failed: [],
    });
    await revokeToken(before.storage, revoked.id);
    await add(library, 'later');
    expect(await backUp(before.storage, folder, THOROUGH)).toEqual({
      checked: 8,
      copied: 1,
      copiedSize: 5,
      failed: [],
    });

    const site = await newSite();
    expect(await restoreInto(site, folder)).toMatchObject({ checked: 8, copied: 8, failed: [] });
    const after = await serve(site);
    const restored = await after.open(before.owner.token);
    expect([restored.id, await photosOf(restored)]).toEqual([library.id, await photosOf(library)]);
    expect(await restored.receipt(commit.operationId)).toEqual(await library.receipt(commit.operationId));
    expect((await restored.changes((await follow(library)).cursor)).reset).toBe(true);
    expect(await restored.verify()).toMatchObject({ checked: 7, damaged: [] });
    expect(await textOf(await after.open(colleague.token), memo.versionId)).toBe('memo');
    expect((await after.ask('GET', '/api/library', colleague)).json).toMatchObject({ used: 4, quota: 1000 });
    await expect(after.open(revoked.token)).rejects.toThrow('revoked');
  });

  test.for(['missing', 'altered'])(
    'a restore with %s blocks is reported as failed, and restores the rest',
    async (how) => {
      const folder = scratch();
      const before = await serve(await newSite());
      const library = await before.open();
      const [lost, kept] = [await add(library, 'lost', 'lost.jpg'), await add(library, 'kept')];
      await backUp(before.storage, folder, THOROUGH);
      if (how === 'missing') rmSync(fileHolding(folder, 'lost'));
      else writeInPlace(fileHolding(folder, 'lost'), 'LOST');

      const site = await newSite();
      const { checked, failed } = await restoreInto(site, folder);
      expect([checked, failed]).toEqual([
        1,
        [{ workspace: 'library', album: 'Camera', name: 'lost.jpg', reason: expect.stringContaining(how) }],
      ]);
      const restored = await (await serve(site)).open();
      expect((await latest(restored, lost)).versions[0].damaged).toBe(true);
      expect([
        await outcomeOf(textOf(restored, lost.versionId)),
        await textOf(restored, kept.versionId),
      ]).toEqual(['damaged', 'kept']);
      await heal(restored, lost.versionId, 'lost');
      expect(await textOf(restored, lost.versionId)).toBe('lost');
    },
  );

  test('a restore into a server in use mends damage, and undoes no pin, edit, purge or revocation', async () => {
    const [folder, site] = [scratch(), await newSite()];
    const { storage, open, damage } = await serve(site);
    const library = await open();
    const [photo, purged, viewer] = [
      await add(library, 'one'),
      await add(library, 'two'),
      await admit(storage, 'viewer'),
    ];
    await backUp(storage, folder, THOROUGH);
    await library.pin(photo.versionId, PIN, { live: true });
    await edit(library, photo, 'edit');
    await library.trash(purged.id, purged.versionId, 'deleted');
    await library.purge([purged.versionId]);
    await revokeToken(storage, viewer.id);
    const expected = await photosOf(library);
    await damage(photo.versionId, 'altered');
    await library.verify();

    expect(await restoreInto(site, folder)).toMatchObject({ copied: 1, failed: [] });
    expect([await photosOf(library), await textOf(library, photo.versionId)]).toEqual([expected, 'one']);
    await expect(open(viewer.token)).rejects.toThrow('revoked');
  });

  test('a library folder joins a server that already has a library, under its own id and with its pins', async () => {
    const [folder, site] = [scratch(), await newSite()];
    const local = await openAt(folder, { sources: new Clock() });
    await furnish(local);
    const { storage, open } = await serve(site);
    await restoreInto(site, folder);
    const joined = await open(
      (await admit(storage, 'owner', { workspace: `library-${local.id.slice(0, 8)}` })).token,
    );
    expect([joined.id, await photosOf(joined)]).toEqual([local.id, await photosOf(local)]);
  });
});

describe('the second copy', () => {
  async function setUp() {
    const parent = scratch();
    const [folder, copy] = [join(parent, 'library'), join(parent, 'copy')];
    const library = await openAt(folder);
    async function keep({
      library: source = library,
      copy: location = copy,
      create = true,
      thorough = false,
    } = {}) {
      const opened = await copyAt({ address: { location } }, source, { create });
      return updateTelling(opened, source, { thorough }).finally(() => opened.close());
    }
    return { folder, copy, library, keep };
  }

  test('is the same library, with its albums to browse, and an unchanged one is not written again', async () => {
    const { folder, copy, library, keep } = await setUp();
    await furnish(library);
    await keep();
    const opened = await openAt(copy, { expectedId: library.id });
    const { cursor } = await follow(opened);
    expect(await photosOf(opened)).toEqual(await photosOf(library));
    expect(Object.keys(albumsOf(copy)).sort()).toEqual(Object.keys(albumsOf(folder)).sort());
    expect(await keep()).toEqual({ checked: 6, copied: 0, copiedSize: 0, hashed: [], failed: [] });
    expect((await opened.changes(cursor)).photos).toEqual([]);
  });

  test('keeps a purged photo in its trash, and follows a separation in whichever order the photos last changed', async () => {
    const { copy, library, keep } = await setUp();
    const [photo, purged] = [await add(library, 'first'), await add(library, 'purged')];
    await keep();
    await edit(library, photo, 'second');
    await library.separate(photo.versionId);
    await library.move(photo.id, photo, { album: 'Trip', name: 'b.jpg' });
    await library.trash(purged.id, purged.versionId, 'deleted');
    await library.purge([purged.versionId]);
    expect(await keep()).toMatchObject({ copied: 1, failed: [] });
    const opened = await openAt(copy);
    const others = async (of: Library) => (await photosOf(of)).filter(({ id }) => id !== purged.id);
    expect([await others(opened), await statesOf(opened, purged)]).toEqual([
      await others(library),
      ['trashed'],
    ]);
    await opened.promote(purged.versionId, purged.versionId);
    expect(await textOf(opened, purged.versionId)).toBe('purged');
  });

  test("keeps its good bytes when the library's go bad, and replaces its own", async () => {
    const { folder, copy, library, keep } = await setUp();
    const [one, two, six] = [await add(library, 'one'), await add(library, 'two'), await add(library, 'six')];
    await keep();
    writeInPlace(fileHolding(folder, 'one'), 'ONE');
    await library.verify();
    rmSync(fileHolding(copy, 'two'));
    writeInPlace(fileHolding(copy, 'six'), 'SIX');
    expect([await keep(), await keep({ thorough: true })]).toMatchObject(
      Array(2).fill({ copied: 1, failed: [] }),
    );
    const opened = await openAt(copy);
    expect(await Promise.all([one, two, six].map(({ versionId }) => textOf(opened, versionId)))).toEqual([
      'one',
      'two',
      'six',
    ]);
  });

  test('loses nothing when the library is rolled back', async () => {
    const { folder, copy, library, keep } = await setUp();
    const photo = await add(library, 'first');
    await library.close();
    cpSync(folder, `${folder}-old`, { recursive: true });
    const newer = await openAt(folder);
    await edit(newer, photo, 'second');
    await add(newer, 'other');
    await keep({ library: newer });
    await keep({ library: await openAt(`${folder}-old`) });
    const opened = await openAt(copy);
    expect(await statesOf(opened, photo)).toEqual(['current', 'previous']);
    expect(await opened.verify()).toMatchObject({ checked: 3, damaged: [] });
  });

  test('puts back a file that was deleted from its Albums/', async () => {
    const { folder, copy, library, keep } = await setUp();
    await furnish(library);
    await keep();
    rmSync(join(copy, 'Albums', 'Camera', 'edited.jpg'));
    await keep();
    expect(albumsOf(copy)).toEqual(albumsOf(folder));
  });

  test('is refused inside the library, over another library, and on a disk that is not there', async () => {
    const { folder, copy, keep } = await setUp();
    const other = scratch();
    await openAt(other);
    for (const inside of [folder, join(folder, 'copy')])
      await expect(keep({ copy: inside })).rejects.toThrow('within the library');
    await expect(keep({ copy: other })).rejects.toThrow('another library');
    expect([await outcomeOf(keep({ create: false })), existsSync(copy)]).toEqual(['copy-unavailable', false]);
  });
});
