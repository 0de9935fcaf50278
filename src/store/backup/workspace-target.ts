import pLimit, { type LimitFunction } from 'p-limit';
import { Batcher } from '../../common/batcher.ts';
import { hasCode } from '../../shared/errors.ts';
import { agreesWith } from '../../shared/photo.ts';
import { adoptAlbumChanges } from '../core/albums.ts';
import {
  attachUpload,
  BLOCK_SIZE,
  releaseBytes,
  tryToReclaim,
  type Upload,
  writeHashedObject,
  writeObject,
} from '../core/objects.ts';
import { damage } from '../core/read.ts';
import type { Operation, PhotoRecord, VersionRecord } from '../core/records.ts';
import type { BlockReader, Transaction } from '../core/stores.ts';
import { publish, versionOf, type Workspace } from '../core/workspace.ts';
import type { StoredWorkspace } from '../storage.ts';
import { type Leader, type Merged, mergeRecord } from './merge-record.ts';
import type { Supplier } from './source.ts';
import { survey } from './survey.ts';
import type { Outcome, PhotoTarget, Survey } from './target.ts';

/** Each holds a block in memory. More photos than this are under way, waiting to share a flush. */
const WRITES_AT_ONCE = 16;
/** Files are written while earlier ones are flushed and recorded, a batch at a time. */
const ON_DISK = { photosAtOnce: 256, batchBytes: 30_000_000 };

interface Receiving {
  target: Workspace;
  leader: Leader;
  writing: LimitFunction;
  batcher: Batcher;
  supplier: Supplier;
}

export function workspaceTarget(target: StoredWorkspace, leader: Leader): PhotoTarget {
  const writing = pLimit(WRITES_AT_ONCE);
  const onDisk = target.content.putBlocks ? ON_DISK : undefined;
  const batcher = new Batcher(onDisk?.batchBytes);
  return {
    photosAtOnce: onDisk?.photosAtOnce,
    survey: (photos, thorough) => survey(target, photos, { leader, thorough }),
    receive: (photo, found, supplier) =>
      receive({ target, leader, writing, batcher, supplier }, photo, found),
    async receiveAlbumChanges(changes) {
      await target.metadata.write((all) => adoptAlbumChanges(all, changes, () => target.sources.newId()));
      target.follower?.notify();
    },
  };
}

async function receive(
  receiving: Receiving,
  original: PhotoRecord,
  { held, lacking }: Survey,
): Promise<Outcome[] | null> {
  const { target, leader, writing, batcher, supplier } = receiving;
  const details = await supplier.detailsOf?.(original);
  const outcomes: Outcome[] = [];
  const uploads = new Map<string, Upload>();
  let spare: string[] = [];
  try {
    for (const versionId of lacking) {
      const version = versionOf(original, versionId);
      try {
        const upload = await batcher.join(
          version.size,
          writing(write, receiving, version, details?.blocks.get(versionId)),
        );
        spare.push(upload.object);
        const { sha256, size } = upload.manifest;
        if (!agreesWith(version, sha256)) throw damage('does not match its checksum');
        await upload.durable();
        uploads.set(versionId, upload);
        outcomes.push({ kind: 'copied', versionId, sha256, size });
      } catch (error) {
        if (!hasCode(error, 'damaged', 'file-unavailable')) throw error;
        outcomes.push({ kind: 'lost', versionId, reason: error.message });
      }
    }
    const recorded = await target.metadata.write(async (transaction) => {
      const merging = { records: transaction, leader, now: target.sources.now() };
      const merged = await mergeRecord(merging, original, [...held, ...outcomes]);
      return merged && record(target, transaction, merged, uploads, details?.operations ?? []);
    });
    if (!recorded) return null;
    target.follower?.notify();
    spare = [...spare.filter((object) => !recorded.attached.includes(object)), ...recorded.released];
    if (recorded.released.length > 0) await target.follower?.catchUp();
    return outcomes;
  } finally {
    await tryToReclaim(target, spare);
  }
}

function write(
  { target, supplier }: Receiving,
  { id, size, sha256 }: VersionRecord,
  blocks: string[] | undefined,
): Promise<Upload> {
  const isHashed = blocks && (size > BLOCK_SIZE ? blocks.length > 1 : blocks[0] === sha256);
  if (!isHashed) return writeObject(target, supplier.read(id), size);
  const read: BlockReader = (scratch) => supplier.read(id, scratch);
  return writeHashedObject(target, read, { size, sha256, blocks }, supplier.isReadBack);
}

/** Resolves with the objects that the record has taken, and those that it has given up. */
async function record(
  target: Workspace,
  transaction: Transaction,
  { photo, donors }: Merged,
  uploads: Map<string, Upload>,
  operations: Operation[],
): Promise<{ attached: string[]; released: string[] }> {
  const objects = { attached: [] as string[], released: [] as string[] };
  for (const each of [...donors, photo]) await publish(target, transaction, each);
  for (const { id, state } of photo.versions) {
    const upload = uploads.get(id);
    if (state === 'purged' || upload) objects.released.push(...(await releaseBytes(transaction, id)));
    if (state === 'purged' || !upload) continue;
    await attachUpload(transaction, id, upload);
    objects.attached.push(upload.object);
  }
  for (const operation of operations) {
    if (!(await transaction.operation(operation.id))) await transaction.addOperation(operation);
  }
  return objects;
}
