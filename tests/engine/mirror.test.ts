import { expect, test, vi } from 'vitest';
import { CAMERA, hashesOf, LONG_AGO, sha256 } from '../support/files.ts';
import { at } from './support/computer.ts';
import { backedUp, editOf, offloaded, picture } from './support/toy.ts';
import { liveIn } from './support/world.ts';

const [original, edit] = [picture(1), editOf(1)];
const FILES = { 'a.jpg': 'first', 'b.jpg': 'second' };

/** A second phone that mirrors the first one's album, on a computer of its own. */
async function mirrorOf(world, files = {}) {
  const phone = world.newPhone('SECOND', files);
  return { phone, computer: await world.newComputer({ phone }, { mode: 'mirror' }) };
}

test('a new phone gets the album’s photos with their names and mtimes, and none echoes back', async () => {
  const world = await backedUp({ ...FILES, 'Pictures/Trip/z.jpg': 'another album' });
  await world.computer.link({}, 'Pictures/Trip');
  await world.computer.sync();
  const before = await world.computer.records();
  const { computer, phone } = await mirrorOf(world);

  expect((await computer.sync()).jobs).toEqual({ 'download a.jpg': 'copied', 'download b.jpg': 'copied' });
  expect(phone.contents()).toEqual(hashesOf(FILES));
  expect(phone.files().map(({ mtime }) => mtime)).toEqual([LONG_AGO, LONG_AGO]);
  expect(phone.announced.sort()).toEqual(Object.keys(FILES).map(at));
  expect(await computer.steps()).toEqual([]);
  expect(await computer.records()).toEqual(before);
});

test('two mirrors end with each other’s photos, and a namesake is never overwritten', async () => {
  const world = await backedUp(FILES, { mode: 'mirror' });
  const { computer, phone } = await mirrorOf(world, { 'A.JPG': 'its own' });
  await computer.sync();
  await world.computer.sync();

  expect(phone.contents()).toEqual(hashesOf({ 'A.JPG': 'its own', 'a (2).jpg': 'first', 'b.jpg': 'second' }));
  expect(world.phone.contents()).toEqual(hashesOf({ ...FILES, 'A (2).JPG': 'its own' }));
  expect([await computer.steps(), await world.computer.steps()]).toEqual([[], []]);
  expect(await computer.records()).toHaveLength(3);
});

test('a download deleted on the phone does not return, and is not offered for the trash', async () => {
  const { computer, phone } = await mirrorOf(await backedUp(FILES));
  await computer.sync();
  phone.delete(at('a.jpg'));
  expect((await computer.sync()).jobs).toEqual({});
  computer.restart();
  expect(await computer.steps()).toEqual([]);
  expect(await liveIn(computer)).toEqual(hashesOf(FILES));
});

test('a phone’s own photo does not return once its deletion has been declined', async () => {
  const { computer, phone } = await backedUp(FILES, { mode: 'mirror' });
  phone.delete(at('a.jpg'));
  const plan = await computer.plan();
  await computer.apply(plan, { decline: [plan.actions[0].id] });
  expect(await computer.steps()).toEqual([]);
});

test('a photo trashed in the library stays on the phones that have it, and goes to no other', async () => {
  const world = await backedUp(FILES, { mode: 'mirror' });
  await world.computer.engine.trash.put((await world.computer.photo('a.jpg')).id);
  await world.computer.sync();
  expect(world.phone.contents()).toEqual(hashesOf(FILES));
  expect(await (await mirrorOf(world)).computer.steps()).toEqual(['download b.jpg']);
});

test('a photo that this phone holds as a preview is not fetched beside it, even with no index', async () => {
  const world = await offloaded({ 'a.jpg': original }, { mode: 'mirror' });
  expect(await world.computer.steps()).toEqual([]);
  expect(await (await world.newComputer()).steps()).toEqual(['markPreview a.jpg']);

  const { computer, phone } = await mirrorOf(world);
  await computer.sync();
  expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': original }));
});

test('the old version is not fetched while its replacement waits, fails or has gone through', async () => {
  const { computer, phone } = await backedUp({ 'a.jpg': original }, { mode: 'mirror' });
  phone.put('a.jpg', edit);
  const plan = await computer.plan();
  vi.spyOn(computer.library, 'stage').mockRejectedValueOnce(new Error('Refused.'));
  expect((await computer.apply(plan)).jobs).toEqual({ 'replace a.jpg': 'failed' });
  expect((await computer.sync()).jobs).toEqual({ 'replace a.jpg': 'copied' });
  expect(await computer.steps()).toEqual([]);
  expect(phone.contents()).toEqual({ 'a.jpg': sha256(edit) });
});

test('a damaged photo never reaches the phone, and does not stop the rest', async () => {
  const world = await backedUp(FILES);
  world.store.damage((await world.computer.photo('a.jpg')).versionId, 'altered');
  const { computer, phone } = await mirrorOf(world);
  expect((await computer.sync()).jobs).toEqual({ 'download a.jpg': 'failed', 'download b.jpg': 'copied' });
  expect(phone.contents()).toEqual(hashesOf({ 'b.jpg': 'second' }));
  expect(await computer.steps()).toEqual([]);
});

test('nothing is fetched into an album that cannot be listed', async () => {
  const { computer, phone } = await mirrorOf(await backedUp(FILES));
  phone.unreadable.add(CAMERA);
  expect(await computer.plan()).toMatchObject({ actions: [], warnings: [{ kind: 'unlisted' }] });
});
