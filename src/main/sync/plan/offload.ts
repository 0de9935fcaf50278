import { captureTimeOf } from '../../../media/capture-time.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { KeepRules } from '../../../shared/phone.ts';
import type { CaptureTime } from '../../../shared/photo.ts';
import { type Reason, reasonOf } from '../../../shared/reasons.ts';
import type { OffloadAction } from '../../db/action.ts';
import { baseAction } from '../action.ts';
import { belongsHere, sealedStampOf } from '../marking.ts';
import { MAX_NAME_BYTES, previewNameOf } from '../names.ts';
import { nameOf, owningApp, pathIn } from '../paths.ts';
import { isRecent } from '../recency.ts';
import { outcomeOf } from './estimate.ts';
import type { Lookup } from './lookup.ts';
import type { Classified } from './status.ts';

interface OffloadRules extends KeepRules {
  /** A person asked again: restored originals, and files that gave no preview last time, are included. */
  again: boolean;
}

export const KEEP_NOTHING: OffloadRules = {
  keepDays: 0,
  keepFavourites: false,
  offloads: 'all',
  again: true,
};

/** An offload for an original, or the reason it stays. */
export function planOffload(
  lookup: Lookup,
  classified: Classified,
  rules: OffloadRules,
): OffloadAction | Reason {
  const { file, album, fingerprint, status } = classified;
  const previewName = previewNameOf(nameOf(file.path));
  if (!previewName) return { code: mediaKindOf(file.path) ? 'kind-has-no-preview' : 'name-has-no-preview' };
  const previewPath = pathIn(album.path, previewName);
  const reasonToStay = keptBy(lookup, classified, rules) ?? obstacle(lookup, classified, previewPath);
  if (reasonToStay) return reasonToStay;
  const tried = outcomeOf(lookup.snapshots.trials, file);
  if (typeof tried === 'object') return tried;

  const uploaded = status.action?.kind !== 'upload';
  const poster = mediaKindOf(file.path) === 'video';
  const harm = harmThroughApp(lookup, classified, previewPath);
  return {
    ...baseAction('offload', file.path, file.size, { code: 'frees-space', uploaded, poster }),
    ...(harm && { needsApproval: true, because: harm }),
    file,
    previewPath,
    earlierPreview: ownPreviewAt(lookup, classified, previewPath),
    mode: album.mode,
    keepDays: status.copy ? undefined : rules.keepDays,
    sha256: fingerprint?.sha256 ?? null,
    versionId: status.copy?.version.id,
    dependsOn: status.action?.id,
    frees: lookup.estimate()(file),
  };
}

/** An app finds its own files by name, so it still finds a preview that keeps the original's. */
function harmThroughApp(
  lookup: Lookup,
  { album, file }: Classified,
  previewPath: string,
): Reason | undefined {
  if (lookup.snapshots.shared?.has(album.path)) return { code: 'shared-by-syncthing' };
  return previewPath !== file.path && owningApp(file.path) ? { code: 'renamed-under-app' } : undefined;
}

function keptBy(
  lookup: Lookup,
  { file, fingerprint, status }: Classified,
  rules: OffloadRules,
): Reason | undefined {
  const { now, phone, previewEdge } = lookup.snapshots;
  const asset = status.asset ?? lookup.assetAt(file.path);
  if (!rules.again && asset?.kept && asset.identity === fingerprint?.sha256) return { code: 'kept-restored' };
  if (!rules.again && status.asset?.refusal?.edge === previewEdge)
    return reasonOf(status.asset.refusal.reason);
  if (rules.offloads !== 'all' && rules.offloads !== `${mediaKindOf(file.path)}s`) {
    return { code: 'kept-kind', offloads: rules.offloads };
  }
  if (rules.keepFavourites && !phone.favourites) return { code: 'kept-maybe-favourite' };
  if (rules.keepFavourites && phone.favourites?.has(file.path)) return { code: 'kept-favourite' };
  if (rules.keepDays === 0) return undefined;
  return isRecent(takenOf(lookup, { file, status }), file.mtime, rules.keepDays, now)
    ? { code: 'kept-recent', days: rules.keepDays }
    : undefined;
}

export function takenOf(lookup: Lookup, { file, status }: Pick<Classified, 'file' | 'status'>): CaptureTime {
  return (
    status.copy?.photo ??
    captureTimeOf(lookup.fileAt(file.path)?.captured ?? null, nameOf(file.path), file.mtime)
  );
}

/** The hash of the file at `path`, if it is an exact preview of this original, as a power cut can leave one. */
function ownPreviewAt(lookup: Lookup, { file, fingerprint }: Classified, path: string): string | undefined {
  const other = path === file.path ? undefined : lookup.fileAt(path);
  if (!other?.fingerprint || other.waiting) return undefined;
  const stamp = sealedStampOf(other.fingerprint.marking);
  const isOwn = stamp && stamp.hash === fingerprint?.sha256 && belongsHere(stamp, lookup.library);
  return isOwn ? other.fingerprint.sha256 : undefined;
}

function obstacle(lookup: Lookup, classified: Classified, previewPath: string): Reason | undefined {
  const { file, fingerprint, status } = classified;
  const { index, makesPosters } = lookup.snapshots;
  if (fingerprint?.marking) return { code: 'already-preview' };
  if (!status.action && index.openJobs.has(file.path)) return { code: 'upload-open' };
  if (status.copy && status.copy.version.state !== 'current') {
    return { code: 'other-version-shown' };
  }
  if (mediaKindOf(file.path) === 'video' && !makesPosters) return { code: 'no-ffmpeg' };
  if (previewPath === file.path) return undefined;
  if (Buffer.byteLength(nameOf(previewPath)) > MAX_NAME_BYTES) return { code: 'name-too-long' };
  return lookup.isTaken(previewPath) && !ownPreviewAt(lookup, classified, previewPath)
    ? { code: 'preview-name-taken', name: nameOf(previewPath) }
    : undefined;
}
