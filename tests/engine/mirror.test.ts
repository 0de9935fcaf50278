import { expect, test, vi } from 'vitest';
import { CAMERA, hashesOf, LONG_AGO, sha256 } from '../support/files.ts';
import { at } from './support/desk.ts';
import { backedUp, editOf, offloaded, picture } from './support/toy.ts';
import { liveIn } from './support/world.ts';

const [original, edit] = [picture(1), editOf(1)];
const FILES = { 'a.jpg': 'first', 'b.jpg': 'second' };

/** A second phone that mirrors the first one's album, on a computer of its own. */
async function mirrorOf(world, files = {}) {
  const phone = world.newPhone('SECOND', files);
  return { phone, desk: await world.newComputer({ phone }, { mode: 'mirror' }) };
}

test('a new phone gets the album’s photos with their names and mtimes, and none echoes back', async () => {
  const world = await backedUp({ ...FILES, 'Pictures/Trip/z.jpg': 'another album' });
  await world.desk.link({}, 'Pictures/Trip');
  await world.desk.sync();
  const before = await world.desk.records();
  const { desk, phone } = await mirrorOf(world);

  expect((await desk.sync()).jobs).toEqual({ 'download a.jpg': 'copied', 'download b.jpg': 'copied' });
  expect(phone.contents()).toEqual(hashesOf(FILES));
  expect(phone.files().map(({ mtime }) => mtime)).toEqual([LONG_AGO, LONG_AGO]);
  expect(phone.announced.sort()).toEqual(Object.keys(FILES).map(at));
  expect(await desk.steps()).toEqual([]);
  expect(await desk.records()).toEqual(before);
});

test('two mirrors end with each other’s photos, and a namesake is never overwritten', async () => {
  const world = await backedUp(FILES, { mode: 'mirror' });
  const { desk, phone } = await mirrorOf(world, { 'A.JPG': 'its own' });
  await desk.sync();
  await world.desk.sync();

  expect(phone.contents()).toEqual(hashesOf({ 'A.JPG': 'its own', 'a (2).jpg': 'first', 'b.jpg': 'second' }));
  expect(world.phone.contents()).toEqual(hashesOf({ ...FILES, 'A (2).JPG': 'its own' }));
  expect([await desk.steps(), await world.desk.steps()]).toEqual([[], []]);
  expect(await desk.records()).toHaveLength(3);
});

test('a download deleted on the phone does not return, and is not offered for the trash', async () => {
  const { desk, phone } = await mirrorOf(await backedUp(FILES));
  await desk.sync();
  phone.delete(at('a.jpg'));
  expect((await desk.sync()).jobs).toEqual({});
  desk.restart();
  expect(await desk.steps()).toEqual([]);
  expect(await liveIn(desk)).toEqual(hashesOf(FILES));
});

test('a phone’s own photo does not return once its deletion has been declined', async () => {
  const { desk, phone } = await backedUp(FILES, { mode: 'mirror' });
  phone.delete(at('a.jpg'));
  const plan = await desk.plan();
  await desk.apply(plan, { decline: [plan.actions[0].id] });
  expect(await desk.steps()).toEqual([]);
});

test('a photo trashed in the library stays on the phones that have it, and goes to no other', async () => {
  const world = await backedUp(FILES, { mode: 'mirror' });
  await world.desk.engine.trash.put((await world.desk.photo('a.jpg')).id);
  await world.desk.sync();
  expect(world.phone.contents()).toEqual(hashesOf(FILES));
  expect(await (await mirrorOf(world)).desk.steps()).toEqual(['download b.jpg']);
});

test('a photo that this phone holds as a preview is not fetched beside it, even with no index', async () => {
  const world = await offloaded({ 'a.jpg': original }, { mode: 'mirror' });
  expect(await world.desk.steps()).toEqual([]);
  expect(await (await world.newComputer()).steps()).toEqual(['markPreview a.jpg']);

  const { desk, phone } = await mirrorOf(world);
  await desk.sync();
  expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': original }));
});

test('the old version is not fetched while its replacement waits, fails or has gone through', async () => {
  const { desk, phone } = await backedUp({ 'a.jpg': original }, { mode: 'mirror' });
  phone.put('a.jpg', edit);
  const plan = await desk.plan();
  vi.spyOn(desk.library, 'stage').mockRejectedValueOnce(new Error('Refused.'));
  expect((await desk.apply(plan)).jobs).toEqual({ 'replace a.jpg': 'failed' });
  expect((await desk.sync()).jobs).toEqual({ 'replace a.jpg': 'copied' });
  expect(await desk.steps()).toEqual([]);
  expect(phone.contents()).toEqual({ 'a.jpg': sha256(edit) });
});

test('a damaged photo never reaches the phone, and does not stop the rest', async () => {
  const world = await backedUp(FILES);
  world.store.damage((await world.desk.photo('a.jpg')).versionId, 'altered');
  const { desk, phone } = await mirrorOf(world);
  expect((await desk.sync()).jobs).toEqual({ 'download a.jpg': 'failed', 'download b.jpg': 'copied' });
  expect(phone.contents()).toEqual(hashesOf({ 'b.jpg': 'second' }));
  expect(await desk.steps()).toEqual([]);
});

test('nothing is fetched into an album that cannot be listed', async () => {
  const { desk, phone } = await mirrorOf(await backedUp(FILES));
  phone.unreadable.add(CAMERA);
  expect(await desk.plan()).toMatchObject({ actions: [], warnings: [{ kind: 'unlisted' }] });
});
