import { copyNotes } from '../core/notes.ts';
import { sweep } from '../core/sweep.ts';
import { listWorkspaces } from '../sql/workspaces.ts';
import { ensureWorkspace, type Storage } from '../storage.ts';
import { copyAccess } from './copy-access.ts';
import { type CopiedPhotos, copyPhotos } from './copy-photos.ts';
import type { Leader } from './merge-record.ts';
import { workspaceSource } from './source.ts';
import { workspaceTarget } from './workspace-target.ts';

export interface CopyOptions {
  leader: Leader;
  /** Whether bytes that the target already has are rehashed, or only checked for presence and size. */
  thorough: boolean;
  /** The id of a workspace whose photos have been copied already. */
  except?: string;
  signal?: AbortSignal;
  /** In photos. */
  onProgress?(done: number, total: number): void;
}

export interface CopyReport extends Omit<CopiedPhotos, 'failed'> {
  failed: { workspace: string; album: string; name: string; reason: string }[];
}

/** Makes the target hold every workspace of the source, under the same ids. Both may be in use. */
export async function copyStorage(
  source: Storage,
  target: Storage,
  { leader, thorough, except, signal, onProgress }: CopyOptions,
): Promise<CopyReport> {
  const report: CopyReport = { checked: 0, copied: 0, copiedSize: 0, failed: [] };
  const total =
    (await source.database.get<{ count: number }>('select count(*) as count from photos'))?.count ?? 0;
  let done = 0;
  const onPhoto = (): void => onProgress?.(Math.min(++done, total), total);

  for (const from of await source.database.read(listWorkspaces)) {
    const to = await ensureWorkspace(target, from);
    await copyAccess({ storage: source, workspace: from }, { storage: target, workspace: to }, leader);
    if (from.id === except) continue;
    const workspace = target.workspace(to);
    const { checked, copied, copiedSize, failed } = await copyPhotos(
      workspaceSource(source.workspace(from)),
      workspaceTarget(workspace, leader),
      { thorough, signal, onPhoto },
    );
    report.checked += checked;
    report.copied += copied;
    report.copiedSize += copiedSize;
    for (const { album, name, reason } of failed)
      report.failed.push({ workspace: from.name, album, name, reason });
    await copyNotes(source.workspace(from).notes, workspace.notes);
    await sweep(workspace);
  }
  return report;
}
