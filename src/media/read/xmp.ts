import { inflateSync } from 'node:zlib';
import { DOMParser, type Element, type Node } from '@xmldom/xmldom';
import { attempt } from '../../shared/attempt.ts';
import { parseWrittenTime, type WrittenTime } from '../capture-time.ts';
import { APP1, payloadsOf } from './jpeg.ts';
import type { MediaFile } from './media-file.ts';

export const RDF = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#';

const EXTENSION_HEADER = 'http://ns.adobe.com/xmp/extension/\0';
/** After its header, each part of a JPEG's extended XMP has a digest, a length and an offset. */
const EXTENSION_PREAMBLE = 40;
export const LARGEST_PACKET = 4 * 1024 * 1024;

/** Runs of bytes in which a file's XMP stands as plain text, if it has any. */
export function xmpSourcesOf(file: MediaFile, metadata: Buffer): Buffer[] {
  if (file.format === 'png') return [...compressedPngXmp(metadata), metadata];
  if (file.format !== 'jpeg') return [metadata];
  const parts = payloadsOf(file, APP1, EXTENSION_HEADER).map((part) => part.subarray(EXTENSION_PREAMBLE));
  return [Buffer.concat(parts), metadata];
}

/** The top-level properties, attributes and elements alike, of the first packet that holds `text`. */
export function propertiesAround(sources: Buffer[], text: string): Node[] | null {
  const source = sources.find((each) => each.includes(text));
  if (!source) return null;
  const at = source.indexOf(text);
  for (const root of ['x:xmpmeta', 'rdf:RDF']) {
    const start = source.lastIndexOf(`<${root}`, at);
    const end = source.indexOf(`</${root}>`, at);
    if (start >= 0 && end >= 0 && end - start < LARGEST_PACKET) {
      return propertiesOf(`${source.toString('utf8', start, end)}</${root}>`);
    }
  }
  return [];
}

/** XMP may give only a month or a year, which is read as its first day. */
export function xmpTime(sources: Buffer[], name: string): WrittenTime | null {
  const property = propertiesAround(sources, `:${name}`)?.find(({ localName }) => localName === name);
  const text = property?.textContent?.trim() ?? '';
  return parseWrittenTime(/^\d{4}(-\d\d)?$/.test(text) ? `${text}-01-01`.slice(0, 10) : text);
}

function propertiesOf(packet: string): Node[] {
  try {
    const document = new DOMParser({ onError: () => {} }).parseFromString(packet, 'text/xml');
    return [...document.getElementsByTagNameNS(RDF, 'Description')]
      .filter((description: Element) => description.parentNode?.localName === 'RDF')
      .flatMap((description) => [...description.attributes, ...description.childNodes]);
  } catch {
    return [];
  }
}

function compressedPngXmp(png: Buffer): Buffer[] {
  const packets: Buffer[] = [];
  for (let at = 8; at + 12 <= png.length; at += 12 + png.readUInt32BE(at)) {
    const start = png.toString('latin1', at + 4, at + 64);
    const [preamble] =
      /^(?:iTXtXML:com\.adobe\.xmp\0\W\0[^\0]*\0[^\0]*\0|zTXt(?:XML:com\.adobe\.xmp|Raw profile type xmp)\0\0)/.exec(
        start,
      ) ?? [];
    const text = preamble && inflated(png.subarray(at + 4 + preamble.length, at + 8 + png.readUInt32BE(at)));
    if (!text) continue;
    // ImageMagick writes a name, a length, and then lines of hexadecimal.
    const hex = /^\s*xmp\s+\d+\s(.*)/s.exec(text.toString('latin1'))?.[1];
    packets.push(hex ? Buffer.from(hex.replace(/\s/g, ''), 'hex') : text);
  }
  return packets;
}

function inflated(bytes: Buffer): Buffer | null {
  return attempt(() => inflateSync(bytes, { maxOutputLength: LARGEST_PACKET })) ?? null;
}
