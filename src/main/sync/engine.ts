import type { Media } from '../../media/media.ts';
import type { LostFile, Recovered } from '../../shared/archives.ts';
import type { Arranged } from '../../shared/arranging.ts';
import type { Coverage } from '../../shared/coverage.ts';
import type {
  Overrides,
  QuarantineChoice,
  QuarantineItem,
  RepairPair,
  RepairResult,
  RestoreAs,
  TrashForecast,
  TrashItem,
} from '../../shared/decisions.ts';
import type { EmptiedTrash } from '../../shared/library.ts';
import type { Mending } from '../../shared/mending.ts';
import type { NamedPhone, PhoneInfo, PhoneRecord } from '../../shared/phone.ts';
import type { Copy, EditAnswer, Photo } from '../../shared/photo.ts';
import type { Entry, Left, PlannedAction, PlanRequest, Review, Warning } from '../../shared/plan.ts';
import type { Handover, LinksOffer } from '../../shared/profile.ts';
import type { Progress, Summary } from '../../shared/run.ts';
import type { Place, Status } from '../../shared/status.ts';
import type { Archives } from '../../store/archive/archives.ts';
import type { ExportContents } from './album-tree.ts';
import type { Intake } from './albums-folder/intake.ts';
import type { RecoverOptions } from './archives.ts';
import type { Arranging } from './arrange.ts';
import type { Catalogue } from './catalogue.ts';
import type { Copies } from './copies/copies.ts';
import type { Library } from './library.ts';
import type { MendOptions } from './mend/mend.ts';
import type { Phone } from './phone.ts';
import type { Rescued } from './rescue.ts';
import type { HeadStart } from './scan/walk.ts';
import type { FreshLook, Look } from './status/look.ts';
import type { LastOriginals, Scope } from './status/places.ts';
import type { StatusRequest, Surroundings } from './status/surroundings.ts';

/** Stays in the process that made it, because its actions have private fields. */
export interface Plan {
  phoneId: string;
  /** In the order they would run. */
  actions: readonly PlannedAction[];
  /** The diff of every album that was scanned. It is worked out when first read, from the library as it is then. */
  entries: readonly Entry[];
  left: readonly Left[];
  warnings: readonly Warning[];
  /** Of a `sync` plan, before it is applied: what to remember of the phone for when it is unplugged. */
  look(earlier?: Look): FreshLook;
  /** Of the whole phone, for any `sync` request, even a narrowed one. */
  coverage: Coverage | null;
}

export interface Run {
  readonly id: string;
  /** Cheap enough to poll. */
  progress(): Progress;
  /** Jobs under way finish; no other starts. */
  pause(): void;
  /** With `phone`, on that connection, where the one that it was paused on has been replaced. */
  resume(phone?: Phone): void;
  cancel(): void;
  /** A run that an error ends resolves too, as `stopped`. */
  readonly finished: Promise<Summary>;
}

/** With how many the guard spared, of each kind. */
export type Emptied = EmptiedTrash & { displaced: number; unchecked: number };

/** What the window and the command line can ask for. Every answer is as of the library's latest change. */
export interface Engine {
  readonly library: Library;
  readonly media: Media;
  readonly copies: Copies;

  /** Changes nothing on the phone or in the library, beyond recovering from an interruption. */
  plan(phone: Phone, request: PlanRequest, headStart?: HeadStart): Promise<Plan>;
  /** What on the whole phone is neither stored nor left out, from the same fresh look as a plan's. */
  coverage(phone: Phone): Promise<Coverage>;
  /** Runs the accepted actions of that very plan. A phone has one run at a time: a second is `busy`. */
  apply(phone: Phone, plan: Plan, review: Review): Run;
  /** Carries on with the open jobs of a stopped or interrupted run. */
  resume(phone: Phone, runId: string): Promise<Run>;
  /** Lifts a `mass-disappearance` hold: the files missing now are offered for the trash from now on. */
  confirmMissing(phone: Phone, album: string): Promise<void>;

  /** Whether everything is safe, from a fresh look at every place. Rejects if the library is away. */
  status(request: StatusRequest): Promise<Status>;
  /** For each version, where its content is now. */
  placesOf(versions: readonly Copy[], scope: Scope): Promise<Place[][]>;
  /** Those of these trashed versions that a purge would leave nowhere. */
  lastOriginals(trashed: readonly Copy[], surroundings: Surroundings): Promise<LastOriginals>;

  /** Every photo. After a full reconciliation it is another object. */
  catalogue(): Promise<Catalogue>;
  /** Live photos, by album and name. */
  photos(album?: string): Promise<Photo[]>;
  /** What an export writes: the whole tree, or one album with its subalbums. */
  contents(album?: string): Promise<ExportContents>;
  /** Any photo, live or not. */
  photo(photoId: string): Promise<Photo>;
  /** The version with its photo, without asking the library. */
  copy(versionId: string): Copy | undefined;
  /** Makes an earlier version current again. */
  revert(versionId: string): Promise<Photo>;

  /** Stores a file in the album Rescued, unless it is a live photo already. Resolves once it has been read back. */
  rescue(file: Rescued): Promise<Copy>;

  /** Stored edits that wait for an answer, then those that were declined. */
  edits(): Promise<Copy[]>;
  /** Needs no phone. Resolves with the edit as it is afterwards. */
  answerEdit(versionId: string, answer: EditAnswer): Promise<Copy>;

  /** Live photos with a version in conflict. */
  conflicts(): Promise<Photo[]>;
  /** `keep` is a version id, whose rivals go to the trash, or `both`, which makes each a photo. */
  settleConflict(photoId: string, keep: string): Promise<void>;

  readonly phones: {
    known(): Promise<PhoneRecord[]>;
    /** Refuses an id that is not known. */
    record(phoneId: string): Promise<PhoneRecord>;
    /** Ends its pins, and drops its links and what the index has on it. */
    forget(phoneId: string): Promise<void>;
    /** Brings this computer's notes in the library up to date. Never rejects: the next call tries again. */
    saveProfiles(): Promise<void>;
    offer(phone: PhoneInfo): Promise<LinksOffer | null>;
    /** Stale unless the offer still has this key. */
    takeOffer(phone: PhoneInfo, key: string): Promise<void>;
    /** What `replace` would do. Changes nothing. */
    handover(phone: Phone, oldId: string): Promise<Handover>;
    /** Stale if it would end other pins than the handover with this key showed. */
    replace(phone: Phone, oldId: string, key: string): Promise<Handover>;
  };

  readonly arrange: Arranging;
  readonly albumsFolder: Intake;
  /** Moves what a link has sent into the albums that it has now. */
  moveSent(phone: NamedPhone, path: string): Promise<Arranged>;
  readonly archives: {
    /** Refuses where they are not this computer's to change, and says whose they are. */
    own(): Archives;
    losses(which: string, limit?: number): Promise<LostFile[]>;
    /** One's failure does not stop the rest. */
    recover(which: string, options?: RecoverOptions): Promise<Recovered[]>;
  };

  readonly trash: {
    /** Most recently trashed first. */
    list(): Promise<TrashItem[]>;
    put(photoId: string): Promise<void>;
    /** Resolves with what is live again, once it has been reread and its hash confirmed. */
    restore(id: string, as?: RestoreAs): Promise<Copy>;
    /** By photo id: where each was on the phone, for those that it has had and has no more. */
    formerPaths(phone: NamedPhone, photoIds: readonly string[]): Promise<Record<string, string>>;
    /** Reads and compares files, so it can be slow. */
    forecast(items: readonly TrashItem[]): Promise<TrashForecast>;
    /** Purges what a forecast showed as going or is overridden, unless a second look finds cause to spare it. */
    empty(shown: TrashForecast, overrides?: Overrides): Promise<Emptied>;
    /** The forecast for what is past its expiry date, which says why expiry leaves it. */
    overdue(): Promise<TrashForecast>;
    /** Trashed originals of which a phone holds only a preview. */
    lastCopies(): Promise<TrashItem[]>;
  };

  readonly quarantine: {
    /** Those awaiting a decision, or those left out, on which a person can still change their mind. */
    list(which?: 'held' | 'left-out'): Promise<QuarantineItem[]>;
    /** Needs the item's phone where the choice says so. Resolves with what happened, in plain words. */
    resolve(id: string, choice: QuarantineChoice, phone?: Phone): Promise<string>;
  };

  readonly repair: {
    /** Versions that are recorded as damaged or missing. Only `library.verify` finds them all. */
    damaged(): Promise<Copy[]>;
    /** Heals each version from `Albums/`, a second copy or a phone. One's failure does not stop the rest. */
    mend(versionIds: readonly string[], options?: MendOptions): Promise<Mending[]>;
    /** `onUnchecked` hears of each live photo that may be a degraded copy, and could not be checked. */
    find(
      onUnchecked?: (live: Copy) => void,
      onProgress?: (done: number, total: number) => void,
    ): Promise<RepairPair[]>;
    /** One pair's failure is its `problem`, and does not stop the rest. */
    apply(pairs: readonly RepairPair[]): Promise<RepairResult[]>;
  };

  /** Cancels any run and waits for it, then closes the library and the media workers. */
  close(): Promise<void>;
}
