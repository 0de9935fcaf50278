import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { batched } from '../common/batched.ts';
import { packagePath } from '../common/package-path.ts';
import { findFfmpeg } from './find-ffmpeg.ts';
import type { Content, Facts, Media } from './media.ts';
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
  const reader = new Pool<ReadingTasks>({ start: () => startThread(WORKER), size: 1, timeoutMs: 30_000 });
  const decoders = new Pool<DecodingTasks>({
    start: () => startProcess(WORKER),
    size: Math.min(availableParallelism(), MOST_DECODERS),
    timeoutMs: 180_000,
  });
  const readMarking: Media['readMarking'] = async (content) =>
    (await reader.run('readMarking', content)) ?? null;
  let hasFfmpeg = false;

  async function inspectAlone(content: Content): Promise<Facts> {
    const [facts] = (await reader.run('inspectAll', [content])) ?? [];
    // Metadata that stops its parser must not hide a stamp.
    return facts ?? { captured: null, width: null, height: null, marking: await readMarking(content) };
  }

  /** One bad file fails its whole batch, which is then read singly, so that it fails no other. */
  async function inspectAll(contents: readonly Content[]): Promise<(Facts | Error)[]> {
    const facts = contents.length > 1 && (await reader.run('inspectAll', contents).catch(() => undefined));
    return (
      facts || Promise.all(contents.map((content) => inspectAlone(content).catch((error: Error) => error)))
    );
  }

  return {
    get makesPosters(): boolean {
      hasFfmpeg ||= findFfmpeg() !== null;
      return hasFfmpeg;
    },
    readMarking,
    inspect: batched(inspectAll),
    preview: async (content, stamp, edge) =>
      (await decoders.run('preview', content, stamp, edge)) ?? {
        made: false,
        reason: { code: 'undecodable' },
      },
    compare: async (candidate, original) =>
      (await decoders.run('compare', candidate.content, original.content)) ?? {
        relation: 'unknown' as const,
        degraded: true,
        evidence: { code: 'decoder-failed' },
      },
    thumbnail: async (content, _name, edge) => (await decoders.run('thumbnail', content, edge)) ?? null,
    close: async () => {
      await Promise.all([reader.close(), decoders.close()]);
    },
  };
}
