import type { Content } from '../../media/media.ts';
import { misuse } from '../../shared/errors.ts';
import type { Commit, Receipt } from '../../shared/library.ts';
import type { CaptureTime } from '../../shared/photo.ts';
import { attachUpload, releaseBytes, tryToReclaim, type Upload, writeObject } from './objects.ts';
import type { Manifest, Operation, PhotoRecord, Policy, VersionRecord } from './records.ts';
import * as rules from './rules.ts';
import type { Records, Transaction } from './stores.ts';
import {
  present,
  publish,
  requirePhoto,
  requirePhotoOf,
  stale,
  storedVersionOf,
  versionOf,
  type Workspace,
} from './workspace.ts';

/** Bytes on their way in. No one else sees them until they are committed. */
export interface Staged {
  /** Readable until `commit` or `release`. */
  readonly content: Content;
  /** Where the library `hashesWhileStaging`: the SHA-256 of the bytes that it was given. */
  readonly sha256?: string;
  /** Resolves once the version is durable. May be called again after `transient`. */
  commit(commit: Commit): Promise<Receipt>;
  /** Always called last, committed or not. */
  release(): Promise<void>;
}

export async function stage(
  workspace: Workspace,
  bytes: AsyncIterable<Uint8Array>,
  size: number,
): Promise<Staged> {
  const upload = await writeObject(workspace, bytes, size);
  if (upload.content === null) throw new Error('This storage cannot show what is staged');
  return { ...pending(workspace, upload), content: upload.content, sha256: upload.manifest.sha256 };
}

/** Publishes the upload, or else removes it. */
export function commitUpload(workspace: Workspace, upload: Upload, commit: Commit): Promise<Receipt> {
  const staged = pending(workspace, upload);
  return staged.commit(commit).finally(() => staged.release());
}

function pending(workspace: Workspace, upload: Upload): Omit<Staged, 'content'> {
  let spent = false;
  let published = false;
  let attempts: Promise<unknown> = Promise.resolve();

  async function attempt(commit: Commit): Promise<Receipt> {
    await upload.durable();
    const outcome = await workspace.metadata.write(async (transaction) => {
      const earlier = await receiptFrom(transaction, commit.operationId);
      if (earlier) return { receipt: earlier, displaced: null };
      if (spent) throw misuse('These bytes are no longer staged.', 'Stage them again.');
      return publishUpload(workspace, transaction, upload, commit);
    });
    if (outcome.displaced) spent = published = true;
    workspace.follower?.notify();
    if (outcome.displaced?.length) {
      await workspace.follower?.catchUp();
      await tryToReclaim(workspace, outcome.displaced);
    }
    return outcome.receipt;
  }

  return {
    commit(commit: Commit): Promise<Receipt> {
      const result = attempts.then(() => attempt(commit));
      attempts = result.catch(() => {});
      return result;
    },
    async release(): Promise<void> {
      await attempts;
      spent = true;
      // A commit that seemed to fail may have gone through, so the records decide.
      if (!published) await tryToReclaim(workspace, [upload.object]);
    },
  };
}

export function receipt(workspace: Workspace, operationId: string): Promise<Receipt | null> {
  return workspace.metadata.read((records) => receiptFrom(records, operationId));
}

async function receiptFrom(records: Records, operationId: string): Promise<Receipt | null> {
  const operation = await records.operation(operationId);
  if (!operation) return null;
  return receiptFor(operation, await requirePhotoOf(records, operation.versionId), await records.policy());
}

function receiptFor({ versionId, conflict }: Operation, photo: PhotoRecord, policy: Policy): Receipt {
  return { photo: present(photo, policy), versionId, checksum: versionOf(photo, versionId).sha256, conflict };
}

/** `displaced` names the objects that a healed version no longer needs. */
async function publishUpload(
  workspace: Workspace,
  transaction: Transaction,
  upload: Upload,
  commit: Commit,
): Promise<{ receipt: Receipt; displaced: string[] }> {
  const policy = await transaction.policy();
  const { destination } = commit;
  const healing = destination.kind === 'heal';
  const versionId = healing ? destination.versionId : workspace.sources.newId();
  const photo = await photoAfter(workspace, transaction, versionId, upload.manifest, commit);
  const conflict = destination.kind === 'version' && photo.versionId !== versionId;
  const operation = { id: commit.operationId, versionId, conflict };
  const displaced = healing ? await releaseBytes(transaction, versionId) : [];

  await publish(workspace, transaction, photo);
  await attachUpload(transaction, versionId, upload);
  await transaction.addOperation(operation);
  return { receipt: receiptFor(operation, photo, policy), displaced };
}

async function photoAfter(
  { sources }: Workspace,
  records: Records,
  versionId: string,
  { sha256, size }: Manifest,
  { destination, mtime, width, height, source }: Commit,
): Promise<PhotoRecord> {
  const newVersion = ({ takenAt, takenOffset }: CaptureTime, baseId: string | null): VersionRecord => ({
    ...rules.OUT_OF_TRASH,
    id: versionId,
    state: 'current',
    baseId,
    sha256,
    size,
    mtime,
    width,
    height,
    takenAt,
    takenOffset,
    createdAt: sources.now(),
    source,
    damaged: false,
    pins: [],
  });

  switch (destination.kind) {
    case 'photo':
      return rules.newPhoto(sources.newId(), destination, newVersion(destination, null));
    case 'version':
    case 'edit': {
      const photo = await requirePhoto(records, destination.photoId);
      const captured = destination.captured ?? versionOf(photo, photo.versionId);
      const version = newVersion(captured, destination.baseVersion);
      return destination.kind === 'edit'
        ? rules.addEdit(photo, version, destination.state)
        : rules.addVersion(photo, version);
    }
    case 'heal': {
      const photo = await requirePhotoOf(records, versionId);
      if (storedVersionOf(photo, versionId).sha256 !== sha256) {
        throw stale(`These are not the bytes that the library had for ${photo.name}.`);
      }
      return rules.setStored(photo, versionId);
    }
  }
}
