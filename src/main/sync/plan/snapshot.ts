import type { Album, PhoneFile } from '../../../shared/phone.ts';
import type { CaptureTime, Photo, Version } from '../../../shared/photo.ts';
import type { Left, Unworded } from '../../../shared/plan.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Asset, CachedHash, Hold } from '../../db/schema.ts';
import type { Capabilities } from '../capabilities.ts';
import type { Catalogue } from '../catalogue.ts';
import type { ChosenKinds } from '../kinds.ts';
import type { WholeListing } from '../phone.ts';
import type { Trials } from './estimate.ts';
import type { Exclusions } from './exclusions.ts';

export type Fingerprint = Pick<CachedHash, 'sha256' | 'marking' | 'comparison'>;

/** The fingerprint of an unchanged file. It is a preview if its identity is not its own hash. */
export interface UnchangedContent extends Fingerprint {
  identity: string;
  photoId: string;
}

export function unchangedContentOf({
  unchangedVersion,
  fingerprint,
}: Partial<ScannedFile>): UnchangedContent | undefined {
  return unchangedVersion ? (fingerprint as UnchangedContent) : undefined;
}

export interface ScannedFile {
  file: PhoneFile;
  /** It had not changed within seconds of the scan. */
  trusted: boolean;
  /** Null for a file that resembles nothing known, or that is waiting. */
  fingerprint: Fingerprint | null;
  /** From its metadata, where a keep rule needs that before the library has it. */
  captured?: CaptureTime;
  /** The version that MTP gave for this very file, with other bytes. */
  completes?: Version;
  /** Why it cannot be classified yet. */
  waiting: Reason | null;
  /**
   * The library version of a file that is as it was when a plan found it settled, and that this plan has no
   * use for. It is not classified, and its asset is left out of the index's snapshot.
   */
  unchangedVersion: string | null;
}

export interface ScannedAlbum {
  album: Album;
  /** Why it has no completed listing. */
  unlisted: string | null;
  /** False only for a folder known not to exist. */
  exists: boolean;
  files: ScannedFile[];
  /** Absent if it has none. */
  sidecars?: ScannedFile[];
  /** Entries that exist, but are not photos or videos that can be looked at. */
  left: Unworded<Left>[];
}

/** The phone outside its linked albums. `unlisted` takes in the cards that are absent. */
export interface Outside extends Omit<WholeListing, 'files'> {
  files: ScannedFile[];
}

export interface PhoneSnapshot {
  id: string;
  albums: ScannedAlbum[];
  /** Only a sync looks there. */
  outside: Outside | null;
  /** Content that left a scanned album and was found in some other folder. */
  elsewhere: ReadonlySet<string>;
  /** Null if the gallery gave no clear answer. */
  favourites: ReadonlySet<string> | null;
  /** It may not show every file, so its listings prove none deleted. */
  overMtp?: boolean;
}

/** What the index says of one phone. */
export interface IndexSnapshot {
  /** In path order, without those of unchanged files. */
  assets: readonly Asset[];
  /** Ids of the photos that no unchanged file stands on, and whose records contain `text`. Absent if no file is unchanged. */
  otherPhotos?(text?: string): string[];
  holds: readonly Hold[];
  exclusions: Exclusions;
  deletions: ReadonlySet<string>;
  onOtherPhones: ReadonlySet<string>;
  /** The albums in which their files stand on a photo. */
  albumsOnOtherPhones(photo: Photo): string[];
  /** Paths with an upload or replacement still open. */
  openJobs: ReadonlySet<string>;
  /** By version id: why it gave no preview when one was to be sent. */
  previewRefusals?: ReadonlyMap<string, Reason>;
}

/** A target of free space, in bytes. */
export interface Room {
  target: number;
  /** By volume, for those with a listed album. Null where it could not be read. */
  free: ReadonlyMap<string, number | null>;
}

export interface Snapshots {
  room?: Room;
  trials?: Trials;
  /** Of the albums that may be freed: those that Syncthing shares, each with the top of its share. */
  shared?: ReadonlyMap<string, string>;
  phone: PhoneSnapshot;
  index: IndexSnapshot;
  library: Catalogue;
  capabilities: Capabilities;
  /** Whether the library can `join` a photo to several albums. */
  manyAlbums: boolean;
  /** Milliseconds since the epoch. */
  now: number;
  previewEdge: number;
  kinds: ChosenKinds;
  makesPosters: boolean;
}
