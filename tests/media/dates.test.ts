import sharp from 'sharp';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { sampleVideo } from '../../scripts/samples/video.ts';
import { captureTimeOf, editTimeOf } from '../../src/media/capture-time.ts';
import { converted, edited, media, onDisk, previewOf, STAMP, tagsOf } from './helpers.ts';

beforeAll(() => vi.stubEnv('TZ', 'Asia/Tokyo'));
afterAll(() => vi.unstubAllEnvs());

const MTIME = Date.parse('2024-01-02T03:04:05Z') / 1000;
const BY_MTIME = '2024-01-02T12:04:05';

async function dateOf(bytes, name) {
  const { captured } = await media.inspect(onDisk(bytes), name);
  const { takenAt, takenOffset } = captureTimeOf(captured, name, MTIME);
  return takenAt + (takenOffset ?? '');
}

const blank = sharp({ create: { width: 16, height: 16, channels: 3, background: 'grey' } });
const [jpeg, png] = [await blank.jpeg().toBuffer(), await blank.png().toBuffer()];
const withExif = (exif) => sharp(jpeg).withExif(exif).toBuffer();
const withXmp = (properties, picture = jpeg) =>
  sharp(picture)
    .withXmp(
      `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" ${properties}/></rdf:RDF></x:xmpmeta>`,
    )
    .toBuffer();

const GPS = { GPSDateStamp: '2020:02:13', GPSTimeStamp: '10/1 36/1 13/1' };
const LIMA = {
  GPSLatitudeRef: 'S',
  GPSLatitude: '12/1 0/1 0/1',
  GPSLongitudeRef: 'W',
  GPSLongitude: '77/1 0/1 0/1',
};
const CHANGED = { IFD0: { DateTime: '2021:11:03 17:02:44' } };

test.each([
  ["EXIF's DateTime", () => withExif(CHANGED), '2021-11-03T17:02:44'],
  ['GPS', () => withExif({ IFD3: GPS }), '2020-02-13T19:36:13'],
  [
    'GPS, in the zone of its place',
    () => withExif({ IFD3: { ...GPS, ...LIMA } }),
    '2020-02-13T05:36:13-05:00',
  ],
  ['GPS, before a later change', () => withExif({ ...CHANGED, IFD3: GPS }), '2020-02-13T19:36:13'],
  ['a day in XMP', () => withXmp('photoshop:DateCreated="1985-06-07"'), '1985-06-07T00:00:00'],
  ['a month in XMP', () => withXmp('photoshop:DateCreated="1985-06"', png), '1985-06-01T00:00:00'],
  [
    'a day in XMP, not the time of its scan',
    () => withXmp('photoshop:DateCreated="1985-06-07" xmp:CreateDate="2020-01-02T03:04"'),
    '1985-06-07T00:00:00',
  ],
  [
    'a day in XMP, and an hour of that day',
    () => withXmp('photoshop:DateCreated="2020-01-02" xmp:CreateDate="2020-01-02T03:04"'),
    '2020-01-02T03:04:00',
  ],
  [
    'IPTC',
    () => edited(jpeg, '-IPTC:DateCreated=2014:05:06', '-IPTC:TimeCreated=07:08:09-03:00'),
    '2014-05-06T07:08:09-03:00',
  ],
  [
    "a PNG's text",
    () => edited(png, '-n', '-PNG:CreationTime=Tue, 06 May 2014 07:08:09 +0200'),
    '2014-05-06T07:08:09+02:00',
  ],
  [
    'the next tag, when the first is in the future',
    () => withExif({ ...CHANGED, IFD2: { DateTimeOriginal: '2098:01:02 03:04:05' } }),
    '2021-11-03T17:02:44',
  ],
  [
    'its mtime, when its clock was unset',
    () => withExif({ IFD2: { DateTimeOriginal: '2000:01:01 00:00:00' } }),
    BY_MTIME,
  ],
])('a photo is dated by %s', async (_, make, expected) => {
  expect(await dateOf(await make(), 'a.jpg')).toBe(expected);
});

test('the last change gives way to a name, and does not date an edit', async () => {
  const changed = await withExif(CHANGED);
  expect(await dateOf(changed, 'Screenshot_20190506_070809.jpg')).toBe('2019-05-06T07:08:09');
  expect(await dateOf(changed, 'IMG-20211103-WA0001.jpg')).toBe('2021-11-03T17:02:44');
  expect(editTimeOf(await media.inspect(changed, 'a.jpg'))).toBeNull();
});

const placed = await sampleVideo({ seed: 1, width: 320, height: 180, takenAt: '2023-07-15T03:41:02Z' });
const zeroed = converted(placed, '-c copy -map_metadata -1');

function clocked(time, { epoch = '1904-01-01', video = zeroed } = {}) {
  const bytes = Buffer.from(video);
  const header = bytes.lastIndexOf('mvhd') + 4;
  bytes.writeUInt32BE((Date.parse(`${time}Z`) - Date.parse(epoch)) / 1000, header + 4);
  return bytes;
}

test.each([
  ['VID_20230714_234100.mp4', '2023-07-14T23:41:00-04:00'],
  ['20230715_092600.mp4', '2023-07-15T09:26:00+05:45'],
  ['Screen_Recording_20230714-204100_Maps.mp4', '2023-07-14T20:41:00-07:00'],
  // Paused for twenty minutes.
  ['VID_20230714_232100.mp4', '2023-07-14T23:21:00'],
  ['PXL_20230715_034100123.mp4', '2023-07-15T12:41:02'],
  ['signal-2023-07-15-101500.mp4', '2023-07-15T12:41:02'],
  ['VID_20200101_101010.mp4', '2023-07-15T12:41:02'],
])('a video called %s, whose clock is in UTC, was taken at %s', async (name, expected) => {
  expect(await dateOf(clocked('2023-07-15T03:41:02'), name)).toBe(expected);
});

test("a video takes its place's zone, in summer and in winter", async () => {
  expect(await dateOf(placed, 'PXL_20230715_034100123.mp4')).toBe('2023-07-15T05:41:02+02:00');
  expect(await dateOf(clocked('2023-01-15T03:41:02', { video: placed }), 'a.mp4')).toBe(
    '2023-01-15T04:41:02+01:00',
  );
});

test("a poster has its video's local time, or the library's where that has a zone", async () => {
  const [video, stamp] = [clocked('2023-07-15T03:41:02'), { ...STAMP, name: 'VID_20230714_234100.mp4' }];
  expect(await dateOf(await previewOf(video, stamp), 'a.jpg')).toBe('2023-07-14T23:41:00-04:00');
  const { bytes } = await media.preview(video, STAMP, 640, {
    takenAt: '2023-07-14T20:41:02',
    takenOffset: '-07:00',
  });
  expect(await dateOf(bytes, 'a.jpg')).toBe('2023-07-14T20:41:02-07:00');
});

test('a video whose clock counts from 1970 has its date and a poster', async () => {
  const video = clocked('2012-05-29T08:55:06', { epoch: '1970-01-01' });
  expect(await dateOf(video, 'a.mp4')).toBe('2012-05-29T17:55:06');
  const poster = await previewOf(video, { ...STAMP, name: '20120529_085506.mp4' });
  expect(tagsOf(poster).DateTimeOriginal).toBe('2012:05:29 08:55:06');
});

test.each(['1904-01-03T00:00:00', '1926-05-06T07:08:09', '1970-02-03T04:05:06', '2040-02-06T06:28:15'])(
  'a clock that reads %s gives way to the name, and then the mtime',
  async (time) => {
    expect(await dateOf(clocked(time), 'VID_20230714_234100.mp4')).toBe('2023-07-14T23:41:00');
    expect(await dateOf(clocked(time), 'a.mp4')).toBe(BY_MTIME);
  },
);

test.each([
  ['XMP in an MP4', () => edited(zeroed, '-XMP:DateTimeOriginal=2016:03:25 11:46:00'), ''],
  [
    'XMP in a MOV',
    () => edited(converted(zeroed, '-c copy', 'mov'), '-XMP:CreateDate=2016:03:25 11:46:00'),
    '',
  ],
  [
    "QuickTime's day tag",
    () => converted(zeroed, '-c copy -metadata date=2016-03-25T11:46:00-0300'),
    '-03:00',
  ],
  ['RIFF', () => converted(zeroed, '-t 0.1 -metadata date=2016-03-25T11:46:00', 'avi'), ''],
  ['Matroska', () => converted(zeroed, '-c copy -metadata creation_time=2016-03-25T02:46:00Z', 'mkv'), ''],
  ['ASF', () => converted(zeroed, '-t 0.1 -metadata creation_time=2016-03-25T02:46:00Z', 'wmv'), ''],
])('a video is dated by %s', async (_, make, offset) => {
  expect(await dateOf(make(), 'a')).toBe(`2016-03-25T11:46:00${offset}`);
});

test('a raw file that is not TIFF is dated', async () => {
  const { exif } = await sharp(
    await withExif({ IFD2: { DateTimeOriginal: '2016:03:25 11:46:00' } }),
  ).metadata();
  const orf = exif.subarray(6);
  orf.write('RO', 2);
  expect(await dateOf(orf, 'a.orf')).toBe('2016-03-25T11:46:00');
});
