import { vi } from 'vitest';
import { AlbumenError, type ErrorCode } from '../../../src/shared/errors.ts';
import type { Computer } from './computer.ts';

export const failure = (code: ErrorCode) => new AlbumenError(code, `The test says ${code}.`, 'Try later.');

/** Has `instead` answer each commit, given the real one to call. Restoring the spy ends it. */
export function onCommit(computer: Computer, instead) {
  const { stage } = computer.library;
  return vi.spyOn(computer.library, 'stage').mockImplementation(async (...args) => {
    const staged = await stage(...args);
    return { ...staged, commit: (request) => instead(() => staged.commit(request), request) };
  });
}

export const reportChecksum = (computer: Computer, checksum: string | null) =>
  onCommit(computer, async (commit) => ({ ...(await commit()), checksum }));

/** The library stores each upload with one bit changed, and reports the checksum of that, or none. */
export function garbleUploads(computer: Computer, { reported }: { reported: boolean }) {
  const { stage } = computer.library;
  return vi.spyOn(computer.library, 'stage').mockImplementation(async (bytes, size) => {
    const whole = Buffer.concat(await Array.fromAsync(bytes));
    whole[whole.length >> 1] ^= 1;
    const staged = await stage(ReadableStream.from([whole]), size);
    const unreported = async (request) => ({ ...(await staged.commit(request)), checksum: null });
    return reported ? staged : { ...staged, commit: unreported };
  });
}
