import { STAMP_REACH } from '../../../media/media.ts';
import { hashKeyOf } from '../../db/hashes.ts';
import type { PhoneContext } from '../context.ts';
import { isJpeg } from '../names.ts';
import { nameOf } from '../paths.ts';
import type { WholeListing } from '../phone.ts';
import type { ScannedFile } from '../plan/snapshot.ts';
import { takeFingerprints } from './fingerprints.ts';
import { toScannedFile } from './listing.ts';
import { unlistedIn } from './outside.ts';
import { isSame } from './same-file.ts';

const BATCH = 128;

/** Every file on a phone, in dot folders too, less the gallery's bin. Those in the hash cache have a fingerprint. */
export interface EveryFile extends Omit<WholeListing, 'files'> {
  files: ScannedFile[];
}

export async function listEveryFile(context: PhoneContext): Promise<EveryFile> {
  const { index, phone } = context;
  const listing = await phone.listAll({ everything: true });
  const cached = index.hashes.of(hashKeyOf(phone.info));
  const isKept = ({ path }: { path: string }): boolean => !nameOf(path).startsWith('.trashed-');
  const files = listing.files.filter(isKept).map((file): ScannedFile => {
    const hash = cached.get(file.path);
    const scanned = toScannedFile(file, listing.now);
    return hash?.trusted && isSame(hash, file) ? { ...scanned, fingerprint: hash } : scanned;
  });
  const unreadable = listing.unreadable.filter(isKept);
  return { ...listing, files, unreadable, unlisted: unlistedIn(context, listing) };
}

/** Reads the start of each JPEG that has no fingerprint, and takes one of those that are marked. */
export async function findMarked(
  context: PhoneContext,
  files: ScannedFile[],
  isRegistered: (sha256: string) => boolean,
): Promise<void> {
  const { phone, media } = context;
  const unknown = files.filter(({ file, fingerprint }) => !fingerprint && file.size > 0 && isJpeg(file.path));
  for (let start = 0; start < unknown.length; start += BATCH) {
    const batch = unknown.slice(start, start + BATCH);
    const paths = batch.map(({ file }) => file.path);
    const heads = await phone.peek(paths, STAMP_REACH);
    const marked: ScannedFile[] = [];
    for (const scanned of batch) {
      const head = heads.get(scanned.file.path);
      const marking = head && (await media.readMarking(head).catch(() => undefined));
      if (marking) marked.push(scanned);
      else if (marking === undefined) scanned.waiting = { code: 'unreadable' };
    }
    await takeFingerprints(context, marked, isRegistered);
  }
}
