import { isDeepStrictEqual } from 'node:util';
import { hasCode } from '../../shared/errors.ts';
import { merge, without } from '../core/merge.ts';
import { attachUpload, releaseBytes, tryToReclaim, type Upload, writeObject } from '../core/objects.ts';
import { damage, read, readBlock } from '../core/read.ts';
import type { Operation, PhotoRecord, VersionRecord } from '../core/records.ts';
import { setDamaged } from '../core/rules.ts';
import type { Records, Transaction } from '../core/stores.ts';
import { publish, type Workspace } from '../core/workspace.ts';

export interface Copying {
  source: Workspace;
  target: Workspace;
  /** Whose record counts for a photo that both have. */
  leader: 'source' | 'target';
  /** Whether bytes that the target already has are rehashed, or only checked for presence and size. */
  thorough: boolean;
}

/** How a version's bytes stand in the target. */
export type Outcome =
  { kind: 'held' } | { kind: 'copied'; upload: Upload } | { kind: 'lost'; reason: string };

interface Plan {
  photo: PhotoRecord;
  /** Other photos, as they are once it has taken versions over from them. */
  donors: PhotoRecord[];
}

/**
 * Makes the target hold a photo: bytes first, then its record. Resolves with the outcome of each stored
 * version, or with null if the target has the photo's head as the head of another.
 */
export async function copyPhoto(copying: Copying, original: PhotoRecord): Promise<Outcome[] | null> {
  const { target } = copying;
  const outcomes = new Map<string, Outcome>();
  const spare: string[] = [];
  try {
    for (const version of original.versions) {
      const outcome = await copyBytes(copying, version);
      if (outcome) outcomes.set(version.id, outcome);
      if (outcome?.kind === 'copied') spare.push(outcome.upload.object);
    }
    const plan = (records: Records): Promise<Plan | null> => planFor(copying, records, original, outcomes);
    const isCurrent = async (records: Records): Promise<boolean> =>
      isDeepStrictEqual((await plan(records))?.photo ?? null, await records.photo(original.id));
    if (spare.length === 0 && (await target.metadata.read(isCurrent))) return [...outcomes.values()];

    const operations = await copying.source.metadata.read(async (records) => {
      const found: Operation[] = [];
      for (const { id } of original.versions) found.push(...(await records.operationsOf(id)));
      return found;
    });
    const unused = await target.metadata.write(async (transaction) => {
      const planned = await plan(transaction);
      return planned && record(target, transaction, planned, outcomes, operations);
    });
    if (!unused) return null;
    target.follower?.notify();
    spare.splice(0, spare.length, ...unused);
    if (spare.length > 0) await target.follower?.catchUp();
    return [...outcomes.values()];
  } finally {
    await tryToReclaim(target, spare);
  }
}

/** Undefined for a version that is to have no bytes. */
async function copyBytes(
  copying: Copying,
  { id, state, size, sha256 }: VersionRecord,
): Promise<Outcome | undefined> {
  const { source, target, leader } = copying;
  if (state === 'purged') return undefined;
  const held = (await target.metadata.read((records) => records.photoOf(id)))?.versions.find(
    (each) => each.id === id,
  );
  if (held?.state === 'purged' && leader === 'target') return undefined;
  if (held && (await isSound(copying, held))) return { kind: 'held' };

  let upload: Upload | undefined;
  try {
    upload = await writeObject(target, read(source, id), size);
    if (upload.manifest.sha256 !== sha256) throw damage('does not match its checksum');
    await upload.durable();
    return { kind: 'copied', upload };
  } catch (error) {
    if (upload) await tryToReclaim(target, [upload.object]);
    if (!hasCode(error, 'damaged', 'file-unavailable')) throw error;
    return { kind: 'lost', reason: error.message };
  }
}

async function isSound({ target, thorough }: Copying, { id, damaged }: VersionRecord): Promise<boolean> {
  const blocks = await target.metadata.read((records) => records.blocks(id));
  const [first] = blocks;
  if (!first) return false;
  try {
    if (thorough || damaged) for (const block of blocks) await readBlock(target, block);
    else await target.content.read({ ...first, size: Math.min(first.size, 1) });
    return true;
  } catch (error) {
    if (!hasCode(error, 'damaged')) throw error;
    return false;
  }
}

async function planFor(
  { leader }: Copying,
  records: Records,
  original: PhotoRecord,
  outcomes: Map<string, Outcome>,
): Promise<Plan | null> {
  const held = await records.photo(original.id);
  let photo = leader === 'target' && held ? merge(held, original) : merge(original, held);
  const donors = new Map<string, PhotoRecord>();
  // A version that was separated belongs to one photo here and another there.
  for (const { id } of original.versions) {
    const owner = await records.photoOf(id);
    if (!owner || owner.id === photo.id) continue;
    const yields = owner.versionId !== id && (leader === 'source' || photo.versionId === id);
    if (yields) donors.set(owner.id, without(donors.get(owner.id) ?? owner, id));
    else if (photo.versionId === id) return null;
    else photo = without(photo, id);
  }
  for (const { id } of photo.versions) {
    const outcome = outcomes.get(id);
    if (outcome) photo = setDamaged(photo, id, outcome.kind === 'lost');
  }
  return { photo, donors: [...donors.values()] };
}

/** Resolves with the objects, old or new, that the record does not use. */
async function record(
  target: Workspace,
  transaction: Transaction,
  { photo, donors }: Plan,
  outcomes: Map<string, Outcome>,
  operations: Operation[],
): Promise<string[]> {
  const spare = new Set(
    [...outcomes.values()].flatMap((each) => (each.kind === 'copied' ? each.upload.object : [])),
  );
  for (const each of [...donors, photo]) await publish(target, transaction, each);
  for (const { id, state } of photo.versions) {
    const outcome = outcomes.get(id);
    if (state !== 'purged' && outcome?.kind !== 'copied') continue;
    for (const object of await releaseBytes(transaction, id)) spare.add(object);
    if (state === 'purged' || outcome?.kind !== 'copied') continue;
    await attachUpload(transaction, id, outcome.upload);
    spare.delete(outcome.upload.object);
  }
  for (const operation of operations) {
    if (!(await transaction.operation(operation.id))) await transaction.addOperation(operation);
  }
  return [...spare];
}
