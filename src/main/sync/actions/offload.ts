import { Readable } from 'node:stream';
import type { Reason } from '../../../shared/reasons.ts';
import type { OffloadAction } from '../../db/action.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { type Write, writeToPhone } from '../apply/journal.ts';
import { makePreview, previewAsset, requireOwnCopy } from '../apply/previews.ts';
import { copyFirst, requirePlaces } from '../copies/before-freeing.ts';
import { stale } from '../failures.ts';
import { nameOf } from '../paths.ts';
import { isRecent } from '../recency.ts';
import { leaveTwin } from './leave-twin.ts';

/** Swaps an original for a preview made from the library's copy, once that and enough second copies have been read back. */
export async function offload(context: JobContext, action: OffloadAction): Promise<Done> {
  const { index, follower } = context;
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

  if (action.twin) return leaveTwin(context, { ...action, twin: action.twin }, asset, copy);
  context.freeSpace.requireRoomForPreview(action);
  const { identity } = asset;
  // The preview and the second copies are then made from the library's own file.
  await requireOwnCopy(context, copy);
  const holders = await copyFirst(context, copy.photo.id);
  const edge = context.settings().previewEdge;
  const preview = await makePreview(context, copy, { ...asset, mtime: file.mtime, mode: action.mode }, edge);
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
    asset: await previewAsset(asset, copy.version.id, previewPath, bytes),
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
