import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { albumsOf, originalsOf, writeInPlace } from '../library/disk.ts';
import { CAMERA, hashesOf } from '../support/files.ts';
import { MemoryCopy } from '../support/memory-copy.ts';
import { scratch } from '../support/scratch.ts';
import { at, type Computer, restoring } from './support/computer.ts';
import { failure, garbleUploads } from './support/faults.ts';
import * as real from './support/real.ts';
import { backedUp, offloaded, picture } from './support/toy.ts';
import { liveIn } from './support/world.ts';

const FILES = { 'a.jpg': picture(1), 'b.jpg': picture(2) };
/** A library in a folder needs pictures that can be decoded from a file. */
const PHOTOS = { 'a.jpg': await real.picture(1), 'b.jpg': await real.picture(2) };

async function addCopy(computer: Computer, id: string) {
  const copy = new MemoryCopy(id);
  computer.copyList.disks.push(copy);
  await computer.engine.copies.add(copy.location);
  await computer.engine.copies.update(id);
  return copy;
}

async function damage({ computer, store }, ...names: string[]) {
  for (const name of names) store.damage((await computer.photo(name)).versionId, 'altered');
}

/** Verifies, mends what that finds, and gives each result by name. */
async function mend({ engine }: Computer, options = {}) {
  const ids = (await engine.library.verify()).damaged.map(({ versionId }) => versionId);
  return Object.fromEntries((await engine.repair.mend(ids, options)).map((each) => [each.name, each]));
}

const storedFile = (folder: string, bytes: Uint8Array) =>
  originalsOf(folder).find((file) => readFileSync(file).equals(bytes));

describe('mending', () => {
  test('takes the bytes from the copy that has them whole, and makes no new version', async () => {
    const world = await offloaded(FILES);
    const { computer } = world;
    const [first] = [await addCopy(computer, 'one'), await addCopy(computer, 'two')];
    first.damage(hashesOf(FILES)['a.jpg'], 'altered');
    const before = await computer.records();
    await damage(world, 'a.jpg', 'b.jpg');
    expect(await mend(computer)).toMatchObject({
      'a.jpg': { mended: true, from: { kind: 'copy', location: '/copies/two' } },
      'b.jpg': { mended: true, reason: 'Mended from the second copy at /copies/one, and read back.' },
    });
    expect(await liveIn(computer)).toEqual(hashesOf(FILES));
    expect((await computer.records()).map(({ versions }) => versions)).toEqual(
      before.map(({ versions }) => versions),
    );
  });

  test('finds an original that was moved on the phone, passing over a changed file under its name', async () => {
    const world = await backedUp(FILES);
    const { computer, phone } = world;
    phone.put('Download/moved.jpg', FILES['a.jpg']);
    phone.put('a.jpg', Buffer.alloc(FILES['a.jpg'].length));
    await damage(world, 'a.jpg');
    expect(await mend(computer, { phones: [phone] })).toMatchObject({
      'a.jpg': { mended: true, from: { kind: 'phone', location: 'Download/moved.jpg' } },
    });
    expect(await liveIn(computer)).toEqual(hashesOf(FILES));
  });

  test('names the copy that is away and the phone that is unplugged, and says so when nothing has it', async () => {
    const world = await backedUp(FILES);
    const { computer, phone } = world;
    await computer.offload('b.jpg');
    await damage(world, 'b.jpg');
    expect((await mend(computer, { phones: [phone] }))['b.jpg'].reason).toMatch(/no whole copy was found/);

    (await addCopy(computer, 'one')).away = true;
    await damage(world, 'a.jpg');
    const { mended, reason } = (await mend(computer))['a.jpg'];
    expect(mended).toBe(false);
    expect(reason).toContain(`/copies/one, which is away, or on ${phone.info.name}, which is not connected`);
    expect(await computer.engine.repair.damaged()).toHaveLength(2);
  });

  test('does not send a person for a phone whose file is known to have changed', async () => {
    const world = await backedUp(FILES);
    world.phone.put('a.jpg', picture(9));
    await world.computer.plan();
    await damage(world, 'a.jpg');
    expect((await mend(world.computer))['a.jpg'].reason).toMatch(/no whole copy was found/);
  });

  test('goes on after a failure, and never takes garbled bytes for mended', async () => {
    const world = await backedUp(FILES);
    const { computer, phone } = world;
    await damage(world, 'a.jpg', 'b.jpg');
    const garbling = garbleUploads(computer, { reported: true });
    expect(Object.values(await mend(computer, { phones: [phone] }))).toMatchObject([
      { mended: false, because: { code: 'mend-failed' } },
      { mended: false, because: { code: 'mend-failed' } },
    ]);
    garbling.mockRestore();
    vi.spyOn(computer.library, 'stage').mockRejectedValueOnce(failure('library-full'));
    expect(Object.values(await mend(computer, { phones: [phone] }))).toMatchObject([
      { mended: false, reason: expect.stringMatching(/is whole in .* cannot be written to/) },
      { mended: true },
    ]);
  });

  test('is what a plan advises for a preview whose original is damaged', async () => {
    const world = await offloaded(FILES);
    await damage(world, 'a.jpg');
    await world.computer.library.verify();
    expect((await world.computer.plan()).warnings).toContainEqual(
      expect.objectContaining({ kind: 'last-copy', message: expect.stringMatching(/a\.jpg.*Repair mends/) }),
    );
  });

  test('mends what is in the trash, and leaves it there', async () => {
    const world = await backedUp(FILES);
    const { computer, phone, store } = world;
    const { id, versionId } = await computer.photo('a.jpg');
    await computer.engine.trash.put(id);
    store.damage(versionId, 'missing');
    expect(await mend(computer, { phones: [phone] })).toMatchObject({ 'a.jpg': { mended: true } });
    expect(await computer.engine.trash.list()).toMatchObject([{ id, version: { damaged: false } }]);
  });

  test('finds files under Albums and Set aside, even renamed, and leaves Albums whole', async () => {
    const folder = scratch();
    const { computer } = await real.offloaded(PHOTOS, { folder });
    mkdirSync(join(folder, 'Set aside'));
    renameSync(join(folder, 'Albums/Camera/b.jpg'), join(folder, 'Set aside/other.jpg'));
    rmSync(storedFile(folder, PHOTOS['a.jpg']));
    writeInPlace(storedFile(folder, PHOTOS['b.jpg']), Buffer.alloc(PHOTOS['b.jpg'].length));
    expect(await mend(computer)).toMatchObject({
      'a.jpg': { mended: true, from: { kind: 'albums', location: join('Albums', 'Camera', 'a.jpg') } },
      'b.jpg': { mended: true, from: { kind: 'albums', location: join('Set aside', 'other.jpg') } },
    });
    expect(await liveIn(computer)).toEqual(hashesOf(PHOTOS));
    expect(Object.keys(albumsOf(folder)).sort()).toEqual(['Camera/a.jpg', 'Camera/b.jpg']);
    for (const name of Object.keys(PHOTOS))
      expect(readFileSync(join(folder, 'Albums/Camera', name)).equals(PHOTOS[name])).toBe(true);
  });

  test('clears the mark from a file that was put back by hand', async () => {
    const folder = scratch();
    const { computer } = await real.offloaded(PHOTOS, { folder });
    const stored = storedFile(folder, PHOTOS['a.jpg']);
    writeInPlace(stored, 'spoilt');
    const [{ versionId }] = (await computer.library.verify()).damaged;
    writeInPlace(stored, PHOTOS['a.jpg']);
    expect(await computer.engine.repair.mend([versionId])).toMatchObject([{ mended: true, from: null }]);
    expect(await computer.engine.repair.damaged()).toEqual([]);
  });
});

describe.each(['unnoticed', 'known'])('restoring an original whose damage is %s', (damageIs) => {
  const notice = async ({ library }: Computer) => damageIs === 'known' && (await library.verify());

  test('takes it from a second copy, and mends the library', async () => {
    const world = await offloaded(FILES);
    const { computer, phone } = world;
    await addCopy(computer, 'one');
    await damage(world, 'a.jpg');
    await notice(computer);
    expect(await computer.warnings(restoring(CAMERA))).toEqual([]);
    const { reasons } = await computer.restore(CAMERA);
    expect(reasons['restore a.jpg']).toMatch(/from the second copy at \/copies\/one.*is mended/);
    expect([phone.contents(), await liveIn(computer)]).toEqual([hashesOf(FILES), hashesOf(FILES)]);
    expect(await computer.steps()).toEqual([]);
  });

  test('takes it from Albums, though the library cannot be written to', async () => {
    const folder = scratch();
    const { computer, phone } = await real.offloaded(PHOTOS, { folder });
    rmSync(storedFile(folder, PHOTOS['a.jpg']));
    await notice(computer);
    vi.spyOn(computer.library, 'stage').mockRejectedValue(failure('library-unavailable'));
    const { reasons } = await computer.restore(CAMERA);
    expect(reasons['restore a.jpg']).toMatch(/from Albums.*could not be mended/);
    expect(phone.contents()).toEqual(hashesOf(PHOTOS));
  });

  test('fails while its copy is away, names it, and leaves the preview', async () => {
    const world = await offloaded(FILES);
    const { computer, phone } = world;
    const preview = phone.file(at('a.jpg')).sha256;
    (await addCopy(computer, 'one')).away = true;
    await damage(world, 'a.jpg');
    await notice(computer);
    expect(await computer.restore(CAMERA)).toMatchObject({
      jobs: { 'restore a.jpg': 'failed', 'restore b.jpg': 'copied' },
      reasons: { 'restore a.jpg': expect.stringContaining('/copies/one, which is away') },
    });
    expect(phone.contents()).toEqual({ ...hashesOf(FILES), 'a.jpg': preview });
  });
});
