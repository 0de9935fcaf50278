import type { FastifyReply } from 'fastify';
import { misuse } from '../../shared/errors.ts';
import type { Photo } from '../../shared/photo.ts';
import { isSidecar } from '../../shared/sidecars.ts';
import { contentsOf } from '../../store/backup/contents.ts';
import { receiveSent } from '../../store/backup/receive-sent.ts';
import { workspaceTarget } from '../../store/backup/workspace-target.ts';
import { changeAlbum } from '../../store/core/albums.ts';
import { receipt } from '../../store/core/commit.ts';
import * as edits from '../../store/core/edits.ts';
import { cleanUp, retention, setRetention } from '../../store/core/expiry.ts';
import { pageFrom } from '../../store/core/feed.ts';
import { commitBlock, commitBlocks, missingBlocks, putBlock } from '../../store/core/loose-blocks.ts';
import { purge } from '../../store/core/purge.ts';
import { reread } from '../../store/core/read.ts';
import { present, requirePhoto, type Workspace } from '../../store/core/workspace.ts';
import { withDecoder } from '../../store/decoder.ts';
import type { Storage, StoredWorkspace } from '../../store/storage.ts';
import { type Grant, requireRoom } from '../access/grants.ts';
import { healthOf, measureLeaks, pendingBytes, recordPosition } from '../health.ts';
import type { Input, Output, RouteName } from '../protocol/routes.ts';
import { sentPhoto, sentReceipt } from '../protocol/schemas.ts';
import { sendContent } from './downloads.ts';
import type { Thumbnails } from './thumbnails.ts';

/** One request, from a caller whose role has been checked. */
export interface Call {
  storage: Storage;
  thumbnails: Thumbnails;
  grant: Grant;
  workspace: StoredWorkspace;
  /** What came besides the input. */
  bytes: Buffer | undefined;
  reply: FastifyReply;
}

type Answer<Name extends RouteName> =
  Output<Name> extends Record<string, never> ? Promise<void> : Promise<Output<Name>>;

type Handlers = { [Name in RouteName]: (call: Call, input: Input<Name>) => Answer<Name> };

function photoIn({ metadata }: Workspace, id: string): Promise<Photo> {
  return metadata.read(async (records) => present(await requirePhoto(records, id), await records.policy()));
}

export const HANDLERS: Handlers = {
  async library({ grant: { id, name, user, device, role, used, quota }, workspace }) {
    return {
      id,
      name,
      user,
      device,
      role,
      used,
      quota,
      waitingEdits: true,
      takesCopies: true,
      archives: workspace.archives !== undefined,
      keepsNotes: true,
      keepsSidecars: true,
      albumTree: true,
    };
  },
  async health({ storage, workspace }) {
    await measureLeaks(storage, workspace);
    return healthOf(storage, workspace);
  },
  async changes({ storage, grant, workspace }, { cursor = null, include, sidecars }) {
    const { reached, ...page } = await workspace.metadata.read((all) => pageFrom(workspace, all, cursor));
    // A server too full to note it must still answer.
    if (reached !== grant.position) await recordPosition(storage, grant.tokenId, reached).catch(() => {});
    const shown = page.photos
      .filter((photo) => sidecars || !isSidecar(photo))
      .filter(({ versions }) => include || versions.some(({ archived }) => !archived));
    return { ...page, photos: shown.map(sentPhoto) };
  },

  missingBlocks: async ({ workspace }, { blocks }) => ({ missing: await missingBlocks(workspace, blocks) }),
  async putBlock({ storage, grant, workspace, bytes = Buffer.alloc(0) }, { sha256 }) {
    if (grant.quota !== null)
      requireRoom(grant, bytes.length + (await pendingBytes(storage.database, grant)));
    await putBlock(workspace, sha256, bytes);
  },
  async commit({ grant, workspace, bytes }, { size, blocks, ...commit }) {
    // A repeat takes no more room, and nor does a heal.
    if (grant.quota !== null && commit.destination.kind !== 'heal') {
      if (!(await receipt(workspace, commit.operationId))) requireRoom(grant, size);
    }
    if (!bytes) return sentReceipt(await commitBlocks(workspace, { size, blocks }, commit));
    const [only] = blocks;
    if (!only || blocks.length > 1 || bytes.length !== size) {
      const message = `The commit lists ${blocks.length} blocks and ${size} bytes, but came with ${bytes.length}.`;
      throw misuse(message, 'Send only a whole file of one block this way.');
    }
    return sentReceipt(await commitBlock(workspace, only, bytes, commit));
  },
  async receipt({ workspace }, { operationId }) {
    const found = await receipt(workspace, operationId);
    return { receipt: found && sentReceipt(found) };
  },

  photo: ({ workspace }, { id }) => photoIn(workspace, id).then(sentPhoto),
  move: ({ workspace }, { id, from, to }) => edits.move(workspace, id, from, to),
  join: ({ workspace }, { id, album, name }) => edits.join(workspace, id, album, name),
  leave: async ({ workspace }, { id, albums }) => ({ left: await edits.leave(workspace, id, albums) }),
  changeAlbum: ({ workspace }, request) => changeAlbum(workspace, request),
  async trash({ workspace }, { id, versionId, reason }) {
    await edits.trash(workspace, id, versionId ?? (await photoIn(workspace, id)).versionId, reason);
  },
  async restore({ workspace }, { id }) {
    const { versionId } = await photoIn(workspace, id);
    return sentPhoto(await edits.promote(workspace, versionId, versionId));
  },

  content: ({ workspace, reply }, { id }) => sendContent(workspace, id, reply),
  thumbnail: ({ workspace, thumbnails }, { id, edge }) => thumbnails.of(workspace, id, edge),
  verify: ({ workspace }, { id }) => reread(workspace, id),
  pin: ({ workspace }, { id, pin, live }) => edits.pin(workspace, id, pin, live),
  protect: ({ workspace }, { id }) => edits.protect(workspace, id),
  protectLater: async ({ workspace }, { versionIds }) => workspace.follower?.protectLater(versionIds),
  protectionRoom: async ({ workspace }) => ({ room: (await workspace.follower?.protectionRoom()) ?? null }),
  unpin: ({ workspace }, { id, pin }) => edits.unpin(workspace, id, pin),
  retire: ({ workspace }, { id, reason }) => edits.retire(workspace, id, reason),
  discard: ({ workspace }, { id }) => edits.discard(workspace, id),
  promote: ({ workspace }, { id, headId }) => edits.promote(workspace, id, headId).then(sentPhoto),
  approve: ({ workspace }, { id }) => edits.approve(workspace, id).then(sentPhoto),
  redate: ({ workspace }, { id, from, to }) => edits.redate(workspace, id, from, to),
  setDeclined: ({ workspace }, { id, declined }) => edits.setDeclined(workspace, id, declined),
  separate: ({ workspace }, { id }) => edits.separate(workspace, id).then(sentPhoto),

  purge: ({ workspace }, { versionIds }) => purge(workspace, versionIds),
  notes: async ({ workspace }) => ({ notes: await workspace.notes.all() }),
  putNote: ({ workspace }, { base64, ...note }) =>
    workspace.notes.put({ ...note, text: Buffer.from(base64, 'base64').toString() }),
  retention: async ({ workspace }) => ({ days: await retention(workspace) }),
  setRetention: ({ workspace }, { days }) => setRetention(workspace, days),
  cleanUp: async ({ workspace }) => void (await cleanUp(workspace, withDecoder)),

  surveyCopy: async ({ workspace }, { photos, thorough }) => ({
    surveys: await workspaceTarget(workspace, 'source').survey(photos, thorough),
  }),
  copyPhoto: ({ workspace }, { photo, sent }) => receiveSent(workspace, photo, sent),
  copyAlbumChanges: ({ workspace }, { changes }) =>
    workspaceTarget(workspace, 'source').receiveAlbumChanges(changes),
  archives: async ({ workspace }) => ({ archives: (await workspace.archives?.states()) ?? [] }),
  archiveSurvey: async ({ workspace }) =>
    (await workspace.archives?.survey()) ?? { archives: [], present: [], unseen: [], lost: [] },
  archivedFiles: async ({ workspace }, { sha256s }) => ({
    files: (await workspace.archives?.filesOf(sha256s)) ?? sha256s.map(() => []),
  }),
  contents: ({ storage, workspace }, query) => contentsOf(storage.database, workspace, query),
};
