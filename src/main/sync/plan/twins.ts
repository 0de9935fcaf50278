// Raw files that leave nothing behind, because their JPEG twin stays.

import { isRaw } from '../../../shared/media-kind.ts';
import { MOMENT, shotOf, timeBetween } from '../../../shared/pairs.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Left, Unworded } from '../../../shared/plan.ts';
import type { Action, RestoreAction, Twin } from '../../db/action.ts';
import { baseAction } from '../action.ts';
import { originalAsset } from '../asset.ts';
import { isEmptyPin } from '../empty-pins.ts';
import { isRetagged, sealedStampOf } from '../marking.ts';
import { folderOf, foldName, nameOf } from '../paths.ts';
import { classify } from './classify.ts';
import type { Lookup } from './lookup.ts';
import type { ScannedFile } from './snapshot.ts';
import type { Classified, FileStatus } from './status.ts';

/** A raw file takes longer to write. This goes only for files that are not stored yet: the run checks their dates. */
const WRITTEN_WITHIN_SECONDS = 60;

/** The JPEG that can stand for a raw file: an original or an exact preview, of the same shot and in the same folder. */
export function twinOf(lookup: Lookup, raw: Classified): Twin | undefined {
  const { kinds, capabilities } = lookup.snapshots;
  // A pin that only this computer has would be lost with it.
  if (kinds.freeRaws !== 'twin' || !capabilities.pins || !isRaw(raw.file.path)) return undefined;
  for (const scanned of lookup.jpegsOfShot(raw.file.path)) {
    const { file, fingerprint } = scanned;
    const status = standingOf(lookup, raw, scanned);
    const stamp = fingerprint && sealedStampOf(fingerprint.marking);
    // The index does not have the hash of a preview whose details have been changed.
    if (fingerprint && isRetagged(fingerprint.marking)) continue;
    const identity = stamp?.hash ?? fingerprint?.sha256 ?? null;
    if (!status || (identity && identity === raw.fingerprint?.sha256)) continue;
    const isOneShot =
      status.copy && raw.status.copy
        ? timeBetween(status.copy.photo, raw.status.copy.photo) <= MOMENT
        : Math.abs(file.mtime - raw.file.mtime) <= WRITTEN_WITHIN_SECONDS;
    if (isOneShot) return { path: file.path, identity };
  }
  return undefined;
}

/** Undefined for a file that is not in the library and will not be, or that awaits a person. */
function standingOf(
  lookup: Lookup,
  { album }: Classified,
  scanned: ScannedFile,
): Pick<FileStatus, 'copy'> | undefined {
  if (scanned.unchangedVersion) return { copy: lookup.library.copy(scanned.unchangedVersion) };
  const status = classify(lookup, { ...scanned, album }, scanned.waiting);
  if (status.action?.kind === 'upload' && lookup.snapshots.index.exclusions.hasFile(scanned.file))
    return undefined;
  return status.role === 'original' || status.state === 'preview' ? status : undefined;
}

interface FreedRestores {
  actions: RestoreAction[];
  left: Unworded<Left>[];
  /** The targets that name any. */
  matched: string[];
}

/** Restores of the raw files that left nothing, where a target names one, its twin or its folder. */
export function planFreedRestores(lookup: Lookup, targets: Set<string>, others: Action[]): FreedRestores {
  const { library, phoneId } = lookup;
  const result: FreedRestores = { actions: [], left: [], matched: [] };
  const byShot = Map.groupBy(
    targets.values().filter((path) => !lookup.album(path)),
    shotOf,
  );
  const arriving = new Map(
    others.flatMap((each) =>
      each.kind === 'restore' ? [[foldName(each.asset.path), each.asset.identity]] : [],
    ),
  );
  const pins = [...library.pins()].filter((pin) => pin.phoneId === phoneId && isEmptyPin(pin));
  for (const path of new Set(pins.map((pin) => pin.path).sort())) {
    const album = folderOf(path);
    const names = targets.has(album) ? [album] : (byShot.get(shotOf(path)) ?? []);
    if (names.length === 0 || lookup.album(album)?.unlisted !== null) continue;
    for (const copy of library.freedAt(phoneId, path).toReversed()) {
      result.matched.push(...names);
      const there = arriving.get(foldName(path)) ?? lookup.fileAt(path)?.fingerprint?.sha256;
      if (there === copy.version.sha256) continue;
      if (there || lookup.isTaken(path)) {
        const because = { code: 'raw-name-taken', name: nameOf(path) } as const;
        result.left.push({ album, path, kind: 'kept', failed: true, because });
      } else {
        result.actions.push(restoring(phoneId, path, copy));
        arriving.set(foldName(path), copy.version.sha256);
      }
    }
  }
  return result;
}

function restoring(phoneId: string, path: string, copy: Copy): RestoreAction {
  const { id, size, mtime, damaged } = copy.version;
  const code = damaged ? 'restores-damaged' : 'restores-raw';
  return {
    ...baseAction('restore', path, size, { code, name: nameOf(path) }),
    versionId: id,
    mtime,
    asset: { ...originalAsset(phoneId, path, copy), kept: true },
  };
}
