import { z } from 'zod';
import type { FolderReport } from '../albums-folder.ts';
import type { FormerPlace, QuarantineItem, RepairResult } from '../decisions.ts';
import { QUARANTINE_CHOICES } from '../decisions.ts';
import {
  EDIT_ANSWERS,
  type UnapprovedState,
  type Version,
  type VersionState,
  type WaitingEdits,
} from '../photo.ts';
import type { Tally } from './call.ts';
import { call, id, nothing, type Page, paging, ranges } from './call.ts';
import { chosenPhotos } from './photos.ts';

/** One of the pictures being compared: a library version, or a phone's file. */
export interface Side extends Pick<Version, 'size' | 'width' | 'height' | 'mtime'> {
  picture: string | null;
  name: string;
}

export interface VersionSide extends Side, Omit<Version, 'pins'> {
  /** A phone holds only a preview of it, so when it is replaced it stays in the photo's history. */
  pinned: boolean;
}

/**
 * Every row's `key` stands for what the row shows, and a list's for all of its rows in order. An answer
 * names what was on screen by key, so it is refused as `stale` rather than applied to something unseen.
 */
export interface Row {
  key: string;
  album: string;
  name: string;
}

const oneRow = z.strictObject({ key: id });
const chosen = z.union([oneRow, z.strictObject({ listKey: id, ranges })]);

export type Chosen = z.infer<typeof chosen>;

export interface ListView {
  listKey: string;
  count: number;
}

/** How a piece of bulk work went. `problems` holds the first few of `failed`. */
export interface Report {
  done: number;
  failed: number;
  problems: { name: string; reason: string }[];
}

export interface ReplacementRow extends Row {
  phoneName: string;
  /** The library has moved on from the version that was edited, so replacing makes a conflict. */
  conflicts: boolean;
  /** A sentence on what the edit would not take over, if anything. */
  leftBehind: string | null;
  /** The old version stays in the history, and does not go to the trash. */
  keepsOld: boolean;
  /** The library has the edit's bytes. */
  stored: boolean;
  /** The library's current version. */
  old: VersionSide;
  edit: Side;
}

export interface ReplacementsView extends ListView {
  waitingEdits: WaitingEdits;
}

const inState = z.object({ state: z.enum<UnapprovedState[]>(['waiting', 'declined']) });

/** `reopen` undoes `decline`. */
const replacementAnswer = z.enum(['accept', 'keepBoth', 'decline', 'reopen']);

export type ReplacementAnswer = z.infer<typeof replacementAnswer>;

export const heldAnswer = z.object({ path: id, answer: z.enum(['keep', 'set-aside']) });

export interface ConflictRow extends Row {
  rivals: [current: VersionSide, ...VersionSide[]];
}

export interface NumberedVersion {
  /** From 1, oldest first. */
  number: number;
  version: VersionSide;
}

export interface VersionRow extends Row, NumberedVersion {
  /** Null for a photo in the trash. */
  current: NumberedVersion | null;
  /** A phone holds only a preview of some version of the photo. */
  previewed: boolean;
  /** Reverting sends the current version to the trash. */
  revertTrashes: boolean;
}

export interface QuarantineRow
  extends Row,
    Pick<QuarantineItem, 'kind' | 'phoneId' | 'evidence' | 'choices'> {
  held: Side;
  /** The library version it relates to, where its bytes are still there. */
  related: VersionSide | null;
}

export interface TrashRow extends Row {
  why: string;
  lastCopy: boolean;
  version: VersionSide;
}

/** A count of files, with the names of the first few. */
export interface Some extends Tally {
  names: string[];
}

/** Trashed originals that are on no connected phone, and those of them whose file on a phone has changed. */
export type LastOriginals = Record<'all' | 'changed', Some>;

export interface Forecast {
  going: Some;
  /** Last copies. They go only if asked for. */
  spared: Some;
  /** Originals that Repair could put back. They go only if asked for. */
  displaced: Some;
  /** What may be the last good copy, with the evidence for the first. They too go only if asked for. */
  unchecked: Some & { evidence: string };
}

export interface LastCopies extends ListView {
  names: string[];
  /** The earliest expiry date, in a library that cannot pin. */
  expiresAt: number | null;
}

export interface RestoreReport extends Report {
  /** The last that came back, with the hash of its bytes as reread. */
  last: { album: string; name: string; sha256: string } | null;
  photoIds: string[];
}

export interface RepairRow extends Row {
  evidence: string;
  degraded: VersionSide;
  original: VersionSide;
  originalAlbum: string;
  result: Omit<RepairResult, 'pair'> | null;
}

export interface DamageRow {
  album: string;
  name: string;
  size: number;
  state: VersionState;
  /** `damaged` until mending has been tried. */
  outcome: 'damaged' | 'mended' | 'failed';
  reason: string;
}

export interface RepairView {
  doing: 'finding' | 'checking' | 'mending' | 'repairing' | null;
  /** The last time that Repair reread every file. Null if it has not, or was stopped. */
  checked: (Tally & { at: number }) | null;
  /** Includes damage that anything else has come across. */
  damage: { mended: number; failed: number; untried: number };
  /** Null until a search has ended. */
  found: (ListView & { healed: number; failed: number; unchecked: number }) | null;
}

const which = z.enum(['held', 'left-out']);

export type Which = z.infer<typeof which>;

const page = z.object(paging);
const searching = z.object({ search: z.string().max(500) });
const inTrash = searching.extend({ chosen });

export type InTrash = z.infer<typeof inTrash>;

const quarantineAnswer = oneRow.extend({ choice: z.enum(QUARANTINE_CHOICES) });

export const decisionCalls = {
  'replacements.view': call(inState).returns<ReplacementsView>(),
  'replacements.list': call(inState.extend(paging)).returns<Page<ReplacementRow>>(),
  /** Resolves when the runs have ended. `conflicts` counts those of `done` that met a rival edit. */
  'replacements.answer': call(inState.extend({ chosen, answer: replacementAnswer })).returns<
    Report & { conflicts: number }
  >(),
  /** Stores what was saved or added under `Albums/`, and says what is left there. */
  'replacements.folder': call(nothing).returns<FolderReport>(),
  'replacements.answerMoves': call(
    z.object({ approve: z.boolean(), only: z.array(z.object({ from: id, to: id })) }),
  ).returns<void>(),
  'replacements.answerHeld': call(heldAnswer).returns<void>(),
  /** The pixels of an edit or of a held file, which only the phone has. */
  'replacements.measure': call(oneRow).returns<Pick<Side, 'width' | 'height'>>(),
  'quarantine.measure': call(oneRow).returns<Pick<Side, 'width' | 'height'>>(),

  /** Newest first. */
  'versions.list': call(page.extend({ photoId: id })).returns<Page<VersionRow>>(),
  'versions.answer': call(z.object({ versionId: id, answer: z.enum(EDIT_ANSWERS) })).returns<VersionState>(),
  'versions.revert': call(z.object({ versionId: id })).returns<void>(),

  'conflicts.list': call(page).returns<Page<ConflictRow>>(),
  /** `keep` is a version's id, or `both`. */
  'conflicts.resolve': call(oneRow.extend({ keep: id })).returns<void>(),

  'quarantine.list': call(page.extend({ which })).returns<Page<QuarantineRow>>(),
  /** Returns what happened, in plain words. */
  'quarantine.resolve': call(quarantineAnswer).returns<string>(),
  /** The waiting files of the same phone and kind as this one, itself included. */
  'quarantine.alike': call(oneRow).returns<ListView>(),
  /** `problem` is that of the first that failed. */
  'quarantine.resolveAlike': call(quarantineAnswer.extend({ listKey: id })).returns<{
    done: number;
    failed: number;
    problem: string | null;
  }>(),

  'trash.view': call(searching).returns<
    ListView & { size: number; retention: number | null; purges: boolean }
  >(),
  'trash.list': call(searching.extend(paging)).returns<Page<TrashRow>>(),
  /** Returns the raw file, still or clip that was taken with it, which stays. */
  'trash.put': call(z.object({ photoId: id })).returns<{ id: string; album: string; name: string }[]>(),
  /** Without `as`, nothing is restored if some are `versions` of photos that have another. */
  'trash.restore': call(inTrash.extend({ as: z.enum(['current', 'separate']).optional() })).returns<
    RestoreReport | { versions: Some }
  >(),
  'trash.formerPlaces': call(chosenPhotos).returns<FormerPlace[]>(),
  /** What `trash.empty` would do with the same input. It reads and compares files, so it can be slow. */
  'trash.forecast': call(inTrash).returns<Forecast & { lastOriginals: LastOriginals }>(),
  'trash.empty': call(
    inTrash.extend({
      includeDisplaced: z.boolean().default(false),
      includeUnchecked: z.boolean().default(false),
      includeLastCopies: z.boolean().default(false),
    }),
  ).returns<{
    purged: number;
    freed: number;
    spared: number;
    displaced: number;
    unchecked: number;
  }>(),
  /** The forecast for what is past its expiry date. */
  'trash.overdue': call(nothing).returns<Forecast>(),
  'trash.lastCopies': call(nothing).returns<LastCopies>(),
  'trash.restoreLastCopies': call(chosen).returns<RestoreReport>(),

  'repair.view': call(nothing).returns<RepairView>(),
  'repair.list': call(page).returns<Page<RepairRow>>(),
  'repair.damaged': call(page).returns<Page<DamageRow>>(),
  /** Looks for degraded copies, then rereads every file. */
  'repair.find': call(nothing).returns<void>(),
  /** All that is damaged or missing. */
  'repair.mend': call(nothing).returns<void>(),
  'repair.progress': call(nothing).returns<{ done: number; total: number }>(),
  'repair.stop': call(nothing).returns<void>(),
  /** Pairs that are already healed are passed over. */
  'repair.apply': call(chosen).returns<void>(),
};
