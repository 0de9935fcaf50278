import { sha256OfBlock } from '../../common/file-threads.ts';
import type { Content } from '../../media/media.ts';
import { AlbumenError, hasCode, tolerating } from '../../shared/errors.ts';
import { BLOCK_SIZE } from './objects.ts';
import type { Block, PhotoRecord, VersionRecord } from './records.ts';
import { setDamaged } from './rules.ts';
import type { Records } from './stores.ts';
import {
  type ArchiveReader,
  publish,
  requirePhotoOf,
  storedVersionOf,
  transact,
  versionOf,
  type Workspace,
} from './workspace.ts';

/** A version, and where its bytes were when it was looked up. */
interface Located {
  photo: PhotoRecord;
  versionId: string;
  first: Block;
  blocks: readonly Block[];
}

export function damage(how: string, cause?: unknown): AlbumenError {
  return new AlbumenError(
    'damaged',
    `The library's copy ${how}.`,
    'Back up a phone that still has the original, or restore the library from a backup.',
    { cause },
  );
}

export async function readBlock(
  workspace: Workspace,
  block: Block,
  scratch?: Uint8Array,
): Promise<Uint8Array> {
  const bytes = await workspace.content.read(block, scratch);
  if ((await sha256OfBlock(bytes)) !== block.sha256) throw damage('has been altered');
  return bytes;
}

/** An archived version, and what can read it. */
interface InArchive {
  version: VersionRecord;
  archives: ArchiveReader;
}

function find({ metadata, archives }: Workspace, versionId: string): Promise<Located | InArchive> {
  return metadata.read(async (records) => {
    const photo = await requirePhotoOf(records, versionId);
    const version = storedVersionOf(photo, versionId);
    return version.archived && archives ? { version, archives } : locate(records, photo, versionId);
  });
}

async function locate(records: Records, photo: PhotoRecord, versionId: string): Promise<Located> {
  const { size } = storedVersionOf(photo, versionId);
  const blocks = await records.blocks(versionId);
  const [first] = blocks;
  if (!first || blocks.reduce((sum, block) => sum + block.size, 0) !== size)
    throw damage('lacks some blocks');
  return { photo, versionId, first, blocks };
}

/** Records what a read found, unless the version was healed meanwhile: then returns where it is now. */
function recordFinding(workspace: Workspace, seen: Located, damaged: boolean): Promise<Located | undefined> {
  return transact(workspace, async (transaction) => {
    const now = await locate(transaction, await requirePhotoOf(transaction, seen.versionId), seen.versionId);
    if (now.first.object !== seen.first.object) return now;
    const photo = setDamaged(now.photo, seen.versionId, damaged);
    if (photo !== now.photo) await publish(workspace, transaction, photo);
    return undefined;
  }).catch(unlessUnwritable);
}

/** A library that cannot be written to is still read. */
const unlessUnwritable = tolerating('library-full', 'library-unavailable');

/** Records what it finds, unless the library has taken its own copy meanwhile. */
async function* readArchived(
  workspace: Workspace,
  { version, archives }: InArchive,
): AsyncIterable<Uint8Array> {
  const record = (damaged: boolean): Promise<void> =>
    transact(workspace, async (transaction) => {
      const before = await requirePhotoOf(transaction, version.id);
      const after = storedVersionOf(before, version.id).archived && setDamaged(before, version.id, damaged);
      if (after && after !== before) await publish(workspace, transaction, after);
    }).catch(unlessUnwritable);
  try {
    yield* archives.read(version);
  } catch (error) {
    if (hasCode(error, 'damaged') && !version.damaged) await record(true);
    throw error;
  }
  if (version.damaged) await record(false);
}

/** A range that reaches the end may finish a download, so the whole file is checked for it. */
async function* readArchivedRange(
  workspace: Workspace,
  found: InArchive,
  start: number,
  end: number,
): AsyncIterable<Uint8Array> {
  if (end < found.version.size) return yield* found.archives.readRange(found.version, start, end);
  let offset = 0;
  for await (const bytes of readArchived(workspace, found)) {
    if (offset + bytes.length > start) yield bytes.subarray(Math.max(start - offset, 0));
    offset += bytes.length;
  }
}

async function* readLocated(
  workspace: Workspace,
  located: Located,
  from = 0,
  scratch?: Uint8Array,
): AsyncIterable<Uint8Array> {
  for (const [index, block] of located.blocks.entries()) {
    if (index < from) continue;
    let bytes: Uint8Array;
    try {
      bytes = await readBlock(workspace, block, scratch);
    } catch (error) {
      if (!hasCode(error, 'damaged')) throw error;
      const healed = await recordFinding(workspace, located, true);
      if (!healed) throw error;
      return yield* readLocated(workspace, healed, index);
    }
    if (bytes.length > 0) yield bytes;
  }
}

/** With `scratch`, which has room for a block, each block may take the place of the one before. */
export async function* read(
  workspace: Workspace,
  versionId: string,
  scratch?: Uint8Array,
): AsyncIterable<Uint8Array> {
  const found = await find(workspace, versionId);
  yield* 'archives' in found ? readArchived(workspace, found) : readLocated(workspace, found, 0, scratch);
}

/** The bytes from `start` up to `end`, which lie within the version. Whole blocks are read and checked. */
export async function* readRange(
  workspace: Workspace,
  versionId: string,
  start: number,
  end: number,
): AsyncIterable<Uint8Array> {
  const located = await find(workspace, versionId);
  if ('archives' in located) return yield* readArchivedRange(workspace, located, start, end);
  const first = Math.floor(start / BLOCK_SIZE);
  let offset = first * BLOCK_SIZE;
  for await (const bytes of readLocated(workspace, located, first)) {
    yield bytes.subarray(Math.max(start - offset, 0), end - offset);
    offset += bytes.length;
    if (offset >= end) return;
  }
}

/** Reads a version through, and sets or clears `damaged` by what it finds. Rejects if it is damaged. */
export async function reread(workspace: Workspace, versionId: string): Promise<void> {
  const located = await find(workspace, versionId);
  if ('archives' in located) {
    for await (const _ of readArchived(workspace, located));
    return;
  }
  for await (const _ of readLocated(workspace, located));
  if (versionOf(located.photo, versionId).damaged) await recordFinding(workspace, located, false);
}

/** Storage compares an object's size on any read, so one byte will do. Only a version that fails is read through. */
export async function checkSize(workspace: Workspace, versionId: string): Promise<void> {
  const found = await find(workspace, versionId);
  if ('archives' in found) return void (await found.archives.locate(found.version));
  const { first } = found;
  await workspace.content.read({ ...first, size: Math.min(first.size, 1) }).catch((error: unknown) => {
    if (!hasCode(error, 'damaged')) throw error;
    return reread(workspace, versionId);
  });
}

export async function borrow<T>(
  workspace: Workspace,
  versionId: string,
  use: (content: Content) => Promise<T>,
): Promise<T> {
  const found = await find(workspace, versionId);
  if ('archives' in found) return use(await found.archives.locate(found.version));
  return workspace.content.lend(found.first.object, use);
}
