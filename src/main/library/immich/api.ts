import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { stale } from '../../../store/core/workspace.ts';
import type { Album, Asset, ServerVersion } from './answers.ts';
import * as answers from './answers.ts';
import { type Call, type Http, OWN_KEY } from './http.ts';
import { multipart } from './multipart.ts';
import { isRefusal } from './refusals.ts';

export const PAGE_SIZE = 1000;

export interface Upload {
  path: string;
  size: number;
  sha1: string;
  name: string;
  createdAt: Date;
  modifiedAt: Date;
}

export interface Filter {
  id?: string;
  albumIds?: [string];
  updatedAfter?: Date;
  trashedAfter?: Date;
  trashedBefore?: Date;
  withDeleted?: boolean;
}

export function serverVersion(http: Http): Promise<ServerVersion> {
  return http.ask(answers.version, { method: 'GET', path: '/server/version', keyless: true });
}

/** Immich's routes. This class hides the differences between its versions 2 and 3. */
export class Api {
  readonly #http: Http;
  readonly #isV2: boolean;

  constructor(http: Http, { major }: ServerVersion) {
    this.#http = http;
    this.#isV2 = major < 3;
  }

  async userId(): Promise<string> {
    return (await this.#get(answers.identified, '/users/me')).id;
  }

  async permissions(): Promise<string[]> {
    return (await this.#get(answers.key, OWN_KEY)).permissions;
  }

  async hasTrash(): Promise<boolean> {
    return (await this.trashDays()) > 0;
  }

  /** A disabled trash still reports its days, but is emptied the next night. */
  async trashDays(): Promise<number> {
    const [{ trash }, { trashDays }] = await Promise.all([
      this.#http.ask(answers.features, { method: 'GET', path: '/server/features', keyless: true }),
      this.#http.ask(answers.config, { method: 'GET', path: '/server/config', keyless: true }),
    ]);
    return trash ? trashDays : 0;
  }

  /** Null for an asset that is purged or in the locked folder: Immich answers 400 to both. */
  async asset(id: string): Promise<Asset | null> {
    try {
      return await this.#get(answers.asset, `/assets/${id}`);
    } catch (error) {
      if (isRefusal(error, 400)) return null;
      throw error;
    }
  }

  /** Page by page. May skip assets, and includes partners': absence from it proves nothing. */
  async *search(filter: Filter): AsyncIterable<Asset[]> {
    // Version 2 leaves the archive out unless asked, and version 3 would add the videos of motion photos.
    for (const visibility of ['timeline', 'archive']) {
      for (let page = 1, more = true; more; page++) {
        const json = { ...filter, visibility, page, size: PAGE_SIZE, withExif: true };
        const { assets } = await this.#post(answers.page, '/search/metadata', json);
        yield assets.items;
        more = assets.nextPage !== null && assets.items.length > 0;
      }
    }
  }

  /** The id of the user's asset with this content, trashed or not. */
  async duplicateOf(sha1: string): Promise<string | null> {
    const json = { assets: [{ id: sha1, checksum: sha1 }] };
    return (await this.#post(answers.precheck, '/assets/bulk-upload-check', json)).results[0].assetId ?? null;
  }

  /** Success says nothing of what arrived: Immich checks no checksum. */
  async upload(file: Upload): Promise<{ id: string; created: boolean }> {
    const { path, size, sha1, name, createdAt, modifiedAt } = file;
    const fields = {
      filename: name,
      fileCreatedAt: createdAt.toISOString(),
      fileModifiedAt: modifiedAt.toISOString(),
      ...(this.#isV2 && { deviceId: 'Albumen', deviceAssetId: sha1 }),
    };
    const payload = multipart(fields, { field: 'assetData', name, path, size });
    const call: Call = { method: 'POST', path: '/assets', payload };
    const { id, status } = await this.#http.ask(answers.uploaded, call);
    return { id, created: status === 'created' };
  }

  original(id: string): AsyncIterable<Uint8Array> {
    return this.#http.download(`/assets/${id}/original`);
  }

  sizeOfOriginal(id: string): Promise<number | null> {
    return this.#http.sizeOf(`/assets/${id}/original`);
  }

  /** Null until Immich has made it. */
  async thumbnail(id: string): Promise<Uint8Array | null> {
    try {
      return await buffer(this.#http.download(`/assets/${encodeURIComponent(id)}/thumbnail?size=preview`));
    } catch (error) {
      if (isRefusal(error, 400, 404)) return null;
      throw error;
    }
  }

  /** Copies albums, favourite, shared links, description and rating. Not the stack, which would hide it. */
  async copy(sourceId: string, targetId: string): Promise<void> {
    const json = { sourceId, targetId, stack: false };
    await this.#http.ask(answers.nothing, { method: 'PUT', path: '/assets/copy', json });
  }

  /** Never sends `force`, but deletes for good all the same unless `hasTrash`. */
  async trash(ids: string[]): Promise<void> {
    await this.#http.ask(answers.nothing, { method: 'DELETE', path: '/assets', json: { ids } });
  }

  /** Its answer only echoes the request, so the caller reads the assets back. */
  async restore(ids: string[]): Promise<void> {
    await this.#post(answers.nothing, '/trash/restore/assets', { ids });
  }

  /** The first is the one that the timeline shows. */
  async stack(assetIds: string[]): Promise<void> {
    await this.#post(answers.nothing, '/stacks', { assetIds });
  }

  /** Removes the stack and keeps its assets. */
  async unstack(stackId: string): Promise<void> {
    await this.#http.ask(answers.nothing, { method: 'DELETE', path: `/stacks/${stackId}` });
  }

  ownAlbums(): Promise<Album[]> {
    return this.#get(z.array(answers.album), this.#isV2 ? '/albums' : '/albums?isOwned=true');
  }

  /** Other people's shared albums too. */
  albumsWith(assetId: string): Promise<Album[]> {
    return this.#get(z.array(answers.album), `/albums?assetId=${assetId}`);
  }

  async *assetsIn(albumId: string): AsyncIterable<Asset[]> {
    if (this.#isV2) yield (await this.#get(answers.albumWithAssets, `/albums/${albumId}`)).assets;
    else yield* this.search({ albumIds: [albumId] });
  }

  createAlbum(albumName: string): Promise<Album> {
    return this.#post(answers.album, '/albums', { albumName });
  }

  addToAlbum(albumId: string, assetId: string): Promise<void> {
    return this.#changeAlbum('PUT', albumId, assetId, 'duplicate');
  }

  removeFromAlbum(albumId: string, assetId: string): Promise<void> {
    return this.#changeAlbum('DELETE', albumId, assetId, 'not_found');
  }

  /** The status is 200 even where nothing was done. */
  async #changeAlbum(
    method: Call['method'],
    albumId: string,
    assetId: string,
    alreadyDone: string,
  ): Promise<void> {
    const call = { method, path: `/albums/${albumId}/assets`, json: { ids: [assetId] } };
    const [{ success, error }] = await this.#http.ask(answers.membership, call);
    if (!success && error !== alreadyDone) throw stale(`Immich would not change the album (${error}).`);
  }

  #get<T>(schema: z.ZodType<T>, path: string): Promise<T> {
    return this.#http.ask(schema, { method: 'GET', path });
  }

  #post<T>(schema: z.ZodType<T>, path: string, json: unknown): Promise<T> {
    return this.#http.ask(schema, { method: 'POST', path, json });
  }
}
