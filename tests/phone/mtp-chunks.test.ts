import { randomBytes } from 'node:crypto';
import { closeSync, fstatSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { chunkSender, openChunkFile, receiveChunk } from '../../src/main/phone/mtp/chunk-file.ts';
import { sha256 } from '../support/files.ts';

const MIB = 1 << 20;

test('a chunk keeps its place in the file until it is taken, and the place is then used again', async () => {
  const file = openChunkFile();
  onTestFinished(() => closeSync(file));
  const send = chunkSender(file);
  for (let round = 0; round < 3; round++) {
    const chunks = [MIB, 100_000, 10, MIB + 1, MIB].map((length) => randomBytes(length));
    // All are written before any is read.
    const received = await Promise.all(
      chunks.map((chunk) => send(chunk, async (sent) => receiveChunk(file, await sent))),
    );
    expect(received.map(sha256)).toEqual(chunks.map(sha256));
  }
  expect(fstatSync(file)).toMatchObject({
    nlink: 0,
    size: expect.toSatisfy((size) => size > 2 * MIB && size <= 3 * MIB),
  });
});

test('with no file to write to, a chunk is sent itself', async () => {
  const chunk = randomBytes(MIB);
  expect(await chunkSender(Number.NaN)(chunk, async (sent) => receiveChunk(undefined, sent))).toBe(chunk);
});
