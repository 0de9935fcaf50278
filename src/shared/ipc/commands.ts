import { z } from 'zod';
import type { FolderReport } from '../albums-folder.ts';
import type { AlbumsMode } from '../albums-mode.ts';
import type { ArchiveEntry, ArchiveState, Recovered, Scanned } from '../archives.ts';
import type { AlbumNode } from '../arranging.ts';
import type { UpdatedCopy } from '../copies.ts';
import type { Exclusion, GapRow } from '../coverage.ts';
import type {
  QuarantineItem,
  RepairPair,
  RepairResult,
  Resolved,
  SparedItem,
  TrashItem,
} from '../decisions.ts';
import type { EmptiedTrash, Verification, Verified } from '../library.ts';
import type { Mending } from '../mending.ts';
import type { Album, AlbumSummary, Connections, Link, PhoneInfo, PhoneRecord, PhoneState } from '../phone.ts';
import type { PhoneReport } from '../phone-test.ts';
import { type Copy, EDIT_ANSWERS, type Photo } from '../photo.ts';
import type { Left, PlannedAction, Warning } from '../plan.ts';
import type { Handover, LinksOffer } from '../profile.ts';
import type { Rebuilt } from '../rebuilt.ts';
import type { JobReport, Progress, Summary } from '../run.ts';
import type { Settings } from '../settings.ts';
import type { Place, Status } from '../status.ts';
import type { ArchiveDetails } from './archives.ts';
import { type Call, call, nothing } from './call.ts';
import type { Contract } from './contract.ts';
import { type AddedCopy, copySecret, type Places } from './copies.ts';
import { heldAnswer, type LastOriginals } from './decisions.ts';
import type { CopiedOriginals, Problem } from './library.ts';
import { linkOptions } from './phones.ts';

/** What a person typed. The service says what is wrong with it better than a schema can. */
const text = z.string();
const texts = z.array(text);

/** A command's options and environment, which the window's process does not share. */
export const callerSchema = z.object({
  /** With `none`, the home is not opened. */
  access: z.enum(['none', 'read', 'write']),
  /** What relative paths start from. Absent in the command's own process. */
  directory: text.optional(),
  folder: text.optional(),
  serial: text.optional(),
  adbPort: text.optional(),
  library: text.optional(),
  token: text.optional(),
});

export type Caller = z.infer<typeof callerSchema>;

const request = z.discriminatedUnion('goal', [
  z.object({ goal: z.literal('sync'), paths: texts }),
  z.object({
    goal: z.literal('offload'),
    paths: texts,
    keepDays: z.int().min(0).optional(),
    includeRestored: z.boolean().optional(),
    untilFree: z.int().positive().optional(),
    tryPreviews: z.boolean().optional(),
  }),
  z.object({ goal: z.literal('restore'), paths: texts }),
  z.object({ goal: z.literal('send'), folder: text, photoIds: texts, previews: z.boolean().optional() }),
  z.object({ goal: z.literal('put-back'), photoIds: texts }),
]);

/** `paths` are albums, folders of albums, or files. A sync or an offload with none takes every linked album. */
export type PathRequest = z.infer<typeof request>;

const answers = z.object({
  approve: texts.optional(),
  decline: texts.optional(),
  keepBoth: z.boolean().optional(),
  /** Approves the offloads that another app's watch holds back. */
  includeWatched: z.boolean().optional(),
});

/** Answers to every action of a kind. */
export type KindAnswers = z.infer<typeof answers>;

export interface Selection {
  actions: readonly PlannedAction[];
  left: readonly Left[];
  warnings: readonly Warning[];
}

export interface RunReport extends Summary {
  failed: JobReport[];
  skipped: JobReport[];
}

const overrides = z.object({
  includeDisplaced: z.boolean().optional(),
  includeUnchecked: z.boolean().optional(),
  includeLastCopies: z.boolean().optional(),
});

export interface PhonesToSync {
  ready: ({ phoneId: string; name: string } & Pick<Caller, 'folder' | 'serial'>)[];
  passedOver: { name: string; why: Exclude<PhoneState, 'ready'> | 'unlinked'; heldBy?: string }[];
}

const phones = {
  /** With `--folder`, that folder alone. */
  'phones.connected': call(nothing).returns<Connections | { folder: string; info: PhoneInfo }>(),
  /** The phone that the command's other calls work on. */
  'phones.chosen': call(nothing).returns<PhoneInfo & { linkedAlbums: number }>(),
  'phones.testChosen': call(nothing).returns<PhoneReport>(),
  /** Each that is ready comes with what a caller chooses it by. */
  'phones.toSync': call(nothing).returns<PhonesToSync>(),
  /** Wireless debugging: pairs if given a code, and otherwise connects. */
  'phones.overWifi': call(z.object({ address: text, code: text.optional() })).returns<void>(),
  'albums.all': call(nothing).returns<AlbumSummary[]>(),
  'albums.linkPath': call(
    z.object({ path: text, options: linkOptions.extend({ libraryAlbum: text }).partial() }),
  ).returns<{
    link: Link;
    /** The folders that it covers now, if it covers subfolders. */
    albums: Album[];
    unlinkedSubfolders: string[];
    /** How many restored originals it will free again. */
    restored: number;
  }>(),
  'phones.known': call(nothing).returns<PhoneRecord[]>(),
  'exclusions.pending': call(nothing).returns<GapRow[]>(),
  'exclusions.globs': call(nothing).returns<Pick<Link, 'path' | 'exclude'>[]>(),
  'exclusions.all': call(nothing).returns<Exclusion[]>(),
  'exclusions.addPaths': call(z.object({ paths: texts, subfolders: z.boolean() })).returns<Exclusion[]>(),
  'albums.confirmMissing': call(text).returns<void>(),
};

const profiles = {
  /** `which` is an id or a name. With none, the command's phone. */
  'profile.rename': call(z.object({ which: text.optional(), name: text })).returns<{
    id: string;
    name: string;
  }>(),
  /** Sets the phone's standing rule, or with null ends it. Returns the rule as it then is. */
  'profile.keepFree': call(z.object({ bytes: z.int().positive().nullable().optional() })).returns<
    number | null
  >(),
  'profile.isSecond': call(nothing).returns<boolean>(),
  /** Whether its new links get albums of its own. */
  'profile.chooseAlbums': call(z.boolean()).returns<void>(),
  'profile.unansweredOffer': call(nothing).returns<LinksOffer | null>(),
  /** Also one that was declined. Refuses if the library cannot keep links. */
  'profile.offer': call(nothing).returns<LinksOffer | null>(),
  /** Takes the offer's key, or null to decline it. */
  'profile.answerOffer': call(text.nullable()).returns<void>(),
  /** Takes the old phone's id or name. */
  'profile.handover': call(text).returns<Handover>(),
  'profile.replace': call(z.object({ oldId: text, key: text })).returns<Handover>(),
};

const reviews = {
  /** Starts to list the phone for the sync plan that follows, so that the library opens meanwhile. */
  'review.listAhead': call(nothing).returns<void>(),
  /** Makes a new plan. A command has one review, which the next calls show, answer and run. */
  'review.plan': call(request).returns<readonly Warning[]>(),
  'review.whole': call(nothing).returns<Selection>(),
  /** Returns whether the offload notice is due, and records it as given. */
  'review.answer': call(answers).returns<boolean>(),
  'review.run': call(nothing).returns<Progress>(),
  /** Resolves when the run ends. `actions` are those that still await approval. */
  'review.result': call(nothing).returns<Selection & { report: RunReport }>(),
  'runs.recent': call(z.int().min(1)).returns<{ summary: Summary; phoneName: string }[]>(),
  'runs.report': call(text).returns<RunReport>(),
};

const decisions = {
  'versions.revertById': call(text).returns<Photo>(),
  'edits.all': call(nothing).returns<(Copy & { leftBehind: string | null })[]>(),
  'edits.answer': call(z.object({ versionId: text, answer: z.enum(EDIT_ANSWERS) })).returns<Copy>(),
  'conflicts.all': call(nothing).returns<Photo[]>(),
  'conflicts.settleById': call(z.object({ photoId: text, keep: text })).returns<void>(),
  'quarantine.all': call(z.enum(['held', 'left-out'])).returns<QuarantineItem[]>(),
  'quarantine.resolveById': call(z.object({ id: text, choice: text })).returns<string>(),
  /** Those ids, or all that wait of a kind. Refuses them all unless each has the choice. */
  'quarantine.resolveMany': call(z.object({ ids: texts, kind: text.optional(), choice: text })).returns<
    Resolved[]
  >(),
  'trash.all': call(nothing).returns<{ items: TrashItem[]; spared: SparedItem[] }>(),
  'trash.allLastCopies': call(nothing).returns<TrashItem[]>(),
  'trash.restoreById': call(
    z.object({ id: text, as: z.enum(['current', 'separate']).optional() }),
  ).returns<Copy>(),
  'trash.forecastAll': call(overrides).returns<{
    going: number;
    spared: SparedItem[];
    lastOriginals: LastOriginals;
    lastCopies: TrashItem[];
  }>(),
  /** Deletes no more than this command's forecast showed. */
  'trash.emptyAll': call(nothing).returns<EmptiedTrash & { displaced: number; unchecked: number }>(),
  /** Sets it first, if given a number of days or null. */
  'trash.retention': call(z.int().nullish()).returns<number | null>(),
  'repair.findAll': call(nothing).returns<{ pairs: RepairPair[]; unchecked: Copy[] }>(),
  /** Repairs what this command found. */
  'repair.applyAll': call(nothing).returns<RepairResult[]>(),
};

const library = {
  /** Or those of one album and its subalbums. */
  'photos.all': call(text.optional()).returns<Photo[]>(),
  'photos.albumTree': call(nothing).returns<AlbumNode[]>(),
  'photos.get': call(text).returns<Photo>(),
  /** With `accept`, uses whichever library is there now, or starts one. */
  'library.open': call(z.object({ accept: z.boolean().optional() })).returns<{
    id: string;
    location: string;
    fromEnvironment: boolean;
    warning: string | null;
    photos: number;
  }>(),
  'library.verify': call(nothing).returns<Verified>(),
  /** Those that are on record, without rereading any. */
  'library.knownDamage': call(nothing).returns<Verification['damaged']>(),
  /** Takes version ids. */
  'library.mend': call(texts).returns<Mending[]>(),
  'library.exportTo': call(z.object({ dir: text, album: text.optional() })).returns<{
    exported: number;
    files: number;
    sidecars?: number;
    size: number;
    failed: Problem[];
    stopped?: string;
  }>(),
  'library.changeTo': call(z.object({ location: text, leaveBehind: z.boolean().optional() })).returns<
    CopiedOriginals & { changed: boolean; warnings: string[] }
  >(),
  /** The library, unless a folder is given. */
  'library.takeOverFolder': call(text.optional()).returns<{ location: string; from: string[] }>(),
  'library.rebuildDatabase': call(nothing).returns<Rebuilt>(),
  'settings.all': call(nothing).returns<
    Settings & { albumsFolder: AlbumsMode | null; startAtLogin: boolean | null }
  >(),
};

const folder = {
  /** What people have changed under `Albums/`. It changes nothing. */
  'folder.look': call(nothing).returns<FolderReport>(),
  /** Stores what was saved or added there, and answers its edits and moves. */
  'folder.takeIn': call(answers).returns<FolderReport>(),
  'folder.answerHeld': call(heldAnswer).returns<FolderReport>(),
};

const status = {
  /** Looks at the command's folder, or else at every phone that adb lists. */
  'status.check': call(nothing).returns<Status>(),
  'status.places': call(text).returns<Place[]>(),
};

const copies = {
  /** Lists it, and copies nothing yet. */
  'copies.addAt': call(
    z.object({ location: text, secret: copySecret.optional(), archives: z.boolean().optional() }),
  ).returns<AddedCopy>(),
  /** `which` is an id or a place. With none, every copy. */
  'copies.updateNow': call(z.object({ which: text.optional(), thorough: z.boolean() })).returns<
    UpdatedCopy[]
  >(),
  'copies.removeNamed': call(text).returns<Places & { location: string }>(),
};

const archives = {
  /** By its id or its folder. With neither, all. The other calls take an id. */
  'archives.named': call(text.optional()).returns<ArchiveEntry[]>(),
  'archives.all': call(nothing).returns<ArchiveState[]>(),
  /** Lists it, and reads nothing yet. */
  'archives.addAt': call(z.object({ folder: text, album: text.optional() })).returns<ArchiveEntry>(),
  'archives.scanNow': call(z.object({ id: text, thorough: z.boolean() })).returns<Scanned>(),
  'archives.detailsOf': call(
    z.object({ id: text, limit: z.int().min(0).optional() }),
  ).returns<ArchiveDetails>(),
  'archives.recoverNow': call(z.object({ id: text, everything: z.boolean() })).returns<Recovered[]>(),
  'archives.forgetNow': call(text).returns<number>(),
  'archives.removeNow': call(text).returns<{ location: string; left: number }>(),
};

/** Calls that name paths on this computer or return whole records. The page is never offered them. */
export const commandCalls = {
  phones,
  profiles,
  reviews,
  decisions,
  copies,
  archives,
  library,
  folder,
  status,
};

/** The page's calls that the command line makes too. */
export const SHARED_CALLS = {
  'app.save': { opensLibrary: false },
  'app.setStartAtLogin': { opensLibrary: false },
  'albums.linkAt': { opensLibrary: false },
  'albums.unlink': { opensLibrary: false },
  'exclusions.remove': { opensLibrary: false },
  'phones.record': { opensLibrary: true },
  'phones.forget': { opensLibrary: true },
  'runs.active': { opensLibrary: false },
  'runs.control': { opensLibrary: false },
  'copies.list': { opensLibrary: true },
  'copies.unused': { opensLibrary: false },
  'arrange.create': { opensLibrary: true },
  'arrange.rename': { opensLibrary: true },
  'arrange.remove': { opensLibrary: true },
  'arrange.add': { opensLibrary: true },
  'arrange.move': { opensLibrary: true },
  'arrange.moveSent': { opensLibrary: true },
  'arrange.takeOut': { opensLibrary: true },
  'trash.put': { opensLibrary: true },
  'trash.formerPlaces': { opensLibrary: true },
  'library.setAlbumsMode': { opensLibrary: true },
};

type Calls = typeof phones &
  typeof profiles &
  typeof reviews &
  typeof decisions &
  typeof copies &
  typeof archives &
  typeof library &
  typeof folder &
  typeof status &
  Pick<Contract, keyof typeof SHARED_CALLS>;

export type OnProgress = (done: number, total: number) => void;

/** Makes one of a command's calls, and rejects with the service's own error. */
export type CommandCall = <Name extends keyof Calls>(
  name: Name,
  ...rest: undefined extends z.input<Calls[Name]['input']>
    ? [input?: z.input<Calls[Name]['input']>, onProgress?: OnProgress]
    : [input: z.input<Calls[Name]['input']>, onProgress?: OnProgress]
) => Promise<Calls[Name] extends Call<z.ZodType, infer Output> ? Output : never>;

/** A command's hold on a service, in its own process or in the window's. */
export interface CommandSession {
  /** What to tell the person, if opening the home rebuilt a damaged index. */
  rebuilt: string | null;
  call(name: unknown, input?: unknown): Promise<unknown>;
  /** Cancels what the command has under way, and waits for it. */
  end(): Promise<void>;
}

/** Why the window cannot stand in for a process of the command's own. */
export interface Mismatch {
  message: string;
  advice: string;
}
