import { AlbumenError } from '../../../shared/errors.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Asset } from '../../db/schema.ts';
import { type Catalogue, isReadable, isSafe } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { digesting, readBack } from '../digest.ts';
import type { Comparison } from '../media.ts';
import { nameOf } from '../paths.ts';
import type { ScannedFile } from '../plan/snapshot.ts';
import { cache, orWait } from './fingerprints.ts';

/** Compares each changed original with the library's, so that the planner can tell an edit from a loss. */
export async function compareEdits(
  context: PhoneContext,
  files: ScannedFile[],
  assets: Map<string, Asset>,
  library: Catalogue,
): Promise<void> {
  for (const scanned of files) {
    const { fingerprint } = scanned;
    const asset = assets.get(scanned.file.path);
    if (!fingerprint || !asset || asset.previewSha256 || fingerprint.sha256 === asset.identity) continue;
    if (fingerprint.comparison?.against === asset.identity || fingerprint.sha256 === asset.declinedSha256)
      continue;
    const base = library.best(asset.identity, asset.versionId);
    const same = library.best(fingerprint.sha256);
    if (!base || !isReadable(base) || (same && isSafe(same)) || (fingerprint.marking && !same)) continue;
    await orWait(scanned, async () => {
      const comparison = await compare(context, scanned, base);
      scanned.fingerprint = { ...fingerprint, comparison: { ...comparison, against: asset.identity } };
      cache(context, [scanned]);
    });
  }
}

async function compare(
  context: PhoneContext,
  { file, fingerprint }: ScannedFile,
  base: Copy,
): Promise<Comparison> {
  const { phone, library, media } = context;
  // Beside a damaged original, even a preview would look like an improvement.
  await readBack(library, base.version);
  const pulled = digesting(phone.read(file));
  // Staged and never committed: it is only a place to put a file of any size.
  const staged = await library.stage(pulled.bytes, file.size);
  try {
    if (pulled.sha256() !== fingerprint?.sha256) {
      throw new AlbumenError('stale', 'It changed while it was being read.', 'It will be looked at again.');
    }
    const candidate = { content: staged.content, name: nameOf(file.path) };
    return await library.borrow(base.version.id, (content) =>
      media.compare(candidate, { content, name: base.photo.name }),
    );
  } finally {
    await staged.release();
  }
}
