import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasSharedMedia, sharedMedia } from '../support/shared-media.ts';
import { edited, media, previewOf, STAMP, tagsOf, visibleDifference } from './helpers.ts';

const STAYS = /\.(avif|png|webp|gif|dng)$|photosphere|xiaomi_small/;
const pathOf = (wanted) => sharedMedia.find(({ name }) => name === wanted).path;

describe.skipIf(!hasSharedMedia)("real phones' files", () => {
  test.each(['America/Los_Angeles', 'Europe/London', 'Asia/Tokyo'])(
    'each is dated as exiftool dates it, in %s',
    async (zone) => {
      vi.stubEnv('TZ', zone);
      onTestFinished(() => void vi.unstubAllEnvs());
      const tags = ['DateTimeOriginal', 'CreationDate', 'CreateDate', 'ModifyDate'];
      const options = ['-json', '-q', '-api', 'QuickTimeUTC', ...tags.map((tag) => `-${tag}`)];
      const read = JSON.parse(execFileSync('exiftool', [...options, ...sharedMedia.map(({ path }) => path)]));
      for (const [index, { path, name, takenOffset }] of sharedMedia.entries()) {
        const text = tags.map((tag) => read[index][tag]).find((each) => /^20/.test(each));
        const iso = text?.replace(/:(\d+):(\d+) /, '-$1-$2T');
        const { captured } = await media.inspect(path, name);
        expect(captured?.takenOffset ?? null, name).toBe(takenOffset);
        // exiftool shows a video's clock in the computer's zone even where its place is known.
        if (name === 'hevc_rot90.mp4')
          expect(new Date(captured.takenAt + captured.takenOffset)).toEqual(new Date(iso));
        else expect(captured?.takenAt, name).toBe(iso?.slice(0, 19));
      }
    },
  );

  test.for(sharedMedia)('$name has its size and an upright thumbnail', async (file) => {
    const { path, name, width, height } = file;
    expect(await media.inspect(path, name)).toMatchObject({
      marking: null,
      // A DNG's first picture is its thumbnail.
      ...(name.endsWith('.dng') ? { width: null, height: null } : { width, height }),
    });
    const thumbnail = await media.thumbnail(path, name, 96);
    const shape = await sharp(thumbnail).metadata();
    expect(shape.width / shape.height).toBeCloseTo(width / height, 1);
    if (name.startsWith('orientation_'))
      expect(await visibleDifference(thumbnail, pathOf('orientation_1.jpg'))).toBeLessThan(3);
  });

  test.for(sharedMedia.filter(({ name }) => STAYS.test(name)))('$name stays', async ({ path }) => {
    expect(await media.preview(path, STAMP, 640)).toMatchObject({ made: false });
  });

  test.for(sharedMedia.filter(({ name }) => !STAYS.test(name)))(
    'exiftool finds the preview of $name faithful',
    async (file) => {
      const preview = await previewOf(file.path);
      const [before, after] = [tagsOf(file.path), tagsOf(preview)];
      expect(after.DateTimeOriginal ?? after.ModifyDate ?? null).toBe(
        file.takenAt?.replaceAll('-', ':').replace('T', ' ') ?? null,
      );
      if (file.takenOffset) expect(after.OffsetTimeOriginal).toBe(file.takenOffset);
      for (const tag of ['GPSLatitude', 'GPSLongitude'])
        expect(after[tag] || 0).toBeCloseTo(before[tag] || 0, 5);
      expect(after.ProfileDescription).toBe(before.ProfileDescription);
      expect(after.Orientation).toBe(before.FileType === 'JPEG' ? before.Orientation : 1);
      const { autoOrient } = await sharp(preview).metadata();
      expect(autoOrient.width / autoOrient.height).toBeCloseTo(file.width / file.height, 1);
      expect(Object.keys(after).join()).not.toMatch(/MicroVideo|MotionPhoto|DirectoryItem|GainMap|MPImage/);
    },
  );

  test('a HEIC turned by EXIF alone keeps that orientation', async () => {
    const heic = readFileSync(pathOf('samsung_s22_motion.heic'));
    for (let at = heic.indexOf('\0\0\0\tirot'); at >= 0; at = heic.indexOf('\0\0\0\tirot', at + 1))
      heic[at + 8] = 0;
    expect(await media.inspect(heic, 'a.heic')).toMatchObject({ width: 3000, height: 4000 });
    expect(tagsOf(await previewOf(heic))).toMatchObject({ ImageSize: '640 480', Orientation: 6 });
  });

  test('a stamp copied into a HEIC is found', async () => {
    const { xmp } = await sharp(await previewOf(pathOf('nokia83_wide.jpg'))).metadata();
    const heic = edited(readFileSync(pathOf('iphone15pro.heic')), `-XMP=${xmp}`);
    expect(await media.readMarking(heic)).toEqual({ stamp: STAMP, sealed: false });
  });

  test.each(['pixel6pro_ultrahdr_p3.jpg', 'samsung_s22_motion.heic'])(
    'the stripped preview of %s is degraded',
    async (name) => {
      const content = edited(await previewOf(pathOf(name), STAMP, 2048), '-all=');
      expect(await media.compare({ content, name }, { content: pathOf(name), name })).toMatchObject({
        degraded: true,
      });
    },
  );

  test('a crop of a real photo is told from the same crop of its preview', async () => {
    const original = { content: pathOf('samsung_s7edge.jpg'), name: 'a.jpg' };
    const verdictOn = async (source) => {
      const content = await sharp(source)
        .extract({ left: 700, top: 500, width: 1000, height: 750 })
        .toBuffer();
      return (await media.compare({ content, name: 'a.jpg' }, original)).degraded;
    };
    expect(await verdictOn(original.content)).toBe(false);
    expect(await verdictOn(await previewOf(original.content, STAMP, 2048))).toBe(true);
  });
});
