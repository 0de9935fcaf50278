import { createHash } from 'node:crypto';
import type { Content } from '../../media/media.ts';
import { type AlbumenError, hasCode } from '../../shared/errors.ts';
import type { CaptureTime, Placed } from '../../shared/photo.ts';
import { RECOVERED_ALBUM } from '../../shared/rebuilt.ts';
import { BLOCK_SIZE, begunAt, blocksOf, hashBlocks } from '../core/objects.ts';
import { reread } from '../core/read.ts';
import type { Manifest } from '../core/records.ts';
import { newPhoto, OUT_OF_TRASH } from '../core/rules.ts';
import { publish, versionOf } from '../core/workspace.ts';
import type { StoredWorkspace } from '../storage.ts';

/** What `Albums/` showed an object as. */
export interface AlbumName extends Placed {
  photoId: string;
  versionId: string;
  sha256: string;
  mtime: number;
}

export interface Description extends CaptureTime {
  /** With its dot, or empty. */
  extension: string;
  width: number | null;
  height: number | null;
}

export interface Adopting {
  /** By object. */
  albumNames?: ReadonlyMap<string, AlbumName>;
  /** Null for a preview, which is never taken for an original. */
  describe(content: Content, name: string, mtime: number): Promise<Description | null>;
}

/** Gives a photo to an object that no record speaks of. Undefined if it needs none. */
export async function adopt(
  workspace: StoredWorkspace,
  object: string,
  { albumNames, describe }: Adopting,
): Promise<'named' | 'unnamed' | AlbumenError | undefined> {
  const { metadata, content, sources } = workspace;
  const createdAt = begunAt(object);
  const size = Number.isNaN(createdAt) ? 0 : await content.sizeOf(object);
  if (size === 0 || (await metadata.read((records) => records.isPending(object)))) return undefined;
  try {
    const manifest = await manifestOf(workspace, object, size);
    const { sha256 } = manifest;
    const listed = albumNames?.get(object);
    const known = listed?.sha256 === sha256 ? listed : undefined;
    if (!known && (await isHeld(workspace, manifest))) return undefined;
    const mtime = known?.mtime ?? Math.floor(createdAt / 1000);
    const description = await content.lend(object, (file) => describe(file, known?.name ?? '', mtime));
    if (!description) return undefined;
    const { extension, ...facts } = description;

    return await metadata.write(async (transaction) => {
      if (await transaction.isPublished(object)) return undefined;
      const isFree =
        known && !(await transaction.photo(known.photoId)) && !(await transaction.photoOf(known.versionId));
      const { photoId, versionId } = isFree
        ? known
        : { photoId: sources.newId(), versionId: sources.newId() };
      const place = known ?? { album: RECOVERED_ALBUM, name: sha256.slice(0, 12) + extension };
      const version = { ...OUT_OF_TRASH, ...facts, id: versionId, sha256, size, mtime, createdAt };
      const unknown = { state: 'current', baseId: null, source: '', damaged: false, pins: [] } as const;
      await publish(workspace, transaction, newPhoto(photoId, place, { ...version, ...unknown }));
      await transaction.addBlocks(versionId, manifest.blocks);
      return known ? 'named' : 'unnamed';
    });
  } catch (error) {
    if (!hasCode(error, 'damaged')) throw error;
    return error;
  }
}

async function manifestOf({ content }: StoredWorkspace, object: string, size: number): Promise<Manifest> {
  async function* bytes(): AsyncIterable<Uint8Array> {
    for (let offset = 0; offset < size; offset += BLOCK_SIZE) {
      yield await content.read({
        object,
        objectSize: size,
        offset,
        size: Math.min(BLOCK_SIZE, size - offset),
      });
    }
  }
  const whole = createHash('sha256');
  const hashing = hashBlocks(bytes(), size, whole);
  for await (const _ of hashing.bytes);
  return { sha256: whole.digest('hex'), size, blocks: blocksOf(object, size, hashing.blocks) };
}

/** Whether a version has these very bytes, and they can be read. */
async function isHeld(workspace: StoredWorkspace, { sha256, blocks }: Manifest): Promise<boolean> {
  const versionId = await workspace.metadata.read(async (records) => {
    const id = (await records.findBlock(blocks[0]?.sha256 ?? ''))?.versionId;
    const photo = id && (await records.photoOf(id));
    return photo && versionOf(photo, id).sha256 === sha256 ? id : undefined;
  });
  if (versionId === undefined) return false;
  return reread(workspace, versionId).then(
    () => true,
    (error: unknown) => (hasCode(error, 'damaged') ? false : Promise.reject(error)),
  );
}
