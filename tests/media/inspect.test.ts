import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { drawScene, samplePhoto } from '../../scripts/samples/photo.ts';
import { sampleVideo } from '../../scripts/samples/video.ts';
import { converted, edited, media, onDisk, scratch, visibleDifference } from './helpers.ts';

const takenAt = '2023-10-06T19:25:15+02:00';
const captured = { takenAt: '2023-10-06T19:25:15', takenOffset: '+02:00' };
const NOTHING = { captured: null, width: null, height: null, marking: null };

const photo = await samplePhoto({ seed: 1, width: 320, height: 240, takenAt, orientation: 6 });
const video = await sampleVideo({ seed: 1, width: 320, height: 180, takenAt });

test.each(['jpeg', 'png', 'webp', 'avif'])(
  'a %s gives its time and upright size, from a path or bytes',
  async (format) => {
    const bytes = await sharp(photo).keepMetadata().toFormat(format).toBuffer();
    const facts = { captured, width: 240, height: 320, marking: null };
    expect(await media.inspect(bytes, 'a.jpg')).toEqual(facts);
    expect(await media.inspect(onDisk(bytes), 'a.jpg')).toEqual(facts);
    expect(await visibleDifference(await media.thumbnail(bytes, 'a.jpg', 100), photo)).toBeLessThan(3);
  },
);

test('a date is taken from XMP when EXIF has none, or a zeroed one', async () => {
  const zeroed = edited(photo, '-n', '-EXIF:DateTimeOriginal=0000:00:00 00:00:00');
  expect((await media.inspect(zeroed, 'a.jpg')).captured).toBeNull();
  const dated = edited(zeroed, '-XMP:DateCreated=2023:10:06 19:25:15+02:00');
  expect((await media.inspect(dated, 'a.jpg')).captured).toEqual(captured);
});

test("an Android video's UTC time is shown in its place's zone, even 5 GiB long", async () => {
  const path = onDisk(video);
  truncateSync(path, 5 * 2 ** 30);
  expect(await media.inspect(path, 'a.mp4')).toEqual({
    captured,
    instant: Date.parse(takenAt),
    width: 320,
    height: 180,
    marking: null,
  });
});

test.each([
  'com.samsung.android.utc_offset=+0200',
  'com.apple.quicktime.creationdate=2023-10-06T19:25:15+0200',
])('a video with %s keeps its own zone', async (tag) => {
  const tagged = converted(video, `-c copy -map_metadata 0 -movflags use_metadata_tags -metadata ${tag}`);
  expect((await media.inspect(tagged, 'a.mp4')).captured).toEqual(captured);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])(
  'a photo with orientation %d gets an upright thumbnail',
  async (orientation) => {
    const turned = await samplePhoto({ seed: 2, width: 300, height: 300, orientation });
    const thumbnail = await media.thumbnail(turned, 'a.jpg', 100);
    expect(await sharp(thumbnail).metadata()).toMatchObject({ format: 'jpeg', width: 100, height: 100 });
    expect(await visibleDifference(thumbnail, await drawScene(2, 300, 300).png().toBuffer())).toBeLessThan(3);
  },
);

test.each(['mp4', 'mkv', 'avi', 'ts', 'flv'])('a video in %s gets a thumbnail', async (extension) => {
  const thumbnail = await media.thumbnail(converted(video, '-t 1', extension), `a.${extension}`, 160);
  expect(await sharp(thumbnail).metadata()).toMatchObject({ format: 'jpeg', width: 160, height: 90 });
});

test.each([
  ['an empty file', ''],
  ['text', 'not a picture'],
  ['a drawing', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'],
  ['a playlist', `ffconcat version 1.0\nfile ${onDisk(video, 'listed.mp4')}\n`],
])('%s has no facts and no thumbnail', async (_, text) => {
  expect(await media.inspect(Buffer.from(text), 'a.mp4')).toEqual(NOTHING);
  expect(await media.thumbnail(Buffer.from(text), 'a.mp4', 100)).toBeNull();
});

test('a file cut or garbled anywhere is an answer, and never taken for a preview', async () => {
  const harm = fc.tuple(
    fc.constantFrom(photo, video),
    fc.nat(2000),
    fc.uint8Array({ maxLength: 8 }),
    fc.boolean(),
  );
  const property = fc.asyncProperty(harm, async ([whole, at, garbage, cut]) => {
    const bytes = Buffer.from(cut ? whole.subarray(0, at + garbage.length) : whole);
    bytes.set(garbage, at);
    expect((await media.inspect(bytes, 'a.jpg')).marking).toBeNull();
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a file that cannot be opened is an error, not a file with no stamp', async () => {
  await expect(media.readMarking(join(scratch, 'absent'))).rejects.toMatchObject({
    code: 'file-unavailable',
  });
});

test('files that are inspected together each get their own answer, even beside a missing one', async () => {
  const inspect = (...contents) => Promise.allSettled(contents.map((each) => media.inspect(each, 'a')));
  const [still, moving] = [{ value: { width: 240 } }, { value: { width: 320 } }];
  expect(await inspect(photo, onDisk(video), Buffer.from('text'))).toMatchObject([
    still,
    moving,
    { value: NOTHING },
  ]);
  expect(await inspect(photo, join(scratch, 'absent'), video)).toMatchObject([
    still,
    { reason: { code: 'file-unavailable' } },
    moving,
  ]);
});
