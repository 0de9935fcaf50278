import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { toyEdit, toyMedia, toyPhoto, withoutStamp } from '../support/toy-media.ts';
import { edited, media as realMedia, STAMP } from './helpers.ts';

const SUBJECTS = [
  {
    name: 'real',
    media: realMedia,
    photo: (seed) => samplePhoto({ seed, width: 1800, height: 1200 }),
    strip: (bytes) => edited(bytes, '-all='),
    alter: (bytes) => edited(bytes, '-Artist=x'),
    retouch: (bytes) => sharp(bytes).modulate({ brightness: 1.1 }).jpeg({ quality: 90 }).toBuffer(),
  },
  {
    name: 'toy',
    media: toyMedia(),
    photo: toyPhoto,
    strip: withoutStamp,
    alter: (bytes) => toyEdit(bytes, 1),
    retouch: (bytes) => toyEdit(bytes, 1),
  },
];

describe.each(SUBJECTS)('$name media', async ({ media, photo, strip, alter, retouch }) => {
  const original = await photo(1);
  const preview = Buffer.from((await media.preview(original, STAMP, 640)).bytes);
  const junk = Buffer.alloc(5000, 'junk');
  const isDegraded = async (content) =>
    (await media.compare({ content: await content, name: 'a.jpg' }, { content: original, name: 'a.jpg' }))
      .degraded;

  test('an original has no marking', async () => {
    expect(await media.readMarking(original)).toBeNull();
    expect(await media.inspect(original, 'a.jpg')).toMatchObject({
      marking: null,
      width: expect.any(Number),
    });
  });

  test('a preview is smaller, and carries its stamp under a seal', async () => {
    expect(preview.length).toBeLessThan(original.length);
    expect(await media.readMarking(preview)).toEqual({ stamp: STAMP, sealed: true });
    expect((await media.inspect(preview, 'a.jpg')).marking).toEqual({ stamp: STAMP, sealed: true });
  });

  test('an edit breaks the seal, and stripping removes the stamp', async () => {
    expect(await media.readMarking(alter(preview))).toEqual({ stamp: STAMP, sealed: false });
    expect(await media.readMarking(strip(preview))).toBeNull();
  });

  test('no preview is made of a preview, or of what cannot be decoded', async () => {
    expect(await media.preview(preview, STAMP, 640)).toMatchObject({ made: false });
    expect(await media.preview(junk, STAMP, 640)).toMatchObject({ made: false });
    expect(await media.inspect(junk, 'a.jpg')).toEqual({
      captured: null,
      width: null,
      height: null,
      marking: null,
    });
  });

  test('a stripped preview and junk are degraded; a retouch and another photo are not', async () => {
    const verdicts = await Promise.all([strip(preview), junk, retouch(original), photo(2)].map(isDegraded));
    expect(verdicts).toEqual([true, true, false, false]);
  });

  test('a retouch and a preview are the same picture, another photo is unrelated, and junk is unknown', async () => {
    const relationOf = async (content, earlier = original) =>
      (await media.compare({ content, name: 'a.jpg' }, { content: earlier, name: 'a.jpg' })).relation;
    expect(await relationOf(await retouch(original))).toBe('same');
    expect(await relationOf(strip(preview))).toBe('same');
    expect(await relationOf(await photo(2))).toBe('unrelated');
    expect(await relationOf(junk)).toBe('unknown');
    expect(await relationOf(original, junk)).toBe('unknown');
  });
});
