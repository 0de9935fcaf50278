import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { KeepRules } from '../../../shared/phone.ts';
import type { OffloadAction } from '../../db/action.ts';
import { describe } from '../action.ts';
import { belongsHere, sealedStampOf } from '../marking.ts';
import { MAX_NAME_BYTES, previewNameOf } from '../names.ts';
import { nameOf, pathIn } from '../paths.ts';
import { counted } from '../wording.ts';
import type { Scene } from './scene.ts';
import type { Judged } from './verdict.ts';

export interface Keeping extends KeepRules {
  /** A person asked again: restored originals, and files that gave no preview last time, are included. */
  again: boolean;
}

export const KEEP_NOTHING: Keeping = { keepDays: 0, keepFavourites: false, offloads: 'all', again: true };

export const NO_FFMPEG = 'Videos stay on the phone until ffmpeg is installed.';

const DAY = 86_400_000;
/** Typical of a 4:3 photo, per pixel of its longer side squared. */
const PREVIEW_BYTES = 0.1;

/** An estimate of the bytes that offloading an original of this size frees. */
export function freedBy(size: number, previewEdge: number): number {
  return Math.max(0, Math.round(size - previewEdge ** 2 * PREVIEW_BYTES));
}

/** An offload for an original, or the reason it stays. */
export function planOffload(scene: Scene, judged: Judged, keeping: Keeping): OffloadAction | string {
  const { file, album, fingerprint, verdict } = judged;
  const previewName = previewNameOf(nameOf(file.path));
  if (!previewName) return 'Only JPEG, HEIC and video files have previews.';
  const previewPath = pathIn(album.path, previewName);
  const reasonToStay = keptBy(scene, judged, keeping) ?? obstacle(scene, judged, previewPath);
  if (reasonToStay) return reasonToStay;

  const when = verdict.action?.kind === 'upload' ? 'Once it is in the library' : 'Safe in the library';
  const becomes = mediaKindOf(file.path) === 'video' ? 'a poster' : 'a small preview';
  return {
    ...describe('offload', file.path, file.size, `${when}, it makes way for ${becomes}.`),
    file,
    previewPath,
    earlierPreview: ownPreviewAt(scene, judged, previewPath),
    mode: album.mode,
    sha256: fingerprint?.sha256 ?? null,
    versionId: verdict.copy?.version.id,
    dependsOn: verdict.action?.id,
    frees: freedBy(file.size, scene.snapshots.previewEdge),
  };
}

function keptBy(scene: Scene, { file, fingerprint, verdict }: Judged, keeping: Keeping): string | undefined {
  const { now, phone, previewEdge } = scene.snapshots;
  const asset = verdict.asset ?? scene.assetAt(file.path);
  if (!keeping.again && asset?.kept && asset.identity === fingerprint?.sha256)
    return 'You brought this original back, so it is kept.';
  if (!keeping.again && verdict.asset?.refusal?.edge === previewEdge) return verdict.asset.refusal.reason;
  if (keeping.offloads !== 'all' && keeping.offloads !== `${mediaKindOf(file.path)}s`) {
    return `Only ${keeping.offloads} are freed in this album.`;
  }
  if (keeping.keepFavourites && phone.favourites.has(file.path)) return 'Favourites are kept.';
  if (keeping.keepDays > 0 && file.mtime * 1000 > now - keeping.keepDays * DAY) {
    return `It is from the last ${counted(keeping.keepDays, 'day')}.`;
  }
  return undefined;
}

/** The hash of the file at `path`, if it is an exact preview of this original, as a power cut can leave one. */
function ownPreviewAt(scene: Scene, { file, fingerprint }: Judged, path: string): string | undefined {
  const other = path === file.path ? undefined : scene.fileAt(path);
  if (!other?.fingerprint || other.waiting) return undefined;
  const stamp = sealedStampOf(other.fingerprint.marking);
  const isOwn = stamp && stamp.hash === fingerprint?.sha256 && belongsHere(stamp, scene.library);
  return isOwn ? other.fingerprint.sha256 : undefined;
}

function obstacle(scene: Scene, judged: Judged, previewPath: string): string | undefined {
  const { file, fingerprint, verdict } = judged;
  const { index, makesPosters } = scene.snapshots;
  if (fingerprint?.marking) return 'It is already a preview.';
  if (!verdict.action && index.openJobs.has(file.path)) return 'Its upload has not finished.';
  if (verdict.copy && verdict.copy.version.state !== 'current') {
    return 'The library shows another version of this photo.';
  }
  if (mediaKindOf(file.path) === 'video' && !makesPosters) return NO_FFMPEG;
  if (previewPath === file.path) return undefined;
  if (Buffer.byteLength(nameOf(previewPath)) > MAX_NAME_BYTES) return 'Its name is too long to add .jpg to.';
  return scene.isTaken(previewPath) && !ownPreviewAt(scene, judged, previewPath)
    ? `Another file has its preview’s name, ${nameOf(previewPath)}.`
    : undefined;
}
