import sharp from 'sharp';
import { expect, test } from 'vitest';
import { drawScene } from '../../scripts/samples/photo.ts';
import { crop, encodeTiles, mirror, tiledHeic, turn } from './fixtures/heic.ts';
import { media, previewOf, STAMP, visibleDifference } from './helpers.ts';

const SIDE = 128;
const scene = await drawScene(3, 3 * SIDE, 2 * SIDE)
  .removeAlpha()
  .png()
  .toBuffer();
const squares = [0, 1, 2, 3, 4, 5].map((index) =>
  sharp(scene)
    .extract({ left: (index % 3) * SIDE, top: Math.floor(index / 3) * SIDE, width: SIDE, height: SIDE })
    .raw()
    .toBuffer(),
);
const tiles = await encodeTiles(SIDE, await Promise.all(squares));

// The last column and row of tiles reach past the picture.
const stored = await sharp(scene).extract({ left: 0, top: 0, width: 300, height: 200 }).toBuffer();

test.each([
  ['as stored', [], (picture) => picture],
  ['turned once', [turn(1)], (picture) => picture.rotate(270)],
  ['turned twice', [turn(2)], (picture) => picture.rotate(180)],
  ['turned three times', [turn(3)], (picture) => picture.rotate(90)],
  ['mirrored left to right', [mirror(true)], (picture) => picture.flop()],
  ['turned, then mirrored top to bottom', [turn(1), mirror(false)], (picture) => picture.flop().rotate(270)],
  [
    'cropped, then turned',
    [crop(200, 100, 50, 20), turn(3)],
    (picture) => picture.extract({ left: 100, top: 70, width: 200, height: 100 }).rotate(90),
  ],
])('a tiled HEIC is shown %s', async (_, transforms, show) => {
  const expected = await show(sharp(stored)).toBuffer({ resolveWithObject: true });
  for (const edge of [48, 300]) {
    const thumbnail = await media.thumbnail(tiledHeic(tiles, 300, 200, transforms), 'a.heic', edge);
    const { width, height } = await sharp(thumbnail).metadata();
    expect(width / height).toBeCloseTo(expected.info.width / expected.info.height, 1);
    expect(await visibleDifference(thumbnail, expected.data)).toBeLessThan(4);
  }
});

test('a HEIC too large to decode whole, of over a thousand tiles, gets a preview', async () => {
  const flat = await encodeTiles(256, [Buffer.alloc(256 * 256 * 3, Buffer.of(200, 100, 50))]);
  // Makers' trailers are common, and this one makes the file worth a preview.
  const heic = Buffer.concat([tiledHeic(flat, 9400, 7050, [turn(1)]), Buffer.alloc(50_000)]);
  const preview = sharp(await previewOf(heic));
  expect(await preview.metadata()).toMatchObject({ width: 480, height: 640 });
  const { channels } = await preview.stats();
  expect(channels.map(({ min, max }) => Math.round((min + max) / 100) * 50)).toEqual([200, 100, 50]);
});

test('a HEIC with a tile that does not decode stays', async () => {
  const coded = tiles.coded.with(4, Buffer.alloc(100));
  expect(await media.preview(tiledHeic({ ...tiles, coded }, 300, 200), STAMP, 640)).toEqual({
    made: false,
    reason: { code: 'undecodable' },
  });
});
