import type { ArchiveState, LostFile, NotCovered, Recovered, ScanTally } from '../archives.ts';
import { call, id, nothing } from './call.ts';

export interface ArchiveRow extends ArchiveState {
  /** In files. Null unless it is being scanned, or waits to be. */
  scanning: { done: number; total: number } | null;
  /** What its last scan since Albumen started found, or why that failed. */
  found: ScanTally | null;
  failure: string | null;
}

export interface ArchivesView {
  archives: ArchiveRow[];
  /** Why this computer cannot add or change any, if it cannot. */
  refusal: string | null;
}

export interface ArchiveDetails {
  notCovered: NotCovered[];
  losses: LostFile[];
}

export const archiveCalls = {
  'archives.list': call(nothing).returns<ArchivesView>(),
  /** The first few hundred of each. */
  'archives.details': call(id).returns<ArchiveDetails>(),
  /** Asks for a folder. Its scan goes on after the answer, which is null if the person cancels. */
  'archives.addFolder': call(nothing).returns<string | null>(),
  /** It goes on after the answer. */
  'archives.scan': call(id).returns<void>(),
  'archives.stop': call(id).returns<void>(),
  'archives.recover': call(id).returns<Recovered[]>(),
  'archives.forget': call(id).returns<number>(),
  /** Leaves its files as they are. `left` is the number of photos that only it had. */
  'archives.remove': call(id).returns<{ location: string; left: number }>(),
};
