// What is different about a phone that is read over MTP, which Android calls “File transfer”.

import { AlbumenError } from './errors.ts';
import type { PhoneInfo } from './phone.ts';
import type { Version } from './photo.ts';

/** Part of a version's source, so that every kind of library, and every copy of one, keeps it. */
const MARK = ' (over MTP)';

const QUARTER_HOUR = 900;
const WIDEST_ZONE_GAP = 26 * 3600;

export const TURN_ON_DEBUGGING =
  'Turn it on under “Set up USB debugging” in the window, or as "albumen phones debugging" explains.';

/** For a choice that is kept, and has no effect yet. `task` begins the sentence. */
export function waitsForDebugging(task: string): string {
  return `${task} needs USB debugging. Until that is on, the phone is only backed up.`;
}

export const MODE_TASKS = { move: 'Freeing space', mirror: 'Mirroring' };

export function isMtp({ kind }: Pick<PhoneInfo, 'kind'>): boolean {
  return kind === 'mtp';
}

/** What a version from this phone records as its source. */
export function sourceOf(phone: PhoneInfo): string {
  return isMtp(phone) ? phone.name + MARK : phone.name;
}

/** The phone may have converted it on the way. */
export function cameOverMtp({ source }: Pick<Version, 'source'>): boolean {
  return source.endsWith(MARK);
}

export function phoneNameOf(version: Pick<Version, 'source'>): string {
  return cameOverMtp(version) ? version.source.slice(0, -MARK.length) : version.source;
}

/** Whether two mtimes differ at most by a time zone. MTP gives local times, and does not say of which zone. */
export function isSameMoment(a: number, b: number): boolean {
  return Math.abs(a - b) <= WIDEST_ZONE_GAP && (a - b) % QUARTER_HOUR === 0;
}

/** `task` begins the sentence. */
export function needsDebugging({ name }: Pick<PhoneInfo, 'name'>, task: string): AlbumenError {
  const cause = `${task} needs USB debugging. Over file transfer, ${name} can only be read.`;
  return new AlbumenError('needs-debugging', cause, TURN_ON_DEBUGGING);
}
