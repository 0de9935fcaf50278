import type { WaitingEdits } from '../../shared/photo.ts';

/** How libraries differ. The engine asks these, and never what kind of library it has. */
export interface Capabilities {
  /** With `sha1`, a version's SHA-256 is unknown until this computer has seen its bytes. */
  checksum: 'sha256' | 'sha1';
  /** Without, pins are only this computer's notes, and keep nothing from being purged. */
  pins: boolean;
  /** Without, only this computer knows which versions are one photo, and what an operation came to. */
  history: boolean;
  waitingEdits: WaitingEdits;
  /** Without, a file is sent and checked whole, and an interrupted upload starts again. */
  blocks: boolean;
  renames: boolean;
  /** Each content is kept once, as a photo that can be in any number of albums. */
  manyAlbums: boolean;
  /** Without, a deletion would be for good, so the library makes none. */
  trash: boolean;
  /** Whether Albumen may empty the trash and set its retention. */
  purges: boolean;
  /** What a person must do about a damaged version; null where sending its bytes again heals it. */
  mendByHand: string | null;
  /** The name of the library's own backup app for phones, which would take previews for new photos. */
  phoneApp: string | null;
}

/** Those of Albumen's own library, on this computer or on a server. */
export const FULL_CAPABILITIES: Capabilities = {
  checksum: 'sha256',
  pins: true,
  history: true,
  waitingEdits: 'version',
  blocks: true,
  renames: true,
  manyAlbums: false,
  trash: true,
  purges: true,
  mendByHand: null,
  phoneApp: null,
};
