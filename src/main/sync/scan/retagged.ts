import { buffer } from 'node:stream/consumers';
import { sha256Of } from '../../../common/sha256.ts';
import type { Stamp } from '../../../media/media.ts';
import { type Catalogue, isReadable } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { borrowWhole } from '../digest.ts';
import { stale, unlessFatal } from '../failures.ts';
import type { ScannedFile } from '../plan/snapshot.ts';
import { cache, LARGEST_PREVIEW } from './fingerprints.ts';

/** Finds out, once for each changed preview, whether only its metadata has changed. One that cannot be told is held as any other. */
export async function findRetagged(
  context: PhoneContext,
  files: ScannedFile[],
  library: Catalogue,
): Promise<void> {
  for (const scanned of files) {
    const { file, fingerprint } = scanned;
    const marking = fingerprint?.marking;
    if (!marking || marking === 'garbled' || marking.sealed || marking.retagged !== undefined) continue;
    if (file.size > LARGEST_PREVIEW || !library.best(marking.stamp.hash)) continue;
    const examine = async (): Promise<void> => {
      const bytes = await buffer(context.phone.read(file));
      if ((await sha256Of([bytes])) !== fingerprint.sha256) throw stale('file-changed');
      const retagged = await keepsPicture(context, bytes, marking.stamp, library);
      if (retagged === 'unknown') return;
      scanned.fingerprint = { ...fingerprint, marking: { ...marking, retagged } };
      cache(context, [scanned]);
    };
    await unlessFatal(examine());
  }
}

async function keepsPicture(
  { media, library }: PhoneContext,
  preview: Uint8Array,
  { hash, name }: Stamp,
  catalogue: Catalogue,
): Promise<boolean | 'unknown'> {
  const byStamp = await media.keepsPicture(preview);
  const original = catalogue.best(hash);
  if (byStamp !== 'unknown' || !original || !isReadable(original)) return byStamp;
  return borrowWhole(library, original.version, (content) => media.keepsPicture(preview, { content, name }));
}

/** Gives the retagged previews that a person has kept the role of previews. It is not cached, as it is their word. */
export function markKept({ index, phone }: PhoneContext, files: ScannedFile[]): void {
  const kept = index.quarantine.keptOn(phone.info.id);
  if (kept.size === 0) return;
  for (const scanned of files) {
    const { fingerprint } = scanned;
    const marking = fingerprint?.marking;
    if (marking && marking !== 'garbled' && kept.has(fingerprint.sha256))
      scanned.fingerprint = { ...fingerprint, marking: { ...marking, sealed: true, retagged: true } };
  }
}
