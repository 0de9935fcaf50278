// Freeing just enough: which offloads a target of free space needs.

import type { Unworded, Warning } from '../../../shared/plan.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Action, OffloadAction } from '../../db/action.ts';
import { volumeOf } from '../paths.ts';
import { instantOf } from '../recency.ts';
import type { Lookup } from './lookup.ts';
import { takenOf } from './offload.ts';
import type { Room } from './snapshot.ts';
import type { Classified } from './status.ts';

export interface Candidate {
  item: Classified;
  offload: OffloadAction;
}

interface Choice {
  /** Oldest first, which is the order they run in. */
  chosen: Candidate[];
  spared: { item: Classified; because: Reason }[];
  warnings: Unworded<Warning>[];
}

/** A run can stop early but never add a swap, so enough are shown for previews this much larger than estimated. */
const PREVIEW_MARGIN = 1.5;

/** Whether the folder's volume is known to have less free space than the target. */
export function isShort(room: Room | undefined, folder: string): boolean {
  return room !== undefined && (room.free.get(volumeOf(folder)) ?? Infinity) < room.target;
}

/** The oldest candidates that bring each volume to the target, given the `others` that the plan holds anyway. */
export function chooseOldest(lookup: Lookup, room: Room, candidates: Candidate[], others: Action[]): Choice {
  const { target } = room;
  const choice: Choice = { chosen: [], spared: [], warnings: [] };
  const oldestFirst = candidates
    .map((each) => ({
      ...each,
      at: instantOf(takenOf(lookup, each.item), each.item.file.mtime, lookup.snapshots.now),
    }))
    .sort((a, b) => a.at - b.at);
  for (const [volume, free] of room.free) {
    const here = oldestFirst.filter(({ offload }) => volumeOf(offload.album) === volume);
    if (free === null) {
      const because: Reason = { code: 'room-unknown', volume };
      for (const { item } of here) choice.spared.push({ item, because });
      choice.warnings.push({ kind: 'short-of-room', because });
      continue;
    }
    const beside = others.filter(({ album, needsApproval }) => volumeOf(album) === volume && !needsApproval);
    // Downloads run after the swaps, which must leave room for them too.
    const arriving = beside.reduce((sum, { kind, size }) => sum + (kind === 'download' ? size : 0), 0);
    const untilFree = target + arriving;
    let likely = beside.reduce((sum, { frees = 0 }) => sum + frees, free);
    let atLeast = beside.reduce((sum, action) => sum + leastFreedBy(action), free);
    for (const { item, offload } of here) {
      if (atLeast >= untilFree) {
        choice.spared.push({ item, because: { code: 'room-without', target } });
        continue;
      }
      // It may never be approved, so the target is met without it.
      if (offload.needsApproval) {
        choice.chosen.push({ item, offload: { ...offload, untilFree } });
        continue;
      }
      const inReserve = likely >= untilFree;
      const because: Reason = {
        code: 'frees-if-needed',
        target,
        ...(offload.twin && { leavesNothing: true }),
      };
      const shown = inReserve ? { because, frees: 0 } : {};
      choice.chosen.push({ item, offload: { ...offload, ...shown, untilFree } });
      likely += offload.frees ?? 0;
      atLeast += leastFreedBy(offload);
    }
    if (free < target && likely < untilFree) {
      const reachable = Math.max(0, likely - arriving);
      const because: Reason = { code: 'room-out-of-reach', volume, target, reachable };
      choice.warnings.push({ kind: 'short-of-room', because });
    }
  }
  return choice;
}

function leastFreedBy({ size, frees = 0 }: Action): number {
  return Math.max(frees / 2, size - (size - frees) * PREVIEW_MARGIN);
}
