import { buffer } from 'node:stream/consumers';
import { type Marking, STAMP_REACH } from '../../../media/media.ts';
import { cameOverMtp } from '../../../shared/mtp.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import { hashKeyOf } from '../../db/hashes.ts';
import type { PhoneContext } from '../context.ts';
import { endsRun, reasonFor } from '../failures.ts';
import { stampOf } from '../marking.ts';
import type { ScannedFile } from '../plan/snapshot.ts';
import { isUnchangedSince } from './same-file.ts';

/** Bounds the memory that the files' first bytes take, and the hashing lost to an interruption. */
const BATCH = 128;
export const LARGEST_PREVIEW = 32 * 1024 * 1024;

/** Hashes these files on the phone and reads their stamps. One that cannot be read is left waiting. */
export async function takeFingerprints(
  context: PhoneContext,
  files: ScannedFile[],
  isRegistered: (sha256: string) => boolean,
): Promise<void> {
  const { phone } = context;
  for (let start = 0; start < files.length; start += BATCH) {
    const batch = files.slice(start, start + BATCH);
    const paths = batch.map(({ file }) => file.path);
    const [hashes, heads] = await Promise.all([phone.hash(paths), phone.peek(paths, STAMP_REACH)]);
    for (const scanned of batch) {
      const [sha256, head] = [hashes.get(scanned.file.path), heads.get(scanned.file.path)];
      if (!sha256 || !head) {
        scanned.waiting = { code: 'unreadable' };
        continue;
      }
      await orWait(scanned, async () => {
        const marking = await markingOf(context, scanned.file, head, isRegistered(sha256));
        scanned.fingerprint = { sha256, marking, comparison: null };
      });
    }
    context.index.transaction(() => cache(context, batch));
  }
}

/** One file's failure leaves it waiting, and the scan goes on. */
export async function orWait(scanned: ScannedFile, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (endsRun(error)) throw error;
    scanned.fingerprint = null;
    scanned.waiting = reasonFor(error);
  }
}

export function cache(
  context: PhoneContext,
  files: Pick<ScannedFile, 'file' | 'trusted' | 'fingerprint'>[],
): void {
  const { index, phone, sources } = context;
  const [phoneId, hashedAt] = [hashKeyOf(phone.info), sources.now()];
  for (const { file, trusted, fingerprint } of files) {
    if (!fingerprint) continue;
    index.hashes.put({ phoneId, ...file, trusted, ...fingerprint, hashedAt });
    if (phone.info.kind === 'adb') supersedeMtp(context, file, fingerprint.sha256);
  }
}

/** ADB confirms a version that came over MTP, and its ctime shows whether what MTP read is out of date. */
function supersedeMtp(
  { index, phone, follower }: PhoneContext,
  { path, ctime }: PhoneFile,
  sha256: string,
): void {
  const { id } = phone.info;
  const key = hashKeyOf({ id, kind: 'mtp' });
  const byMtp = index.hashes.among(key, [path]).get(path);
  if (byMtp && !isUnchangedSince({ ctime }, byMtp.hashedAt)) index.hashes.remove(key, path);
  const copy = follower.catalogue.best(sha256);
  // A file that the library itself put there confirms nothing.
  if (copy && cameOverMtp(copy.version) && index.assets.at(id, path)?.origin !== 'download')
    index.confirmations.put(sha256);
}

async function markingOf(
  { phone, media }: PhoneContext,
  file: PhoneFile,
  head: Uint8Array,
  registered: boolean,
): Promise<Marking> {
  const marking = await media.readMarking(head);
  const stamp = stampOf(marking);
  if (!stamp) return marking;
  if (registered) return { stamp, sealed: true };
  // Only the whole file can show that its seal is unbroken.
  const unread = file.size > head.length && file.size <= LARGEST_PREVIEW;
  return unread ? media.readMarking(await buffer(phone.read(file))) : marking;
}
