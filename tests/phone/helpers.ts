import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect } from 'vitest';
import { type Phone, type Placement, temporaryName } from '../../src/main/sync/phone.ts';
import type { ErrorCode } from '../../src/shared/errors.ts';
import type { Expected, PhoneFile } from '../../src/shared/phone.ts';
import { sha256 } from '../support/files.ts';

export const MTIME = 1_500_000_000;

export const expected = (path: string, bytes: Uint8Array | string): Expected => ({
  path,
  sha256: sha256(bytes),
});

export async function* streamOf(...chunks: Uint8Array[]) {
  yield* chunks;
}

export function placement(
  path: string,
  content: Uint8Array | string,
  rest: Partial<Placement> = {},
): Placement {
  const bytes = Buffer.from(content);
  return {
    ...expected(path, bytes),
    temporaryPath: posix.join(posix.dirname(path), temporaryName(randomUUID())),
    content: streamOf(bytes),
    size: bytes.length,
    mtime: MTIME,
    ...rest,
  };
}

export async function listComplete(phone: Phone, folder: string) {
  const listing = await phone.list(folder);
  if (!listing.complete) throw new Error(listing.reason);
  return listing;
}

export async function listed(phone: Phone, path: string): Promise<PhoneFile> {
  const file = (await listComplete(phone, posix.dirname(path))).files.find((one) => one.path === path);
  if (!file) throw new Error(`${path} is not listed.`);
  return file;
}

export async function readAll(phone: Phone, file: PhoneFile): Promise<Buffer> {
  return Buffer.concat(await Array.fromAsync(phone.read(file)));
}

/** Reads the first chunk, lets something happen, then reads the rest. */
export async function readAround(phone: Phone, file: PhoneFile, meanwhile: () => unknown): Promise<Buffer> {
  const chunks = [];
  for await (const chunk of phone.read(file)) if (chunks.push(chunk) === 1) await meanwhile();
  return Buffer.concat(chunks);
}

/** More bytes than all the buffers between a phone and its reader hold. */
export const LARGE = 32 * 1024 * 1024;

export function failsWith(promise: Promise<unknown>, code: ErrorCode) {
  return expect(promise).rejects.toMatchObject({ code });
}

/** The text of every file directly in a folder on this computer, by name. */
export function contentsOf(dir: string): Record<string, string> {
  const files = readdirSync(dir, { withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(files.map(({ name }) => [name, readFileSync(join(dir, name), 'utf8')]));
}
