import { test } from 'vitest';
import type { Sources } from '../../../src/common/sources.ts';
import type { Capabilities } from '../../../src/main/sync/capabilities.ts';
import type { Library } from '../../../src/main/sync/library.ts';
import type { Damage } from '../../support/memory-library.ts';
import type { Clock } from '../steps.ts';

/** A new, empty library, with the ways behind its back that the contract needs. */
export interface Subject {
  /** Staged bytes stay on the sender's computer, so no cleanup can take them. */
  stagesLocally?: boolean;
  /** Another handle, as a second computer would have. */
  open(): Promise<Library>;
  /** Harms the stored bytes of the version that has this content. */
  damage(version: { id: string; sha256: string }, how: Damage): Promise<void>;
  /** The SHA-256 of each file that storage holds, published or not. */
  stored(): Promise<string[]>;
  /** Without the capability `purges`: empties the trash by the library's own means. */
  emptyTrash?(): Promise<void>;
  /** Takes a backup, and resolves with a way to go back to it. Handles do not outlive either step. */
  backUp(): Promise<() => Promise<void>>;
}

export type CreateSubject = (sources: Sources) => Subject | Promise<Subject>;

export type SetUp = () => Promise<
  Subject & { library: Library; clock: Clock; purge(versionIds: string[]): Promise<unknown> }
>;

/** For cases that apply only to libraries with, or without, some capability. */
export const testIf = (applies: boolean) => (applies ? test : () => {}) as typeof test;

/** What decides which cases apply to a library. */
export type Abilities = Omit<Capabilities, 'hashesWhileStaging' | 'lendsDownloads'> & {
  mergesEqualFiles: boolean;
};
