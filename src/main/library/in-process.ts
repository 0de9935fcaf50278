import { changeAlbum } from '../../store/core/albums.ts';
import { receipt, stage } from '../../store/core/commit.ts';
import * as edits from '../../store/core/edits.ts';
import type { LendDecoder } from '../../store/core/examine.ts';
import { cleanUp, retention, setRetention } from '../../store/core/expiry.ts';
import { changes } from '../../store/core/feed.ts';
import { purge } from '../../store/core/purge.ts';
import { borrow, checkSize, read } from '../../store/core/read.ts';
import { verify } from '../../store/core/verify.ts';
import type { Workspace } from '../../store/core/workspace.ts';
import { withDecoder } from '../../store/decoder.ts';
import { FULL_CAPABILITIES } from '../sync/capabilities.ts';
import type { Library } from '../sync/library.ts';

/** A workspace of the library's core, called directly. `close` releases its storage. */
export function inProcessLibrary(
  workspace: Workspace,
  location: string,
  close: () => Promise<void>,
  lendDecoder: LendDecoder = withDecoder,
): Library {
  const { follower } = workspace;
  return {
    id: workspace.id,
    location,
    capabilities: FULL_CAPABILITIES,
    notes: workspace.notes,
    changes: (cursor) => changes(workspace, cursor),
    stage: (bytes, size) => stage(workspace, bytes, size),
    receipt: (operationId) => receipt(workspace, operationId),
    read: (versionId) => read(workspace, versionId),
    checkSize: (versionId) => checkSize(workspace, versionId),
    borrow: (versionId, use) => borrow(workspace, versionId, use),
    move: (photoId, from, to) => edits.move(workspace, photoId, from, to),
    join: (photoId, album, name) => edits.join(workspace, photoId, album, name),
    leave: (photoId, albums) => edits.leave(workspace, photoId, albums),
    changeAlbum: (request) => changeAlbum(workspace, request),
    redate: (photoId, from, to) => edits.redate(workspace, photoId, from, to),
    pin: (versionId, pin, { live }) => edits.pin(workspace, versionId, pin, live),
    unpin: (versionId, pin) => edits.unpin(workspace, versionId, pin),
    trash: (photoId, versionId, reason) => edits.trash(workspace, photoId, versionId, reason),
    retire: (versionId, reason) => edits.retire(workspace, versionId, reason),
    discard: (versionId) => edits.discard(workspace, versionId),
    promote: (versionId, headId) => edits.promote(workspace, versionId, headId),
    approve: (versionId) => edits.approve(workspace, versionId),
    setDeclined: (versionId, declined) => edits.setDeclined(workspace, versionId, declined),
    separate: (versionId) => edits.separate(workspace, versionId),
    purge: (versionIds) => purge(workspace, versionIds),
    retention: () => retention(workspace),
    setRetention: (days) => setRetention(workspace, days),
    cleanUp: async () => void (await cleanUp(workspace, lendDecoder)),
    verify: (onProgress) => verify(workspace, onProgress),
    ...((follower ?? workspace.archives) && { protect: (versionId) => edits.protect(workspace, versionId) }),
    ...(follower && {
      protectLater: (versionIds) => follower.protectLater(versionIds),
      protectionRoom: () => follower.protectionRoom(),
    }),
    close,
  };
}
