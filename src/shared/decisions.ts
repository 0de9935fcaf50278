import type { PhoneFile } from './phone.ts';
import type { Copy } from './photo.ts';
import type { Reason } from './reasons.ts';

export const QUARANTINE_KINDS = [
  'mismatch',
  'altered-preview',
  'retagged-preview',
  'degraded',
  'foreign-preview',
  'deleted',
  'refused',
] as const;

export type QuarantineKind = (typeof QUARANTINE_KINDS)[number];

export const QUARANTINE_CHOICES = ['keep', 'retry', 'save', 'restore', 'leave', 'forget'] as const;

export type QuarantineChoice = (typeof QUARANTINE_CHOICES)[number];

export interface QuarantineItem {
  id: string;
  kind: QuarantineKind;
  phoneId: string;
  file: PhoneFile;
  sha256: string;
  /** The library version it relates to, where there is one. */
  versionId: string | null;
  because: Reason;
  /** `because`, as a sentence. */
  evidence: string;
  heldAt: number;
  choices: { choice: QuarantineChoice; label: string; effect: string; needsPhone: boolean }[];
}

/** What became of one of several items in quarantine, in plain words. With a `problem`, it is still there. */
export interface Resolved {
  id: string;
  path: string;
  result: string | null;
  problem: string | null;
}

/** A trashed photo, under the photo's id, or a trashed version of a photo, under the version's. */
export interface TrashItem extends Copy {
  id: string;
  /** Why it is there, in plain words. */
  why: string;
  /** A phone holds only a preview of it. */
  lastCopy: boolean;
}

/** How a version comes back whose photo has another: as that photo's current version, or as a photo of its own. */
export type RestoreAs = 'current' | 'separate';

/** A phone that `count` of some photos have left, with the first one's name. */
export interface FormerPlace {
  phoneId: string;
  phoneName: string;
  count: number;
  name: string;
  folders: string[];
}

/** Why a trashed version is not purged: a degraded copy has its place, or that could not be ruled out. */
export interface Sparing {
  kind: 'displaced' | 'unchecked';
  evidence: string;
}

export type SparedItem = TrashItem & Sparing;

/** What emptying some of the trash would do. Each item is in one list. */
export interface TrashForecast {
  going: TrashItem[];
  lastCopies: TrashItem[];
  displaced: SparedItem[];
  unchecked: SparedItem[];
}

/** What a person has chosen to delete although it would be spared. */
export interface Overrides {
  includeDisplaced?: boolean;
  includeUnchecked?: boolean;
  /** Ends their pins, so that the previews are all that is left of them. */
  includeLastCopies?: boolean;
}

/** A live photo that is really a preview, and the original it displaced. */
export interface RepairPair {
  id: string;
  degraded: Copy;
  original: Copy;
  evidence: string;
}

export interface RepairResult {
  pair: RepairPair;
  /** What was live before, and what is live now as reread from the library. */
  before: { sha256: string; size: number };
  after: { sha256: string; size: number } | null;
  problem: string | null;
}
