import type { Reason } from '../../../shared/reasons.ts';
import type { RestoreAction } from '../../db/action.ts';
import { baseAction } from '../action.ts';
import { originalAsset } from '../asset.ts';
import { isRetagged, stampOf } from '../marking.ts';
import { originalNameOf } from '../names.ts';
import { nameOf, pathIn } from '../paths.ts';
import type { Lookup } from './lookup.ts';
import type { Classified } from './status.ts';

/** Where a stamped file's original would return to; for any other file, its own path. */
export function originalPathOf({ album, file, fingerprint }: Classified): string {
  const stamp = fingerprint && stampOf(fingerprint.marking);
  return stamp ? pathIn(album.path, originalNameOf(nameOf(file.path), stamp.name)) : file.path;
}

/** A restore for an exact preview, or the reason it stays. */
export function planRestore(lookup: Lookup, classified: Classified): RestoreAction | Reason {
  const { file, fingerprint, status } = classified;
  const { copy, asset, note } = status;
  const stamp = fingerprint && stampOf(fingerprint.marking);
  if (!stamp || !copy || copy.version.state === 'purged') return note ?? { code: 'original-unavailable' };
  const path = originalPathOf(classified);
  // A power cut on the phone can leave an original beside its own preview.
  const originalPresent = lookup.fileAt(path)?.fingerprint?.sha256 === stamp.hash;
  if (path !== file.path && lookup.isTaken(path) && !originalPresent)
    return { code: 'original-name-taken', name: nameOf(path) };
  const rescue = isRetagged(fingerprint.marking) || undefined;
  const code = copy.version.damaged ? 'restores-damaged' : 'restores';
  const named = { name: nameOf(path), ...(rescue && { retagged: true }) };
  const planned = originalPresent
    ? baseAction('restore', file.path, 0, { code: 'removes-preview', ...named })
    : baseAction('restore', file.path, copy.version.size, { code, ...named });
  return {
    ...planned,
    originalPresent: originalPresent || undefined,
    rescue,
    file,
    sha256: fingerprint.sha256,
    versionId: copy.version.id,
    mtime: stamp.mtime,
    asset: originalAsset(lookup.phoneId, path, copy, asset),
  };
}
