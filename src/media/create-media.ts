import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { batched } from '../common/batched.ts';
import { packagePath } from '../common/package-path.ts';
import { captureTimeAt } from './capture-time.ts';
import { findFfmpeg } from './find-ffmpeg.ts';
import type { Content, Facts, Media, NamedContent } from './media.ts';
import type { QuickFacts } from './read/tasks.ts';
import type { DecodingTasks, ReadingTasks } from './worker.ts';
import { startProcess, startThread } from './workers/channel.ts';
import { Pool } from './workers/pool.ts';

const WORKER = import.meta.url.endsWith('.ts')
  ? fileURLToPath(import.meta.url).replace(/create-media\.ts$/, 'worker.ts')
  : packagePath('out', 'main', 'media-worker.js');

/** Each may need a gigabyte for a large HEIC. */
const MOST_DECODERS = 4;

/**
 * Metadata is read in a thread of its own, so a backup never waits behind a preview. Pixels are decoded
 * in processes, because only a process can be lost to a native crash without taking the app along.
 */
export function createMedia(): Media {
  const reading = { start: () => startThread(WORKER), size: 1, timeoutMs: 30_000 };
  const reader = new Pool<ReadingTasks>(reading);
  // ExifTool is slow, so it has a thread that other files do not wait for.
  const rareReader = new Pool<ReadingTasks>(reading);
  const decoders = new Pool<DecodingTasks>({
    start: () => startProcess(WORKER),
    size: Math.min(availableParallelism(), MOST_DECODERS),
    timeoutMs: 180_000,
  });
  const readMarking: Media['readMarking'] = async (content) =>
    (await reader.run('readMarking', content)) ?? null;
  let hasFfmpeg = false;

  async function inspectAlone(file: NamedContent): Promise<QuickFacts> {
    const [facts] = (await reader.run('inspectAll', [file])) ?? [];
    if (facts) return facts;
    // Metadata that stops its parser must not hide a stamp.
    const marking = await readMarking(file.content);
    return { dating: { captured: null }, isRare: false, width: null, height: null, marking };
  }

  /** One bad file fails its whole batch, which is then read singly, so that it fails no other. */
  const inspectQuickly = batched(async (files: readonly NamedContent[]) => {
    const facts = files.length > 1 && (await reader.run('inspectAll', files).catch(() => undefined));
    return facts || Promise.all(files.map((file) => inspectAlone(file).catch((error: Error) => error)));
  });

  async function inspect(content: Content, name: string): Promise<Facts> {
    const { dating, isRare, ...facts } = await inspectQuickly({ content, name });
    const best = (isRare && (await rareReader.run('dateRare', { content, name }))) || dating;
    // A worker keeps the zone that it started in, so this thread's is used, as it is for an mtime.
    const captured = best.zoneUnknown && best.instant ? captureTimeAt(best.instant, null) : best.captured;
    return { ...facts, ...best, captured };
  }

  return {
    get makesPosters(): boolean {
      hasFfmpeg ||= findFfmpeg() !== null;
      return hasFfmpeg;
    },
    readMarking,
    inspect,
    preview: async (content, stamp, edge, taken) =>
      (await decoders.run('preview', content, stamp, edge, taken)) ?? {
        made: false,
        reason: { code: 'undecodable' },
      },
    compare: async (candidate, original) =>
      (await decoders.run('compare', candidate.content, original.content)) ?? {
        relation: 'unknown' as const,
        degraded: true,
        evidence: { code: 'decoder-failed' },
      },
    keepsPicture: async (preview, original) =>
      (await decoders.run('keepsPicture', preview, original)) ?? false,
    thumbnail: async (content, _name, edge) => (await decoders.run('thumbnail', content, edge)) ?? null,
    close: async () => {
      await Promise.all([reader.close(), rareReader.close(), decoders.close()]);
    },
  };
}
