import type { Changes } from '../../main/sync/library.ts';
import type { Records } from './stores.ts';
import { present, type Workspace } from './workspace.ts';

export const PAGE_SIZE = 500;

/**
 * A cursor is `<read up to>.<latest position>.<latest mark>`. It names the latest change even in the
 * middle of a listing, because a page leaves out the photos whose last change comes after it.
 */
async function resumePoint(workspace: Workspace, records: Records, cursor: string): Promise<number | null> {
  const [, after, latest, mark] = /^(\d{1,15})\.(\d{1,15})\.(.+)$/.exec(cursor) ?? [];
  if (mark === undefined) return null;
  const expected = Number(latest) === 0 ? workspace.id : (await records.change(Number(latest)))?.mark;
  return mark === expected ? Number(after) : null;
}

export async function pageFrom(
  workspace: Workspace,
  records: Records,
  cursor: string | null,
): Promise<Changes> {
  const policy = await records.policy();
  const after = cursor === null ? null : await resumePoint(workspace, records, cursor);
  const latest = (await records.lastChange()) ?? { position: 0, mark: workspace.id };
  const changed = await records.changedAfter(after ?? 0, PAGE_SIZE);
  const reached = changed[PAGE_SIZE - 1]?.position ?? latest.position;
  return {
    photos: changed.map(({ photo }) => present(photo, policy)),
    cursor: `${reached}.${latest.position}.${latest.mark}`,
    more: reached < latest.position,
    reset: after === null,
  };
}

export function changes(workspace: Workspace, cursor: string | null): Promise<Changes> {
  return workspace.metadata.read((records) => pageFrom(workspace, records, cursor));
}
