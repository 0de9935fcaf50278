// How much a swap frees, going by the previews that have been tried.

import type { PhoneFile } from '../../../shared/phone.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Action } from '../../db/action.ts';
import { previewKindOf } from '../kinds.ts';
import { leavingAlone, type Proposal } from './leave-alone.ts';

type Sized = Pick<PhoneFile, 'path' | 'size'> & Partial<Pick<PhoneFile, 'mtime'>>;

/** A preview that was made of a phone's file only to see how it comes out. */
export interface Trial {
  file: PhoneFile;
  /** The preview's size, or why there is none. */
  outcome: number | Reason;
}

/** By path, at one preview size. */
export type Trials = ReadonlyMap<string, Trial>;

/** Typical of a 4:3 photo, per pixel of its longer side squared. */
const PREVIEW_BYTES = 0.1;
/** A screenshot is not scaled, and its preview is taken to weigh as much as a photo's at this size. */
const SCREEN_EDGE = 2048;
/** Refusals that a file of the same kind and about the same size is likely to meet too. */
const ALIKE_FOR_ITS_SIZE: Reason['code'][] = ['already-small', 'raw-has-no-jpeg', 'raw-jpeg-tiny'];

/** The bytes that offloading an original of this size frees, with nothing else to go by. */
export function freedBy(size: number, previewEdge: number): number {
  return Math.max(0, Math.round(size - previewEdge ** 2 * PREVIEW_BYTES));
}

/** How the file itself came out, if it has been tried as it is now. */
export function outcomeOf(
  trials: Trials | undefined,
  { path, size, mtime }: Sized,
): Trial['outcome'] | undefined {
  const trial = trials?.get(path);
  return trial?.file.size === size && trial.file.mtime === (mtime ?? trial.file.mtime)
    ? trial.outcome
    : undefined;
}

/** Gives the outcome for the tried file of the same kind that is nearest in size. */
function nearestAmong(trials: Trials | undefined): (file: Sized) => Trial['outcome'] | undefined {
  const telling = [...(trials?.values() ?? [])].filter(
    ({ outcome }) => typeof outcome === 'number' || ALIKE_FOR_ITS_SIZE.includes(outcome.code),
  );
  const byKind = Map.groupBy(telling, ({ file }) => previewKindOf(file.path));
  return ({ path, size }) => {
    // A file of under half or over twice the size says little.
    let best = { ratio: 2, outcome: undefined as Trial['outcome'] | undefined };
    for (const { file, outcome } of byKind.get(previewKindOf(path)) ?? []) {
      const ratio = Math.max(file.size / size, size / file.size);
      if (ratio < best.ratio) best = { ratio, outcome };
    }
    return best.outcome;
  };
}

/** By the file's own trial, or else by the nearest. */
export function estimator(trials: Trials | undefined, previewEdge: number): (file: Sized) => number {
  const nearest = nearestAmong(trials);
  return (file) => {
    const outcome = outcomeOf(trials, file) ?? nearest(file);
    if (outcome === undefined)
      return freedBy(file.size, previewKindOf(file.path) === 'screenshot' ? SCREEN_EDGE : previewEdge);
    return typeof outcome === 'number' ? Math.max(0, file.size - outcome) : 0;
  };
}

/** A review can try only so many files. Of the rest, it leaves alone those whose nearest gave no preview. */
export function withoutLikelyRefusals<Plan extends Proposal>(plan: Plan, trials: Trials): Plan {
  const nearest = nearestAmong(trials);
  const isLikely = (action: Action): boolean =>
    action.kind === 'offload' &&
    action.frees === 0 &&
    outcomeOf(trials, action.file) === undefined &&
    typeof nearest(action.file) === 'object';
  return leavingAlone(plan, new Set(plan.actions.filter(isLikely)), { code: 'likely-no-preview' });
}
