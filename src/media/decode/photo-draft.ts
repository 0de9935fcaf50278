import type { Node } from '@xmldom/xmldom';
import sharp from 'sharp';
import { heifLayoutOf } from '../read/heif.ts';
import { inspectStill } from '../read/inspect-still.ts';
import type { MediaFile } from '../read/media-file.ts';
import { XMP_DATES } from '../read/still.ts';
import { propertiesAround, RDF } from '../read/xmp.ts';
import { type Draft, ENCODING } from './assemble.ts';
import { patchExif } from './exif-patch.ts';
import { encodedMetadata, openPicture, within } from './picture.ts';
import { Refusal } from './refusal.ts';

const PHOTOSPHERE = 'http://ns.google.com/photos/1.0/panorama/';
const DUBLIN_CORE = 'http://purl.org/dc/elements/1.1/';

/** ITU-T H.273 code points. */
const SRGB_PRIMARIES = [1, 2, 5, 6];
const P3_PRIMARIES = 12;
const HDR_TRANSFERS = [16, 18];

export async function draftPhoto(file: MediaFile, edge: number): Promise<Draft> {
  if (file.format !== 'jpeg' && file.format !== 'heic') {
    throw new Refusal({ code: 'format-has-no-preview' });
  }
  const { marking, size, orientation, captured, xmpSources } = inspectStill(file);
  if (marking) throw new Refusal({ code: 'already-preview' });
  if (propertiesAround(xmpSources, PHOTOSPHERE)?.some(({ localName }) => localName === 'ProjectionType')) {
    throw new Refusal({ code: 'photosphere' });
  }

  // Colours are not converted: the pixels stay in their own space, and the profile goes with them.
  const picture = await openPicture(file, size, { failOn: 'warning', ignoreIcc: true });
  const header = file.format === 'heic' ? sharp(file.read(0, file.size)) : picture;
  const { exif, icc, space, pages = 1 } = await header.metadata();
  if (pages > 1) throw new Refusal({ code: 'several-pictures' });
  if (space === 'cmyk') throw new Refusal({ code: 'cmyk' });
  const profile = icc ?? (file.format === 'heic' ? await heicProfile(file) : undefined);
  const { data, info } = await within(picture, edge)
    .toColourspace(space === 'b-w' ? 'b-w' : 'srgb')
    .jpeg(ENCODING)
    .toBuffer({ resolveWithObject: true });
  return {
    jpeg: data,
    exif: exif && patchExif(exif, info, orientation),
    icc: profile,
    properties: propertiesAround(xmpSources.toReversed(), RDF)?.filter(isKept) ?? [],
    captured,
    orientation,
  };
}

/** Captions, ratings, dates and place. The rest may point at a clip, gain map or depth map that is gone. */
function isKept({ namespaceURI, localName }: Node): boolean {
  if (namespaceURI === DUBLIN_CORE) return localName !== 'format';
  const name = localName ?? '';
  const isAdobe = namespaceURI?.startsWith('http://ns.adobe.com/') ?? false;
  return isAdobe && (name.startsWith('GPS') || [...XMP_DATES, 'Rating', 'Label'].includes(name));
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
