import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, inject } from 'vitest';
import { media } from '../support/media.ts';
import { STAMP } from './fixtures/stamp.ts';

export { media, STAMP };

export const scratch: string = inject('scratch');

/** As in a library, the path says nothing of the format. */
export function onDisk(bytes, name = randomUUID()) {
  writeFileSync(join(scratch, name), bytes);
  return join(scratch, name);
}

export async function previewOf(content, stamp = STAMP, edge = 640) {
  const result = await media.preview(content, stamp, edge);
  expect(result).toMatchObject({ made: true });
  return Buffer.from(result.bytes);
}

/** What exiftool reads, with numbers left as numbers. */
export function tagsOf(content) {
  const path = typeof content === 'string' ? content : onDisk(content);
  return JSON.parse(execFileSync('exiftool', ['-json', '-n', path], { encoding: 'utf8' }))[0];
}

/** The file after exiftool has edited it. */
export function edited(bytes, ...args) {
  return execFileSync('exiftool', ['-q', '-q', '-m', ...args, '-o', '-', onDisk(bytes)], { maxBuffer: 1e8 });
}

/** The file after ffmpeg has converted it. */
export function converted(bytes, options, extension = 'mp4') {
  const output = join(scratch, `${randomUUID()}.${extension}`);
  execFileSync('ffmpeg', ['-v', 'error', '-i', onDisk(bytes), ...options.split(' '), output]);
  return readFileSync(output);
}

/** The mean difference in grey levels between two pictures as a gallery shows them. */
export async function visibleDifference(...pictures) {
  const [a, b] = await Promise.all(
    pictures.map((bytes) =>
      sharp(bytes).autoOrient().resize(32, 32, { fit: 'fill' }).greyscale().raw().toBuffer(),
    ),
  );
  return a.reduce((sum, shade, at) => sum + Math.abs(shade - b[at]), 0) / a.length;
}
