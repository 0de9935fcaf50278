import { isDeepStrictEqual } from 'node:util';
import type { ActionKind, PlannedAction, Unworded } from '../../shared/plan.ts';
import type { Reason } from '../../shared/reasons.ts';
import type { Action } from '../db/action.ts';
import { folderOf } from './paths.ts';

/** The fields that every action has. */
export function baseAction<Kind extends ActionKind>(
  kind: Kind,
  path: string,
  size: number,
  because: Reason,
): Unworded<PlannedAction> & { kind: Kind } {
  const needsApproval = kind === 'replace' || kind === 'trash';
  return { id: `${kind}:${path}`, kind, album: folderOf(path), path, because, needsApproval, size };
}

/**
 * Whether a new plan has the action that was reviewed. Sentences are ignored, so that rewording one makes no job
 * stale. Reasons are compared, unless the reviewed action was stored with a sentence alone.
 */
export function isSameAction(reviewed: Action, planned: Action): boolean {
  const ignored = [
    'reason',
    'evidence',
    'starred',
    ...(reviewed.because.code === 'other' ? ['because'] : []),
    // The first release stored no albums with a photo that goes to the trash.
    ...(reviewed.kind === 'trash' && !reviewed.leaves && !('stays' in planned && planned.stays)
      ? ['leaves', 'stays']
      : []),
  ];
  const facts = (action: Action): unknown =>
    JSON.parse(JSON.stringify(action, (key, value) => (ignored.includes(key) ? undefined : value)));
  return isDeepStrictEqual(facts(reviewed), facts(planned));
}

/**
 * Each phase ends before the next begins: what is known is recorded first, the library has everything
 * before the phone gives anything up, space is freed before it is filled, and the trash comes last.
 */
export const PHASES = [
  ['markPreview', 'markOrphaned', 'rename', 'link', 'quarantine'],
  ['upload', 'replace'],
  ['offload'],
  ['restore', 'download'],
  ['trash'],
] as const satisfies ActionKind[][];
