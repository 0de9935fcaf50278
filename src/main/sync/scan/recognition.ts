import { createHash } from 'node:crypto';
import pMap from 'p-map';
import { type Copy, onlySha1Of } from '../../../shared/photo.ts';
import { type Catalogue, isReadable } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { digesting, readBack } from '../digest.ts';
import { unlessFatal, withRetries } from '../failures.ts';
import type { Digests } from '../library.ts';
import { sealedStampOf } from '../marking.ts';
import type { Stamp } from '../media.ts';
import type { ScannedFile } from '../plan/snapshot.ts';
import { orWait } from './fingerprints.ts';

const AT_ONCE = 4;

/**
 * Finds this phone's files, and the originals of its previews, among the versions that a library knows
 * only by SHA-1. Resolves with a catalogue in which those have their SHA-256.
 */
export async function recognise(
  context: PhoneContext,
  files: ScannedFile[],
  catalogue: Catalogue,
): Promise<Catalogue> {
  if (context.library.capabilities.checksum === 'sha256') return catalogue;
  const strangers = [...catalogue.copies().filter(({ version }) => onlySha1Of(version))];
  const sizes = new Set(strangers.map(({ version }) => version.size));
  const byName = Map.groupBy(strangers.filter(isReadable), ({ photo }) => photo.name);
  const work: (() => Promise<void>)[] = [];
  for (const scanned of files) {
    const { file, fingerprint } = scanned;
    if (!fingerprint) continue;
    if (sizes.has(file.size) && !catalogue.best(fingerprint.sha256)) {
      work.push(() => orWait(scanned, () => introduce(context, scanned)));
    }
    const stamp = sealedStampOf(fingerprint.marking);
    if (!stamp || catalogue.best(stamp.hash)) continue;
    const stamped = catalogue.copy(stamp.photo);
    const namesakes = byName.get(stamp.name) ?? [];
    const suspects = stamped && onlySha1Of(stamped.version) ? [stamped] : namesakes;
    for (const copy of suspects) work.push(() => unlessFatal(tryAsOriginal(context, stamp, copy)));
  }
  if (work.length === 0) return catalogue;
  await pMap(work, (step) => step(), { concurrency: AT_ONCE });
  return context.follower.refresh();
}

/** Both hashes come from one reading, so they cannot be of different bytes. */
async function introduce({ phone, library }: PhoneContext, { file }: ScannedFile): Promise<void> {
  const pulled = digesting(phone.read(file));
  const sha1 = createHash('sha1');
  for await (const chunk of pulled.bytes) sha1.update(chunk);
  const digests: Digests = { sha1: sha1.digest('hex'), sha256: pulled.sha256() };
  await library.recognise?.([digests]);
}

/** A stamp is believed about the very version it names, which spares a new computer every download. */
async function tryAsOriginal(context: PhoneContext, stamp: Stamp, { version }: Copy): Promise<void> {
  const { library, sources } = context;
  const sha1 = onlySha1Of(version);
  const named = stamp.photo === version.id && stamp.mtime === version.mtime;
  if (sha1 && named) await library.recognise?.([{ sha1, sha256: stamp.hash }]);
  else await withRetries(sources, () => readBack(library, version));
}
