import { Readable } from 'node:stream';
import { sha256Of } from '../../../common/sha256.ts';
import type { Stamp } from '../../../media/media.ts';
import { hasCode } from '../../../shared/errors.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { OffloadAction } from '../../db/action.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { type Write, writeToPhone } from '../apply/journal.ts';
import { newAsset } from '../asset.ts';
import { copyFirst, requirePlaces } from '../copies/before-freeing.ts';
import { borrowWhole } from '../digest.ts';
import { Refused, stale } from '../failures.ts';
import type { LibraryInfo } from '../library.ts';
import { nameOf } from '../paths.ts';
import { isRecent } from '../recency.ts';
import { noteReadBack } from '../status/read-backs.ts';

/** Swaps an original for a preview made from the library's copy, once that and enough second copies have been read back. */
export async function offload(context: JobContext, action: OffloadAction): Promise<Done> {
  const { index, library, media, follower } = context;
  const { path, previewPath, file } = action;
  const testing = context.testGate.require(action);
  if (testing) await testing;
  const phoneId = context.phone.info.id;
  const asset = index.assets.at(phoneId, path);
  if (asset?.state !== 'uploaded' || (action.sha256 ?? asset.identity) !== asset.identity) {
    throw stale('original-unconfirmed');
  }
  const copy = follower.catalogue.best(asset.identity, asset.versionId);
  if (copy?.version.state !== 'current') throw stale('copy-not-live');
  const days = action.keepDays ?? 0;
  if (isRecent(copy.photo, file.mtime, days, context.sources.now()))
    return { outcome: 'skipped', reason: { code: 'kept-recent', days } };

  context.freeSpace.requireRoomForPreview(action);
  const { identity, origin } = asset;
  // The preview and the second copies are then made from the library's own file.
  if (copy.version.archived) {
    await library.protect?.(copy.version.id).catch(explainArchive);
    await follower.refresh();
  }
  const holders = await copyFirst(context, copy.photo.id);
  const stamp: Stamp = {
    library: library.id,
    album: copy.photo.album,
    // Where only this computer knows the photo, any other knows it by its version.
    photo: library.capabilities.history ? copy.photo.id : copy.version.id,
    hash: identity,
    name: nameOf(path),
    mtime: file.mtime,
    phone: phoneId,
    mode: action.mode,
    asset: path,
    origin,
  };
  const edge = context.settings().previewEdge;
  const { takenAt, takenOffset } = copy.photo;
  const preview = await borrowWhole(library, copy.version, (content) =>
    media.preview(content, stamp, edge, { takenAt, takenOffset }),
  ).catch((error: unknown) => explainDamage(library, error));
  // Only `read` is noted by itself, and such a library is read back from its download.
  if (library.capabilities.lendsDownloads) noteReadBack(context, copy.version.id);
  if (!preview.made) {
    const { reason } = preview;
    return {
      outcome: 'skipped',
      reason,
      record: () => index.assets.put({ ...asset, refusal: { reason, edge } }),
    };
  }

  await requirePlaces(context, holders, { ...copy, version: { ...copy.version, sha256: identity } });
  const { bytes } = preview;
  const write = {
    asset: {
      ...newAsset(phoneId, previewPath, identity, bytes.length),
      state: 'preview',
      versionId: copy.version.id,
      previewSha256: await sha256Of([bytes]),
      origin,
    },
    mtime: file.mtime,
    replaces: { path, sha256: identity, starred: action.starred },
    earlierPreview: action.earlierPreview ? { path: previewPath, sha256: action.earlierPreview } : undefined,
  } satisfies Partial<Write>;
  await context.freeSpace.makeWay(action, bytes.length, (alone) =>
    writeToPhone(context, { ...write, alone, content: context.meter(Readable.from([bytes])) }),
  );
  const reason: Reason = { code: 'offloaded', name: nameOf(previewPath) };
  return { outcome: 'freed', reason, freed: file.size - bytes.length };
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
