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
      filename: z.string().optional(),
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
  if (!SUPPORTED.test(name)) return refusal(400, `Unsupported file type ${name}`);
  if (duplicate) return ok({ id: duplicate.id, status: 'duplicate' });
  if (store.own().reduce((used, { size }) => used + size, bytes.length) > store.quota) {
    return refusal(400, 'Quota has been exceeded!');
  }
  const { id } = store.add(name, bytes, { takenAt: form.fileCreatedAt, modifiedAt: form.fileModifiedAt });
  return { status: 201, body: { id, status: 'created' } };
}

const searchSchema = z.object({
  id: z.uuidv4().optional(),
  albumIds: z.array(z.uuidv4()).default([]),
  visibility: z.enum(['timeline', 'archive', 'hidden']).optional(),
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
  const { sourceId, targetId } = z.object({ sourceId: z.uuidv4(), targetId: z.uuidv4() }).parse(asked.body);
  const [source, target] = [sourceId, targetId].map((id) => find(asked, id, 'asset.copy'));
  if (source === target) return refusal(400, 'Source and target id must be distinct');
  for (const { assetIds } of asked.store.albums.values()) if (assetIds.has(sourceId)) assetIds.add(targetId);
  asked.store.update(target, { isFavorite: source.isFavorite });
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
  const id = randomUUID();
  asked.store.stacks.set(id, assetIds);
  return { status: 201, body: { id, primaryAssetId: assetIds[0] } };
}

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
  'GET /server/version': [KEYLESS, ({ version }) => ok(version)],
  'GET /server/features': [KEYLESS, ({ store }) => ok({ trash: store.trashEnabled })],
  'GET /server/config': [KEYLESS, ({ store }) => ok({ trashDays: store.trashDays })],
  'GET /api-keys/me': [ANY_KEY, ({ permissions }) => ok({ name: 'Albumen', permissions })],
  'GET /users/me': ['user.read', ({ store }) => ok({ id: store.userId })],
  'POST /sync/stream': [ANY_KEY, () => refusal(403, 'Sync endpoints cannot be used with API keys')],
  'POST /search/metadata': ['asset.read', search],
  'POST /assets': ['asset.upload', upload],
  'POST /assets/bulk-upload-check': ['asset.upload', precheck],
  'GET /assets/:id': [
    'asset.read',
    (asked) => {
      const asset = find(asked, asked.id, 'asset.read');
      return ok({ ...assetShape(asked.version.major, asset), stack: asked.store.stackOf(asset) });
    },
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
  'PUT /albums/:id/assets': ['albumAsset.create', (asked) => changeAlbum(asked, true)],
  'DELETE /albums/:id/assets': ['albumAsset.delete', (asked) => changeAlbum(asked, false)],
};
