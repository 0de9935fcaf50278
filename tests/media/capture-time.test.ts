import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { captureTimeAt, captureTimeOf, parseCaptureTime } from '../../src/media/capture-time.ts';

beforeAll(() => vi.stubEnv('TZ', 'Europe/Berlin'));
afterAll(() => vi.unstubAllEnvs());

const MTIME = Date.parse('2020-01-02T03:04:05Z') / 1000;

test('metadata comes before the name and the mtime', () => {
  const captured = { takenAt: '2011-05-06T09:59:48', takenOffset: '-08:00' };
  expect(captureTimeOf(captured, 'IMG_20231006_192515.jpg', MTIME)).toEqual(captured);
});

test.each([
  'IMG_20231006_192515.jpg',
  'IMG_20231006_192515123_HDR.jpg',
  'IMG20231006192515.jpg',
  '20231006_192515(1).jpg',
  'PXL_20231006_172515123.MP.jpg',
  'Screenshot_2023-10-06-19-25-15-123_com.example.jpg',
  'Screenshot_20231006-192515.png',
  'Screenshot 2023-10-06 at 7.25.15\u202fPM.png',
  'signal-2023-10-06-192515.jpg',
  'signal-2023-10-06-19-25-15-123.jpg',
  'photo_2023-10-06_19-25-15.jpg',
  'WhatsApp Image 2023-10-06 at 19.25.15.jpeg',
  '00000IMG_00000_BURST20231006192515123_COVER.jpg',
  'FB_IMG_1696613115000.jpg',
])('%s tells when it was taken', (name) => {
  expect(captureTimeOf(null, name, MTIME)).toEqual({ takenAt: '2023-10-06T19:25:15', takenOffset: null });
});

test.each(['VID-20231006-WA0001.mp4', '2023-10-06 party.jpg', 'IMG_20231006_996100.jpg'])(
  '%s tells the day alone',
  (name) => {
    expect(captureTimeOf(null, name, MTIME).takenAt).toBe('2023-10-06T00:00:00');
  },
);

test.each([
  'IMG_2023.jpg',
  'DSC20231006.jpg',
  '1000012345.jpg',
  'received_1202310061925151.jpeg',
  'a20231006f3c9.jpg',
  'IMG_20230230_101010.jpg',
  'IMG_20231306_101010.jpg',
])("%s holds no date, so its mtime is shown in this computer's zone", (name) => {
  expect(captureTimeOf(null, name, MTIME)).toEqual({ takenAt: '2020-01-02T04:04:05', takenOffset: null });
});

test.each([-1e15, 1e15])('an mtime of %d still gives a well-formed time', (mtime) => {
  expect(captureTimeOf(null, 'a.jpg', mtime).takenAt).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/);
});

test.each([
  '0000:00:00 00:00:00',
  '    :  :     :  :  ',
  '1970:01:01 00:00:07',
  '2023:02:30 10:00:00',
  '4500:01:01 00:00:00',
])('"%s" is no date', (text) => expect(parseCaptureTime(text)).toBeNull());

test('an offset that is not one is dropped, and the time kept', () => {
  expect(parseCaptureTime('1962:07:01 12:00:00', '+99:00')).toEqual({
    takenAt: '1962-07-01T12:00:00',
    takenOffset: null,
  });
});

test("a UTC instant is shown at the file's offset, or else in this computer's zone", () => {
  const instant = Date.parse('2023-10-06T23:30:00Z');
  expect(captureTimeAt(instant, '-03:30')).toEqual({ takenAt: '2023-10-06T20:00:00', takenOffset: '-03:30' });
  expect(captureTimeAt(instant, null)).toEqual({ takenAt: '2023-10-07T01:30:00', takenOffset: null });
  expect(captureTimeAt(0, null)).toBeNull();
});
