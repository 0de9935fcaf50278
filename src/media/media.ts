import type { Mode } from '../shared/phone.ts';
import type { CaptureTime } from '../shared/photo.ts';
import type { Reason } from '../shared/reasons.ts';

/** A file on this computer, whose path says nothing of its format, or the bytes themselves. */
export type Content = string | Uint8Array;

/** XMP inside a preview, tying it to its original. */
export interface Stamp {
  library: string;
  album: string;
  photo: string;
  /** The original's SHA-256, name and mtime. */
  hash: string;
  name: string;
  mtime: number;
  phone: string;
  mode: Mode;
  asset: string;
  origin: 'phone' | 'download';
}

/**
 * The stamp found in a file, if any. `garbled` if it has Albumen's mark but no readable stamp.
 * A scan adds `retagged`: whether a preview that was changed has only had its metadata changed.
 */
export type Marking = { stamp: Stamp; sealed: boolean; retagged?: boolean } | 'garbled' | null;

/** A preview's stamp ends within this many bytes of its start. */
export const STAMP_REACH = 128 * 1024;

/** When a file was taken, as far as it says. */
export interface Dating {
  /** Null if its metadata has no date. Its name may have supplied the zone or the hour. */
  captured: CaptureTime | null;
  /** It is only a day, the last change, or a time in a guessed zone. An edit keeps its photo's date instead. */
  approximate?: true;
  /** A video's clock or a photo's GPS time, in UTC milliseconds. */
  instant?: number;
  /** Nothing gave the zone, so `captured` is `instant` in this computer's. */
  zoneUnknown?: true;
}

export interface Facts extends Dating {
  /** Upright pixels. */
  width: number | null;
  height: number | null;
  /** `sealed` only if every byte is as Albumen wrote it, so never for the start of a file alone. */
  marking: Marking;
}

export type PreviewResult =
  | { made: true; bytes: Uint8Array }
  /** No faithful preview, or no real saving. */
  | { made: false; reason: Reason };

export interface Comparison {
  /** `same`: one is the other, edited or not. `unknown`: there is no decoding them, or too little to go by. */
  relation: 'same' | 'unrelated' | 'unknown';
  /** The candidate is broken, or has far less detail. Never true of an unrelated one. */
  degraded: boolean;
  evidence: Reason;
}

/** Reads and decodes photos and videos. Unreadable content gives a result, never an error. */
export interface Media {
  /** False without ffmpeg. */
  readonly makesPosters: boolean;

  inspect(content: Content, name: string): Promise<Facts>;

  /** Only the marking, of a whole file or of its first `STAMP_REACH` bytes. */
  readMarking(content: Content): Promise<Marking>;

  /**
   * A stamped, sealed JPEG of a photo, screenshot, raw file or video, decoded and read back before it is returned.
   * `taken` is the library's date, which a poster takes if it has a zone, and a downloaded photo if it has none.
   */
  preview(content: Content, stamp: Stamp, edge: number, taken?: CaptureTime): Promise<PreviewResult>;

  /** Whether `candidate` shows what `original` does, and is fit to replace it. Names give the formats. */
  compare(candidate: NamedContent, original: NamedContent): Promise<Comparison>;

  /**
   * Whether a changed preview's picture data is, to the byte, what Albumen wrote. The first release's stamps
   * cannot tell, so that is `unknown` unless the `original` is given, to make the preview again from.
   */
  keepsPicture(preview: Content, original?: NamedContent): Promise<boolean | 'unknown'>;

  /** An upright JPEG within `edge` pixels, or null where there is no decoder. */
  thumbnail(content: Content, name: string, edge: number): Promise<Uint8Array | null>;

  close(): Promise<void>;
}

export interface NamedContent {
  content: Content;
  name: string;
}
