import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { exportPhotos } from '../../src/main/library/export.ts';
import { rebuildFolder } from '../../src/main/library/local/rebuild.ts';
import { openRemoteLibrary } from '../../src/main/library/remote/remote-library.ts';
import { requireFitForArchive, requireFitForPhone } from '../../src/main/service/home/overlaps.ts';
import { ownArchivesOf } from '../../src/main/sync/archives.ts';
import { headOf } from '../../src/shared/photo.ts';
import { backUp } from '../../src/store/backup/backup.ts';
import { copyPhotos } from '../../src/store/backup/copy-photos.ts';
import { workspaceSource } from '../../src/store/backup/source.ts';
import { workspaceTarget } from '../../src/store/backup/workspace-target.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import { type Files, hashesIn, LONG_AGO, sha256, writeAt } from '../support/files.ts';
import { canMount, mountReadOnly } from '../support/sample-archive.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { startTestServer } from '../support/server.ts';
import { albumsOf, openAt, originalsOf } from './disk.ts';

const PIN = { phoneId: 'P', path: 'a.jpg', previewSha256: sha256('preview'), previewSize: 1 };

/** A library on disk, with an archive that has been catalogued. */
async function adopted(files: Files, dir = scratch()) {
  const folder = scratch();
  for (const [path, bytes] of Object.entries(files)) writeAt(dir, path, bytes, LONG_AGO);
  const library = await openAt(folder);
  const archives = library.ownArchives;
  await archives.scan((await archives.add(dir, null)).id);
  return { dir, folder, library, archives, scan: () => archives.scan(dir) };
}

const ownOf = (library) => library.storage.own;
const photosIn = async (library) =>
  (await library.changes(null)).photos.toSorted((a, b) => a.name.localeCompare(b.name));

test('an archive’s photos are not under Albums until the library has its own copy, which is no link', async () => {
  const { dir, folder, library } = await adopted({ 'x/a.jpg': 'A', 'x/b.jpg': 'B' });
  const [a, b] = await photosIn(library);
  expect([albumsOf(folder), originalsOf(folder), await library.listPresent()]).toEqual([{}, [], new Set()]);
  expect(await library.fileOf(b.id)).toBe(join(dir, 'x/b.jpg'));
  await library.pin(a.versionId, PIN, { live: true });
  writeAt(dir, 'x/a.jpg', 'Z');
  expect(await library.verify()).toMatchObject({ checked: 1, damaged: [] });
  expect(albumsOf(folder)).toEqual({ 'x/a.jpg': 'A' });
});

test('a second copy stores an archive’s photos unless told otherwise, and keeps them when the archive loses them', async () => {
  const { dir, library, archives, scan } = await adopted({ 'x/a.jpg': 'A', 'x/b.jpg': 'B' });
  const copy = await openAt(scratch());
  const update = (options = {}) =>
    copyPhotos(workspaceSource(ownOf(library)), workspaceTarget(ownOf(copy), 'source'), options);
  expect(await update({ archives: false })).toMatchObject({ copied: 0, failed: [] });
  expect(await update()).toMatchObject({ copied: 2, failed: [] });
  writeAt(dir, 'x/a.jpg', 'Edited');
  rmSync(join(dir, 'x/b.jpg'));
  await scan();
  expect(await update()).toMatchObject({ copied: 1, failed: [] });
  await archives.remove(dir);
  expect(await update()).toMatchObject({ copied: 0, failed: [] });
  const versions = (await photosIn(copy)).flatMap((photo) => photo.versions);
  expect(versions.map(({ state, archived }) => [state, archived])).toEqual([
    ['previous', undefined],
    ['current', undefined],
    ['current', undefined],
  ]);
  expect(await copy.verify()).toMatchObject({ checked: 3, damaged: [] });
});

test('restoring a backup stores what the library had only in an archive', async () => {
  const { dir, library } = await adopted({ 'a.jpg': 'A' });
  const copy = await openAt(scratch());
  await copyPhotos(workspaceSource(ownOf(library)), workspaceTarget(ownOf(copy), 'source'), {});
  rmSync(join(dir, 'a.jpg'));
  await copyPhotos(workspaceSource(ownOf(copy)), workspaceTarget(ownOf(library), 'target'), {});
  expect(await library.verify()).toMatchObject({ checked: 1, damaged: [] });
});

test('a rebuilt library still tells archived from stored, and a damaged inventory is made anew', async () => {
  const { dir, folder, library } = await adopted({ 'a.jpg': 'A', 'b.jpg': 'B' });
  await library.pin((await photosIn(library))[0].versionId, PIN, { live: true });
  const before = await photosIn(library);
  await library.close();
  rmSync(join(folder, '.albumen/library.db'));
  writeFileSync(join(folder, '.albumen/archives.db'), 'not a database, though long enough to be looked at');
  await rebuildFolder(folder, library.id);
  const again = await openAt(folder);
  expect(await again.ownArchives.scan(dir)).toMatchObject({ added: 0, vanished: 0, files: { count: 2 } });
  expect(await photosIn(again)).toEqual(before);
  expect(before.map((photo) => headOf(photo).archived)).toEqual([undefined, true]);
});

describe.skipIf(!canMount && !process.env.CI)('mounts', () => {
  test('a disk that is unmounted from a folder inside is away, and a folder shown inside itself is entered once', async (context) => {
    const dir = scratch();
    const { unmount } = mountDisk(context, join(dir, 'disk'), 1);
    mkdirSync(join(dir, 'x/y/again'), { recursive: true });
    onTestFinished(mountReadOnly(join(dir, 'x'), join(dir, 'x/y/again')));
    const { library, scan } = await adopted({ 'x/a.jpg': 'A', 'disk/2015/b.jpg': 'B' }, dir);
    unmount();
    expect(await scan()).toMatchObject({
      vanished: 0,
      files: { count: 2 },
      notCovered: { unmounted: 1, loop: 1 },
    });
    await expect(buffer(library.read((await photosIn(library))[1].versionId))).rejects.toThrow('is away');
  });

  test('a read-only library still gives its archive’s photos', async () => {
    const { folder, library } = await adopted({ 'a.jpg': 'A' });
    await library.close();
    const at = join(scratch(), 'library');
    onTestFinished(mountReadOnly(folder, at));
    const readOnly = await openAt(at);
    expect(String(await buffer(readOnly.read((await photosIn(readOnly))[0].versionId)))).toBe('A');
  });
});

describe('on a server', () => {
  async function served(files: Files) {
    const { dir, folder, library, scan } = await adopted(files);
    const server = await startTestServer({ folder });
    onTestFinished(server.close);
    const remote = await openRemoteLibrary({ ...server, expectedId: null, stateDir: scratch() });
    onTestFinished(() => remote.close());
    /** What a client from before archives is told. */
    async function released() {
      const response = await fetch(`${server.url}/api/changes`, {
        headers: { authorization: `Bearer ${server.token}` },
      });
      return (await response.json()).photos.map(({ name, versions }) => [
        name,
        versions.map(({ damaged }) => damaged),
      ]);
    }
    return { dir, library, remote, released, scan };
  }

  test('a released client is never told of an archive’s file as if it were stored', async () => {
    const { dir, library, remote, released, scan } = await served({ 'a.jpg': 'A', 'b.jpg': 'B' });
    expect(await released()).toEqual([]);
    const [a] = await photosIn(remote);
    await remote.pin(a.versionId, PIN, { live: true });
    expect(await released()).toEqual([['a.jpg', [false]]]);
    writeAt(dir, 'a.jpg', 'Edited');
    await scan();
    expect(await released()).toEqual([['a.jpg', [false, true]]]);
    expect(await photosIn(remote)).toEqual(await photosIn(library));
    expect(await remote.archives.survey()).toEqual(await library.archives.survey());
    expect(() => ownArchivesOf(remote)).toThrow(/added and scanned there/);
  });

  test('an archive that is away is never taken for protected', async () => {
    const { dir, remote } = await served({ 'a.jpg': 'A' });
    rmSync(join(dir, 'a.jpg'));
    await expect(remote.protect((await photosIn(remote))[0].versionId)).rejects.toThrow('is away');
  });

  test('a download of a file that was altered unseen never ends well, even when it resumes', async () => {
    const bytes = randomBytes(BLOCK_SIZE + 100);
    const { dir, remote } = await served({ 'a.mp4': bytes });
    const [{ versionId }] = await photosIn(remote);
    expect(await remote.slice(versionId, BLOCK_SIZE - 5, BLOCK_SIZE + 5)).toEqual(
      bytes.subarray(BLOCK_SIZE - 5, BLOCK_SIZE + 5),
    );
    expect(sha256(await buffer(remote.read(versionId)))).toBe(sha256(bytes));
    writeAt(dir, 'a.mp4', bytes.fill(0, 0, 64), LONG_AGO);
    await expect(buffer(remote.read(versionId))).rejects.toMatchObject({ code: 'damaged' });
  });
});

test('nothing that Albumen writes to may overlap an archive, even through a link', async () => {
  const { dir, folder, library } = await adopted({ 'x/a.jpg': 'A' }, join(scratch(), 'archive'));
  const [link, phone] = [join(scratch(), 'link'), scratch()];
  symlinkSync(join(dir, 'x'), link);
  const linked = [phone];
  const home = {
    dir: scratch(),
    albums: { phones: () => linked.map((each) => ({ id: `folder:${each}` })), linked: () => [{}] },
    settings: () => ({ folders: [] }),
    libraryLocation: () => ({ location: folder, onServer: false }),
  } as never;
  for (const each of [dir, link, join(dir, '..')])
    await expect(requireFitForPhone(home, each)).rejects.toThrow('overlaps the archive');
  await expect(requireFitForPhone(home, join(folder, 'Albums'))).rejects.toThrow('overlaps the library');
  await expect(requireFitForArchive(home, join(dir, 'x'))).rejects.toThrow('overlaps the archive');
  await expect(requireFitForArchive(home, join(folder, 'Albums'))).rejects.toThrow('within the library');
  await expect(requireFitForArchive(home, join(phone, 'DCIM'))).rejects.toThrow('used as a phone');
  await expect(exportPhotos(library, await photosIn(library), join(link, 'out'))).rejects.toThrow(
    'never writes',
  );
  await expect(backUp(library.storage, join(dir, 'copy'), { thorough: false })).rejects.toThrow(
    'never writes',
  );
  expect(hashesIn(dir)).toEqual({ 'x/a.jpg': sha256('A') });

  // One that the first release linked may hold previews.
  linked.push(join(folder, 'Albums'));
  await requireFitForPhone(home, join(folder, 'Albums'));
});
