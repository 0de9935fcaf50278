import type { PhoneFile } from './phone.ts';
import type { Reason } from './reasons.ts';

/** The role of a phone's file. */
export type State = 'local' | 'uploaded' | 'preview' | 'orphaned';

export type ActionKind =
  | 'upload'
  | 'link'
  | 'rename'
  | 'markPreview'
  | 'markOrphaned'
  | 'quarantine'
  | 'replace'
  | 'trash'
  | 'offload'
  | 'restore'
  | 'download';

/** What a person reviews. The engine's own actions add what they expect on both sides. */
export interface PlannedAction {
  /** Unique within a plan, and the same in the next one. */
  id: string;
  kind: ActionKind;
  /** The phone's folder. */
  album: string;
  path: string;
  because: Reason;
  /** `because`, as a sentence. */
  reason: string;
  needsApproval: boolean;
  /** Of the original concerned. For a preview that is sent, an estimate of its own. */
  size: number;
  /** For an offload, an estimate of the space it frees. */
  frees?: number;
  /** For an offload or a preview that is sent, the most room that it takes on the library's disk. */
  takes?: number;
  /** For an offload, the second copies that it first puts the original in, and reads it back from. */
  copiesTo?: string[];
  /** Runs only after that action has succeeded. */
  dependsOn?: string;
  /** The phone's file as it was seen, where there is one. */
  file?: PhoneFile;
  /** The library version concerned, where there is one: for a replacement, the old one. */
  versionId?: string;
  /**
   * For a replacement: whether the library has the edit yet, as a waiting version. Absent where the library
   * cannot keep one.
   */
  stored?: boolean;
  /** The unapproved edit that has the file's bytes already, so that nothing is sent. */
  storedAs?: string;
}

/** The replacements among these whose edit is to be stored even if they get no answer. */
export function unstoredEdits(actions: readonly PlannedAction[]): PlannedAction[] {
  return actions.filter(({ stored }) => stored === false);
}

export type Difference = 'phone-only' | 'both' | 'library-only' | 'changed';

/** One tile of an album's diff. */
export interface Entry {
  /** The path, or for a photo that is only in the library, its id. */
  id: string;
  album: string;
  name: string;
  size: number;
  mtime: number;
  /** The path of a raw file that was freed with nothing left. */
  freedFrom?: string;
  difference: Difference;
  /** Null when it is not on the phone. */
  state: State | null;
  file: PhoneFile | null;
  photoId: string | null;
  versionId: string | null;
  /** Why it is left as it is, where that is not obvious. */
  note: string | null;
}

/** A file that a plan leaves alone on purpose. */
export interface Left {
  album: string;
  path: string;
  /** `waiting`: unreadable or still being written. `ignored`: no gallery shows it. `kept`: not offloaded. */
  kind: 'waiting' | 'ignored' | 'kept';
  /** A preview whose original was asked for, and cannot be brought back. */
  failed?: true;
  because: Reason;
  /** `because`, as a sentence. */
  reason: string;
}

export interface Warning {
  kind:
    | 'unlisted'
    | 'not-covered'
    | 'not-restored'
    | 'mass-disappearance'
    | 'last-copy'
    | 'quarantine'
    | 'conflict'
    | 'damaged'
    | 'no-trash'
    | 'sidecars'
    | 'phone-app'
    | 'other-app'
    | 'phone-test'
    | 'gallery'
    | 'external'
    | 'left-behind'
    | 'no-ffmpeg'
    | 'needs-debugging'
    | 'too-few-copies'
    | 'phone-full'
    | 'short-of-room'
    | 'library-full';
  because: Reason;
  /** `because`, as a sentence. */
  message: string;
  album?: string;
}

/** As the engine has it, before it is shown. */
export type Unworded<T> = Omit<T, 'reason' | 'message'>;

export type PlanRequest = Goal & {
  /** Makes previews of some of the files, to measure what is freed and to find those that will be refused. */
  tryPreviews?: boolean;
};

type Goal =
  /** What the linked albums' modes call for. `albums` narrows it. */
  | { goal: 'sync'; albums?: string[] }
  /**
   * Albums follow their keep rules, as overridden here; a file named by itself is not kept by any,
   * unless `keepRules` is set.
   * With `untilFree`, only the oldest go, until each volume has that many bytes free.
   */
  | {
      goal: 'offload';
      paths: string[];
      keepDays?: number;
      includeRestored?: boolean;
      untilFree?: number;
      keepRules?: boolean;
    }
  /** Albums or files, the latter by the preview's name or the original's. `wholePhone` takes the place of both. */
  | { goal: 'restore'; paths: string[]; wholePhone?: boolean }
  /** Library photos, into a folder that need be neither linked nor there yet. */
  | { goal: 'send'; folder: string; photoIds: string[]; previews?: boolean }
  /** Library photos, each to the path that it had on the phone, by photo id. */
  | { goal: 'send'; formerPaths: Record<string, string> };

/** A person's answer to a plan. Actions in no list stay for the next review. */
export interface Review {
  accept: string[];
  /** Replacements that get no answer yet. Their edits are stored as waiting versions. */
  store?: string[];
  /** Replacements and deletions that are not asked about again. A declined edit is stored all the same. */
  decline?: string[];
  /** Replacements to save as separate photos instead. */
  keepBoth?: string[];
}

/** Said before the first offload, and on the command line by every plan that holds one. */
export const OFFLOAD_NOTICE = [
  'The library becomes the only copy of these originals, unless you keep a second copy of it.',
  'Previews are still pictures: motion, sound and HDR come back only with the original.',
  'Another backup app may upload the previews as if they were new photos.',
  'Swapped photos keep their dates, but Android counts them as recently added, now and when they come back.',
] as const;
