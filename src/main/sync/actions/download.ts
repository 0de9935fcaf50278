import { Readable } from 'node:stream';
import { hasCode } from '../../../shared/errors.ts';
import type { Source } from '../../../shared/good-bytes.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { DownloadAction, RestoreAction } from '../../db/action.ts';
import type { Replaced } from '../../db/schema.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { removePreview, writeToPhone } from '../apply/journal.ts';
import { makePreview, previewAsset, requireOwnCopy } from '../apply/previews.ts';
import { copyFirst, requirePlaces } from '../copies/before-freeing.ts';
import { identityOf, readBack } from '../digest.ts';
import { Refused, stale } from '../failures.ts';
import { mendVersion } from '../mend/mend.ts';
import { instantOf } from '../recency.ts';

/** A card's file system holds no time before 1980, in any zone. */
const EARLIEST_MTIME = Date.UTC(1980, 0, 2) / 1000;

/** Brings a library photo to the phone. */
export async function download(context: JobContext, action: DownloadAction): Promise<Done> {
  const copy = context.follower.catalogue.copy(action.versionId);
  if (copy?.version.state !== 'current') throw stale('photo-changed');
  const version = { id: action.versionId, sha256: action.asset.identity };
  // The journal needs the SHA-256 before the first byte goes to the phone.
  const identity = await identityOf(context.library, version);
  const known = { ...action, asset: { ...action.asset, identity } };
  if (action.preview) return sendPreview(context, { ...known, preview: action.preview }, copy);
  const { outdated, path } = action;
  if (outdated) await requireKept(context, outdated);
  const replaces = outdated && { path, sha256: outdated.sha256 };
  await fetchVersion(context, known, replaces);
  return { outcome: 'copied', reason: action.because };
}

/** A file that gives way leaves the phone as a freed original does: read back from as many places, and safe from saves. */
async function requireKept(
  context: JobContext,
  { versionId, sha256 }: NonNullable<DownloadAction['outdated']>,
): Promise<void> {
  const copy = context.follower.catalogue.copy(versionId);
  if (!copy) throw stale('photo-changed');
  const version = { ...copy.version, sha256 };
  await context.library.protect?.(versionId);
  const holders = await copyFirst(context, copy.photo.id);
  await readBack(context.library, version);
  await requirePlaces(context, holders, { ...copy, version });
}

/** The original is read back, and the write pins it, before the preview is placed. */
async function sendPreview(
  context: JobContext,
  action: DownloadAction & Required<Pick<DownloadAction, 'preview'>>,
  copy: Copy,
): Promise<Done> {
  const { asset: original, versionId, path } = action;
  const { mode, orOriginal } = action.preview;
  const edge = context.settings().previewEdge;
  await requireOwnCopy(context, copy);
  const preview = await makePreview(context, copy, { ...original, mtime: action.mtime, mode }, edge);
  if (!preview.made) {
    const { reason } = preview;
    const record = (): void => context.index.previewRefusals.put({ versionId, edge, reason });
    if (!orOriginal) return { outcome: 'skipped', reason, record };
    const { size } = original;
    await fetchVersion(context, { ...action, size });
    return { outcome: 'copied', reason: { code: 'sends-small-original', album: copy.photo.album }, size };
  }

  const { bytes } = preview;
  const asset = await previewAsset(original, versionId, path, bytes);
  // A gallery goes by the mtime where metadata has no date, or no zone. The stamp has the original's own.
  const taken = instantOf(copy.photo, action.mtime, context.sources.now());
  const mtime = Math.max(Math.floor(taken / 1000), EARLIEST_MTIME);
  await context.freeSpace.reserve({ ...action, size: bytes.length }, () =>
    writeToPhone(context, { asset, mtime, content: context.meter(Readable.from([bytes])) }),
  );
  return { outcome: 'copied', reason: { code: 'sent-preview', name: copy.photo.name }, size: bytes.length };
}

/** Where the library's own bytes are damaged, resolves with where good ones came from. */
export async function fetchVersion(
  context: JobContext,
  action: DownloadAction | RestoreAction,
  replaces?: Replaced,
): Promise<{ from: Source; mended: boolean } | undefined> {
  const { library, follower, freeSpace, goodBytes } = context;
  const { asset, versionId, mtime } = action;
  if (action.kind === 'restore' && action.originalPresent && replaces) {
    await removePreview(context, replaces, asset);
    return undefined;
  }
  const write = (bytes: AsyncIterable<Uint8Array>): Promise<void> =>
    freeSpace.reserve(action, () =>
      writeToPhone(context, { asset, content: context.meter(bytes), mtime, replaces }),
    );
  try {
    await write(library.read(versionId));
    return undefined;
  } catch (error) {
    const copy = follower.catalogue.copy(versionId);
    if (!copy || !hasCode(error, 'damaged')) throw error;
    // A library that records only SHA-1 may never have learnt the SHA-256.
    const wanted = { ...copy, version: { ...copy.version, sha256: asset.identity } };
    const { mended, found, because } = await mendVersion(context, goodBytes, wanted);
    // Reading a phone while writing to it could wait for ever on its few connections.
    if (!found || (!mended && found.from.kind === 'phone'))
      throw new Refused('damaged', because, { cause: error });
    await write(mended ? library.read(versionId) : found.read());
    return { from: found.from, mended };
  }
}
