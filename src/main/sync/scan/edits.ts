import { buffer } from 'node:stream/consumers';
import type { Comparison } from '../../../media/media.ts';
import { AlbumenError, hasCode } from '../../../shared/errors.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Staged } from '../../../store/core/commit.ts';
import type { Asset } from '../../db/schema.ts';
import { type Catalogue, isReadable, isSafe } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { borrowWhole, digesting } from '../digest.ts';
import type { LibraryContent } from '../library.ts';
import { nameOf } from '../paths.ts';
import type { IndexSnapshot, ScannedFile } from '../plan/snapshot.ts';
import { cache, orWait } from './fingerprints.ts';

const LARGEST_IN_MEMORY = 32 * 1024 * 1024;

/**
 * Compares each changed original with the library's, so that the planner can tell an edit from a loss or a reused name;
 * and each file that has a vanished preview's name with that preview's original.
 */
export async function compareEdits(
  context: PhoneContext,
  files: ScannedFile[],
  index: IndexSnapshot,
  library: Catalogue,
): Promise<void> {
  const assets = new Map(index.assets.map((asset) => [asset.path, asset]));
  const predecessorsOf = (path: string, sha256: string): Pick<Asset, 'identity' | 'versionId'>[] => {
    const asset = assets.get(path);
    if (asset && (asset.previewSha256 || sha256 === asset.identity)) return [];
    // Under a known file every pin counts: this very plan may record its photo as deleted, and then plan again.
    const vanished = library
      .pinsAt(context.phone.info.id, path)
      .filter(
        ({ identity }) =>
          (asset || index.deletions.has(identity)) && identity !== asset?.identity && identity !== sha256,
      );
    return asset ? [...vanished, asset] : vanished;
  };

  for (const scanned of files) {
    const { fingerprint } = scanned;
    const predecessors = fingerprint ? predecessorsOf(scanned.file.path, fingerprint.sha256) : [];
    if (!fingerprint || predecessors.length === 0) continue;
    const same = library.best(fingerprint.sha256);
    if ((same && isSafe(same)) || (fingerprint.marking && !same)) continue;
    // Albumen once cached comparisons with no relation. Those are made again.
    const known = fingerprint.comparison?.relation ? fingerprint.comparison : null;
    const answers = ({ identity }: Pick<Asset, 'identity'>, position: number): boolean =>
      known?.against === identity && (known.degraded || position === predecessors.length - 1);
    if (predecessors.some(answers)) continue;
    await orWait(scanned, async () => {
      for (const { identity, versionId } of predecessors) {
        const base = library.best(identity, versionId);
        if (!base || !isReadable(base)) continue;
        const comparison = await compare(context, scanned, base);
        scanned.fingerprint = { ...fingerprint, comparison: { ...comparison, against: identity } };
        if (comparison.degraded) break;
      }
      if (scanned.fingerprint !== fingerprint) cache(context, [scanned]);
    });
  }
}

function compare(context: PhoneContext, scanned: ScannedFile, base: Copy): Promise<Comparison> {
  const { phone, library, media } = context;
  const { file, fingerprint } = scanned;
  // Beside a damaged original, even a preview would look like an improvement.
  return borrowWhole(library, base.version, async (content) => {
    const pulled = digesting(phone.read(file));
    const copy = await temporaryCopy(library, file, pulled.bytes);
    try {
      if (pulled.sha256() !== fingerprint?.sha256) {
        throw new AlbumenError('stale', 'It changed while it was being read.', 'It will be looked at again.');
      }
      const candidate = { content: copy.content, name: nameOf(file.path) };
      return await media.compare(candidate, { content, name: base.photo.name });
    } finally {
      await copy.release();
    }
  });
}

/** A photo is held in memory. Anything else is staged in the library, and never committed. */
async function temporaryCopy(
  library: LibraryContent,
  { path, size }: PhoneFile,
  bytes: AsyncIterable<Uint8Array>,
): Promise<Pick<Staged, 'content' | 'release'>> {
  if (mediaKindOf(path) === 'photo' && size <= LARGEST_IN_MEMORY) {
    return { content: await buffer(bytes), release: async () => {} };
  }
  return library.stage(bytes, size).catch((cause: unknown) => {
    if (!hasCode(cause, 'library-unavailable', 'library-full')) throw cause;
    // The library has just been read, so it only refuses writes. That holds up this file, not the plan.
    const message = `It has changed, and cannot be compared yet. ${cause.message}`;
    throw new AlbumenError('file-unavailable', message, cause.advice, { cause });
  });
}
