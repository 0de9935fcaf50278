import type { Asset, Hold } from '../../db/schema.ts';
import { folderOf } from '../paths.ts';
import type { Scene } from './scene.ts';
import type { Vanished } from './vanished.ts';
import type { Judged } from './verdict.ts';

/** Bookkeeping that follows from a scan. It touches the index alone, so it needs no review. */
export interface Upkeep {
  forget: Asset[];
  update: Asset[];
  /** Holds whose file is gone, or has turned out to be safe. */
  release: Hold[];
  /** Holds whose file has moved. */
  follow: Hold[];
  /** By album: what a person must confirm as deleted before any of it is forgotten or offered. */
  doubted: Vanished['doubted'];
}

export function planUpkeep(scene: Scene, judged: Judged[], vanished: Vanished): Upkeep {
  const upkeep: Upkeep = {
    forget: vanished.forget,
    doubted: vanished.doubted,
    update: [],
    release: [],
    follow: [],
  };
  const holding = new Map<Hold, Judged[]>();
  for (const item of judged) {
    const { hold, action, asset } = item.verdict;
    if (hold) holding.set(hold, [...(holding.get(hold) ?? []), item]);
    const moved = scene.movedTo(item.file.path);
    if (moved?.missingConfirmed) upkeep.update.push({ ...moved, missingConfirmed: false });
    const recorded = scene.assetAt(item.file.path);
    if (!asset || !recorded || action) continue;
    const behind = recorded.versionId !== asset.versionId || recorded.restores !== asset.restores;
    if (behind || recorded.missingConfirmed) upkeep.update.push(asset);
  }

  for (const hold of scene.snapshots.index.holds) {
    const { path } = hold.file;
    const files = holding.get(hold)?.map(({ file }) => file) ?? [];
    const file = files.find((candidate) => candidate.path === path) ?? files[0];
    if (file) {
      if (file.path !== path || file.ctime !== hold.file.ctime) upkeep.follow.push({ ...hold, file });
      continue;
    }
    const there = scene.fileAt(path)?.fingerprint?.sha256;
    const gone = there !== undefined || (scene.isAbsent(path) && !vanished.doubted.has(folderOf(path)));
    if (there === hold.sha256 || (gone && !hold.leftOut)) upkeep.release.push(hold);
  }
  return upkeep;
}
