import sharp from 'sharp';
import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { sampleVideo } from '../../scripts/samples/video.ts';
import { sentenceOf } from '../../src/shared/reasons.ts';
import { converted, edited, media, onDisk, previewOf, STAMP, tagsOf, visibleDifference } from './helpers.ts';

const takenAt = '2023-10-06T19:25:15+02:00';
const photo = await samplePhoto({ seed: 1, takenAt, orientation: 6 });
const video = await sampleVideo({ seed: 1, width: 640, height: 360, takenAt });

test('a preview keeps the date, zone, place, orientation and colour profile', async () => {
  const original = await sharp(photo).keepExif().withIccProfile('p3').toBuffer();
  const preview = await previewOf(original);
  const { GPSLatitude, GPSLongitude, ProfileDescription } = tagsOf(original);
  expect([GPSLatitude, GPSLongitude, ProfileDescription]).not.toContain(undefined);
  expect(tagsOf(preview)).toMatchObject({
    FileType: 'JPEG',
    ImageSize: '640 480',
    ExifImageWidth: 640,
    DateTimeOriginal: '2023:10:06 19:25:15',
    OffsetTimeOriginal: '+02:00',
    Orientation: 6,
    GPSLatitude,
    GPSLongitude,
    ProfileDescription,
  });
  expect(await visibleDifference(preview, original)).toBeLessThan(1.5);
});

test("a preview keeps captions, ratings and an XMP date, and drops a motion photo's pointers", async () => {
  const tags = [
    '-XMP:Description=Tom & <Jerry>',
    '-XMP:Rating=5',
    '-XMP:DateCreated=2001:02:03 04:05:06',
    '-XMP-GCamera:MicroVideoOffset=4',
  ];
  for (const style of [[], ['-api', 'Compact=Shorthand']]) {
    const original = Buffer.concat([edited(photo, ...style, '-EXIF:all=', ...tags), Buffer.from('clip')]);
    const kept = tagsOf(await previewOf(original));
    expect(kept).toMatchObject({
      Description: 'Tom & <Jerry>',
      Rating: 5,
      DateCreated: '2001:02:03 04:05:06',
    });
    expect(kept).not.toHaveProperty('MicroVideoOffset');
  }
});

test('a preview keeps captions and keywords in IPTC, and not the thumbnail beside them', async () => {
  const tags = ['-IPTC:Caption-Abstract=At the lake', '-IPTC:Keywords=lake', '-IPTC:Keywords=boat'];
  const thumbnail = `-Photoshop:PhotoshopThumbnail<=${onDisk(await sharp(photo).resize(16).toBuffer())}`;
  const kept = tagsOf(await previewOf(edited(photo, ...tags, thumbnail, '-XMP-iptcCore:Location=Pier')));
  expect(kept).toMatchObject({
    'Caption-Abstract': 'At the lake',
    Keywords: ['lake', 'boat'],
    Location: 'Pier',
  });
  expect(kept).not.toHaveProperty('PhotoshopThumbnail');
});

const stretched = (width, height) =>
  sharp(photo).resize(width, height, { fit: 'fill' }).jpeg({ quality: 98 }).toBuffer();

test.each([
  [360, 4800],
  [3000, 500],
])('the preview of a picture of %d by %d has as many pixels as any other', async (across, down) => {
  const { width, height } = await sharp(await previewOf(await stretched(across, down))).metadata();
  expect((width * height) / (640 * 480)).toBeCloseTo(1, 1);
  expect(width / height / (across / down)).toBeCloseTo(1, 1);
});

test('the same input gives the same bytes, from a path of any name or from memory', async () => {
  for (const original of [photo, video]) {
    const fromPath = await previewOf(onDisk(original, "-i pipe:0 %03d '$(x)'[1]"));
    expect(fromPath.equals(await previewOf(original))).toBe(true);
  }
});

test("a poster is upright, has the video's time and place, and wears a play button", async () => {
  const turned = edited(video, '-Rotation=90');
  const poster = await previewOf(turned);
  const tags = tagsOf(poster);
  expect(tags).toMatchObject({
    FileType: 'JPEG',
    ImageSize: '360 640',
    GPSLatitude: 46.5,
    GPSLongitude: 8.25,
  });
  expect(new Date(tags.SubSecDateTimeOriginal.replace(/:(\d+):(\d+) /, '-$1-$2T'))).toEqual(
    new Date(takenAt),
  );
  const grey = await sharp(poster).greyscale().raw().toBuffer();
  expect(grey[320 * 360 + 180]).toBeGreaterThan(240);
  expect(grey[320 * 360 + 180 - 30]).toBeLessThan(125);
});

test('an HDR video is tone-mapped', async () => {
  const relabelled = converted(
    video,
    '-c copy -color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc -bsf:v h264_metadata=colour_primaries=9:transfer_characteristics=16:matrix_coefficients=9',
  );
  expect(await visibleDifference(await previewOf(relabelled), await previewOf(video))).toBeGreaterThan(15);
});

test("a photo with Samsung's zeroed scan parameters is not taken for a damaged one", async () => {
  const flawed = Buffer.from(photo);
  flawed[flawed.lastIndexOf(Buffer.of(0xff, 0xda, 0, 12)) + 12] = 0;
  await expect(sharp(flawed).toBuffer()).rejects.toThrow('SOS');
  expect((await previewOf(flawed)).equals(await previewOf(photo))).toBe(true);
});

function claimingSize(side) {
  const bytes = Buffer.from(photo);
  const frame = bytes.lastIndexOf(Buffer.of(0xff, 0xc0, 0, 17));
  bytes.writeUInt32BE(side * 0x1_0001, frame + 5);
  return bytes;
}

test.each([
  ['an empty file', () => Buffer.alloc(0), 'empty'],
  ['a PNG named as a JPEG', () => sharp(photo).png().toBuffer(), 'not in the format that its extension says'],
  ['a preview', () => previewOf(photo, STAMP, 1500), 'already a preview'],
  ['a small photo', () => sharp(photo).resize(600).jpeg({ quality: 60 }).toBuffer(), 'already small'],
  ['a truncated photo', () => photo.subarray(0, -5000), 'damaged'],
  [
    'a photo with a hole in it',
    () => Buffer.concat([photo.subarray(0, 50_000), photo.subarray(90_000)]),
    'damaged',
  ],
  ['a truncated video', () => converted(video, '-c copy -movflags faststart').subarray(0, -5000), 'damaged'],
  ['a photosphere', () => edited(photo, '-XMP-GPano:ProjectionType=equirectangular'), '360°'],
  ['a very long screenshot', () => stretched(200, 6000), 'too narrow to read'],
  ['a CMYK photo', () => sharp(photo).toColourspace('cmyk').toBuffer(), 'CMYK'],
  ['a photo that claims 900 megapixels', () => claimingSize(30_000), '250 megapixels'],
])('%s stays, with the reason', async (_, make, reason) => {
  const result = await media.preview(await make(), STAMP, 640);
  expect(result.made).toBe(false);
  expect(sentenceOf(result.reason)).toContain(reason);
});
