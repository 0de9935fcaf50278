import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { STAMP_REACH } from '../../src/media/media.ts';
import { sha256 } from '../support/files.ts';
import { edited, media, onDisk, previewOf, STAMP, tagsOf } from './helpers.ts';

const stamp = { ...STAMP, name: ` -"a" <b> & 'c'  %u0041\n\t\0 фото 🌄.jpg `, album: '' };
const photo = await samplePhoto({ seed: 1 });
const preview = await previewOf(photo, stamp, 1400);
const replaced = (from, to) => Buffer.from(preview.toString('latin1').replace(from, to), 'latin1');

test('a preview is sealed with the SHA-256 of itself, its seal zeroed', async () => {
  const { Seal, Hash, Version } = tagsOf(preview);
  expect([Hash, Version]).toEqual([stamp.hash, 1]);
  expect(sha256(replaced(Seal, '0'.repeat(64)))).toBe(Seal);
  expect(await media.readMarking(onDisk(preview))).toEqual({ stamp, sealed: true });
  expect((await media.inspect(preview, 'a.jpg')).marking).toEqual({ stamp, sealed: true });
});

test('any text survives in a stamp', async () => {
  const small = await samplePhoto({ seed: 1, width: 400, height: 300 });
  const text = fc.string({
    unit: fc.oneof(
      fc.constantFrom(...' %u"&\r'),
      fc.nat(0xffff).map((unit) => String.fromCharCode(unit)),
    ),
    minLength: 1,
  });
  const property = fc.asyncProperty(text, text, async (name, album) => {
    const odd = { ...STAMP, name, album };
    expect(await media.readMarking(await previewOf(small, odd, 64))).toEqual({ stamp: odd, sealed: true });
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

const saved = (format) => () =>
  sharp(preview)
    .keepXmp()
    .toFormat(format, { effort: format === 'png' ? undefined : 0 })
    .toBuffer();
const padding = Buffer.concat([Buffer.of(0xff, 0xfe, 0xff, 0xff), Buffer.alloc(65_533)]);

test.each([
  ['only its start is read', () => preview.subarray(0, STAMP_REACH)],
  [
    'one byte is changed',
    () => Buffer.from(preview).fill(preview.at(-100) ^ 1, preview.length - 100, preview.length - 99),
  ],
  ['a byte is added', () => Buffer.concat([preview, Buffer.of(0)])],
  ['exiftool rewrites its XMP as elements', () => edited(preview, '-XMP:Rating=5')],
  [
    'exiftool rewrites its XMP as attributes',
    () => edited(preview, '-api', 'Compact=Shorthand', '-XMP:Rating=5'),
  ],
  ['its prefix is renamed', () => replaced(/albumen(?=:\w+=|=)/g, 'ns12345')],
  [
    'it is moved later in the file',
    () => Buffer.concat([preview.subarray(0, 2), padding, padding, padding, preview.subarray(2)]),
  ],
  ['it is saved as PNG', saved('png')],
  ['it is saved as WebP', saved('webp')],
  ['it is saved as AVIF', saved('avif')],
  ['it is saved as TIFF', saved('tiff')],
])('the stamp is legible but not sealed when %s', async (_, alter) => {
  expect(await media.readMarking(onDisk(await alter()))).toEqual({ stamp, sealed: false });
});

test('a stamp from a later release is still read', async () => {
  expect(await media.readMarking(replaced('version="1"', 'version="2"'))).toEqual({ stamp, sealed: false });
});

test.each([
  ['a field is missing', () => replaced('albumen:photo', 'albumen:other')],
  ['its hash is not one', () => replaced(stamp.hash, 'z'.repeat(64))],
  ['its XML is broken', () => replaced('</rdf:RDF>', '<<rdf:RDF<')],
  ['it is cut off', () => preview.subarray(0, preview.indexOf('albumen:name'))],
])('the stamp is garbled when %s', async (_, alter) => {
  expect(await media.readMarking(alter())).toBe('garbled');
});

test('an original, or a preview with its XMP removed, has no marking', async () => {
  expect(await media.readMarking(photo)).toBeNull();
  expect(await media.readMarking(edited(preview, '-XMP:all='))).toBeNull();
});
