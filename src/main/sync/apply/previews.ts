// What an offload and a preview that is sent have in common.

import { sha256Of } from '../../../common/sha256.ts';
import type { PreviewResult, Stamp } from '../../../media/media.ts';
import { hasCode } from '../../../shared/errors.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Asset } from '../../db/schema.ts';
import { newAsset } from '../asset.ts';
import { borrowWhole } from '../digest.ts';
import { Refused } from '../failures.ts';
import type { LibraryInfo } from '../library.ts';
import { nameOf } from '../paths.ts';
import { noteReadBack } from '../status/read-backs.ts';
import type { JobContext } from './job.ts';

/** The original as the phone has it, or would have it. */
type Original = Pick<Asset, 'phoneId' | 'path' | 'identity' | 'origin'>;

/** An archive's file is never the only one behind a preview, so the library first takes a copy of its own. */
export async function requireOwnCopy({ library, follower }: JobContext, { version }: Copy): Promise<void> {
  if (!version.archived) return;
  await library.protect?.(version.id).catch(explainArchive);
  await follower.refresh();
}

/** Reads the library's copy back, and makes a stamped preview of it. */
export async function makePreview(
  context: JobContext,
  { photo, version }: Copy,
  original: Original & Pick<Stamp, 'mtime' | 'mode'>,
  edge: number,
): Promise<PreviewResult> {
  const { library, media } = context;
  const stamp: Stamp = {
    library: library.id,
    album: photo.album,
    // Where only this computer knows the photo, any other knows it by its version.
    photo: library.capabilities.history ? photo.id : version.id,
    hash: original.identity,
    name: nameOf(original.path),
    mtime: original.mtime,
    phone: original.phoneId,
    mode: original.mode,
    asset: original.path,
    origin: original.origin,
  };
  const { takenAt, takenOffset } = photo;
  const preview = await borrowWhole(library, version, (content) =>
    media.preview(content, stamp, edge, { takenAt, takenOffset }),
  ).catch((error: unknown) => explainDamage(library, error));
  // Only `read` is noted by itself, and such a library is read back from its download.
  if (library.capabilities.lendsDownloads) noteReadBack(context, version.id);
  return preview;
}

export async function previewAsset(
  { phoneId, identity, origin }: Original,
  versionId: string,
  path: string,
  bytes: Uint8Array,
): Promise<Asset> {
  const previewSha256 = await sha256Of([bytes]);
  return {
    ...newAsset(phoneId, path, identity, bytes.length),
    state: 'preview',
    versionId,
    previewSha256,
    origin,
  };
}

function explainArchive(cause: unknown): never {
  if (hasCode(cause, 'damaged')) throw new Refused('damaged', { code: 'archive-read-failed' }, { cause });
  throw cause;
}

function explainDamage({ capabilities }: LibraryInfo, cause: unknown): never {
  if (!hasCode(cause, 'damaged')) throw cause;
  throw new Refused(
    'damaged',
    { code: 'read-back-failed', advice: capabilities.mendByHand ?? null },
    { cause },
  );
}
