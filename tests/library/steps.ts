import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Sources } from '../../src/common/sources.ts';
import type { Library } from '../../src/main/sync/library.ts';
import type { Content } from '../../src/media/media.ts';
import type { Commit, Destination } from '../../src/shared/library.ts';
import type { Photo, Pin } from '../../src/shared/photo.ts';
import { DAY } from '../../src/store/core/clock.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';

export const MTIME = 1_696_620_315;
export const TAKEN = { takenAt: '2023-10-06T19:25:15', takenOffset: '+02:00' };
export const PIN: Pin = {
  phoneId: 'phone',
  path: 'DCIM/a.jpg',
  previewSha256: 'f'.repeat(64),
  previewSize: 9,
};

type Bytes = string | Uint8Array;

/** Bytes in which no two blocks are alike. */
export function patterned(size: number) {
  const bytes = Buffer.alloc(size, 'albumen');
  for (let offset = 0; offset < size; offset += BLOCK_SIZE) bytes[offset] = offset / BLOCK_SIZE;
  return bytes;
}

export class Clock implements Sources {
  time = Date.UTC(2026, 0, 1);
  now = () => this.time;
  sleep = async () => {};
  newId = () => randomUUID();
}

/** Lets time pass as it does for a library in use: a day at a time, with a cleanup after each. */
export async function passTime(clock: Clock, library: Pick<Library, 'cleanUp'>, milliseconds: number) {
  for (let left = milliseconds; left > 0; left -= DAY) {
    clock.time += Math.min(left, DAY);
    await library.cleanUp();
  }
}

export async function* chunked(bytes: Bytes, chunkSize = 1_000_003) {
  const whole = Buffer.from(bytes);
  for (let offset = 0; offset < whole.length; offset += chunkSize)
    yield whole.subarray(offset, offset + chunkSize);
}

export const stageBytes = (library: Library, bytes: Bytes) =>
  library.stage(chunked(bytes), Buffer.byteLength(bytes));

export const asPhoto = (name = 'a.jpg', album = 'Camera'): Destination => ({
  kind: 'photo',
  album,
  name,
  ...TAKEN,
});

export function commitOf(destination: Destination, rest: Partial<Commit> = {}): Commit {
  return {
    operationId: randomUUID(),
    destination,
    mtime: MTIME,
    width: 40,
    height: 30,
    source: 'Pixel',
    ...rest,
  };
}

export async function send(library: Library, bytes: Bytes, commit: Commit) {
  const staged = await stageBytes(library, bytes);
  return staged.commit(commit).finally(() => staged.release());
}

export async function add(library: Library, bytes: Bytes, name?: string, album?: string, mtime = MTIME) {
  return (await send(library, bytes, commitOf(asPhoto(name, album), { mtime }))).photo;
}

/** Commits a version based on the photo as given, which may be out of date. */
export function edit(library: Library, photo: Photo, bytes: Bytes, captured: typeof TAKEN | null = null) {
  return send(
    library,
    bytes,
    commitOf({ kind: 'version', photoId: photo.id, baseVersion: photo.versionId, captured }),
  );
}

export function storeUnapproved(library: Library, { id, versionId }: Photo, bytes: Bytes) {
  const edit = {
    kind: 'edit',
    photoId: id,
    baseVersion: versionId,
    captured: null,
    state: 'waiting',
  } as const;
  return send(library, bytes, commitOf(edit));
}

export function heal(library: Library, versionId: string, bytes: Bytes) {
  return send(library, bytes, commitOf({ kind: 'heal', versionId }, { mtime: 1 }));
}

export async function follow(library: Library, from: string | null = null) {
  const photos = new Map<string, Photo>();
  for (let cursor = from; ; ) {
    const page = await library.changes(cursor);
    for (const photo of page.photos) photos.set(photo.id, photo);
    cursor = page.cursor;
    if (!page.more) return { photos: [...photos.values()], cursor };
  }
}

export async function latest(library: Library, { id }: Pick<Photo, 'id'>) {
  const photo = (await follow(library)).photos.find((each) => each.id === id);
  if (!photo) throw new Error(`The feed lacks ${id}`);
  return photo;
}

export const statesOf = async (library: Library, photo: Photo) =>
  (await latest(library, photo)).versions.map(({ state }) => state);

export const bytesOf = async (library: Library, versionId: string) =>
  Buffer.concat(await Array.fromAsync(library.read(versionId)));

export const textOf = async (library: Library, versionId: string) =>
  String(await bytesOf(library, versionId));

export const contentText = async (content: Content) =>
  String(typeof content === 'string' ? await readFile(content) : Buffer.from(content));

/** Resolves with the error's code, or with `succeeded`. */
export const outcomeOf = (call: Promise<unknown>) =>
  call.then(
    () => 'succeeded',
    (error) => error.code ?? error,
  );
