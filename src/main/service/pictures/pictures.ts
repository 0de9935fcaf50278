import { buffer } from 'node:stream/consumers';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { PromiseCache } from '../../../common/promise-cache.ts';
import type { Content } from '../../../media/media.ts';
import type { Side } from '../../../shared/ipc/decisions.ts';
import { PICTURE_EDGES, type PictureSize, versionPicture } from '../../../shared/ipc/pictures.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import { nameOf } from '../../sync/paths.ts';
import { type Core, Part } from '../part.ts';
import type { Phones } from '../phones.ts';
import { PictureCache } from './cache.ts';
import { OpenFiles } from './open-files.ts';
import { PictureSources, type Source } from './sources.ts';

const CACHE_SIZE = 512 * 1024 * 1024;
/** A request this many behind the newest was scrolled past long ago. */
const BACKLOG = 600;
/** Requests within this many milliseconds are one screenful, and are served in reading order. */
const SCREENFUL = 200;

type Needs = { phones: Phones };

/** Makes pictures on demand, latest screenful first, of things named only by ids. */
export class Pictures extends Part<Needs> {
  readonly sources: PictureSources;
  readonly openFiles = new OpenFiles();

  readonly #cache: PictureCache;
  readonly #undecodable = new LRUCache<string, true>({ max: 10_000 });
  readonly #making = new PromiseCache<Uint8Array | null>();
  readonly #queue = new PQueue({ concurrency: 3 });
  #requests = 0;

  constructor(parts: Core & Needs, cacheDir: string) {
    super(parts);
    this.#cache = new PictureCache(cacheDir, CACHE_SIZE);
    this.sources = new PictureSources(parts);
    // A library cannot close while one of its files is open.
    parts.events.on('libraryClosing', () => this.openFiles.close());
  }

  /** The library's copy where it shows the same thing, since it is nearer; otherwise the phone's file. */
  of(
    phoneId: string,
    item: { file?: PhoneFile | null; versionId?: string | null },
    same: boolean,
  ): string | null {
    if (item.versionId && (same || !item.file)) return versionPicture(item.versionId);
    return item.file ? this.sources.idOf(phoneId, item.file) : null;
  }

  /** A JPEG, or null for a format with no decoder. */
  async get(source: Source, size: PictureSize): Promise<Uint8Array | null> {
    if (this.#undecodable.has(source.key)) return null;
    const key = `${source.key}-${size}.jpg`;
    return (await this.#cache.get(key)) ?? this.#making.get(key, () => this.#make(key, source, size));
  }

  /** A file too large to pull for its picture is not pulled for this either. */
  async measure(phoneId: string, file: PhoneFile): Promise<Pick<Side, 'width' | 'height'>> {
    if (this.sources.idOf(phoneId, file) === null) return { width: null, height: null };
    const phone = await this.parts.phones.open(phoneId);
    const { media } = await this.parts.session.engine();
    const { width, height } = await media.inspect(await buffer(phone.read(file)), nameOf(file.path));
    return { width, height };
  }

  async #make(key: string, source: Source, size: PictureSize): Promise<Uint8Array | null> {
    const request = ++this.#requests;
    const bytes = await this.#queue.add(
      async () => (this.#requests - request > BACKLOG ? null : this.#render(source, size)),
      { priority: Math.floor(performance.now() / SCREENFUL) },
    );
    // One full-size picture would push hundreds of tiles out of the cache.
    const stored = bytes && size !== 'full' ? this.#cache.set(key, bytes) : Promise.resolve();
    void stored.then(() => this.#making.forget(key));
    return bytes;
  }

  async #render(source: Source, size: PictureSize): Promise<Uint8Array | null> {
    const { media } = await this.parts.session.engine();
    const draw = (content: Content): Promise<Uint8Array | null> =>
      media.thumbnail(content, source.name, PICTURE_EDGES[size]);
    const ready = size === 'tile' && (await source.thumbnail?.());
    const bytes = await (ready ? draw(ready) : source.borrow(draw));
    if (!bytes && size !== 'full') this.#undecodable.set(source.key, true);
    return bytes;
  }
}
