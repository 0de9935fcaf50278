import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sampleTime } from '../../scripts/samples/photo.ts';
import { at, offloading } from '../engine/support/computer.ts';
import { albumOn, linkedRig, picture } from '../engine/support/real.ts';
import { CAMERA, LONG_AGO } from '../support/files.ts';
import { describeOnRig } from '../support/on-rig.ts';
import { PROFILES } from '../support/rig.ts';
import { costOf } from './costs.ts';

const PHOTO = await picture(1);
const TAKEN = Date.parse(sampleTime(1));

/** One picture, with other bytes after its end each time. */
const photos = (count: number) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`${n + 10}.jpg`, Buffer.concat([PHOTO, Buffer.from([n])])]),
  );

async function backedUp(count: number, options = {}) {
  const world = await linkedRig(photos(count), options);
  await world.computer.link({ keepFavourites: false });
  await world.computer.sync();
  const stars = () => world.rig.gallery().flatMap(({ path, starred }) => (starred ? path : []));
  return { ...world, stars };
}

describeOnRig('on a rig that is as strict as a phone,', () => {
  test('freeing and restoring cost little, and leave each photo in the gallery, dated and starred', async () => {
    const { rig, computer } = await backedUp(24);
    await rig.star(at('10.jpg'), at('33.jpg'));
    const shown = Object.keys(photos(24)).map((name) => ({
      path: at(name),
      starred: Number(/10|33/.test(name)),
      taken: TAKEN,
      mtime: LONG_AGO,
    }));
    for (const goal of ['offload', 'restore']) {
      const plan = await computer.plan({ goal, paths: [CAMERA] });
      const cost = await costOf(rig, () => computer.apply(plan));
      expect(cost, goal).toMatchObject({ volumeScans: 0, syncs: 0, scans: 1, javaStarts: 3 });
      expect(cost.processes, goal).toBeLessThanOrEqual(5 * 24);
      expect(rig.gallery(), goal).toMatchObject(shown);
      expect(rig.gallery().filter(({ size }) => size > PHOTO.length)).toHaveLength(
        goal === 'restore' ? 24 : 0,
      );
    }
  });

  test('a gallery that fails frees no favourite unasked, and is told and given its stars later', async () => {
    const { rig, computer, stars } = await backedUp(2);
    await rig.star(at('10.jpg'));
    const plan = await computer.plan(offloading(CAMERA));
    rig.setFault('gallery');
    await computer.link({ keepFavourites: true });
    const unknown = await computer.plan(offloading(CAMERA));
    expect(unknown).toMatchObject({ actions: [], warnings: [{ because: { code: 'favourites-unknown' } }] });

    expect(await computer.apply(plan)).toMatchObject({ outcomes: { freed: { count: 2 } } });
    expect(rig.gallery()).toEqual([]);
    expect((await computer.plan()).warnings).toMatchObject([
      { because: { code: 'gallery-not-told', count: 2 } },
    ]);
    rig.setFault('gallery', false);
    computer.restart();
    expect(await computer.warnings()).toEqual([]);
    expect(rig.gallery()).toHaveLength(2);
    expect(stars()).toEqual([at('10.jpg')]);
  });

  test('Android 8’s gallery hears of every file', async () => {
    const { rig, computer } = await backedUp(4, { sdk: PROFILES[8] });
    const { syncs } = await costOf(rig, () => computer.offload(CAMERA));
    expect(rig.gallery()).toHaveLength(4);
    expect(syncs).toBe(2);
  });

  test.each([
    ['times', 'its time could not be set'],
    ['flush', 'Input/output error'],
  ])('storage that fails at %s keeps the original, and says why', async (fault, why) => {
    const { rig, computer } = await backedUp(1);
    const before = albumOn(rig);
    rig.setFault(fault);
    expect((await computer.offload(CAMERA)).reasons['offload 10.jpg']).toContain(why);
    expect(albumOn(rig)).toEqual(before);
  });

  test('a full phone says how little to clear, and that much is enough to free it all', async () => {
    const { rig, computer } = await backedUp(6, { storageSize: 4 << 20 });
    const { bavail, bsize } = statfsSync(rig.storage);
    const leave = (bytes) => {
      rmSync(rig.hostPath('filler'), { force: true });
      writeFileSync(rig.hostPath('filler'), Buffer.alloc(bavail * bsize - bytes));
    };
    leave(0);
    const plan = await computer.plan(offloading(CAMERA));
    expect(plan.warnings).toMatchObject([{ kind: 'phone-full', because: { code: 'no-room-for-preview' } }]);
    const { reasons } = await computer.apply(plan);
    const [, kilobytes] = /Delete about ([\d.]+) kB/.exec(reasons['offload 10.jpg']) ?? [];
    expect(Number(kilobytes)).toBeLessThan(100);

    leave(Number(kilobytes) * 1000);
    expect(await computer.offload(CAMERA)).toMatchObject({ outcomes: { freed: { count: 6 } } });
  });

  test('a folder is one album, however its name is typed', async () => {
    const { computer } = await backedUp(1);
    const linked = () =>
      computer.index.albums
        .of(computer.phone.info.id)
        .map(({ path, mode }) => `${path} ${mode}`)
        .sort();
    await computer.link({ mode: 'move' }, 'dcim/camera');
    for (const typed of ['dcim/New', 'DCIM/NEW']) await computer.link({ mode: 'mirror' }, typed);
    expect(linked()).toEqual(['DCIM/Camera move', 'DCIM/New mirror']);
    for (const typed of ['dcim/camera', 'dcim/camera/10.jpg'])
      expect(await computer.steps(offloading(typed))).toEqual(['offload 10.jpg']);
  });
});
