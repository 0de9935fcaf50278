import { STAMP_REACH } from '../../../media/media.ts';
import type { PhoneContext } from '../context.ts';
import { isJpeg } from '../names.ts';
import type { ScannedFile } from '../plan/snapshot.ts';

const SAMPLE = 16;
const BATCH = 128;

/**
 * The stamped files among an album's new ones. An older copy of the library has no record that resembles a
 * later preview. Reading every new file's start would slow each plan, so that is done only once a sample shows
 * a stamp. An upload refuses any that the sample misses.
 */
export async function stampedAmong(context: PhoneContext, files: ScannedFile[]): Promise<ScannedFile[]> {
  const jpegs = files.filter(({ file }) => isJpeg(file.path)).sort((a, b) => a.file.size - b.file.size);
  const step = Math.ceil(jpegs.length / SAMPLE);
  const sample = new Set(jpegs.filter((_, position) => position < SAMPLE || position % step === 0));
  const found = await stamped(context, [...sample]);
  if (found.length === 0) return found;
  return found.concat(
    await stamped(
      context,
      jpegs.filter((scanned) => !sample.has(scanned)),
    ),
  );
}

async function stamped({ phone, media }: PhoneContext, files: ScannedFile[]): Promise<ScannedFile[]> {
  const found: ScannedFile[] = [];
  for (let start = 0; start < files.length; start += BATCH) {
    const batch = files.slice(start, start + BATCH);
    const heads = await phone.peek(
      batch.map(({ file }) => file.path),
      STAMP_REACH,
    );
    for (const scanned of batch) {
      const head = heads.get(scanned.file.path);
      if (head && (await media.readMarking(head).catch(() => null))) found.push(scanned);
    }
  }
  return found;
}
