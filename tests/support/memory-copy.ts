import { hash } from 'node:crypto';
import { realSources, type Sources } from '../../src/common/sources.ts';
import type { CopySource, SecondCopy, UpdateOptions } from '../../src/main/sync/second-copy.ts';
import { AlbumenError, hasCode } from '../../src/shared/errors.ts';
import type { Photo, Version } from '../../src/shared/photo.ts';
import type { CopiedPhotos } from '../../src/store/backup/copy-photos.ts';
import { DAY, timeAgo, UNREAD_CLOCK, withReading } from '../../src/store/core/clock.ts';
import { type Damage, spoil } from './memory-library.ts';

interface Held {
  sha256: string;
  size: number;
  /** Undefined once the file is lost. */
  bytes: Uint8Array | undefined;
  foundDamaged: boolean;
  /** When the copy learnt that the library had purged it. */
  purgedAt?: number;
}

/** A second copy in memory. It uses no timers and no I/O, so a seeded run replays exactly. */
export class MemoryCopy implements SecondCopy {
  readonly kind = 'folder';
  readonly id: string;
  readonly location: string;
  device: string | null;
  /** Set to unplug its disk, even in the middle of a call. */
  away = false;
  /** By version id. */
  readonly versions = new Map<string, Held>();
  readonly #sources: Sources;
  #clock = UNREAD_CLOCK;

  constructor(id: string, sources: Sources = realSources, device: string | null = `disk of ${id}`) {
    this.id = id;
    this.location = `/copies/${id}`;
    this.device = device;
    this.#sources = sources;
  }

  /** Harms the files of this content, unnoticed. */
  damage(sha256: string, how: Damage): void {
    for (const held of this.versions.values())
      if (held.sha256 === sha256 && held.bytes) held.bytes = spoil(held.bytes, how);
  }

  /** For an oracle: the hashes of the raw bytes that are there, whether or not the disk is plugged in. */
  contents(): Set<string> {
    return new Set([...this.versions.values()].flatMap(({ bytes }) => (bytes ? hash('sha256', bytes) : [])));
  }

  async update(library: CopySource, options: UpdateOptions = {}): Promise<CopiedPhotos> {
    this.#assertPresent();
    const now = this.#sources.now();
    this.#clock = withReading(this.#clock, now);
    const due = timeAgo(this.#clock, now, 30 * DAY);
    const update: CopiedPhotos = { checked: 0, copied: 0, copiedSize: 0, failed: [] };
    const photos = (await photosOf(library)).filter(({ id }) => options.photoIds?.includes(id) ?? true);
    for (const [index, photo] of photos.entries()) {
      options.signal?.throwIfAborted();
      for (const version of photo.versions) {
        this.#assertPresent();
        const held = this.versions.get(version.id);
        if (version.state !== 'purged') await this.#copy(library, photo, version, update, options);
        else if (held && held.purgedAt === undefined) held.purgedAt = now;
        else if (held?.purgedAt !== undefined && held.purgedAt <= due) this.versions.delete(version.id);
      }
      options.onProgress?.(index + 1, photos.length);
    }
    return update;
  }

  async holds(sha256s?: readonly string[]): Promise<Set<string>> {
    this.#assertPresent();
    const there = [...this.versions.values()].filter(looksWhole).map(({ sha256 }) => sha256);
    return new Set(there.filter((sha256) => sha256s?.includes(sha256) ?? true));
  }

  async *read(sha256: string): AsyncIterable<Uint8Array> {
    this.#assertPresent();
    const sound = [...this.versions.values()].find((held) => held.sha256 === sha256 && rehash(held));
    if (!sound?.bytes) throw new AlbumenError('damaged', `${this.location} lacks that file.`, 'Update it.');
    if (sound.size > 0) yield sound.bytes;
  }

  async close(): Promise<void> {}

  async #copy(
    library: CopySource,
    { id: photoId, album, name }: Photo,
    { id, sha256, size }: Version,
    update: CopiedPhotos,
    { thorough, onHashed }: UpdateOptions,
  ): Promise<void> {
    const held = this.versions.get(id);
    if (held) delete held.purgedAt;
    const isHeld = held && (thorough ? rehash(held) : looksWhole(held));
    if (!isHeld) {
      const chunks: Uint8Array[] = [];
      try {
        for await (const chunk of library.read(id)) chunks.push(chunk);
      } catch (error) {
        if (hasCode(error, 'stale')) return;
        if (!hasCode(error, 'damaged')) throw error;
        update.failed.push({ photoId, sha256, album, name, reason: error.message });
        return;
      }
      this.#assertPresent();
      this.versions.set(id, { sha256, size, bytes: Buffer.concat(chunks), foundDamaged: false });
      update.copied++;
      update.copiedSize += size;
    }
    update.checked++;
    if (isHeld && !thorough) return;
    onHashed?.([sha256]);
  }

  #assertPresent(): void {
    if (this.away)
      throw new AlbumenError(
        'copy-unavailable',
        `The copy in ${this.location} is away.`,
        'Connect its disk.',
      );
  }
}

function looksWhole({ bytes, size, foundDamaged }: Held): boolean {
  return bytes?.length === size && !foundDamaged;
}

function rehash(held: Held): boolean {
  held.foundDamaged = !held.bytes || hash('sha256', held.bytes) !== held.sha256;
  return !held.foundDamaged;
}

async function photosOf(library: CopySource): Promise<Photo[]> {
  const photos = new Map<string, Photo>();
  for (let cursor: string | null = null, more = true; more; ) {
    const page = await library.changes(cursor);
    for (const photo of page.photos) photos.set(photo.id, photo);
    ({ cursor, more } = page);
  }
  return [...photos.values()];
}
