// What becomes of requests to change a phone that can only be read.

import { needsDebugging } from '../../shared/mtp.ts';
import type { ActionKind, PlanRequest, Unworded, Warning } from '../../shared/plan.ts';
import { someOf } from '../../shared/reasons.ts';
import type { PhoneContext } from './context.ts';
import { isWritable, type Phone } from './phone.ts';

const TASKS: Partial<Record<ActionKind | PlanRequest['goal'], string>> = {
  offload: 'Freeing space',
  restore: 'Bringing originals back',
  download: 'Copying photos to the phone',
  send: 'Copying photos to the phone',
};

export function refuseChanges(phone: Phone, kinds: readonly (keyof typeof TASKS)[]): void {
  const task = !isWritable(phone) && kinds.map((kind) => TASKS[kind]).find(Boolean);
  if (task) throw needsDebugging(phone.info, task);
}

/** Tells of the links' modes, the standing rule and the interrupted swaps that a sync passes over. */
export function readOnlyWarnings({ index, phone }: PhoneContext): Unworded<Warning>[] {
  if (isWritable(phone)) return [];
  const links = index.albums.of(phone.info.id);
  const inMode = (wanted: string): string[] =>
    links.flatMap(({ mode, path }) => (mode === wanted ? path : []));
  const waits = {
    moves: someOf(inMode('move')),
    mirrors: someOf(inMode('mirror')),
    keepFree: index.choices.of(phone.info.id).keepFree,
    swaps: index.journal.of(phone.info.id).filter(({ settled }) => !settled).length,
  };
  if (!waits.moves.count && !waits.mirrors.count && !waits.keepFree && !waits.swaps) return [];
  return [{ kind: 'needs-debugging', because: { code: 'needs-debugging', ...waits } }];
}
