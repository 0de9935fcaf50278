import type { Sparing } from '../../shared/decisions.ts';
import { AlbumenError, explain, hasCode } from '../../shared/errors.ts';
import { mediaKindOf } from '../../shared/media-kind.ts';
import type { Copy, Version } from '../../shared/photo.ts';
import { type Reason, sentenceOf } from '../../shared/reasons.ts';

type Content = string | Uint8Array;
type Marking = { stamp: { hash: string; name: string }; sealed: boolean } | 'garbled' | null;

/** Reads stamps and compares pictures. */
export interface Decoder {
  readMarking(content: Content): Promise<Marking>;
  compare(
    candidate: { content: Content; name: string },
    original: { content: Content; name: string },
  ): Promise<{ relation: 'same' | 'unrelated' | 'unknown'; degraded: boolean; evidence: Reason }>;
}

export type LendDecoder = <T>(use: (decoder: Decoder) => Promise<T>) => Promise<T>;

/** A library's files, reached from inside it or through a client. */
export interface StoredFiles {
  readonly decoder: Decoder;
  borrow<T>(version: Version, use: (content: Content) => Promise<T>): Promise<T>;
  /** Rejects unless the bytes have just been read back whole. */
  borrowWhole<T>(version: Version, use: (content: Content) => Promise<T>): Promise<T>;
  identityOf(version: Version): Promise<string>;
}

/** A live photo is a degraded copy of the original, or it could not be told whether it is. */
export interface Finding extends Sparing {
  original: Copy;
}

/** Reads a live photo back, and judges it against each original. Those it is no copy of have no finding. */
export function examine(files: StoredFiles, live: Copy, originals: readonly Copy[]): Promise<Finding[]> {
  return files
    .borrowWhole(live.version, async (content) => {
      const marking = await files.decoder.readMarking(content);
      const findings: Finding[] = [];
      for (const original of originals) {
        const sparing = await judge(files, live, content, marking, original).catch((error: unknown) =>
          unreadable('It', error),
        );
        if (sparing) findings.push({ ...sparing, original });
      }
      return findings;
    })
    .catch((error: unknown) => {
      const sparing = unreadable(`${placeOf(live)}, which may have taken its place,`, error);
      return originals.map((original) => ({ ...sparing, original }));
    });
}

async function judge(
  files: StoredFiles,
  live: Copy,
  content: Content,
  marking: Marking,
  original: Copy,
): Promise<Sparing | undefined> {
  const stamped = marking === 'garbled' ? null : marking;
  // Beside a live original, only an exact preview has nothing of its own.
  if (original.version.state === 'current' && !stamped?.sealed) return undefined;
  if (stamped) {
    const { hash, name } = stamped.stamp;
    if ((await files.identityOf(original.version)) !== hash) return undefined;
    return { kind: 'displaced', evidence: `It is stamped as a preview of ${name}.` };
  }
  if (!mayStandFor(live.photo.name, original.photo.name)) return undefined;
  const { relation, degraded, evidence } = await files.borrow(original.version, (fuller) =>
    files.decoder.compare({ content, name: live.photo.name }, { content: fuller, name: original.photo.name }),
  );
  if (degraded) return { kind: 'displaced', evidence: sentenceOf(evidence) };
  if (relation !== 'unknown') return undefined;
  return { kind: 'unchecked', evidence: `It could not be compared with ${placeOf(live)}, which is smaller.` };
}

/** Any still looks degraded beside a video, yet a motion photo's two halves share their name and time. */
function mayStandFor(name: string, originalName: string): boolean {
  const posterName = `${originalName}.jpg`;
  return mediaKindOf(name) === mediaKindOf(originalName) || name === posterName;
}

export function placeOf({ photo }: Copy): string {
  return `${photo.album}/${photo.name}`;
}

/** Throws the error again unless it is about this one file. */
export function unreadable(subject: string, error: unknown): Sparing {
  if (hasCode(error, 'library-unavailable')) throw error;
  const cause = error instanceof AlbumenError ? error.message : explain(error);
  return { kind: 'unchecked', evidence: `${subject} could not be read. ${cause}` };
}
