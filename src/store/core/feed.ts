import type { AlbumChange, Changes } from '../../shared/library.ts';
import type { PhotoRecord } from './records.ts';
import type { Records } from './stores.ts';
import { present, type Workspace } from './workspace.ts';

export const PAGE_SIZE = 500;

export interface Page extends Changes {
  /** The position of the last change that it covers. */
  reached: number;
}

/**
 * A cursor is `<read up to>.<base>.<latest position>.<latest mark>`. It names the latest change even in the
 * middle of a listing, because a page leaves out the photos whose last change comes after it. The base is
 * where its listing began: once that change is forgotten, so may be a tombstone that the reader needs.
 */
async function resumePoint(
  workspace: Workspace,
  records: Records,
  cursor: string,
): Promise<{ after: number; base: number } | null> {
  const [, after, base, latest, mark] = /^(\d{1,15})\.(\d{1,15})\.(\d{1,15})\.(.+)$/.exec(cursor) ?? [];
  if (mark === undefined) return null;
  const expected = Number(latest) === 0 ? workspace.id : (await records.change(Number(latest)))?.mark;
  if (mark !== expected) return null;
  if (base !== latest && Number(base) > 0 && !(await records.change(Number(base)))) return null;
  return { after: Number(after), base: Number(base) };
}

/** Oldest first. Two histories that were merged give the same order wherever they are. */
export async function albumHistory(records: Records): Promise<AlbumChange[]> {
  const all = (await records.albumChangesAfter(0)).map(({ change }) => change);
  return all.sort((a, b) => a.ordinal - b.ordinal || (a.id < b.id ? -1 : 1));
}

export async function pageFrom(workspace: Workspace, records: Records, cursor: string | null): Promise<Page> {
  const policy = await records.policy();
  const resumed = cursor === null ? null : await resumePoint(workspace, records, cursor);
  const latest = (await records.lastChange()) ?? { position: 0, mark: workspace.id };
  const changed = await records.changedAfter(resumed?.after ?? 0, PAGE_SIZE);
  const reached = changed[PAGE_SIZE - 1]?.position ?? latest.position;
  const more = reached < latest.position;
  const base = more && resumed ? resumed.base : latest.position;
  const albumChanges = more ? [] : await albumHistory(records);
  return {
    photos: changed.map(({ photo }) => present(photo, policy)),
    cursor: `${reached}.${base}.${latest.position}.${latest.mark}`,
    more,
    reset: resumed === null,
    reached,
    ...(albumChanges.length > 0 && { albumChanges }),
  };
}

export async function changes(workspace: Workspace, cursor: string | null): Promise<Changes> {
  const { reached, ...page } = await workspace.metadata.read((all) => pageFrom(workspace, all, cursor));
  return page;
}

/** Every photo, each page read when it is asked for. One that changes meanwhile may come again on a later page. */
export async function* photoPages({ metadata }: Workspace): AsyncIterable<PhotoRecord[]> {
  for (let position: number | undefined = 0; position !== undefined; ) {
    const after: number = position;
    const page = await metadata.read((records) => records.changedAfter(after, PAGE_SIZE));
    yield page.map(({ photo }) => photo);
    position = page[PAGE_SIZE - 1]?.position;
  }
}
