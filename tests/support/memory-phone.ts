import { hash } from 'node:crypto';
import { posix } from 'node:path';
import type { Sources } from '../../src/common/sources.ts';
import * as failures from '../../src/main/phone/failures.ts';
import { ListingBuilder } from '../../src/main/phone/gallery-rules.ts';
import {
  cardOf,
  checkPair,
  checkPath,
  checkPlacement,
  checkTemporary,
  isSameFile,
} from '../../src/main/phone/paths.ts';
import { spell } from '../../src/main/phone/spell.ts';
import { foldName } from '../../src/main/sync/paths.ts';
import type {
  Listing,
  ListingScope,
  Placement,
  WholeListing,
  WritablePhone,
} from '../../src/main/sync/phone.ts';
import { hasCode } from '../../src/shared/errors.ts';
import type { Expected, PhoneFile, PhoneInfo } from '../../src/shared/phone.ts';

/** Each is announced before it happens. A plain name is the start of that method. */
export type PhoneStep =
  | Exclude<keyof WritablePhone, 'info' | 'close'>
  /** Half the bytes have been delivered. */
  | 'read:rest'
  /** Half the bytes are in the temporary file. */
  | 'place:push-rest'
  /** The push is complete; the checks and the rename follow as one step. */
  | 'place:swap'
  /** The new name is in place. */
  | 'place:renamed'
  /** Only when the name changes: the old one is about to go. */
  | 'place:remove-old';

export interface MemoryFile extends PhoneFile {
  bytes: Uint8Array;
  sha256: string;
}

export interface MemoryPhoneOptions {
  id?: string;
  name?: string;
  /** Bytes, shared by all volumes. */
  capacity?: number;
}

/** A phone in memory, with no timers or I/O. Bytes handed in are kept, not copied: never change them. */
export class MemoryPhone implements WritablePhone {
  readonly info: PhoneInfo;
  capacity: number;
  plugged = true;
  locked = false;
  galleryFails = false;
  /** Files and folders that the phone refuses to read. */
  readonly unreadable = new Set<string>();
  /** Cards that are out of the phone. */
  readonly ejected = new Set<string>();
  readonly favouritePaths = new Set<string>();
  /** Every path the gallery was told of, in order. */
  readonly announced: string[] = [];
  /** May unplug the phone, act as the person, or throw. `path` is empty where a step has none. */
  beforeStep: ((step: PhoneStep, path: string) => void) | undefined;

  readonly #sources: Pick<Sources, 'now'>;
  readonly #files = new Map<string, MemoryFile>();
  readonly #folders = new Set(['.']);
  /** Files that swaps have removed since the last flush. Changes reach the disk in order, so any other ends this. */
  #unflushed: MemoryFile[] = [];

  constructor(sources: Pick<Sources, 'now'>, options: MemoryPhoneOptions = {}) {
    this.#sources = sources;
    this.capacity = options.capacity ?? 2 ** 40;
    this.info = { id: options.id ?? 'MEMORY1', name: options.name ?? 'Memory Phone', kind: 'adb' };
  }

  // What a person, or an app on the phone, can do. None of it needs the cable or heeds the capacity.

  /** `mtime` is in seconds, now by default; `keep` leaves it as it was. */
  write(path: string, content: Uint8Array | string, mtime?: number | 'keep'): void {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    const chosen = (mtime === 'keep' ? this.#files.get(path)?.mtime : mtime) ?? this.#now();
    this.#store({ path, bytes, size: bytes.length, sha256: hash('sha256', bytes), mtime: chosen });
  }

  rename(from: string, to: string): void {
    const file = this.#files.get(from);
    if (!file) throw new Error(`There is no ${from} to rename.`);
    this.#files.delete(from);
    this.#store({ ...file, path: to });
  }

  delete(path: string): void {
    this.#unflushed = [];
    this.#files.delete(path);
  }

  file(path: string): MemoryFile | undefined {
    return this.#files.get(path);
  }

  /** Hidden and temporary ones too. */
  files(): MemoryFile[] {
    return [...this.#files.values()];
  }

  unplug(): void {
    this.plugged = false;
  }

  plug(): void {
    this.plugged = true;
  }

  /** Undoes the removals that were never flushed, and returns the paths that are back. */
  losePower(): string[] {
    const back = this.#unflushed.splice(0);
    for (const file of back) this.#files.set(file.path, file);
    return back.map(({ path }) => path);
  }

  // The Phone interface.

  async listAll(scope: ListingScope = {}): Promise<WholeListing> {
    this.#step('listAll');
    const cards = [...this.#folders].filter(
      (folder) => cardOf(folder) === folder && !this.ejected.has(folder),
    );
    const builder = new ListingBuilder(scope, this.#now(), cards);
    if (this.locked) builder.cannotList('.', failures.UNLISTED.locked);
    for (const path of this.unreadable)
      if (this.#folders.has(path)) builder.cannotList(path, failures.UNLISTED.denied);
    for (const file of this.locked ? [] : this.#files.values()) {
      if (this.#isDenied(posix.dirname(file.path)) || !builder.meets(file.path)) continue;
      builder.add(file.path, this.unreadable.has(file.path) ? failures.UNREADABLE.denied : described(file));
    }
    return builder.listing;
  }

  async list(folder: string): Promise<Listing> {
    checkPath(folder);
    this.#step('list', folder);
    if (this.locked) return { complete: false, reason: 'The phone is locked.' };
    if (this.#isDenied(folder)) return { complete: false, reason: `${folder} cannot be read.` };
    const exists = this.#folders.has(folder);
    const listing: Listing = { complete: true, files: [], unreadable: [], now: this.#now(), exists };
    for (const file of this.#files.values()) {
      if (posix.dirname(file.path) !== folder) continue;
      if (this.unreadable.has(file.path)) {
        listing.unreadable.push({ path: file.path, reason: failures.UNREADABLE.denied });
      } else listing.files.push(described(file));
    }
    return listing;
  }

  async spell(folder: string): Promise<string> {
    this.#step('spell', folder);
    const within = (parent: string) => [...this.#folders].filter((each) => posix.dirname(each) === parent);
    return spell(folder, async (parent) => within(parent).map((each) => posix.basename(each)));
  }

  async *read(listed: PhoneFile): AsyncIterable<Uint8Array> {
    const { path } = listed;
    checkPath(path);
    this.#unlockedStep('read', path);
    const file = this.#files.get(path);
    if (!file || !isSameFile(listed, file)) throw failures.stale(path);
    if (this.#isDenied(path)) throw failures.fileUnavailable(path, 'permission denied');
    const half = file.size >> 1;
    if (half > 0) yield file.bytes.subarray(0, half);
    this.#unlockedStep('read:rest', path);
    // Like a real read, it takes the rest from whatever the file has become, and judges by stat alone.
    const now = this.#files.get(path);
    if (now && now.size > half) yield now.bytes.subarray(half, file.size);
    if (!isSameFile(listed, this.#files.get(path))) throw failures.stale(path);
  }

  async peek(paths: string[], length: number): Promise<Map<string, Uint8Array>> {
    return this.#gather('peek', paths, (file) => file.bytes.subarray(0, length));
  }

  async hash(paths: string[], algorithm = 'sha256'): Promise<Map<string, string>> {
    return this.#gather('hash', paths, (file) =>
      algorithm === 'sha256' ? file.sha256 : hash(algorithm, file.bytes),
    );
  }

  async freeSpace(folder: string): Promise<number> {
    checkPath(folder);
    this.#unlockedStep('freeSpace', folder);
    return this.#free();
  }

  async favourites(): Promise<Set<string> | null> {
    this.#step('favourites');
    return this.galleryFails ? null : new Set(this.favouritePaths);
  }

  async place(placement: Placement): Promise<void> {
    checkPlacement(placement);
    this.#unlockedStep('place', placement.path);
    try {
      await this.#push(placement);
      this.#swap(placement);
    } catch (error) {
      if (!hasCode(error, 'phone-unavailable')) this.#files.delete(placement.temporaryPath);
      throw error;
    }
  }

  async remove(file: Expected, kept: Expected): Promise<boolean> {
    checkPair(file, kept);
    this.#unlockedStep('remove', file.path);
    for (const { path, sha256 } of [file, kept]) {
      if (this.#files.has(path) && this.#isDenied(path))
        throw failures.fileUnavailable(path, 'permission denied');
      if (this.#files.get(path)?.sha256 !== sha256) return false;
    }
    this.delete(file.path);
    return true;
  }

  async flush(folder: string): Promise<void> {
    checkPath(folder);
    this.#unlockedStep('flush', folder);
    this.#unflushed = this.#unflushed.filter(({ path }) => posix.dirname(path) !== folder);
  }

  async discard(temporaryPath: string): Promise<void> {
    checkTemporary(temporaryPath);
    this.#unlockedStep('discard', temporaryPath);
    this.#files.delete(temporaryPath);
  }

  async announce(paths: string[], starred: string[] = []): Promise<void> {
    this.#step('announce');
    if (this.galleryFails) throw failures.galleryFailed('it has died');
    for (const path of paths) this.announced.push(path);
    for (const path of starred) if (this.#files.has(path)) this.favouritePaths.add(path);
  }

  /** Holds nothing, so that a simulation can go on with the same phone. */
  async close(): Promise<void> {}

  async #push({ path, temporaryPath, content }: Placement): Promise<void> {
    const chunks = [];
    for await (const chunk of content) chunks.push(chunk);
    const bytes = Buffer.concat(chunks);
    this.#files.delete(temporaryPath);
    if (this.#isDenied(temporaryPath)) throw failures.fileUnavailable(path, 'permission denied');
    if (bytes.length > this.#free()) throw failures.phoneFull(path);
    this.write(temporaryPath, bytes.subarray(0, bytes.length >> 1));
    this.#unlockedStep('place:push-rest', path);
    if (bytes.length - (bytes.length >> 1) > this.#free()) throw failures.phoneFull(path);
    this.write(temporaryPath, bytes);
  }

  #swap({ path, temporaryPath, sha256, size, mtime, replaces }: Placement): void {
    this.#unlockedStep('place:swap', path);
    const pushed = this.#files.get(temporaryPath);
    if (pushed?.sha256 !== sha256 || pushed.size !== size) throw failures.garbled(path);
    const old = replaces && this.#files.get(replaces.path);
    if (old && this.#isDenied(old.path)) throw failures.fileUnavailable(path, 'permission denied');
    if (replaces && old?.sha256 !== replaces.sha256) throw failures.stale(replaces.path);
    if (old?.path !== path) {
      const folded = foldName(path);
      const taken = (other: string) => other !== old?.path && foldName(other) === folded;
      if (this.#files.keys().some(taken) || this.#folders.has(path)) throw failures.nameTaken(path);
    }
    this.#files.delete(temporaryPath);
    const placed = this.#store({ ...pushed, path, mtime });
    this.favouritePaths.delete(path);
    this.#step('place:renamed', path);
    if (!old || old.path === path) return;
    this.#step('place:remove-old', old.path);
    if (this.#files.get(old.path) !== old) {
      if (this.#files.get(path) === placed) this.#files.delete(path);
      throw failures.stale(old.path);
    }
    this.#files.delete(old.path);
    this.favouritePaths.delete(old.path);
    this.#unflushed.push(old);
  }

  #gather<T>(step: PhoneStep, paths: string[], get: (file: MemoryFile) => T): Map<string, T> {
    for (const path of paths) checkPath(path);
    this.#step(step);
    const found = new Map<string, T>();
    for (const path of paths) {
      const file = this.#files.get(path);
      if (file && !this.locked && !this.#isDenied(path)) found.set(path, get(file));
    }
    return found;
  }

  #store(file: Omit<MemoryFile, 'ctime'>): MemoryFile {
    const stored = { ...file, ctime: this.#now() };
    this.#unflushed = [];
    this.#files.set(file.path, stored);
    for (let folder = posix.dirname(file.path); !this.#folders.has(folder); folder = posix.dirname(folder)) {
      this.#folders.add(folder);
    }
    return stored;
  }

  #step(step: PhoneStep, path = ''): void {
    if (this.plugged) this.beforeStep?.(step, path);
    if (!this.plugged) throw failures.disconnected();
  }

  #unlockedStep(step: PhoneStep, path: string): void {
    this.#step(step, path);
    if (this.locked) throw failures.notReady('locked');
  }

  #isDenied(path: string): boolean {
    for (const denied of this.unreadable) if (path === denied || path.startsWith(`${denied}/`)) return true;
    return this.ejected.has(cardOf(path) ?? '');
  }

  #free(): number {
    let free = this.capacity;
    for (const file of this.#files.values()) free -= file.size;
    return Math.max(0, free);
  }

  #now(): number {
    return Math.floor(this.#sources.now() / 1000);
  }
}

function described({ path, size, mtime, ctime }: PhoneFile): PhoneFile {
  return { path, size, mtime, ctime };
}
