import { captureTimeOf } from '../../../media/capture-time.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { KeepRules } from '../../../shared/phone.ts';
import type { CaptureTime } from '../../../shared/photo.ts';
import { type Reason, reasonOf } from '../../../shared/reasons.ts';
import type { OffloadAction } from '../../db/action.ts';
import { baseAction } from '../action.ts';
import { whyKindStays } from '../kinds.ts';
import { belongsHere, isRetagged, sealedStampOf } from '../marking.ts';
import { MAX_NAME_BYTES, previewNameOf } from '../names.ts';
import { nameOf, owningApp, pathIn } from '../paths.ts';
import { isRecent } from '../recency.ts';
import { outcomeOf } from './estimate.ts';
import type { Lookup } from './lookup.ts';
import type { Classified } from './status.ts';
import { twinOf } from './twins.ts';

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
  const reasonToStay =
    whyKindStays(file.path, lookup.snapshots.kinds) ??
    keptBy(lookup, classified, rules) ??
    obstacle(lookup, classified);
  if (reasonToStay) return reasonToStay;
  const previewPath = pathIn(album.path, previewNameOf(nameOf(file.path)) ?? nameOf(file.path));
  const harm = harmThroughApp(lookup, classified, previewPath);
  const earlierPreview = ownPreviewAt(lookup, classified, previewPath);
  // Syncthing would pass a removal on as a deletion, and leave other devices not even a preview.
  const twin = harm || earlierPreview ? undefined : twinOf(lookup, classified);
  const noPreview = twin ? undefined : whyNoPreview(lookup, classified, rules, previewPath);
  if (noPreview) return noPreview;

  const uploaded = status.action?.kind !== 'upload';
  const because: Reason = twin
    ? { code: 'frees-raw', uploaded, twin: nameOf(twin.path) }
    : { code: 'frees-space', uploaded, poster: mediaKindOf(file.path) === 'video' };
  return {
    ...baseAction('offload', file.path, file.size, because),
    ...(twin && { twin }),
    ...(harm && { needsApproval: true, because: harm }),
    file,
    previewPath,
    earlierPreview,
    mode: album.mode,
    keepDays: status.copy ? undefined : rules.keepDays,
    sha256: fingerprint?.sha256 ?? null,
    versionId: status.copy?.version.id,
    dependsOn: status.action?.id,
    frees: twin ? file.size : lookup.estimate()(file),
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
  const { now, phone } = lookup.snapshots;
  const asset = status.asset ?? lookup.assetAt(file.path);
  if (!rules.again && asset?.kept && asset.identity === fingerprint?.sha256) return { code: 'kept-restored' };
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
  if (!other?.fingerprint || other.waiting || isRetagged(other.fingerprint.marking)) return undefined;
  const stamp = sealedStampOf(other.fingerprint.marking);
  const isOwn = stamp && stamp.hash === fingerprint?.sha256 && belongsHere(stamp, lookup.library);
  return isOwn ? other.fingerprint.sha256 : undefined;
}

function obstacle(lookup: Lookup, { file, fingerprint, status }: Classified): Reason | undefined {
  const { index } = lookup.snapshots;
  if (fingerprint?.marking) return { code: 'already-preview' };
  if (!status.action && index.openJobs.has(file.path)) return { code: 'upload-open' };
  if (status.copy && status.copy.version.state !== 'current') {
    return { code: 'other-version-shown' };
  }
  return undefined;
}

function whyNoPreview(
  lookup: Lookup,
  classified: Classified,
  { again }: OffloadRules,
  previewPath: string,
): Reason | undefined {
  const { file, status } = classified;
  const { previewEdge, makesPosters, trials } = lookup.snapshots;
  if (!again && status.asset?.refusal?.edge === previewEdge) return reasonOf(status.asset.refusal.reason);
  if (mediaKindOf(file.path) === 'video' && !makesPosters) return { code: 'no-ffmpeg' };
  const tried = outcomeOf(trials, file);
  if (typeof tried === 'object') return tried;
  if (previewPath === file.path) return undefined;
  if (Buffer.byteLength(nameOf(previewPath)) > MAX_NAME_BYTES) return { code: 'name-too-long' };
  return lookup.isTaken(previewPath) && !ownPreviewAt(lookup, classified, previewPath)
    ? { code: 'preview-name-taken', name: nameOf(previewPath) }
    : undefined;
}
