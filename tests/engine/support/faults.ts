import { vi } from 'vitest';
import { AlbumenError, type ErrorCode } from '../../../src/shared/errors.ts';
import type { Desk } from './desk.ts';

export const failure = (code: ErrorCode) => new AlbumenError(code, `The test says ${code}.`, 'Try later.');

/** Has `instead` answer each commit, given the real one to call. Restoring the spy ends it. */
export function onCommit(desk: Desk, instead) {
  const { stage } = desk.library;
  return vi.spyOn(desk.library, 'stage').mockImplementation(async (...args) => {
    const staged = await stage(...args);
    return { ...staged, commit: (request) => instead(() => staged.commit(request), request) };
  });
}

export const reportChecksum = (desk: Desk, checksum: string | null) =>
  onCommit(desk, async (commit) => ({ ...(await commit()), checksum }));

/** The library stores each upload with one bit changed, and reports the checksum of that, or none. */
export function garbleUploads(desk: Desk, { reported }: { reported: boolean }) {
  const { stage } = desk.library;
  return vi.spyOn(desk.library, 'stage').mockImplementation(async (bytes, size) => {
    const whole = Buffer.concat(await Array.fromAsync(bytes));
    whole[whole.length >> 1] ^= 1;
    const staged = await stage(ReadableStream.from([whole]), size);
    const unreported = async (request) => ({ ...(await staged.commit(request)), checksum: null });
    return reported ? staged : { ...staged, commit: unreported };
  });
}
