import { hash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { LRUCache } from 'lru-cache';
import type { Content } from '../../../media/media.ts';
import { VERSION_PICTURE } from '../../../shared/ipc/pictures.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import { nameOf } from '../../sync/paths.ts';
import { Part } from '../part.ts';
import type { Phones } from '../phones.ts';

const MiB = 1024 * 1024;
/** The largest file worth holding in memory just to display it. */
export const VIEW_LIMITS = { photo: 96 * MiB, video: 24 * MiB };

/** A library version or a phone's file, as something to display. */
export interface Source {
  /** Changes with the content, and is fit for a file name. */
  key: string;
  name: string;
  size: number;
  borrow<Result>(use: (content: Content) => Promise<Result>): Promise<Result>;
  /** Bytes from `start` up to but not including `end`, where they can be had without the rest. */
  slice?(start: number, end: number): Promise<Uint8Array> | undefined;
  /** A small picture that the library has made already. */
  thumbnail?(): Promise<Uint8Array | null> | undefined;
}

/** What picture ids stand for. The page names things only by these. */
export class PictureSources extends Part<{ phones: Phones }> {
  readonly #files = new LRUCache<string, { phoneId: string; file: PhoneFile }>({ max: 50_000 });

  /** Null for a file too large to pull just for its picture. */
  idOf(phoneId: string, file: PhoneFile): string | null {
    if (file.size > VIEW_LIMITS[mediaKindOf(file.path) ?? 'video']) return null;
    const id = hash('sha256', JSON.stringify([phoneId, file.path, file.size, file.mtime, file.ctime]));
    this.#files.set(id, { phoneId, file });
    return id;
  }

  async find(id: string): Promise<Source | undefined> {
    return id.startsWith(VERSION_PICTURE) ? this.#version(id.slice(VERSION_PICTURE.length)) : this.#file(id);
  }

  async #version(versionId: string): Promise<Source | undefined> {
    const engine = await this.parts.session.engine();
    const copy = engine.copy(versionId);
    if (!copy) return undefined;
    return {
      // A picture of a damaged file must not be served once the file is mended.
      key: hash('sha256', `${versionId} ${copy.version.damaged}`),
      name: copy.photo.name,
      size: copy.version.size,
      borrow: (use) => engine.library.borrow(versionId, use),
      slice: (start, end) => engine.library.slice?.(versionId, start, end),
      thumbnail: () => engine.library.thumbnail?.(versionId),
    };
  }

  #file(id: string): Source | undefined {
    const known = this.#files.get(id);
    if (!known) return undefined;
    const { phoneId, file } = known;
    return {
      key: id,
      name: nameOf(file.path),
      size: file.size,
      borrow: async (use) => use(await buffer((await this.parts.phones.open(phoneId)).read(file))),
    };
  }
}
