import { hash } from 'node:crypto';
import { basename } from 'node:path/posix';
import { buffer } from 'node:stream/consumers';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import {
  PICTURE_EDGES,
  type PictureSize,
  VERSION_PICTURE,
  versionPicture,
} from '../../shared/ipc/pictures.ts';
import { mediaKindOf } from '../../shared/media-kind.ts';
import type { PhoneFile } from '../../shared/phone.ts';
import type { App } from './app.ts';
import { PictureCache } from './picture-cache.ts';
import { SharedWork } from './shared-work.ts';

const MiB = 1024 * 1024;
const CACHE_SIZE = 512 * MiB;
/** The largest file worth pulling from a phone just to look at it. */
const PULL_LIMITS = { photo: 96 * MiB, video: 24 * MiB };
/** A request this many behind the newest was scrolled past long ago. */
const BACKLOG = 600;
/** Requests within this many milliseconds are one screenful, and are served in reading order. */
const SCREENFUL = 200;

interface Source {
  /** The same for the same content. */
  key: string;
  render(edge: number): Promise<Uint8Array | null>;
}

/** Makes pictures on demand, latest screenful first, of things named only by ids. */
export class Pictures {
  readonly #app: App;
  readonly #cache: PictureCache;
  readonly #files = new LRUCache<string, { phoneId: string; file: PhoneFile }>({ max: 50_000 });
  readonly #undecodable = new LRUCache<string, true>({ max: 10_000 });
  readonly #making = new SharedWork<Uint8Array | null>();
  readonly #queue = new PQueue({ concurrency: 3 });
  #requests = 0;

  constructor(app: App, cacheDir: string) {
    this.#app = app;
    this.#cache = new PictureCache(cacheDir, CACHE_SIZE);
  }

  /** The picture id of a phone's file, or null for one too large to pull for the purpose. */
  ofFile(phoneId: string, file: PhoneFile): string | null {
    if (file.size > PULL_LIMITS[mediaKindOf(file.path) ?? 'video']) return null;
    const id = hash('sha256', JSON.stringify([phoneId, file.path, file.size, file.mtime, file.ctime]));
    this.#files.set(id, { phoneId, file });
    return id;
  }

  /** The library's copy where it shows the same thing, since it is nearer; otherwise the phone's file. */
  of(
    phoneId: string,
    item: { file?: PhoneFile | null; versionId?: string | null },
    same: boolean,
  ): string | null {
    if (item.versionId && (same || !item.file)) return versionPicture(item.versionId);
    return item.file ? this.ofFile(phoneId, item.file) : null;
  }

  /** A JPEG, or null for an unknown id or a format with no decoder. */
  async get(id: string, size: PictureSize): Promise<Uint8Array | null> {
    const source = id.startsWith(VERSION_PICTURE)
      ? await this.#version(id.slice(VERSION_PICTURE.length))
      : this.#file(id);
    if (!source || this.#undecodable.has(source.key)) return null;
    const key = `${source.key}-${size}.jpg`;
    return (await this.#cache.get(key)) ?? this.#making.get(key, () => this.#make(key, source, size));
  }

  async #make(key: string, source: Source, size: PictureSize): Promise<Uint8Array | null> {
    const request = ++this.#requests;
    const render = async (): Promise<Uint8Array | null> => {
      if (this.#requests - request > BACKLOG) return null;
      const bytes = await source.render(PICTURE_EDGES[size]);
      if (!bytes) this.#undecodable.set(source.key, true);
      return bytes;
    };
    const bytes = await this.#queue.add(render, { priority: Math.floor(performance.now() / SCREENFUL) });
    const stored = bytes ? this.#cache.set(key, bytes) : Promise.resolve();
    void stored.then(() => this.#making.forget(key));
    return bytes;
  }

  async #version(versionId: string): Promise<Source | undefined> {
    const engine = await this.#app.engine();
    const copy = engine.copy(versionId);
    if (!copy) return undefined;
    return {
      key: copy.version.sha256,
      render: (edge) =>
        engine.library.borrow(versionId, (content) => engine.media.thumbnail(content, copy.photo.name, edge)),
    };
  }

  #file(id: string): Source | undefined {
    const known = this.#files.get(id);
    if (!known) return undefined;
    return {
      key: id,
      render: async (edge) => {
        const phone = await this.#app.phones.open(known.phoneId);
        const { media } = await this.#app.engine();
        return media.thumbnail(await buffer(phone.read(known.file)), basename(known.file.path), edge);
      },
    };
  }
}
