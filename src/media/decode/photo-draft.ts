import type { Node } from '@xmldom/xmldom';
import sharp from 'sharp';
import type { CaptureTime } from '../../shared/photo.ts';
import { parseCaptureTime } from '../capture-time.ts';
import { heifLayoutOf } from '../read/heif.ts';
import { inspectStill } from '../read/inspect-still.ts';
import { iptcResourceOf } from '../read/jpeg.ts';
import type { MediaFile } from '../read/media-file.ts';
import type { Size } from '../read/still.ts';
import { propertiesAround, RDF } from '../read/xmp.ts';
import { type Draft, ENCODING } from './assemble.ts';
import { patchExif } from './exif-patch.ts';
import { encodedMetadata, openPicture, within } from './picture.ts';
import { exifOf } from './poster-draft.ts';
import { Refusal } from './refusal.ts';

const PHOTOSPHERE = 'http://ns.google.com/photos/1.0/panorama/';
const DUBLIN_CORE = 'http://purl.org/dc/elements/1.1/';
const IPTC = 'http://iptc.org/std/';
const ADOBE = 'http://ns.adobe.com/';
const KEPT_OF_ADOBE = [
  ...['DateTimeOriginal', 'DateTimeDigitized', 'DateCreated', 'CreateDate', 'ModifyDate'],
  ...['Rating', 'Label', 'Headline', 'Credit', 'City', 'State', 'Country', 'hierarchicalSubject'],
];

/** Longer than a phone's screen. */
const LONG_SHAPE = 2.25;
/** A preview of a longer one would be under a fifth of the preview size across, too narrow to read. */
const LONGEST_SHAPE = 18;

/** ITU-T H.273 code points. */
const SRGB_PRIMARIES = [1, 2, 5, 6];
const P3_PRIMARIES = 12;
export const HDR_TRANSFERS = [16, 18];

/** A photo that has neither a date nor EXIF is given `taken`, so that a gallery that never had it can place it. */
export async function draftPhoto(file: MediaFile, edge: number, taken?: CaptureTime): Promise<Draft> {
  if (file.format !== 'jpeg' && file.format !== 'heic') {
    throw new Refusal({ code: 'format-has-no-preview' });
  }
  const { marking, size, orientation, captured, xmpSources } = inspectStill(file);
  if (marking) throw new Refusal({ code: 'already-preview' });
  const properties = keptProperties(xmpSources);

  const longSide = longSideOf(size, edge);
  // Colours are not converted: the pixels stay in their own space, and the profile goes with them.
  const picture = await openPicture(file, size, longSide, { failOn: 'warning', ignoreIcc: true });
  const header = file.format === 'heic' ? sharp(file.read(0, file.size), { unlimited: true }) : picture;
  const { exif, icc, space, pages = 1 } = await header.metadata();
  if (pages > 1) throw new Refusal({ code: 'several-pictures' });
  if (space === 'cmyk') throw new Refusal({ code: 'cmyk' });
  const profile = icc ?? (file.format === 'heic' ? await heicProfile(file) : undefined);
  const { data, info } = await within(picture, longSide)
    .toColourspace(space === 'b-w' ? 'b-w' : 'srgb')
    .jpeg(ENCODING)
    .toBuffer({ resolveWithObject: true });
  const given = taken && !exif && !captured ? parseCaptureTime(taken.takenAt, taken.takenOffset ?? '') : null;
  const tags = given ? await exifOf(given) : exif;
  return {
    jpeg: data,
    exif: tags && patchExif(tags, info, orientation),
    icc: profile,
    iptc: file.format === 'jpeg' ? iptcResourceOf(file) : undefined,
    properties,
    captured: captured ?? given,
    orientation,
  };
}

/** A panorama or a long screenshot keeps as many pixels as the preview of a 4:3 photo. */
export function longSideOf(size: Size | null, edge: number): number {
  const shape = size ? Math.max(size.width / size.height, size.height / size.width) : 1;
  if (shape > LONGEST_SHAPE) throw new Refusal({ code: 'too-long' });
  return shape > LONG_SHAPE ? Math.round(edge * Math.sqrt(shape * 0.75)) : edge;
}

/** The XMP that goes with a preview. Refuses a photosphere, whose viewer needs the rest. */
export function keptProperties(xmpSources: Buffer[]): Node[] {
  if (propertiesAround(xmpSources, PHOTOSPHERE)?.some(({ localName }) => localName === 'ProjectionType')) {
    throw new Refusal({ code: 'photosphere' });
  }
  return propertiesAround(xmpSources.toReversed(), RDF)?.filter(isKept) ?? [];
}

/** Captions, ratings, dates and place. The rest may point at a clip, gain map or depth map that is gone. */
function isKept({ namespaceURI, localName }: Node): boolean {
  if (namespaceURI === DUBLIN_CORE) return localName !== 'format';
  const name = localName ?? '';
  if (namespaceURI?.startsWith(ADOBE)) return name.startsWith('GPS') || KEPT_OF_ADOBE.includes(name);
  return namespaceURI?.startsWith(IPTC) ?? false;
}

/** A HEIC may name its colours by number, where a JPEG needs a profile. */
async function heicProfile(file: MediaFile): Promise<Buffer | undefined> {
  const { colour } = heifLayoutOf(file);
  if (!colour) return undefined;
  const { primaries, transfer } = colour;
  if (HDR_TRANSFERS.includes(transfer) || ![...SRGB_PRIMARIES, P3_PRIMARIES].includes(primaries)) {
    throw new Refusal({ code: 'hdr' });
  }
  if (primaries !== P3_PRIMARIES) return undefined;
  return (await encodedMetadata((carrier) => carrier.withIccProfile('p3'))).icc;
}
