import type { Node } from '@xmldom/xmldom';
import { DOMImplementation, XMLSerializer } from '@xmldom/xmldom';
import type { JpegOptions } from 'sharp';
import type { CaptureTime } from '../../shared/photo.ts';
import type { Stamp } from '../media.ts';
import { APP1, APP2, APP13, EXIF_HEADER, PHOTOSHOP_HEADER, XMP_HEADER } from '../read/jpeg.ts';
import { RDF } from '../read/xmp.ts';
import { describeStamp, seal } from '../stamp.ts';
import { Refusal } from './refusal.ts';

/** A preview before it is stamped. */
export interface Draft {
  /** Pixels alone, with no metadata. */
  jpeg: Buffer;
  /** A TIFF structure, with no header before it. */
  exif?: Buffer;
  icc?: Buffer;
  /** A Photoshop resource. */
  iptc?: Buffer;
  /** XMP properties to keep beside the stamp. */
  properties: Node[];
  /** What the finished file must read as. */
  captured: CaptureTime | null;
  orientation: number;
}

export const ENCODING: JpegOptions = { quality: 80 };

const LARGEST_PAYLOAD = 65_533;
const ICC_HEADER = 'ICC_PROFILE\0';
const ICC_PART = LARGEST_PAYLOAD - ICC_HEADER.length - 2;

/**
 * Metadata is spliced in as bytes, since an encoder rewrites what it is given and drops what it does not know.
 * EXIF comes first, as readers expect, and the stamp next, which keeps it near the start.
 */
export function assemble(draft: Draft, stamp: Stamp, picture: string | null): Buffer {
  const bytes = Buffer.concat([
    draft.jpeg.subarray(0, 2),
    ...(draft.exif ? [segment(APP1, EXIF_HEADER, draft.exif)] : []),
    segment(APP1, XMP_HEADER, Buffer.from(packet(describeStamp(stamp, picture), draft.properties))),
    ...(draft.icc ? iccSegments(draft.icc) : []),
    ...(draft.iptc ? [segment(APP13, PHOTOSHOP_HEADER, draft.iptc)] : []),
    draft.jpeg.subarray(2),
  ]);
  seal(bytes);
  return bytes;
}

function segment(marker: number, header: string, body: Buffer): Buffer {
  const length = header.length + body.length;
  if (length > LARGEST_PAYLOAD) throw new Refusal({ code: 'too-much-metadata' });
  return Buffer.concat([
    Buffer.of(0xff, marker, (length + 2) >> 8, length + 2),
    Buffer.from(header, 'latin1'),
    body,
  ]);
}

function iccSegments(icc: Buffer): Buffer[] {
  const count = Math.ceil(icc.length / ICC_PART);
  return Array.from({ length: count }, (_, index) =>
    segment(
      APP2,
      ICC_HEADER + String.fromCharCode(index + 1, count),
      icc.subarray(index * ICC_PART, (index + 1) * ICC_PART),
    ),
  );
}

function packet(stamp: string, properties: Node[]): string {
  return [
    '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>',
    `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="${RDF}">`,
    stamp,
    properties.length > 0 ? describe(properties) : '',
    '</rdf:RDF></x:xmpmeta><?xpacket end="w"?>',
  ].join('');
}

function describe(properties: Node[]): string {
  const document = new DOMImplementation().createDocument(null, '');
  const description = document.createElementNS(RDF, 'rdf:Description');
  description.setAttributeNS(RDF, 'rdf:about', '');
  for (const property of properties) {
    if (property.nodeType === property.ELEMENT_NODE)
      description.appendChild(document.importNode(property, true));
    else description.setAttributeNS(property.namespaceURI, property.nodeName, property.nodeValue ?? '');
  }
  return new XMLSerializer().serializeToString(description);
}
