import type { QuarantineAction } from '../../db/action.ts';
import type { Asset, Hold } from '../../db/schema.ts';
import { folderOf } from '../paths.ts';
import type { Lookup } from './lookup.ts';
import type { Classified } from './status.ts';
import type { Vanished } from './vanished.ts';

/** Bookkeeping that follows from a scan. It touches the index alone, so it needs no review. */
export interface IndexUpdates {
  forget: Asset[];
  update: Asset[];
  /** Holds whose file is gone, or has turned out to be safe. */
  release: Hold[];
  /** Holds whose file has moved, or of which more is known. */
  follow: Hold[];
  detected: QuarantineAction[];
  /** By album or link: what a person must confirm as deleted before any of it is forgotten or offered. */
  massMissing: Vanished['massMissing'];
}

export function planIndexUpdates(lookup: Lookup, classified: Classified[], vanished: Vanished): IndexUpdates {
  const { forget, massMissing } = vanished;
  const updates: IndexUpdates = { forget, massMissing, update: [], release: [], follow: [], detected: [] };
  const holding = new Map<string, Classified[]>();
  for (const item of classified) {
    const { hold, action, asset } = item.status;
    if (hold) holding.set(hold.id, [...(holding.get(hold.id) ?? []), item]);
    if (action?.kind === 'quarantine') updates.detected.push(action);
    const moved = lookup.movedTo(item.file.path);
    if (moved?.missingConfirmed) updates.update.push({ ...moved, missingConfirmed: false });
    const recorded = lookup.assetAt(item.file.path);
    if (!asset || !recorded || action) continue;
    const behind = recorded.versionId !== asset.versionId || recorded.restores !== asset.restores;
    if (behind || recorded.missingConfirmed) updates.update.push(asset);
  }

  for (const hold of lookup.snapshots.index.holds) {
    const { path } = hold.file;
    const items = holding.get(hold.id) ?? [];
    const item = items.find(({ file }) => file.path === path) ?? items[0];
    if (item) {
      const now = { ...hold, ...item.status.hold, file: item.file };
      if (now.file.path !== path || now.file.ctime !== hold.file.ctime || now.kind !== hold.kind)
        updates.follow.push(now);
      continue;
    }
    const there = lookup.fileAt(path)?.fingerprint?.sha256;
    const folder = folderOf(path);
    const isHidden = lookup.snapshots.phone.overMtp && lookup.album(folder)?.files.length === 0;
    const isDoubted =
      isHidden || massMissing.has(folder) || massMissing.has(lookup.album(folder)?.album.rule ?? folder);
    const gone = there !== undefined || (lookup.isAbsent(path) && !isDoubted);
    if (there === hold.sha256 || (gone && !hold.leftOut)) updates.release.push(hold);
  }
  return updates;
}
