import { hash, randomUUID } from 'node:crypto';

const DAY = 86_400_000;

export interface Sidecar {
  /** ISO 8601, with or without an offset. */
  date?: string;
  description?: string;
  rating?: number;
}

export interface StoredAsset {
  id: string;
  ownerId: string;
  name: string;
  /** Null once the file is lost. The record keeps its checksum and size. */
  bytes: Buffer | null;
  sha1: string;
  size: number;
  takenAt: number;
  /** Its wall clock, as if in UTC, and its zone. Null while there is only the instant. */
  local: { time: number; zone: string | null } | null;
  description: string;
  rating: number | null;
  /** What Immich takes for these when it next reads the file's metadata. */
  sidecar: Sidecar | null;
  hasBeenRead: boolean;
  faces: string[];
  isEdited: boolean;
  /** Cut out of a motion photo. */
  isExtracted: boolean;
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
  /** With it on, the first sidecar copied to an asset is lost, as it can be when Immich moves the file. */
  storageTemplate = false;
  people = new Map<string, string>();
  /** Assets whose metadata a background job has yet to read. */
  readonly unread = new Set<StoredAsset>();
  readonly #copiedTo = new Set<StoredAsset>();
  #lastCreatedAt = 0;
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
      local: null,
      description: '',
      rating: null,
      sidecar: null,
      hasBeenRead: false,
      faces: [],
      isEdited: false,
      isExtracted: false,
      // No two uploads end at once, even under a clock that stands still.
      createdAt: Math.max(now, this.#lastCreatedAt + 1),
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
    this.#lastCreatedAt = asset.createdAt;
    if (bytes.includes('MotionPhoto') && asset.visibility !== 'hidden') {
      asset.livePhotoVideoId = this.add(`${name}.mp4`, `motion of ${asset.sha1}`, {
        visibility: 'hidden',
        isExtracted: true,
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

  /** The video of a Live Photo goes with the last still that names it. */
  purge({ id, livePhotoVideoId }: StoredAsset) {
    this.assets.delete(id);
    this.leaveAlbums(id);
    const video = this.assets.get(livePhotoVideoId);
    if (video && !this.own().some((asset) => asset.livePhotoVideoId === video.id)) this.purge(video);
  }

  leaveAlbums(id: string) {
    for (const album of this.albums.values()) album.assetIds.delete(id);
  }

  copySidecar({ sidecar }: StoredAsset, target: StoredAsset) {
    if (!sidecar) return;
    const isLost = this.storageTemplate && !this.#copiedTo.has(target);
    this.#copiedTo.add(target);
    if (isLost) return;
    target.sidecar = { ...sidecar };
    this.unread.add(target);
  }

  /** The background job. It knows no format: a Live Photo's identifier is any `live-photo-N` in the bytes. */
  readMetadata(asset: StoredAsset) {
    if (!this.unread.delete(asset) || !this.assets.has(asset.id)) return;
    const { date, description = '', rating = null } = asset.sidecar ?? {};
    const [, wall, zone = null] = /^(.{19})(?:\.\d+)?([+-].+)?/.exec(date) ?? [];
    const dates = wall
      ? { takenAt: Date.parse(wall + (zone ?? 'Z')), local: { time: Date.parse(`${wall}Z`), zone } }
      : { takenAt: Math.min(asset.takenAt, asset.modifiedAt), local: null };
    this.update(asset, { ...dates, description, rating, hasBeenRead: true });

    const identifier = /live-photo-\d+/.exec(asset.bytes?.toString('latin1'))?.[0];
    const isVideo = ({ name }: StoredAsset) => /\.mov$/i.test(name);
    const isOtherHalf = (other: StoredAsset) =>
      other.hasBeenRead && isVideo(other) !== isVideo(asset) && other.bytes?.includes(identifier);
    const other = identifier && this.own().find(isOtherHalf);
    if (!other) return;
    const [still, video] = isVideo(asset) ? [other, asset] : [asset, other];
    this.update(still, { livePhotoVideoId: video.id });
    this.update(video, { visibility: 'hidden' });
    this.leaveAlbums(video.id);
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
    const others = ids.slice(1).filter((each) => this.isShown(this.assets.get(each)));
    // A stack with nothing else to show is not reported.
    return others.length > 0 ? { id: stackId, primaryAssetId: ids[0], assetCount: 1 + others.length } : null;
  }

  isShown(asset: StoredAsset | undefined) {
    return asset?.trashedAt === null && asset.visibility === 'timeline';
  }

  /** The first heads it. A stack that any of them heads is merged in, less what is in the trash. */
  stack(assetIds: string[]) {
    const members = new Set(assetIds);
    for (const [id, ids] of this.stacks) {
      if (!assetIds.includes(ids[0]))
        this.stacks.set(
          id,
          ids.filter((each) => !assetIds.includes(each)),
        );
      else {
        for (const each of ids) if (this.assets.get(each)?.trashedAt === null) members.add(each);
        this.stacks.delete(id);
      }
    }
    const id = randomUUID();
    this.stacks.set(id, [...members]);
    return id;
  }

  /** A stack shows as its primary asset, or not at all. */
  timeline() {
    const under = new Set([...this.stacks.values()].flatMap((ids) => ids.slice(1)));
    return this.own().filter((asset) => this.isShown(asset) && !under.has(asset.id));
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
