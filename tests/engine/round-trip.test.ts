import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CAMERA, hashesOf, LONG_AGO } from '../support/files.ts';
import { describeOnRig } from '../support/on-rig.ts';
import { hasSharedMedia, sharedMedia } from '../support/shared-media.ts';
import { at, offloading, restoring } from './support/computer.ts';
import { albumOn, linkedRig, picture, video } from './support/real.ts';
import { liveIn } from './support/world.ts';

const FILES = { 'a.jpg': await picture(1), 'v.mp4': await video(2) };

/** What exiftool reads in each file of a folder, by name. */
function tagsIn(folder) {
  const tags = [
    'FileName',
    'FileType',
    'DateTimeOriginal',
    'ModifyDate',
    'GPSLatitude',
    'GPSLongitude',
    'Orientation',
  ];
  const args = ['-json', '-n', '-q', ...tags.map((tag) => `-${tag}`), folder];
  const files = JSON.parse(execFileSync('exiftool', args, { encoding: 'utf8' }));
  return Object.fromEntries(files.map((file) => [file.FileName, file]));
}

describeOnRig('on the real adbd', () => {
  test('previews that the index takes for originals, at their old sizes, are only marked', async () => {
    const { rig, computer } = await linkedRig(FILES);
    const phoneId = rig.serial;
    await computer.sync();
    const stale = {
      assets: computer.index.assets.of(phoneId),
      hashes: [...computer.index.hashes.of(phoneId).values()],
    };
    await computer.offload(CAMERA);
    computer.index.sqlite.exec('delete from assets; delete from deletions; delete from hashes');
    for (const asset of stale.assets) computer.index.assets.put(asset);
    for (const hash of stale.hashes) computer.index.hashes.put({ ...hash, trusted: true });
    const claims = Object.entries(FILES).map(([name, { length }]) => ({ path: at(name), size: length }));
    expect(stale.assets).toMatchObject(claims.map((claim) => ({ ...claim, state: 'uploaded' })));
    expect(stale.hashes).toMatchObject(claims);
    await computer.link({ mode: 'move' });
    computer.restart();
    const state = async () => [albumOn(rig), await computer.records()];
    const before = await state();

    expect(await computer.steps()).toEqual(['markPreview a.jpg', 'markPreview v.mp4.jpg']);
    await computer.sync();
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [] });
    expect(await state()).toEqual(before);
  });

  test('a computer with no index recognises previews, uploads none, and restores them', async () => {
    const { rig, computer, newComputer } = await linkedRig(FILES);
    const before = albumOn(rig);
    await computer.offload(CAMERA);
    const [second, third] = [await newComputer(), await newComputer()];

    expect(Object.keys((await second.sync()).jobs)).toEqual(['markPreview a.jpg', 'markPreview v.mp4.jpg']);
    expect(await liveIn(second)).toEqual(hashesOf(FILES));
    // Restoring needs no sync first.
    await third.restore(CAMERA);
    expect(albumOn(rig)).toEqual(before);
    for (const each of [computer, second, third]) await each.sync();
    expect(await computer.records()).toMatchObject([
      { versions: [{ pins: [] }] },
      { versions: [{ pins: [] }] },
    ]);
    expect(await liveIn(computer)).toEqual(hashesOf(FILES));
  });

  test.skipIf(!hasSharedMedia)(
    'real phones’ files are offloaded, restored and synced three times, and end as they began',
    async () => {
      const files = Object.fromEntries(sharedMedia.map(({ name, path }) => [name, readFileSync(path)]));
      const { rig, computer } = await linkedRig(files);
      const [before, tagsBefore] = [albumOn(rig), tagsIn(rig.hostPath(CAMERA))];
      await computer.sync();
      const records = await computer.records();
      const freeing = { ...offloading(CAMERA), includeRestored: true };

      function expectFaithful(swapped) {
        const [album, tags] = [albumOn(rig), tagsIn(rig.hostPath(CAMERA))];
        expect(Object.keys(album)).toHaveLength(sharedMedia.length);
        for (const { name, takenAt } of swapped) {
          const previewName = Object.keys(album).find((other) => other.startsWith(`${name.split('.')[0]}.`));
          const [original, preview] = [tagsBefore[name], tags[previewName]];
          expect(album[previewName].mtime, name).toBe(LONG_AGO);
          expect(preview.FileType, name).toBe('JPEG');
          expect(preview.DateTimeOriginal ?? preview.ModifyDate, name).toBe(
            takenAt?.replaceAll('-', ':').replace('T', ' '),
          );
          for (const tag of ['GPSLatitude', 'GPSLongitude'])
            expect(preview[tag] || 0, name).toBeCloseTo(original[tag] || 0, 5);
          // Other formats are turned upright as they are converted.
          expect(preview.Orientation, name).toBe(original.FileType === 'JPEG' ? original.Orientation : 1);
        }
      }

      for (let round = 0; round < 3; round++) {
        await computer.sync(freeing);
        const album = albumOn(rig);
        const swapped = sharedMedia.filter(({ name }) => album[name]?.sha256 !== before[name].sha256);
        expect(swapped).toHaveLength(23);
        expectFaithful(swapped);
        expect(Object.keys(await computer.left(offloading(CAMERA)))).toHaveLength(
          sharedMedia.length - swapped.length,
        );
        expect(await computer.steps()).toEqual([]);

        await computer.sync(restoring(CAMERA));
        expect(albumOn(rig)).toEqual(before);
        expect((await computer.sync()).jobs).toEqual({});
        expect(await computer.records()).toEqual(records);
      }
      expect(await liveIn(computer)).toEqual(hashesOf(files));
    },
    600_000,
  );
});
