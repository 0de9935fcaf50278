import type { ActionKind, PlannedAction } from '../../shared/plan.ts';
import { folderOf } from './paths.ts';

/** The fields that every action has. */
export function baseAction<Kind extends ActionKind>(
  kind: Kind,
  path: string,
  size: number,
  reason: string,
): PlannedAction & { kind: Kind } {
  const needsApproval = kind === 'replace' || kind === 'trash';
  return { id: `${kind}:${path}`, kind, album: folderOf(path), path, reason, needsApproval, size };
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
