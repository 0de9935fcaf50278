import { z } from 'zod';
import type { Link, PhoneRecord } from './phone.ts';

export const phoneName = z
  .string()
  .trim()
  .min(1, 'A phone’s name cannot be empty')
  .max(80, 'A phone’s name has at most 80 characters')
  .regex(/^\P{Cc}*$/u, 'A phone’s name cannot hold control characters');

/** What the library has for a phone from another computer, and this one lacks. */
export interface LinksOffer {
  /** Stands for what was shown. */
  key: string;
  savedAt: number;
  links: Link[];
  exclusions: number;
}

/** What replacing a phone does. */
export interface Handover {
  /** Stands for the pins that end with none in their place. */
  key: string;
  old: PhoneRecord;
  links: number;
  /** Paths of the links that stay behind, being on a card that the new phone lacks. */
  droppedLinks: string[];
  /** Previews that are on the new phone, or in whose place it has some other file. */
  pinned: number;
  /** Previews of which the new phone has no trace. */
  missing: number;
  /** The names of the trashed originals that only those previews keep from being purged. */
  lastCopies: string[];
  /** Folders and cards of the new phone that could not be looked into. */
  unlisted: string[];
  /** An original could be purged for it, or a pin would end on an incomplete listing. */
  needsConsent: boolean;
}
