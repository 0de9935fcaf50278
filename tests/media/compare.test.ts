import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { sampleVideo } from '../../scripts/samples/video.ts';
import { sentenceOf } from '../../src/shared/reasons.ts';
import { converted, edited, media, previewOf, STAMP } from './helpers.ts';

async function compare(candidate, original) {
  const made = await candidate;
  const content = made instanceof sharp ? await made.toBuffer() : made;
  return media.compare({ content, name: 'new' }, { content: original, name: 'old' });
}

const crop = (bytes, left, top, width, height) => sharp(bytes).extract({ left, top, width, height });

describe('a photo', async () => {
  const original = await samplePhoto({ seed: 2, width: 3000, height: 2000 });
  const preview = await previewOf(original, STAMP, 2048);
  const scribble = Buffer.from(
    '<svg width="900" height="600"><path d="M0,0L900,600" stroke="red" stroke-width="60"/></svg>',
  );

  test.each([
    ['its preview with the stamp stripped', () => edited(preview, '-all='), '47% of the pixels'],
    ["a messenger's copy", () => sharp(original).resize(1280).jpeg({ quality: 70 }), '18% of the pixels'],
    ['a thumbnail', () => sharp(original).resize(120).png(), 'same picture'],
    ['a turned preview', () => sharp(preview).rotate(90), 'same picture'],
    ['a straightened preview', () => sharp(preview).rotate(6), 'same picture'],
    ['a cropped preview', () => crop(preview, 700, 500, 900, 700), 'part of the same picture'],
    [
      'a cropped, mirrored, grey preview',
      () => crop(preview, 300, 0, 1300, 1300).flop().greyscale(),
      'part of the same picture',
    ],
    ['a preview with markup', () => sharp(preview).composite([{ input: scribble }]), 'same picture'],
    ['a copy compressed to ruin', () => sharp(original).jpeg({ quality: 5 }), 'compressed'],
    ['an empty file', () => Buffer.alloc(0), 'empty'],
    ['a truncated copy', () => original.subarray(0, -20_000), 'cut short'],
    ['garbage', () => Buffer.alloc(50_000, 'garbage'), 'damaged'],
  ])('is degraded by %s', async (_, make, evidence) => {
    const comparison = await compare(make(), original);
    expect(comparison.degraded).toBe(true);
    expect(sentenceOf(comparison.evidence)).toContain(evidence);
  });

  test.each([
    ['a crop the size of a preview', () => crop(original, 476, 317, 2048, 1365)],
    ['a small crop', () => crop(original, 1200, 1000, 450, 300)],
    ['a crop of plain sky', () => crop(original, 0, 0, 300, 200)],
    ['a sliver', () => crop(original, 0, 900, 3000, 1)],
    ['a filter', () => sharp(original).greyscale().linear(1.3, -20)],
    ['markup', () => sharp(original).composite([{ input: scribble }])],
    ['a turn', () => sharp(original).rotate(270)],
    ['an ordinary re-save', () => sharp(original).jpeg({ quality: 60 })],
    ['a change of metadata', () => edited(original, '-Orientation#=6', '-GPS:all=')],
    ['a different, smaller picture', () => samplePhoto({ seed: 6, width: 1500, height: 1000 })],
  ])('is not degraded by %s', async (_, make) => {
    expect(await compare(make(), original)).toMatchObject({ degraded: false });
  });
});

test('a featureless picture is judged by its shape and pixel count', async () => {
  const plain = (width, height) =>
    sharp({ create: { width, height, channels: 3, background: 'teal' } }).jpeg();
  const original = await plain(3000, 2000).toBuffer();
  expect(await compare(plain(2048, 1365), original)).toMatchObject({ degraded: true });
  expect(await compare(plain(1000, 1000), original)).toMatchObject({ degraded: false });
});

test('the middle of a pattern that looks alike at every scale is still a crop', async () => {
  const seed = await samplePhoto({ seed: 1, width: 16, height: 16 });
  const original = converted(seed, '-f lavfi -i testsrc2=s=4000x3000 -map 1 -frames:v 1 -q:v 2', 'jpg');
  expect(await compare(crop(original, 1000, 750, 2000, 1500), original)).toMatchObject({ degraded: false });
});

test('a file with no decoder is degraded only by losing its end', async () => {
  const original = Buffer.alloc(300_000, 'raw sensor data');
  expect(await compare(original.subarray(0, 200_000), original)).toMatchObject({ degraded: true });
  expect(await compare(Buffer.alloc(1000, 'other'), original)).toMatchObject({ degraded: false });
});

describe('a video', async () => {
  const original = converted(await sampleVideo({ seed: 2 }), '-c copy -movflags faststart');
  const encoded = (options) => () => converted(original, `-preset ultrafast ${options}`);

  test.each([
    ['a trim', false, encoded('-ss 1')],
    ['a crop', false, encoded('-t 0.5 -vf crop=640:480')],
    ['a smaller copy', true, encoded('-t 0.5 -s 640x360')],
    ['a trimmed, smaller copy', true, encoded('-ss 1 -s 640x360')],
    ['a truncated copy', true, () => original.subarray(0, -5000)],
    ['its poster', true, () => previewOf(original, STAMP, 2048)],
  ])('replaced by %s has degraded: %s', async (_, degraded, make) => {
    expect(await compare(make(), original)).toMatchObject({ degraded });
  });
});
