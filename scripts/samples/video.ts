import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { drawScene, sampleTime } from './photo.ts';

export interface VideoOptions {
  seed: number;
  width?: number;
  height?: number;
  seconds?: number;
  /** ISO 8601. Stored as Android stores it: in UTC, with no zone. */
  takenAt?: string;
}

/** An H.264 MP4 that pans across a landscape. Needs ffmpeg. */
export async function sampleVideo(options: VideoOptions): Promise<Buffer> {
  const { seed, width = 1280, height = 720, seconds = 2, takenAt = sampleTime(seed) } = options;
  const dir = await mkdtemp(join(tmpdir(), 'albumen-sample-'));
  try {
    await drawScene(seed, Math.round(width * 1.25), height)
      .jpeg({ quality: 95 })
      .toFile(join(dir, 'scene.jpg'));
    const pan = `crop=${width}:${height}:(iw-ow)*t/${seconds}:0`;
    const args = [
      '-v error -framerate 15 -i scene.jpg',
      `-vf scale=out_range=tv,format=yuv420p,loop=-1:1,${pan},noise=c0s=5:c0f=t:all_seed=1 -t ${seconds}`,
      '-c:v libx264 -preset ultrafast -crf 25 -threads 1',
      `-metadata creation_time=${new Date(takenAt).toISOString()} -metadata location=+46.5000+008.2500/`,
      'video.mp4',
    ];
    await promisify(execFile)('ffmpeg', args.join(' ').split(' '), { cwd: dir });
    return await readFile(join(dir, 'video.mp4'));
  } finally {
    await rm(dir, { recursive: true });
  }
}
