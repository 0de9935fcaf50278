import { captureTimeOf } from '../../../media/capture-time.ts';
import { STAMP_REACH } from '../../../media/media.ts';
import type { Album } from '../../../shared/phone.ts';
import type { Catalogue } from '../catalogue.ts';
import type { PhoneContext } from '../context.ts';
import { whyKindStays } from '../kinds.ts';
import { nameOf } from '../paths.ts';
import type { ScannedAlbum } from '../plan/snapshot.ts';
import { isRecent } from '../recency.ts';

const BATCH = 128;

/**
 * Reads the capture times of the files that are not stored yet, and that a keep rule would keep for their name or
 * mtime alone. One that only seems old is not read: its offload checks the date once it is stored.
 */
export async function readCaptureTimes(
  { phone, media, sources, settings }: PhoneContext,
  albums: ScannedAlbum[],
  library: Catalogue,
  keepDaysOf: (album: Album) => number,
): Promise<void> {
  const [now, kinds] = [sources.now(), settings()];
  const doubtful = albums.flatMap(({ album, files }) => {
    const days = keepDaysOf(album);
    if (days === 0) return [];
    return files.filter(({ file: { path, mtime }, fingerprint, waiting, unchangedVersion }) => {
      if (unchangedVersion || waiting || fingerprint?.marking || whyKindStays(path, kinds)) return false;
      if (fingerprint && library.best(fingerprint.sha256)) return false;
      return isRecent(captureTimeOf(null, nameOf(path), mtime), mtime, days, now);
    });
  });
  for (let start = 0; start < doubtful.length; start += BATCH) {
    const batch = doubtful.slice(start, start + BATCH);
    const paths = batch.map(({ file }) => file.path);
    const heads = await phone.peek(paths, STAMP_REACH);
    for (const scanned of batch) {
      const head = heads.get(scanned.file.path);
      const facts = head && (await media.inspect(head, nameOf(scanned.file.path)).catch(() => undefined));
      if (facts?.captured) scanned.captured = facts.captured;
    }
  }
}
