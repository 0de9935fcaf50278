import { hash, randomUUID } from 'node:crypto';

const DAY = 86_400_000;

export interface StoredAsset {
  id: string;
  ownerId: string;
  name: string;
  /** Null once the file is lost. The record keeps its checksum and size. */
  bytes: Buffer | null;
  sha1: string;
  size: number;
  takenAt: number;
  modifiedAt: number;
  createdAt: number;
  updatedAt: number;
  trashedAt: number | null;
  visibility: 'timeline' | 'archive' | 'hidden' | 'locked';
  isFavorite: boolean;
  /** Set for an external library's asset. */
  libraryId: string | null;
  livePhotoVideoId: string | null;
  /** Null until Immich's jobs have made it. */
  thumbnail: Buffer | null;
}

export interface StoredAlbum {
  id: string;
  ownerId: string;
  name: string;
  assetIds: Set<string>;
  updatedAt: number;
}

/** What an Immich holds, and what people and its own jobs do to it behind a client's back. */
export class Store {
  /** The owner of the API key. Other users' albums are all shared with them. */
  readonly userId = randomUUID();
  /** Shares their timeline. */
  readonly partnerId = randomUUID();
  assets = new Map<string, StoredAsset>();
  albums = new Map<string, StoredAlbum>();
  /** The ids of each stack's assets, its primary first. */
  stacks = new Map<string, string[]>();
  trashEnabled = true;
  trashDays = 30;
  quota = Number.POSITIVE_INFINITY;
  readonly now: () => number;

  constructor(now: () => number) {
    this.now = now;
  }

  /** As an upload by another client would. */
  add(name: string, content: Uint8Array | string, rest: Partial<StoredAsset> = {}) {
    const bytes = Buffer.from(content);
    const now = this.now();
    const asset: StoredAsset = {
      id: randomUUID(),
      ownerId: this.userId,
      name,
      bytes,
      sha1: hash('sha1', rest.libraryId ? `path:/external/${name}` : bytes),
      size: bytes.length,
      takenAt: now,
      modifiedAt: now,
      createdAt: now,
      updatedAt: now,
      trashedAt: null,
      visibility: 'timeline',
      isFavorite: false,
      libraryId: null,
      livePhotoVideoId: null,
      thumbnail: null,
      ...rest,
    };
    this.assets.set(asset.id, asset);
    if (bytes.includes('MotionPhoto') && asset.visibility !== 'hidden') {
      asset.livePhotoVideoId = this.add(`${name}.mp4`, `motion of ${asset.sha1}`, {
        visibility: 'hidden',
      }).id;
    }
    return asset;
  }

  addAlbum(name: string, assets: StoredAsset[] = [], ownerId: string = this.userId) {
    const assetIds = new Set(assets.map(({ id }) => id));
    const album: StoredAlbum = { id: randomUUID(), ownerId, name, assetIds, updatedAt: this.now() };
    this.albums.set(album.id, album);
    return album;
  }

  update(asset: StoredAsset, patch: Partial<StoredAsset>) {
    Object.assign(asset, patch, { updatedAt: this.now() });
  }

  trash(asset: StoredAsset) {
    this.update(asset, { trashedAt: this.now() });
  }

  purge({ id }: StoredAsset) {
    this.assets.delete(id);
    for (const album of this.albums.values()) album.assetIds.delete(id);
  }

  emptyTrash() {
    for (const asset of this.assets.values()) if (asset.trashedAt !== null) this.purge(asset);
  }

  /** The nightly cleanup. */
  cleanUp() {
    const before = this.now() - (this.trashEnabled ? this.trashDays * DAY : 0);
    for (const asset of this.assets.values()) {
      if (asset.trashedAt !== null && asset.trashedAt <= before) this.purge(asset);
    }
  }

  own() {
    return [...this.assets.values()].filter(({ ownerId }) => ownerId === this.userId);
  }

  duplicateOf(sha1: string) {
    return this.own().find((asset) => asset.sha1 === sha1 && !asset.libraryId);
  }

  /** The user's asset with this content. */
  holding(content: Uint8Array | string) {
    return this.duplicateOf(hash('sha1', content));
  }

  stackOf({ id }: StoredAsset) {
    const [stackId, ids] = this.stacks.entries().find(([, members]) => members.includes(id)) ?? [];
    if (!ids) return null;
    const assetCount = 1 + ids.slice(1).filter((each) => this.assets.get(each)?.trashedAt === null).length;
    return { id: stackId, primaryAssetId: ids[0], assetCount };
  }

  /** Trashed assets are hidden from their albums. */
  shownIn({ assetIds }: StoredAlbum) {
    return [...assetIds]
      .map((id) => this.assets.get(id))
      .filter(
        ({ trashedAt, visibility }) => trashedAt === null && ['timeline', 'archive'].includes(visibility),
      );
  }

  /** The names of the albums that it belongs to, shown there or not. */
  albumsOf({ id }: StoredAsset) {
    return [...this.albums.values()].flatMap(({ name, assetIds }) => (assetIds.has(id) ? [name] : [])).sort();
  }
}
