import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { drawScene, samplePhoto } from '../../scripts/samples/photo.ts';
import { sampleVideo } from '../../scripts/samples/video.ts';
import { converted, edited, media } from './helpers.ts';

async function verdictOn(candidate, original) {
  const made = await candidate;
  const content = made instanceof sharp ? await made.toBuffer() : made;
  const { relation, degraded } = await media.compare(
    { content, name: 'new' },
    { content: original, name: 'old' },
  );
  return degraded ? `${relation}, degraded` : relation;
}

const [NOON, LATER] = ['2024-05-01T12:00:00+02:00', '2024-05-01T12:00:01+02:00'];
const dated = (bytes, time) => edited(bytes, `-DateTimeOriginal=2024:05:01 ${time}`);

describe('a photo', async () => {
  const photo = (options) => samplePhoto({ width: 1200, height: 900, ...options });
  const original = await photo({ seed: 2, takenAt: NOON });
  const sticker = { input: await drawScene(9, 600, 600).png().toBuffer(), gravity: 'southwest' };

  test.each([
    ['a crop', 'same', () => sharp(original).extract({ left: 300, top: 200, width: 700, height: 600 })],
    ['a turn', 'same', () => sharp(original).rotate(90)],
    ['a straightened copy', 'same', () => sharp(original).rotate(4)],
    ['a filter', 'same', () => sharp(original).greyscale().linear(1.3, -20)],
    ['a border', 'same', () => sharp(original).extend({ top: 90, bottom: 90, background: 'white' })],
    ['a negative with its date', 'same', () => sharp(original).negate().keepExif()],
    ['a large sticker, with its date', 'same', () => sharp(original).composite([sticker]).keepExif()],
    ['a corrected date', 'same', () => dated(original, '09:00:00')],
    ['another picture', 'unrelated', () => photo({ seed: 3 })],
    ['another picture with no date', 'unrelated', () => photo({ seed: 3, takenAt: null })],
    ['another, smaller picture', 'unrelated', () => photo({ seed: 3, width: 600, height: 450 })],
    ['another picture from a stopped clock', 'unknown', () => photo({ seed: 3, takenAt: NOON })],
    [
      'the next shot from a tripod',
      'unrelated',
      async () => dated(await sharp(original).linear(1.02, 0).toBuffer(), '12:00:01'),
    ],
  ])('replaced by %s: %s', async (_, verdict, make) => {
    expect(await verdictOn(make(), original)).toBe(verdict);
  });
});

test('two undated shots of one scene, a little apart, are unrelated', async () => {
  const scene = await samplePhoto({ seed: 4, width: 1500, height: 900, takenAt: null });
  const shot = (left) => sharp(scene).extract({ left, top: 0, width: 1200, height: 900 }).toBuffer();
  expect(await verdictOn(shot(300), await shot(0))).toBe('unrelated');
});

test('two undated plain pictures cannot be told apart', async () => {
  const plain = (background) =>
    sharp({ create: { width: 800, height: 600, channels: 3, background } }).jpeg();
  expect(await verdictOn(plain('#010101'), await plain('#000000').toBuffer())).toBe('unknown');
});

describe('a video', async () => {
  const video = (options) => sampleVideo({ width: 480, height: 360, ...options });
  const [first, second] = [await video({ seed: 2, seconds: 6, takenAt: NOON }), await video({ seed: 3 })];
  const encoded = (bytes, options) => converted(bytes, `-preset ultrafast -g 15 ${options}`);
  // It turns over after three seconds, so that its end does not look like its start.
  const original = encoded(first, "-map_metadata 0 -vf negate=enable='gte(t,3)'");

  test.each([
    ['its start', 'same', () => encoded(original, '-t 1')],
    ['its end', 'same', () => encoded(original, '-ss 4.5')],
    [
      'its end, turned and with its date',
      'same',
      () => encoded(original, '-map_metadata 0 -ss 4 -vf transpose'),
    ],
    ['another video', 'unrelated', () => second],
    ['another video with no date', 'unrelated', () => encoded(second, '-t 1')],
    ['another, smaller video', 'unrelated', () => video({ seed: 3, width: 240, height: 180 })],
    ['another video from a stopped clock', 'unknown', () => video({ seed: 3, takenAt: LATER })],
    ['the same view on another day', 'unrelated', () => video({ seed: 2, takenAt: '2024-06-01T12:00:00Z' })],
  ])('replaced by %s: %s', async (_, verdict, make) => {
    expect(await verdictOn(make(), original)).toBe(verdict);
  });
});
