import sharp from 'sharp';
import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { rawFile, SCREEN, screenshot, TEXT_ROWS, withChunk } from './fixtures/kinds.ts';
import { converted, edited, media, previewOf, STAMP, tagsOf, visibleDifference } from './helpers.ts';

const named = (name) => ({ ...STAMP, name });
const SHOT = await screenshot();
const PNG = await SHOT.clone().png().toBuffer();
const small = () => sharp(PNG).extract({ left: 0, top: 600, width: 400, height: 400 });
const SMALL = await small().png().toBuffer();

/** In decibels, over the rows of text, with the picture shown at the screen's size. */
async function fidelityOfText(picture) {
  const [a, b] = await Promise.all(
    [PNG, picture].map((bytes) =>
      sharp(bytes)
        .resize({ ...SCREEN, fit: 'fill' })
        .extract({ left: 0, top: 0, width: SCREEN.width, height: TEXT_ROWS })
        .removeAlpha()
        .raw()
        .toBuffer(),
    ),
  );
  return 10 * Math.log10((255 ** 2 * a.length) / a.reduce((sum, shade, at) => sum + (shade - b[at]) ** 2, 0));
}

test('a screenshot keeps every pixel and sharp text, which a photo’s preview would not', async () => {
  const asPhoto = await previewOf(await sharp(PNG).jpeg({ quality: 100 }).toBuffer());
  expect(await fidelityOfText(asPhoto)).toBeLessThan(20);
  const webp = await SHOT.clone().webp({ lossless: true, effort: 0 }).toBuffer();
  for (const [name, bytes] of Object.entries({ 'a.png': PNG, 'a.webp': webp })) {
    const preview = await previewOf(bytes, named(name));
    expect(await media.inspect(preview, `${name}.jpg`)).toMatchObject({
      ...SCREEN,
      captured: null,
      marking: { stamp: named(name), sealed: true },
    });
    expect(await fidelityOfText(preview)).toBeGreaterThan(30);
  }
});

test.each([
  ['as text', () => withChunk(SMALL, 'tEXt', Buffer.from('Creation Time\x002021-05-06T07:08:09+09:00'))],
  ['as XMP', () => edited(SMALL, '-XMP:DateCreated=2021:05:06 07:08:09+09:00', '-EXIF:Software=Android')],
  [
    'as EXIF',
    () => edited(SMALL, '-EXIF:DateTimeOriginal=2021:05:06 07:08:09', '-OffsetTimeOriginal=+09:00'),
  ],
])('a date that a PNG has %s is EXIF in its preview, where a gallery looks', async (_, make) => {
  expect(tagsOf(await previewOf(make(), named('a.png')))).toMatchObject({
    DateTimeOriginal: '2021:05:06 07:08:09',
    OffsetTimeOriginal: '+09:00',
  });
});

test.each([
  ['16 bits', () => small().toColourspace('rgb16')],
  ['16 bits of grey', () => small().toColourspace('grey16')],
  ['Display P3', () => small().withIccProfile('p3')],
])('a PNG in %s looks the same as a preview', async (_, make) => {
  const png = await make().png().toBuffer();
  const preview = await previewOf(png, named('a.png'));
  expect(await visibleDifference(png, preview)).toBeLessThan(3);
  expect((await sharp(preview).metadata()).icc).toEqual((await sharp(png).metadata()).icc);
});

const flat = (width, height) => sharp({ create: { width, height, channels: 3, background: 'white' } });
const frames = '-vf loop=2:1,scale=64:64,hue=h=n*90';

test.each([
  ['transparent', 'a.png', () => small().extend({ top: 1, background: '#fffffffe' }).png().toBuffer()],
  ['transparent', 'a.webp', () => small().extend({ top: 1, background: '#0000' }).webp().toBuffer()],
  ['animated', 'a.png', () => converted(SMALL, frames, 'apng')],
  [
    'animated',
    'a.webp',
    () =>
      sharp([SMALL, PNG], { join: { animated: true } })
        .webp({ effort: 0 })
        .toBuffer(),
  ],
  ['hdr', 'a.png', () => withChunk(SMALL, 'cICP', Buffer.of(9, 16, 0, 1))],
  ['already-small', 'a.png', () => flat(400, 400).png().toBuffer()],
  ['already-small', 'a.webp', () => small().webp({ quality: 60 }).toBuffer()],
  ['too-long-for-jpeg', 'a.png', () => flat(1, 70_000).png().toBuffer()],
  ['undecodable', 'a.png', () => SMALL.subarray(0, SMALL.length / 2)],
  ['format-has-no-preview', 'a.jpg', () => SMALL],
  ['raw-has-no-jpeg', 'a.dng', () => rawFile([])],
  ['raw-jpeg-tiny', 'a.dng', async () => rawFile([await flat(256, 171).jpeg().toBuffer()])],
])('is refused as %s: %s', async (code, name, make) => {
  expect(await media.preview(await make(), named(name), 640)).toMatchObject({
    made: false,
    reason: { code },
  });
});

test('a raw file’s preview is its largest JPEG, turned and dated as the raw file says', async () => {
  const large = await sharp(await samplePhoto({ seed: 1, width: 1200, height: 900 })).toBuffer();
  const raw = rawFile([await flat(700, 525).jpeg().toBuffer(), large], { orientation: 6 });
  const preview = await previewOf(
    edited(raw, '-GPSLatitude*=-33.5', '-GPSLongitude*=151.25'),
    named('a.dng'),
  );
  expect(tagsOf(preview)).toMatchObject({
    ImageSize: '640 480',
    Orientation: 6,
    Model: 'Sample One',
    DateTimeOriginal: '2021:05:06 07:08:09',
    OffsetTimeOriginal: '+09:00',
    GPSLatitude: -33.5,
    GPSLongitude: 151.25,
  });
  expect(await visibleDifference(preview, await sharp(large).rotate(90).toBuffer())).toBeLessThan(3);
});
