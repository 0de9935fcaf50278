import pMap from 'p-map';
import type { Stamp } from '../../../media/media.ts';
import { type Copy, onlySha1Of } from '../../../shared/photo.ts';
import { type Catalogue, isReadable } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { readBack } from '../digest.ts';
import { unlessFatal, withRetries } from '../failures.ts';
import type { Digests } from '../library.ts';
import { sealedStampOf } from '../marking.ts';
import { folderOf } from '../paths.ts';
import type { ScannedFile } from '../plan/snapshot.ts';
import { isSame } from './same-file.ts';

const CONCURRENCY = 4;
/** Bounds the hashing lost to an interruption. */
const BATCH = 2000;

/**
 * Finds this phone's files, and the originals of its previews, among the versions that a library knows
 * only by SHA-1. Resolves with a catalogue in which those have their SHA-256.
 */
export async function recognise(
  context: PhoneContext,
  files: ScannedFile[],
  catalogue: Catalogue,
): Promise<Catalogue> {
  if (!context.library.recognise) return catalogue;
  const strangers = [...catalogue.copies().filter(({ version }) => onlySha1Of(version))];
  const sizes = new Set(strangers.map(({ version }) => version.size));
  const byName = Map.groupBy(strangers.filter(isReadable), ({ photo }) => photo.name);
  const alike: ScannedFile[] = [];
  const suspects: [Stamp, Copy][] = [];
  for (const scanned of files) {
    const { file, fingerprint } = scanned;
    if (!fingerprint) continue;
    if (sizes.has(file.size) && !catalogue.best(fingerprint.sha256)) alike.push(scanned);
    const stamp = sealedStampOf(fingerprint.marking);
    if (!stamp || catalogue.best(stamp.hash)) continue;
    const stamped = catalogue.copy(stamp.photo);
    const namesakes = byName.get(stamp.name) ?? [];
    for (const copy of stamped && onlySha1Of(stamped.version) ? [stamped] : namesakes)
      suspects.push([stamp, copy]);
  }
  if (alike.length + suspects.length === 0) return catalogue;
  for (let start = 0; start < alike.length; start += BATCH)
    await recordDigests(context, alike.slice(start, start + BATCH));
  await pMap(suspects, (pair) => unlessFatal(tryAsOriginal(context, ...pair)), { concurrency: CONCURRENCY });
  return context.follower.refresh();
}

/** Hashes these files again on the phone. Two hashes count as a pair only if the file did not change between. */
async function recordDigests({ phone, library }: PhoneContext, files: ScannedFile[]): Promise<void> {
  const pathsOf = (some: ScannedFile[]): string[] => some.map(({ file }) => file.path);
  const sha1s = await phone.hash(pathsOf(files), 'sha1');
  const listings = await Promise.all(
    [...new Set(pathsOf(files).map(folderOf))].map((folder) => phone.list(folder)),
  );
  const listed = new Map(
    listings.flatMap((each) => (each.complete ? each.files : [])).map((file) => [file.path, file]),
  );
  const toRehash = new Set(
    files.filter(({ file, trusted }) => !trusted || !isSame(listed.get(file.path), file)),
  );
  const again = await phone.hash(pathsOf([...toRehash]));
  const digests: Digests[] = [];
  for (const scanned of files) {
    const [sha1, sha256] = [sha1s.get(scanned.file.path), scanned.fingerprint?.sha256];
    if (sha1 && sha256 && (!toRehash.has(scanned) || again.get(scanned.file.path) === sha256)) {
      digests.push({ sha1, sha256 });
    } else {
      scanned.fingerprint = null;
      scanned.waiting = { code: 'changed-while-checked' };
    }
  }
  await library.recognise?.(digests);
}

/** A stamp’s hash is trusted for the version that it names, so a new computer need not download it. */
async function tryAsOriginal(context: PhoneContext, stamp: Stamp, { version }: Copy): Promise<void> {
  const { library, sources } = context;
  const sha1 = onlySha1Of(version);
  const named = stamp.photo === version.id && stamp.mtime === version.mtime;
  if (sha1 && named) await library.recognise?.([{ sha1, sha256: stamp.hash }]);
  else await withRetries(sources, () => readBack(library, version));
}
