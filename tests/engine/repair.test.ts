import { execFileSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { sha256 } from '../support/files.ts';
import { buildIncident, INCIDENT_ALBUM } from '../support/incident.ts';
import { backedUp, linked, video } from './support/real.ts';
import * as toy from './support/toy.ts';
import { liveIn, trashedIn } from './support/world.ts';

test('repair swaps previews for the originals they displaced, and the previews go only to the trash', async () => {
  const { computer } = await linked({ 'other.png': 'png' });
  const damaged = await buildIncident(computer.library);
  const results = await computer.engine.repair.apply(await computer.engine.repair.find());

  expect(results).toMatchObject(
    damaged.map(({ original, preview }) => ({
      before: { sha256: sha256(preview), size: preview.length },
      after: { sha256: sha256(original), size: original.length },
      problem: null,
    })),
  );
  expect(await liveIn(computer)).toEqual(
    Object.fromEntries(damaged.map(({ name, original }) => [`${INCIDENT_ALBUM}/${name}`, sha256(original)])),
  );
  expect(await trashedIn(computer)).toEqual(damaged.map(({ preview }) => sha256(preview)).sort());
  expect(await computer.engine.repair.find()).toEqual([]);
});

test('a motion photo’s still is no degraded copy of its larger, trashed video', async () => {
  const clip = await video(1);
  const firstFrame =
    '-v error -read_ahead_limit -1 -i cache:pipe:0 -frames:v 1 -vf scale=240:-1 -f mjpeg -'.split(' ');
  const still = execFileSync('ffmpeg', firstFrame, { input: clip, stdio: 'pipe' });
  expect(still.length).toBeLessThan(clip.length);
  const { computer } = await backedUp({ 'IMG_1.jpg': still, 'IMG_1.mp4': clip });
  await computer.engine.trash.put((await computer.photo('IMG_1.mp4')).id);
  expect(await computer.engine.repair.find()).toEqual([]);
});

test('emptying some of the trash looks only at what may have displaced those items', async () => {
  const { computer } = await backedUp({ 'other.png': 'png' });
  await buildIncident(computer.library);
  await computer.engine.trash.put((await computer.photo('other.png')).id);
  const items = await computer.engine.trash.list();
  const { true: others, false: originals } = Object.groupBy(items, ({ photo }) => photo.name === 'other.png');
  const borrow = vi.spyOn(computer.library, 'borrow');
  expect((await computer.engine.trash.forecast(others)).going).toEqual(others);
  expect(borrow).not.toHaveBeenCalled();
  for (const item of originals)
    expect((await computer.engine.trash.forecast([item])).displaced).toMatchObject([item]);
  expect(originals).toHaveLength(2);
});

test('an mtime that a whole album shares makes no photo a suspect', async () => {
  const small = Array.from({ length: 30 }, (_, n) => [`${n}.jpg`, `small ${n}`]);
  const { computer } = await toy.backedUp({
    ...Object.fromEntries(small),
    'large.jpg': 'larger than the others',
  });
  const photos = await computer.engine.photos();
  expect(new Set(photos.map(({ versions }) => versions[0].mtime)).size).toBe(1);
  await computer.engine.trash.put((await computer.photo('large.jpg')).id);
  const borrow = vi.spyOn(computer.library, 'borrow');
  expect(await computer.engine.repair.find()).toEqual([]);
  expect(borrow).not.toHaveBeenCalled();
});
