import { hash, randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import { albumShape, assetShape, type Reply, refusal } from './shapes.ts';
import type { Store, StoredAsset } from './store.ts';

export interface Asked {
  store: Store;
  version: { major: number; minor: number; patch: number };
  permissions: string[];
  /** What stood for `:id` in the path. */
  id: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  /** JSON, or a form's fields with its file as `{ name, bytes }`. */
  body: unknown;
}

/** A handler may throw a `Reply`, or the error of a schema. */
type Route = [permission: string, handle: (asked: Asked) => Reply];

export const KEYLESS = 'keyless';
export const ANY_KEY = 'any key';

const SUPPORTED = /\.(jpe?g|png|gif|webp|avif|heic|heif|dng|mp4|mov|3gp|mkv|webm)$/i;
const instant = z.iso.datetime({ offset: true }).transform(Date.parse);
const ids = z.object({ ids: z.array(z.uuidv4()) });
const ok = (body: unknown): Reply => ({ status: 200, body });
const DONE: Reply = { status: 204 };

/** An asset that is purged, locked or never was all get the same 400. */
function find({ store }: Asked, id: string, permission: string): StoredAsset {
  const asset = store.assets.get(id);
  const reachable = asset?.ownerId === store.userId || /read|view|download/.test(permission);
  if (asset && asset.visibility !== 'locked' && reachable) return asset;
  throw refusal(400, `Not found or no ${permission} access`);
}

function findAlbum({ store, id }: Asked) {
  const album = store.albums.get(id);
  if (!album) throw refusal(400, 'Not found or no album.read access');
  return album;
}

function upload({ store, version, headers, body }: Asked): Reply {
  const device = version.major < 3 ? z.string().min(1) : z.unknown().optional();
  const form = z
    .object({
      assetData: z.object({ name: z.string(), bytes: z.instanceof(Buffer) }),
      sidecarData: z.object({ name: z.string(), bytes: z.instanceof(Buffer) }).optional(),
      filename: z.string().optional(),
      isFavorite: z.stringbool().default(false),
      visibility: z.enum(['timeline', 'archive']).default('timeline'),
      fileCreatedAt: instant,
      fileModifiedAt: instant,
      deviceId: device,
      deviceAssetId: device,
    })
    .parse(body);
  const { bytes } = form.assetData;
  const name = form.filename ?? form.assetData.name;
  // The header is a shortcut to a duplicate, and is never compared with the bytes.
  const duplicate =
    store.duplicateOf(String(headers['x-immich-checksum'])) ?? store.duplicateOf(hash('sha1', bytes));
  const isSidecar = form.sidecarData?.name.endsWith('.xmp') ?? true;
  if (!SUPPORTED.test(name) || !isSidecar) return refusal(400, `Unsupported file type ${name}`);
  if (usage(store) + bytes.length > store.quota) return refusal(400, 'Quota has been exceeded!');
  if (duplicate) return ok({ id: duplicate.id, status: 'duplicate' });
  // PostgreSQL has no text with a NUL in it.
  if (name.includes('\0')) return refusal(500, 'Failed to upload asset');
  const { fileCreatedAt: takenAt, fileModifiedAt: modifiedAt, isFavorite, visibility } = form;
  const date = /DateTimeOriginal>([^<]+)/.exec(String(form.sidecarData?.bytes))?.[1];
  const sidecar = date ? { date } : null;
  const asset = store.add(name, bytes, { takenAt, modifiedAt, isFavorite, visibility, sidecar });
  store.unread.add(asset);
  return { status: 201, body: { id: asset.id, status: 'created' } };
}

const usage = (store: Store) => store.own().reduce((used, { size }) => used + size, 0);

function describe(asked: Asked): Reply {
  const { store, version } = asked;
  const asset = find(asked, asked.id, 'asset.read');
  const people = asset.faces.map((name) => ({ name }));
  const body = { ...assetShape(version.major, asset), stack: store.stackOf(asset), people, tags: [] };
  // Its job ends a moment later, so that whoever asks again sees the result.
  store.readMetadata(asset);
  return ok(body);
}

const updateSchema = z.object({
  visibility: z.enum(['timeline', 'archive', 'locked']).optional(),
  livePhotoVideoId: z.uuidv4().nullish(),
  description: z.string().optional(),
  rating: z.int().optional(),
  dateTimeOriginal: z.string().optional(),
});

function update(asked: Asked, id: string) {
  const { store } = asked;
  const asset = find(asked, id, 'asset.update');
  const { dateTimeOriginal: date, description, rating, ...fields } = updateSchema.parse(asked.body);
  const video = store.assets.get(fields.livePhotoVideoId ?? asset.livePhotoVideoId);
  if (fields.livePhotoVideoId) store.update(video, { visibility: 'hidden' });
  else if (fields.livePhotoVideoId === null && video) {
    if (video.isExtracted) throw refusal(400, 'Cannot unlink Android motion photos');
    store.update(video, { visibility: asset.visibility });
  }
  const written = Object.entries({ date, description, rating }).filter(([, value]) => value !== undefined);
  if (written.length > 0) {
    asset.sidecar = { ...asset.sidecar, ...Object.fromEntries(written) };
    store.unread.add(asset);
  }
  store.update(asset, fields);
  return asset;
}

function updateAll(asked: Asked): Reply {
  for (const id of ids.parse(asked.body).ids) {
    if (update(asked, id).visibility === 'locked') asked.store.leaveAlbums(id);
  }
  return DONE;
}

const searchSchema = z.object({
  id: z.uuidv4().optional(),
  albumIds: z.array(z.uuidv4()).default([]),
  visibility: z.enum(['timeline', 'archive', 'hidden']).optional(),
  takenAfter: instant.default(-Infinity),
  takenBefore: instant.default(Infinity),
  createdAfter: instant.default(-Infinity),
  createdBefore: instant.default(Infinity),
  updatedAfter: instant.optional(),
  trashedAfter: instant.optional(),
  trashedBefore: instant.optional(),
  withDeleted: z.boolean().default(false),
  withExif: z.boolean().default(false),
  order: z.enum(['asc', 'desc']).default('desc'),
  page: z.int().min(1).default(1),
  size: z.int().min(1).max(1000).default(250),
});

function search({ store, version: { major }, body }: Asked): Reply {
  const asked = searchSchema.parse(body);
  const { page, size, trashedAfter = -Infinity, trashedBefore = Infinity, updatedAfter = -Infinity } = asked;
  const visibility = asked.visibility ?? (major < 3 ? 'timeline' : undefined);
  const trashOnly = asked.trashedAfter !== undefined || asked.trashedBefore !== undefined;
  const found = [...store.assets.values()].filter(
    (asset) =>
      ([store.userId, store.partnerId].includes(asset.ownerId) || asked.albumIds.length > 0) &&
      (asked.id ?? asset.id) === asset.id &&
      (visibility ? asset.visibility === visibility : asset.visibility !== 'locked') &&
      asked.albumIds.every((id) => store.albums.get(id)?.assetIds.has(asset.id)) &&
      asset.takenAt >= asked.takenAfter &&
      asset.takenAt <= asked.takenBefore &&
      asset.createdAt >= asked.createdAfter &&
      asset.createdAt <= asked.createdBefore &&
      asset.updatedAt >= updatedAfter &&
      (asset.trashedAt === null
        ? !trashOnly
        : (asked.withDeleted || trashOnly) &&
          asset.trashedAt >= trashedAfter &&
          asset.trashedAt <= trashedBefore),
  );
  found.sort((a, b) => (b.takenAt - a.takenAt) * (asked.order === 'desc' ? 1 : -1));
  const start = (page - 1) * size;
  // Version 2 has no tiebreak, so of two with one time at a page's edge, one comes twice and one never.
  if (major < 3 && start > 0 && found[start]?.takenAt === found[start - 1]?.takenAt)
    found[start] = found[start - 1];
  const items = found.slice(start, start + size).map((asset) => assetShape(major, asset, asked.withExif));
  const nextPage = found.length > start + size ? String(page + 1) : null;
  return ok({ assets: { total: items.length, count: items.length, items, nextPage } });
}

function changeAlbum(asked: Asked, adding: boolean): Reply {
  const { store } = asked;
  const album = findAlbum(asked);
  const change = (id: string) => {
    if (album.assetIds.has(id) === adding)
      return { id, success: false, error: adding ? 'duplicate' : 'not_found' };
    if (!store.assets.has(id)) return { id, success: false, error: 'no_permission' };
    album.assetIds[adding ? 'add' : 'delete'](id);
    // A removal does not move it.
    if (adding) album.updatedAt = Math.max(store.now(), album.updatedAt + 1);
    return { id, success: true };
  };
  return ok(ids.parse(asked.body).ids.map(change));
}

function listAlbums({ store, version: { major }, query }: Asked): Reply {
  const assetId = query.get('assetId');
  const ownOnly = major < 3 || query.get('isOwned') === 'true';
  const albums = [...store.albums.values()].filter((album) =>
    assetId ? album.assetIds.has(assetId) : !ownOnly || album.ownerId === store.userId,
  );
  return ok(albums.map((album) => albumShape(major, store, album)));
}

function copy(asked: Asked): Reply {
  const { sourceId, targetId, sidecar } = z
    .object({ sourceId: z.uuidv4(), targetId: z.uuidv4(), sidecar: z.boolean().default(true) })
    .parse(asked.body);
  const [source, target] = [sourceId, targetId].map((id) => find(asked, id, 'asset.copy'));
  if (source === target) return refusal(400, 'Source and target id must be distinct');
  for (const { assetIds } of asked.store.albums.values()) if (assetIds.has(sourceId)) assetIds.add(targetId);
  asked.store.update(target, { isFavorite: source.isFavorite });
  if (sidecar) asked.store.copySidecar(source, target);
  return DONE;
}

/** Answers the same whether or not the trash is enabled. One unknown id fails them all. */
function remove(asked: Asked): Reply {
  const body = ids.extend({ force: z.boolean().optional() }).parse(asked.body);
  for (const asset of body.ids.map((id) => find(asked, id, 'asset.delete'))) {
    if (body.force) asked.store.purge(asset);
    else asked.store.trash(asset);
  }
  return DONE;
}

function restore(asked: Asked): Reply {
  const assets = ids.parse(asked.body).ids.map((id) => find(asked, id, 'asset.delete'));
  for (const asset of assets) asked.store.update(asset, { trashedAt: null });
  return ok({ count: assets.length });
}

function stack(asked: Asked): Reply {
  const { assetIds } = z.object({ assetIds: z.array(z.uuidv4()).min(2) }).parse(asked.body);
  for (const id of assetIds) find(asked, id, 'asset.update');
  return { status: 201, body: { id: asked.store.stack(assetIds), primaryAssetId: assetIds[0] } };
}

function describeStack({ store, version, id }: Asked): Reply {
  if (!store.stacks.has(id)) return refusal(400, 'Not found or no stack.read access');
  const assets = store.stacks.get(id).flatMap((each) => store.assets.get(each) ?? []);
  const shown = assets.filter(({ trashedAt }) => trashedAt === null);
  return ok({ id, assets: shown.map((asset) => assetShape(version.major, asset)) });
}

/** What only the person does. */
const OWNER_ROUTES: Record<string, Route> = {
  'PUT /assets': ['asset.update', updateAll],
  'POST /trash/empty': ['asset.delete', ({ store }) => ok(store.emptyTrash() ?? {})],
  'POST /people': [
    'person.create',
    ({ store, body }) => {
      const id = randomUUID();
      store.people.set(id, z.object({ name: z.string() }).parse(body).name);
      return { status: 201, body: { id } };
    },
  ],
  'POST /faces': [
    'face.create',
    (asked) => {
      const { assetId, personId } = z.object({ assetId: z.uuidv4(), personId: z.uuidv4() }).parse(asked.body);
      find(asked, assetId, 'asset.read').faces.push(asked.store.people.get(personId));
      return DONE;
    },
  ],
  'PUT /assets/:id/edits': [
    'asset.edit.create',
    (asked) => ok(asked.store.update(find(asked, asked.id, 'asset.edit.create'), { isEdited: true }) ?? {}),
  ],
};

function precheck({ store, body }: Asked): Reply {
  const { assets } = z
    .object({ assets: z.array(z.object({ id: z.string(), checksum: z.string() })) })
    .parse(body);
  const results = assets.map(({ id, checksum }) => {
    const asset = store.duplicateOf(checksum);
    if (!asset) return { id, action: 'accept' };
    return {
      id,
      action: 'reject',
      reason: 'duplicate',
      assetId: asset.id,
      isTrashed: asset.trashedAt !== null,
    };
  });
  return ok({ results });
}

const file = (bytes: Buffer | null, missing: Reply) => (bytes ? ok(bytes) : missing);

export const ROUTES: Record<string, Route> = {
  ...OWNER_ROUTES,
  'GET /server/version': [KEYLESS, ({ version }) => ok(version)],
  'GET /server/features': [KEYLESS, ({ store }) => ok({ trash: store.trashEnabled })],
  'GET /server/config': [KEYLESS, ({ store }) => ok({ trashDays: store.trashDays })],
  'GET /api-keys/me': [ANY_KEY, ({ permissions }) => ok({ name: 'Albumen', permissions })],
  'GET /users/me': [
    'user.read',
    ({ store }) => ok({ id: store.userId, quotaSizeInBytes: store.quota, quotaUsageInBytes: usage(store) }),
  ],
  'POST /sync/stream': [ANY_KEY, () => refusal(403, 'Sync endpoints cannot be used with API keys')],
  'POST /search/metadata': ['asset.read', search],
  'POST /assets': ['asset.upload', upload],
  'POST /assets/bulk-upload-check': ['asset.upload', precheck],
  'GET /assets/:id': ['asset.read', describe],
  'PUT /assets/:id': [
    'asset.update',
    (asked) => ok(assetShape(asked.version.major, update(asked, asked.id))),
  ],
  'GET /assets/:id/original': [
    'asset.download',
    (asked) => file(find(asked, asked.id, 'asset.download').bytes, refusal(500, 'Failed to download asset')),
  ],
  'GET /assets/:id/thumbnail': [
    'asset.view',
    (asked) => file(find(asked, asked.id, 'asset.view').thumbnail, refusal(404, 'Asset media not found')),
  ],
  'PUT /assets/copy': ['asset.copy', copy],
  'DELETE /assets': ['asset.delete', remove],
  'POST /trash/restore/assets': ['asset.delete', restore],
  'GET /stacks/:id': ['stack.read', describeStack],
  'POST /stacks': ['stack.create', stack],
  'DELETE /stacks/:id': [
    'stack.delete',
    ({ store, id }) => (store.stacks.delete(id) ? DONE : refusal(400, 'Not found or no stack.delete access')),
  ],
  'GET /albums': ['album.read', listAlbums],
  'GET /albums/:id': [
    'album.read',
    (asked) => ok(albumShape(asked.version.major, asked.store, findAlbum(asked), true)),
  ],
  'POST /albums': [
    'album.create',
    ({ store, version, body }) => {
      const album = store.addAlbum(z.object({ albumName: z.string() }).parse(body).albumName);
      return { status: 201, body: albumShape(version.major, store, album) };
    },
  ],
  'PATCH /albums/:id': [
    'album.update',
    (asked) => {
      const { albumName: name } = z.object({ albumName: z.string() }).parse(asked.body);
      const album = Object.assign(findAlbum(asked), { name, updatedAt: asked.store.now() });
      return ok(albumShape(asked.version.major, asked.store, album));
    },
  ],
  'DELETE /albums/:id': [
    'album.delete',
    (asked) => {
      asked.store.albums.delete(findAlbum(asked).id);
      return DONE;
    },
  ],
  'PUT /albums/:id/assets': ['albumAsset.create', (asked) => changeAlbum(asked, true)],
  'DELETE /albums/:id/assets': ['albumAsset.delete', (asked) => changeAlbum(asked, false)],
};
