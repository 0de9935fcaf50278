import { hash } from 'node:crypto';
import type { Content, Marking, Media, Stamp } from '../../src/media/media.ts';

// Toy photos are a line of text and some padding, so that a simulation can make millions of them.

export const FULL_DETAIL = 4000;
const PREVIEW_DETAIL = 1000;
const PICTURE = /picture=(\d+) detail=(\d+) edit=(\d+)/;
const RATING = /\nrating=\d+$/;
const STAMPED = /^stamp=(.*)\nseal=(\w+)\n([\s\S]*)$/;

function textOf(content: Content) {
  return Buffer.from(content as Uint8Array).toString();
}

export function toyPhoto(picture: number, size = 600, detail = FULL_DETAIL, edit = 0) {
  return Buffer.from(
    `picture=${picture} detail=${detail} edit=${String(edit).padStart(4, '0')}\n`.padEnd(size, '.'),
  );
}

/** What an editor does: another picture of the same length, with any stamp kept. */
export function toyEdit(bytes: Uint8Array, edit: number) {
  return Buffer.from(textOf(bytes).replace(/edit=\d+/, `edit=${String(edit).padStart(4, '0')}`));
}

/** What a gallery does when a photo is rated. */
export function toyRated(bytes: Uint8Array, rating: number) {
  return Buffer.from(`${textOf(bytes).replace(RATING, '')}\nrating=${rating}`);
}

export function withoutStamp(bytes: Uint8Array) {
  return Buffer.from(STAMPED.exec(textOf(bytes))?.[3] ?? bytes);
}

export function shrunk(bytes: Uint8Array) {
  const { picture = 0, edit = 0 } = decode(bytes) ?? {};
  return toyPhoto(picture, 40, PREVIEW_DETAIL, edit);
}

/** What a phone hands over MTP in place of every other picture: the same one, in other bytes. */
export function toyConverted(bytes: Uint8Array) {
  const text = textOf(bytes);
  const converts =
    (decode(bytes)?.picture ?? 1) % 2 === 0 && !STAMPED.test(text) && !text.includes('converted');
  return converts ? Buffer.from(`${text} converted`) : undefined;
}

export function toyPreview(original: Uint8Array, stamp: Stamp) {
  const [json, body] = [JSON.stringify(stamp), textOf(shrunk(original))];
  return Buffer.from(`stamp=${json}\nseal=${hash('sha1', json + body)}\n${body}`);
}

export function decode(content: Content) {
  const [, picture, detail, edit] = PICTURE.exec(textOf(content))?.map(Number) ?? [];
  return picture === undefined ? undefined : { picture, detail, edit };
}

function markingOf(content: Content): Marking {
  const [, json, seal, body] = STAMPED.exec(textOf(content)) ?? [];
  if (!json) return null;
  try {
    return { stamp: JSON.parse(json), sealed: seal === hash('sha1', json + body) };
  } catch {
    return 'garbled';
  }
}

/** `onPreview` hears of every preview made. */
export function toyMedia(onPreview?: (bytes: Uint8Array, stamp: Stamp) => void): Media {
  return {
    makesPosters: true,
    readMarking: async (content) => markingOf(content),
    async inspect(content) {
      const detail = decode(content)?.detail ?? null;
      return { captured: null, width: detail, height: detail, marking: markingOf(content) };
    },
    async preview(content, stamp) {
      if (!decode(content)) return { made: false, reason: { code: 'undecodable' } };
      if (markingOf(content)) return { made: false, reason: { code: 'already-preview' } };
      const bytes = toyPreview(content as Uint8Array, stamp);
      if (bytes.length >= content.length) return { made: false, reason: { code: 'already-small' } };
      onPreview?.(bytes, stamp);
      return { made: true, bytes };
    },
    async compare(candidate, original) {
      const [now, before] = [decode(candidate.content), decode(original.content)];
      const degraded =
        !!before && (!now || (now.picture === before.picture && now.detail * 2 <= before.detail));
      const relation = !now || !before ? 'unknown' : now.picture === before.picture ? 'same' : 'unrelated';
      return {
        relation,
        degraded,
        evidence: { code: degraded ? 'copy-overcompressed' : 'nothing-found' },
      };
    },
    async keepsPicture(preview) {
      const marking = markingOf(Buffer.from(textOf(preview).replace(RATING, '')));
      return marking !== null && marking !== 'garbled' && marking.sealed;
    },
    thumbnail: async () => null,
    close: async () => {},
  };
}
