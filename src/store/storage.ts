import type { Sources } from '../common/sources.ts';
import type { AlbumTree } from './albums/album-tree.ts';
import type { Archives } from './archive/archives.ts';
import type { MeasuredContent } from './core/stores.ts';
import type { Workspace } from './core/workspace.ts';
import type { Database } from './sql/database.ts';
import type { Guard } from './sql/metadata.ts';
import { findWorkspace, type NewWorkspace, type WorkspaceRef, type WorkspaceRow } from './sql/workspaces.ts';

export interface StoredWorkspace extends Workspace, WorkspaceRef {
  readonly id: string;
  readonly content: MeasuredContent;
  /** Only a library folder's own workspace can have archives. */
  readonly archives?: Archives;
}

/** Any number of workspaces, and who may use them: a library folder, or PostgreSQL with a bucket. */
export interface Storage {
  /** For people to read. Holds no secret. */
  readonly location: string;
  /** Whether its database was lost or damaged, and was begun anew when it was opened. */
  readonly isRebuilt?: boolean;
  readonly database: Database;
  readonly sources: Sources;
  /** A library folder's `Albums/`. */
  readonly albums?: AlbumTree;
  workspace(ref: WorkspaceRef, guard?: Guard): StoredWorkspace;
  /** Undefined if the id or the name is taken. */
  addWorkspace(workspace: NewWorkspace): Promise<WorkspaceRow | undefined>;
  /** The ids of the workspaces that have a place of their own for objects, whatever the database says. */
  storedWorkspaces(): Promise<string[]>;
  /** Rejects unless both the records and the bytes can be reached. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** The workspace with this id, added if need be. If its name is taken, the start of its id is appended. */
export async function ensureWorkspace(
  storage: Storage,
  { id, name, quota }: NewWorkspace,
): Promise<WorkspaceRow> {
  const find = (): Promise<WorkspaceRow | undefined> => findWorkspace(storage.database, 'id', id);
  const workspace =
    (await find()) ??
    (await storage.addWorkspace({ id, name, quota })) ??
    (await storage.addWorkspace({ id, name: `${name}-${id.slice(0, 8)}`, quota })) ??
    // Another process has added it meanwhile.
    (await find());
  if (!workspace) throw new Error(`No name is free for the workspace ${name}`);
  return workspace;
}
