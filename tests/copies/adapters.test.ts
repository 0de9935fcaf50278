import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { realSources } from '../../src/common/sources.ts';
import type { Library } from '../../src/main/sync/library.ts';
import { backUp, restore } from '../../src/store/backup/backup.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import { openFolder } from '../../src/store/disk/folder-storage.ts';
import { bucketAt, bucketSettings, readCopyBucket } from '../../src/store/s3/copy-bucket.ts';
import { connect as connectImmich, standIn } from '../immich/connect.ts';
import { albumsOf, openAt, originalsOf, writeInPlace } from '../library/disk.ts';
import { add, edit, follow, outcomeOf, PIN, patterned, storeUnapproved } from '../library/steps.ts';
import { connect } from '../server/stage.ts';
import { filesIn, sha256 } from '../support/files.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { admit } from '../support/server.ts';
import { servicesSkipReason } from '../support/server-services.ts';
import { updateTelling } from '../support/update-telling.ts';
import { bucketSites, copyAt, folderSite, serverSite } from './sites.ts';

const LARGE = patterned(2 * BLOCK_SIZE + 1);
const photosOf = async (library: Library) =>
  (await follow(library)).photos.sort((a, b) => a.id.localeCompare(b.id));

/** A library folder with a pin, history, a waiting edit, trash and a file of several blocks. */
const NOTE = { key: 'a', savedAt: 1, text: 'links' };

async function furnished(library?: Library) {
  library ??= await openAt(scratch());
  await library.pin((await add(library, 'pinned')).versionId, PIN, { live: true });
  await edit(library, await add(library, 'first', 'edited.jpg'), 'second');
  await storeUnapproved(library, await add(library, 'base', 'base.jpg'), 'waiting');
  const trashed = await add(library, 'trashed', 'trashed.jpg');
  await library.trash(trashed.id, trashed.versionId, 'deleted');
  await library.join((await add(library, LARGE, 'large.mp4')).id, '2024/Best', 'best.mp4');
  await library.changeAlbum({ id: 'create', from: null, to: 'Empty' });
  await library.notes.put(NOTE);
  return library;
}

async function expectSame(copy: Library, library: Library) {
  expect(await photosOf(copy)).toEqual(await photosOf(library));
  expect((await copy.changes(null)).albumChanges).toMatchObject([{ from: null, to: 'Empty' }]);
  expect(await copy.notes.all()).toEqual([NOTE]);
  expect(await copy.verify()).toMatchObject({ checked: 7, damaged: [] });
}

describe('a copy in a folder', () => {
  test('has its own Albums folder, and puts back a file that was deleted there', async () => {
    const [library, site] = [await openAt(scratch()), await folderSite()];
    await add(library, 'one');
    const copy = await copyAt(site, library);
    await copy.update(library);
    rmSync(join(site.address.location, 'Albums/Camera/a.jpg'));
    await copy.update(library);
    expect(albumsOf(site.address.location)).toEqual({ 'Camera/a.jpg': 'one' });
  });

  test('takes the large files that are whole, and not one that has rotted', async () => {
    const [folder, site] = [scratch(), await folderSite()];
    const library = await openAt(folder);
    const [rotted, ...whole] = [0, 1, 2].map((extra) => patterned(2_000_000 + extra));
    await add(library, rotted, 'rotted.mp4');
    writeInPlace(originalsOf(folder)[0], Buffer.from(rotted).fill(7, 1_000_000, 1_000_010));
    for (const bytes of whole) await add(library, bytes, `${bytes.length}.mp4`);
    const copy = await copyAt(site, library);
    expect(await copy.update(library)).toMatchObject({ copied: 2, failed: [{ name: 'rotted.mp4' }] });
    expect((await site.stored()).sort()).toEqual(whole.map(sha256).sort());
  });

  test('has an id of its own, and another disk in its place is away', async () => {
    const library = await openAt(scratch());
    const [site, other] = [await folderSite(), await folderSite()];
    const [copy, second] = [await copyAt(site, library), await copyAt(other, library)];
    expect(new Set([library.id, copy.id, second.id]).size).toBe(3);
    expect((await copyAt(site, library, { expectedId: copy.id })).id).toBe(copy.id);

    await second.close();
    const { location } = site.address;
    await site.takeAway();
    mkdirSync(location);
    expect(await outcomeOf(copyAt(site, library, { expectedId: copy.id }))).toBe('copy-unavailable');
    expect([await outcomeOf(copy.update(library)), readdirSync(location)]).toEqual(['copy-unavailable', []]);
    cpSync(other.address.location, location, { recursive: true });
    expect(await outcomeOf(copy.update(library))).toBe('copy-unavailable');
  });

  test('that has no id yet is taken up as it is, and a lost database is rebuilt', async () => {
    const [library, site] = [await furnished(), await folderSite()];
    const { location } = site.address;
    await backUp(library.storage, location, { thorough: false });
    const copy = await copyAt(site, library, { create: false });
    expect(await copy.update(library)).toMatchObject({ checked: 7, copied: 0 });
    await copy.close();
    rmSync(join(location, '.albumen', 'library.db'));
    const again = await copyAt(site, library, { expectedId: copy.id });
    expect(await again.update(library)).toMatchObject({ checked: 7, copied: 0 });
    await expectSame(await openAt(location, { expectedId: library.id }), library);
  });

  test.for(['tmpfs', 'ramfs'])(
    'is whole on %s, which differ in taking direct writes',
    async (type, context) => {
      const [library, disk] = [await furnished(), scratch()];
      mountDisk(context, disk, 64, type);
      const copy = await copyAt({ address: { location: disk } }, library);
      // Photos that are named are written past the cache.
      await copy.update(library, { photoIds: (await library.changes(null)).photos.map(({ id }) => id) });
      expect(originalsOf(disk)).toHaveLength(7);
      await copy.update(library);
      await expectSame(await openAt(disk), library);
    },
  );

  test('on a disk that fills up is away, and keeps no part of a file', async (context) => {
    const [library, disk] = [await openAt(scratch()), scratch()];
    mountDisk(context, disk, 16);
    for (const name of ['a.mp4', 'b.mp4']) await add(library, LARGE, name);
    await expect(
      (await copyAt({ address: { location: disk } }, library)).update(library),
    ).rejects.toMatchObject({
      code: 'copy-unavailable',
      message: `The disk that holds the second copy at ${disk} is full.`,
    });
    expect(originalsOf(disk).filter((path) => statSync(path).size !== LARGE.length)).toEqual([]);
  });

  test('is refused inside the library by way of a link', async () => {
    const [library, link] = [await openAt(scratch()), join(scratch(), 'link')];
    symlinkSync(library.location, link);
    const site = { address: { location: join(link, 'new', 'copy') } };
    await expect(copyAt(site, library)).rejects.toThrow('within the library');
    expect(existsSync(join(link, 'new'))).toBe(false);
  });

  test('of a library on a server has its ids, history, trash and pins', async () => {
    const { server } = await serverSite();
    const [library, site] = [await furnished(await connect(server.url, server.token)), await folderSite()];
    await (await copyAt(site, library)).update(library);
    await expectSame(await openAt(site.address.location, { expectedId: library.id }), library);
  });
});

test.for([
  ['a folder', folderSite],
  ['a server', () => serverSite()],
] as const)('a copy of Immich in %s learns the SHA-256 of what came from elsewhere', async ([, newSite]) => {
  const immich = await standIn(2);
  await add(await connectImmich(immich, { stateDir: scratch() }), 'theirs');
  const library = await connectImmich(immich, { stateDir: scratch() });
  expect((await photosOf(library))[0].versions[0].sha256).toMatch(/^sha1:/);
  await library.pin((await add(library, 'ours', 'b.jpg')).versionId, PIN, { live: true });
  const copy = await copyAt(await newSite(), library);
  const { hashed, failed } = await updateTelling(copy, library);
  expect([hashed.sort(), failed]).toEqual([[sha256('theirs'), sha256('ours')].sort(), []]);

  // Another computer, which again knows only the SHA-1.
  const elsewhere = await connectImmich(immich, { stateDir: scratch() });
  expect(await copy.update(elsewhere)).toMatchObject({ checked: 2, copied: 0, failed: [] });
  expect(String(await buffer(copy.read(sha256('theirs'))))).toBe('theirs');
});

describe('a copy on a server', () => {
  test('has the ids, history, trash and pins, and keeps its trash from expiring', async () => {
    const [library, site] = [await furnished(), await serverSite()];
    const there = await connect(site.server.url, site.server.token);
    await there.setRetention(1);
    const copy = await copyAt(site, library);
    await copy.update(library);
    await expectSame(there, library);
    expect([copy.id, await there.retention(), (await site.stored()).length]).toEqual([there.id, null, 7]);
    expect(Object.keys(albumsOf(site.server.folder))).toContain('Camera/edited.jpg');
    expect((await copyAt(site, library)).id).toBe(copy.id);
  });

  test('is refused for the library itself, for a workspace in other use, and with an editor’s token', async () => {
    const site = await serverSite();
    const { url, token, storage } = site.server;
    const [there, library] = [await connect(url, token), await openAt(scratch())];
    await expect(copyAt(site, there)).rejects.toThrow('the library itself');
    const editor = await admit(storage, 'editor');
    await expect(copyAt(site, library, { token: async () => editor.token })).rejects.toThrow('owner');
    await add(there, 'theirs');
    await expect(copyAt(site, library)).rejects.toThrow('another library');
    expect(await outcomeOf(copyAt(site, library, { expectedId: 'another' }))).toBe('copy-unavailable');
  });

  test('fails a photo whose name the server cannot store, and takes the rest', async () => {
    const library = await openAt(scratch());
    await add(library, 'bad', 'x'.repeat(5000));
    await add(library, 'good');
    const copy = await copyAt(await serverSite(), library);
    expect(await updateTelling(copy, library)).toMatchObject({
      hashed: [sha256('good')],
      failed: [{ sha256: null, reason: expect.stringContaining('cannot take name') }],
    });
  });
});

describe.skipIf(servicesSkipReason)('a copy in a bucket', () => {
  const newSite = bucketSites();

  test('is whole without its cache, and is restored from the bucket alone, which is only read', async () => {
    const [library, site, stateDir] = [await furnished(), await newSite(), scratch()];
    const copy = await copyAt(site, library, { stateDir });
    await copy.update(library);
    await copy.close();
    for (const file of filesIn(stateDir)) writeFileSync(file, 'damaged'.repeat(1000));
    for (const each of [stateDir, scratch()]) {
      const again = await copyAt(site, library, { expectedId: copy.id, stateDir: each });
      expect(await again.update(library)).toMatchObject({ checked: 7, copied: 0 });
    }
    // The next update writes again what the log has lost.
    for (const key of await site.keys()) if (key.startsWith('albumen-log/')) await site.set(key);
    await copy.update(library);

    const [keys, folder] = [await site.keys(), scratch()];
    const source = await readCopyBucket(
      bucketAt(site.address.location, bucketSettings(site.address.env)),
      realSources,
    );
    await restore(source, (first) => openFolder(folder, { expectedId: null, sources: realSources, first }));
    await expectSame(await openAt(folder, { expectedId: library.id }), library);
    expect(await site.keys()).toEqual(keys);
  });

  test('is refused over another library, over a server’s storage, with a prefix, and without its settings', async () => {
    const [library, other, site] = [await openAt(scratch()), await openAt(scratch()), await newSite()];
    const { id } = await copyAt(site, library);
    await expect(copyAt(site, other)).rejects.toThrow('another library');
    await expect(copyAt(site, library, { location: 's3://a/b' })).rejects.toThrow('whole bucket');
    await expect(copyAt(site, library, { env: {} })).rejects.toMatchObject({ code: 'misuse' });
    expect(await outcomeOf(copyAt(site, library, { env: {}, expectedId: id }))).toBe('copy-unavailable');
    await expect(copyAt(site, library, { location: 's3://never-made' })).rejects.toThrow('does not exist');
    await site.set('albumen-installation', Buffer.from('id'));
    await expect(copyAt(site, library)).rejects.toThrow('Albumen server');
  });
});
