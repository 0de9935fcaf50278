import { MOMENT, timeBetween } from '../../../shared/pairs.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { OffloadAction, Twin } from '../../db/action.ts';
import type { Asset } from '../../db/schema.ts';
import type { Done, JobContext } from '../apply/job.ts';
import { removeBesideTwin } from '../apply/journal.ts';
import { requireOwnCopy } from '../apply/previews.ts';
import { contentOf } from '../asset.ts';
import { copyFirst, requirePlaces } from '../copies/before-freeing.ts';
import { readBack } from '../digest.ts';
import { stale } from '../failures.ts';
import { nameOf } from '../paths.ts';

/** The offload of a raw file that leaves only its JPEG twin. */
export async function leaveTwin(
  context: JobContext,
  { file, twin }: OffloadAction & { twin: Twin },
  raw: Asset,
  copy: Copy,
): Promise<Done> {
  const { index, follower, library } = context;
  const jpeg = index.assets.at(raw.phoneId, twin.path);
  const stored = jpeg && follower.catalogue.best(jpeg.identity, jpeg.versionId);
  if (!jpeg || !stored || (twin.identity ?? jpeg.identity) !== jpeg.identity) throw stale('twin-unconfirmed');
  if (timeBetween(stored.photo, copy.photo) > MOMENT) throw stale('twin-other-shot');

  await requireOwnCopy(context, copy);
  const holders = await copyFirst(context, copy.photo.id);
  const version = { ...copy.version, sha256: raw.identity };
  await readBack(library, version);
  await requirePlaces(context, holders, { ...copy, version });
  await removeBesideTwin(
    context,
    { ...raw, versionId: version.id },
    { path: twin.path, sha256: contentOf(jpeg) },
  );
  const names = { name: nameOf(raw.path), twin: nameOf(twin.path) };
  return { outcome: 'freed', reason: { code: 'left-twin', ...names }, freed: file.size };
}
