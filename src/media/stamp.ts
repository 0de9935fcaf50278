import { createHash } from 'node:crypto';
import type { Marking, Stamp } from './media.ts';
import type { MediaFile } from './read/media-file.ts';
import { propertiesAround } from './read/xmp.ts';

// The format is in docs/reference/previews.md. Previews outlive releases, so it may gain fields but never change one.

const NAMESPACE = 'urn:albumen:stamp/';
const VERSION = 1;
const BLANK_SEAL = '0'.repeat(64);
/** Larger than any preview, so a huge file that quotes a stamp is not hashed. */
const LARGEST_SEALED = 64 * 1024 * 1024;

/** Each field, with what it must look like once unescaped. */
const FIELDS: Record<keyof Stamp, RegExp> = {
  library: /^/,
  album: /^/,
  photo: /^/,
  hash: /^[0-9a-f]{64}$/,
  name: /./s,
  mtime: /^-?\d+(\.\d+)?$/,
  phone: /^/,
  mode: /^(backup|move|mirror)$/,
  asset: /^/,
  origin: /^(phone|download)$/,
};

/** An `rdf:Description` with a blank seal, for `seal` to fill in once the file is complete. */
export function describeStamp(stamp: Stamp, picture: string | null): string {
  const fields = Object.keys(FIELDS).map((key) => [key, escapeText(String(stamp[key as keyof Stamp]))]);
  const attributes = [['version', VERSION], ['seal', BLANK_SEAL], ...fields, ['picture', picture ?? '']].map(
    ([key, value]) => ` albumen:${key}="${value}"`,
  );
  return `<rdf:Description rdf:about="" xmlns:albumen="${NAMESPACE}"${attributes.join('')}/>`;
}

/** Writes the SHA-256 of the whole file over its blank seal. */
export function seal(preview: Buffer): void {
  const at = preview.indexOf(BLANK_SEAL, preview.indexOf(NAMESPACE));
  preview.write(createHash('sha256').update(preview).digest('hex'), at, 'latin1');
}

export function markingOf(file: MediaFile, xmpSources: Buffer[]): Marking {
  const properties = propertiesAround(xmpSources, NAMESPACE);
  if (!properties) return null;
  const values = new Map(
    properties
      .filter((property) => property.namespaceURI === NAMESPACE)
      .map((property) => [property.localName, unescapeText(property.textContent?.trim() ?? '')]),
  );
  const legible = Object.entries({ ...FIELDS, version: /^[1-9]\d*$/ }).every(([key, shape]) => {
    const value = values.get(key);
    return value !== undefined && shape.test(value);
  });
  if (!legible) return 'garbled';
  const fields = Object.fromEntries(Object.keys(FIELDS).map((key) => [key, values.get(key)]));
  return {
    stamp: { ...fields, mtime: Number(fields.mtime) } as Stamp,
    sealed: isSealed(file, values.get('seal')),
  };
}

/** The digest of a preview's picture data as it was made. Empty if the stamp has none. */
export function stampedPicture(xmpSources: Buffer[]): string {
  const property = propertiesAround(xmpSources, NAMESPACE)?.find(
    ({ namespaceURI, localName }) => namespaceURI === NAMESPACE && localName === 'picture',
  );
  return property?.textContent?.trim() ?? '';
}

function isSealed(file: MediaFile, claimed = ''): boolean {
  const at = file.head.indexOf(claimed);
  if (claimed.length !== BLANK_SEAL.length || at < 0 || file.size > LARGEST_SEALED) return false;
  const rest = file.read(at + claimed.length, file.size);
  return (
    createHash('sha256').update(file.head.subarray(0, at)).update(BLANK_SEAL).update(rest).digest('hex') ===
    claimed
  );
}

/** XML cannot hold control characters, and editors fold spaces, so only plain ASCII is left as it is. */
function escapeText(text: string): string {
  return text.replace(
    /[^\w.,:/@+() -]|^ | $|(?<= ) /g,
    (unit) => `%u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function unescapeText(text: string): string {
  return text.replace(/%u([0-9a-f]{4})/g, (_, unit: string) =>
    String.fromCharCode(Number.parseInt(unit, 16)),
  );
}
