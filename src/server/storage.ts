import type { Sources } from '../common/sources.ts';
import type { ContentStore } from './core/stores.ts';
import type { Workspace } from './core/workspace.ts';
import type { Database } from './sql/database.ts';
import type { Guard } from './sql/metadata.ts';
import type { NewWorkspace, WorkspaceRef, WorkspaceRow } from './sql/workspaces.ts';

export interface MeasuredContent extends ContentStore {
  /** 0 if it is gone. */
  sizeOf(object: string): Promise<number>;
}

export interface StoredWorkspace extends Workspace, WorkspaceRef {
  readonly id: string;
  readonly content: MeasuredContent;
}

/** Any number of workspaces, and who may use them: a library folder, or PostgreSQL with a bucket. */
export interface Storage {
  /** For people to read. Holds no secret. */
  readonly location: string;
  readonly database: Database;
  readonly sources: Sources;
  workspace(ref: WorkspaceRef, guard?: Guard): StoredWorkspace;
  /** Undefined if the id or the name is taken. */
  addWorkspace(workspace: NewWorkspace): Promise<WorkspaceRow | undefined>;
  /** Rejects unless both the records and the bytes can be reached. */
  check(): Promise<void>;
  close(): Promise<void>;
}
