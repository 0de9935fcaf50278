import { z } from 'zod';
import type { GapRow } from '../coverage.ts';
import type { MediaKind } from '../media-kind.ts';
import type { ActionKind, Entry, Left, PlannedAction, Warning } from '../plan.ts';
import { settingsSchema } from '../settings.ts';
import type { Problem, Stored } from '../status.ts';
import type { Tally } from './call.ts';
import { call, id, nothing, type Page, paging, ranges } from './call.ts';
import { onAlbum, onPhone } from './phones.ts';
import { chosenPhotos } from './photos.ts';

const filter = z.enum(['all', 'phone-only', 'both', 'library-only', 'previews', 'changed']);

export type Filter = z.infer<typeof filter>;

/** What a plan found, for one album or for a whole phone. */
export interface Overview {
  planId: string;
  madeAt: number;
  counts: Record<Filter, number>;
  /** Files that are not in the library yet. */
  phoneOnly: Tally;
  /** Originals on the phone that the library holds too. */
  backedUp: Tally;
  previews: number;
  orphaned: number;
  /** Raw files that were freed with nothing left. */
  freedRaws: number;
  /** Only when all was read, and each file is stored or left out, and none differs. */
  allBackedUp: boolean;
  /** Files and unread folders that no sync would back up, and that are not left out. */
  undecided: number;
  /** On the whole phone. */
  leftOut: number;
  actions: number;
  left: number;
  warnings: Warning[];
}

export interface Tile extends Entry {
  picture: string | null;
  /** Of what `picture` shows. */
  kind: MediaKind | undefined;
  /** Null where the plan does not take the original to be stored. */
  stored: Stored | null;
}

export interface ActionRow extends Omit<PlannedAction, 'file' | 'versionId' | 'because'> {
  /** As much of its folder's path as tells it from the others, where that is needed. */
  folder: string | undefined;
  picture: string | null;
  ticked: boolean;
}

export interface ActionGroup {
  kind: ActionKind;
  all: Tally;
  ticked: Tally;
  /** Unticked replacements whose edit is stored all the same. */
  stores: number;
  /** Bytes to move: those of the ticked actions and of `stores`, less edits that the library has. */
  copies: number;
  /** Some are previews that are yet to be made, so `copies` is an estimate. */
  estimated?: true;
  /** By the ticked actions. */
  frees: number;
  takes: number;
  /** The second copies that the ticked actions first copy to. */
  copiesTo: string[];
}

export interface ReviewView {
  phoneId: string;
  goal: Scope['goal'];
  groups: ActionGroup[];
  /** How many began without a tick, as they were left for a run that did not finish. */
  stillUnticked: number;
  left: number;
  warnings: Warning[];
}

/** Tiles by position, which only means something in the plan they were shown from. */
const selection = z.object({ planId: id, filter, ranges });

export type TileSelection = z.infer<typeof selection>;

const scope = onPhone.extend({
  goal: z.enum(['sync', 'offload', 'restore', 'send']),
  /** Without it, every linked album; for `restore`, the whole phone. */
  album: id.optional(),
  selection: selection.optional(),
  /** Whether keep rules hold for the selection too. */
  keepRules: z.boolean().optional(),
  /** For `send`: library photos, and the phone's folder that gets them. With none, each goes back to where it was. */
  send: z
    .object({ photos: chosenPhotos, folder: id.optional(), previews: z.boolean().optional() })
    .optional(),
  keepDays: settingsSchema.shape.keepDays.optional(),
  includeRestored: z.boolean().optional(),
  untilFree: z.int().positive().optional(),
});

export type Scope = z.infer<typeof scope>;

const onReview = z.object({ reviewId: id });

export const planCalls = {
  /** Asked before a phone with nothing to sync is called backed up. */
  'plans.problem': call(onPhone).returns<Problem | null>(),
  /** When the oldest of the current checks was made, and the phones with linked albums that have none. */
  'plans.checked': call(nothing).returns<{ at: number | null; unchecked: string[] }>(),
  'plans.overview': call(onPhone.extend({ album: id.optional() })).returns<Overview>(),
  /** Newest first. */
  'plans.tiles': call(onAlbum.extend({ filter, ...paging })).returns<Page<Tile>>(),
  /** The same tiles, by their positions in the current plan. */
  'plans.reselect': call(onAlbum.extend({ selection })).returns<TileSelection>(),
  'plans.left': call(onAlbum.extend(paging)).returns<Page<Left>>(),
  /** What no sync would back up. With `folder`, that folder's files. */
  'plans.gaps': call(onPhone.extend({ folder: id.optional(), ...paging })).returns<Page<GapRow>>(),
  'plans.confirmMissing': call(onAlbum).returns<void>(),
  /** Returns the review's id. */
  'review.start': call(scope).returns<string>(),
  'review.view': call(onReview).returns<ReviewView>(),
  'review.actions': call(onReview.extend({ kind: id, ...paging })).returns<Page<ActionRow>>(),
  'review.left': call(onReview.extend(paging)).returns<Page<Left & Pick<ActionRow, 'folder'>>>(),
  /** The actions from one id to another, or without `between` all of the kind. */
  'review.tick': call(
    onReview.extend({ kind: id, between: z.tuple([id, id]).optional(), ticked: z.boolean() }),
  ).returns<void>(),
  /** Returns the run's id. */
  'review.apply': call(onReview).returns<string>(),
};
