import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { batchedInTurn } from '../../../common/batched.ts';
import { memoize } from '../../../common/memoize.ts';
import { stale } from '../../../store/core/workspace.ts';
import type { Album, Asset, ServerVersion } from './answers.ts';
import * as answers from './answers.ts';
import { type Call, type Http, OWN_KEY } from './http.ts';
import { multipart } from './multipart.ts';
import { isRefusal, unknownAnswer } from './refusals.ts';
import { type Filter, listAll, PAGE_SIZE } from './search.ts';

export interface Upload {
  path: string;
  size: number;
  sha1: string;
  name: string;
  createdAt: Date;
  modifiedAt: Date;
  isFavorite: boolean;
  visibility: 'timeline' | 'archive';
  /** XMP, which Immich keeps beside the file and reads before the file's own metadata. */
  sidecar: string | undefined;
}

export interface Duplicate {
  id: string;
  isTrashed: boolean;
}

export function serverVersion(http: Http): Promise<ServerVersion> {
  return http.ask(answers.version, { method: 'GET', path: '/server/version', keyless: true });
}

/** Immich's routes. This class hides the differences between its versions 2 and 3. */
export class Api {
  readonly #http: Http;
  readonly #isV2: boolean;
  readonly #adderTo = memoize((albumId: string) =>
    batchedInTurn((ids: readonly string[]) => this.#changeMembers('PUT', albumId, ids, 'duplicate')),
  );

  constructor(http: Http, { major }: ServerVersion) {
    this.#http = http;
    this.#isV2 = major < 3;
  }

  async userId(): Promise<string> {
    return (await this.#get(answers.user, '/users/me')).id;
  }

  /** The bytes that the user's quota still allows. */
  async room(): Promise<number> {
    const { quotaSizeInBytes, quotaUsageInBytes } = await this.#get(answers.user, '/users/me');
    return Math.max(0, (quotaSizeInBytes ?? Infinity) - (quotaUsageInBytes ?? 0));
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

  /** Page by page, with partners' assets. One that changes meanwhile may be missed: absence proves nothing. */
  async *search(filter: Filter): AsyncIterable<Asset[]> {
    // Version 2 gives only the timeline unless asked. The video of a Live Photo is hidden.
    for (const visibility of ['timeline', 'archive', 'hidden']) {
      yield* listAll(filter, async (narrowed, page) => {
        const json = { ...narrowed, visibility, page, size: PAGE_SIZE, withExif: true };
        const { items, nextPage } = (await this.#post(answers.page, '/search/metadata', json)).assets;
        return { items, more: nextPage !== null && items.length > 0 };
      });
    }
  }

  /** The user's asset with this SHA-1, even in the trash or the locked folder. */
  readonly duplicateOf = batchedInTurn<string, Duplicate | null>(async (sha1s) => {
    const json = { assets: sha1s.map((sha1) => ({ id: sha1, checksum: sha1 })) };
    const call: Call = { method: 'POST', path: '/assets/bulk-upload-check', json, serves: sha1s.length };
    const { results } = await this.#http.ask(answers.precheck, call);
    return sha1s.map((sha1) => {
      const result = results.find(({ id }) => id === sha1);
      if (!result) return unknownAnswer(call);
      return result.assetId ? { id: result.assetId, isTrashed: result.isTrashed === true } : null;
    });
  });

  /** Success says nothing of what arrived: Immich checks no checksum. */
  async upload(file: Upload): Promise<{ id: string; created: boolean }> {
    const { path, size, sha1, name, createdAt, modifiedAt, isFavorite, visibility, sidecar } = file;
    const fields = {
      filename: name,
      fileCreatedAt: createdAt.toISOString(),
      fileModifiedAt: modifiedAt.toISOString(),
      isFavorite: String(isFavorite),
      visibility,
      ...(this.#isV2 && { deviceId: 'Albumen', deviceAssetId: sha1 }),
    };
    const payload = multipart(fields, { name, path, size }, sidecar);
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

  /** Copies albums, favourite and shared links. Not the stack, which would hide it. */
  async copy(sourceId: string, targetId: string, sidecar: boolean): Promise<void> {
    const json = { sourceId, targetId, sidecar, stack: false };
    await this.#http.ask(answers.nothing, { method: 'PUT', path: '/assets/copy', json });
  }

  async update(
    id: string,
    json: { visibility: 'archive' } | { livePhotoVideoId: string | null },
  ): Promise<void> {
    await this.#http.ask(answers.nothing, { method: 'PUT', path: `/assets/${id}`, json });
  }

  /** Never sends `force`, but deletes for good all the same unless `hasTrash`. */
  async trash(ids: string[]): Promise<void> {
    await this.#http.ask(answers.nothing, { method: 'DELETE', path: '/assets', json: { ids } });
  }

  /** Its answer only echoes the request, so the caller reads the assets back. */
  async restore(ids: string[]): Promise<void> {
    await this.#post(answers.nothing, '/trash/restore/assets', { ids });
  }

  /** The first is the one that the timeline shows. A stack that any of them heads is merged in. */
  async stack(assetIds: string[]): Promise<void> {
    await this.#post(answers.nothing, '/stacks', { assetIds });
  }

  async assetsInStack(stackId: string): Promise<Asset[]> {
    return (await this.#get(answers.withAssets, `/stacks/${stackId}`)).assets;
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
    if (this.#isV2) yield (await this.#get(answers.withAssets, `/albums/${albumId}`)).assets;
    else yield* this.search({ albumIds: [albumId] });
  }

  createAlbum(albumName: string): Promise<Album> {
    return this.#post(answers.album, '/albums', { albumName });
  }

  async renameAlbum(id: string, albumName: string): Promise<void> {
    await this.#http.ask(answers.nothing, { method: 'PATCH', path: `/albums/${id}`, json: { albumName } });
  }

  /** Keeps its assets. */
  async deleteAlbum(id: string): Promise<void> {
    await this.#http.ask(answers.nothing, { method: 'DELETE', path: `/albums/${id}` });
  }

  addToAlbum(albumId: string, assetId: string): Promise<void> {
    return this.#adderTo(albumId)(assetId);
  }

  async removeFromAlbum(albumId: string, assetId: string): Promise<void> {
    const [failure] = await this.#changeMembers('DELETE', albumId, [assetId], 'not_found');
    if (failure) throw failure;
  }

  /** Each asset's failure, if any. The status is 200 even where nothing was done. */
  async #changeMembers(
    method: Call['method'],
    albumId: string,
    ids: readonly string[],
    alreadyDone: string,
  ): Promise<(Error | undefined)[]> {
    const json = { ids: [...new Set(ids)] };
    const call = { method, path: `/albums/${albumId}/assets`, json, serves: ids.length };
    const results = await this.#http.ask(answers.membership, call);
    return ids.map((id) => {
      const result = results.find((each) => each.id === id);
      if (!result) return unknownAnswer(call);
      const isDone = result.success || result.error === alreadyDone;
      return isDone ? undefined : stale(`Immich would not change the album (${result.error}).`);
    });
  }

  #get<T>(schema: z.ZodType<T>, path: string): Promise<T> {
    return this.#http.ask(schema, { method: 'GET', path });
  }

  #post<T>(schema: z.ZodType<T>, path: string, json: unknown): Promise<T> {
    return this.#http.ask(schema, { method: 'POST', path, json });
  }
}
