import type { WaitingEdits } from '../../shared/photo.ts';

/** How libraries differ, beyond their optional methods. The engine never asks which kind it has. */
export interface Capabilities {
  /** Without, pins are recorded only on this computer, and keep nothing from being purged. */
  pins: boolean;
  /** Without, only this computer knows which versions are one photo, and what an operation came to. */
  history: boolean;
  waitingEdits: WaitingEdits;
  /** Without, a file is sent and checked whole, and an interrupted upload starts again. */
  blocks: boolean;
  renames: boolean;
  /** Without, a deletion would be for good, so the library makes none. */
  trash: boolean;
  /** Whether Albumen may empty the trash and set its retention. */
  purges: boolean;
  /** Whether an upload can be marked as a favourite. */
  favourites: boolean;
  /** Whether it keeps sidecars with their photos, and apart from them. */
  sidecars: boolean;
  /** What a person must do about a damaged version; null where sending its bytes again heals it. */
  mendByHand: string | null;
  /** The name of the library's own backup app for phones, which would take previews for new photos. */
  phoneApp: string | null;
  /** `stage` hashes the bytes it is given, in this process, so the caller need not. */
  hashesWhileStaging: boolean;
  /** `borrow` lends a file that it has just fetched by `read`, so hashing that file is a read-back. */
  lendsDownloads: boolean;
}

/** Those of Albumen's own library, on this computer or on a server. */
export const FULL_CAPABILITIES: Capabilities = {
  pins: true,
  history: true,
  waitingEdits: 'version',
  blocks: true,
  renames: true,
  trash: true,
  purges: true,
  favourites: false,
  sidecars: true,
  mendByHand: null,
  phoneApp: null,
  hashesWhileStaging: false,
  lendsDownloads: false,
};
