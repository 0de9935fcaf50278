import { describe, expect, onTestFinished, test } from 'vitest';
import { inProcessLibrary } from '../../src/main/library/in-process.ts';
import { commitBlocks, missingBlocks, putBlock } from '../../src/store/core/loose-blocks.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import { GRACE_PERIOD } from '../../src/store/core/sweep.ts';
import type { Workspace } from '../../src/store/core/workspace.ts';
import { openFolder } from '../../src/store/disk/folder-storage.ts';
import { sha256 } from '../support/files.ts';
import { MemoryLibrary } from '../support/memory-library.ts';
import { scratch } from '../support/scratch.ts';
import {
  add,
  asPhoto,
  bytesOf,
  Clock,
  commitOf,
  follow,
  outcomeOf,
  patterned,
  send,
  textOf,
} from './steps.ts';

const libraryOn = (workspace: Workspace) => inProcessLibrary(workspace, 'test', async () => {});
const objectsOf = async ({ content }: Workspace) => (await Array.fromAsync(content.list())).flat();
const outlineOf = (...blocks: Buffer[]) => ({
  size: Buffer.concat(blocks).length,
  blocks: blocks.map(sha256),
});

async function onDisk(clock: Clock) {
  const { own, close } = await openFolder(scratch(), { expectedId: null, sources: clock });
  onTestFinished(close);
  return own;
}

describe.for([
  { storage: 'on disk', create: onDisk },
  { storage: 'in memory', create: async (clock: Clock) => new MemoryLibrary(clock).workspace },
])('uploading block by block, $storage', ({ create }) => {
  const [head, tail] = [patterned(BLOCK_SIZE), Buffer.from('tail')];

  test('an edit sends only the block that changed, and is stored as one file', async () => {
    const workspace = await create(new Clock());
    const library = libraryOn(workspace);
    await add(library, Buffer.concat([head, Buffer.from('old')]));
    const [outline, commit] = [outlineOf(head, tail), commitOf(asPhoto())];
    expect(await missingBlocks(workspace, outline.blocks)).toEqual([sha256(tail)]);
    expect(await outcomeOf(commitBlocks(workspace, outline, commit))).toBe('transient');
    await putBlock(workspace, sha256(tail), tail);
    const receipt = await commitBlocks(workspace, outline, commit);
    const checksum = sha256(Buffer.concat([head, tail]));
    expect([receipt.checksum, sha256(await bytesOf(library, receipt.versionId))]).toEqual([
      checksum,
      checksum,
    ]);
    expect(await commitBlocks(workspace, outline, commit)).toEqual(receipt);
    expect(await objectsOf(workspace)).toHaveLength(2);
  });

  test('a garbled or oversized block is refused, and not kept', async () => {
    const workspace = await create(new Clock());
    const oversized = patterned(BLOCK_SIZE + 1);
    expect(await outcomeOf(putBlock(workspace, sha256('other'), tail))).toBe('transient');
    expect(await outcomeOf(putBlock(workspace, sha256(oversized), oversized))).toBe('misuse');
    expect(await objectsOf(workspace)).toEqual([]);
  });

  test.for(['loose', 'published'])('a %s block that storage lost is asked for again', async (kind) => {
    const workspace = await create(new Clock());
    await (kind === 'loose' ? putBlock(workspace, sha256(tail), tail) : add(libraryOn(workspace), tail));
    await workspace.content.remove((await objectsOf(workspace))[0]);
    expect(await outcomeOf(commitBlocks(workspace, outlineOf(tail), commitOf(asPhoto())))).toBe('transient');
    expect(await missingBlocks(workspace, [sha256(tail)])).toEqual([sha256(tail)]);
  });

  test('a block that is never committed goes after the grace period', async () => {
    const clock = new Clock();
    const workspace = await create(clock);
    await putBlock(workspace, sha256(tail), tail);
    for (const left of [1, 0]) {
      clock.time += GRACE_PERIOD - 1;
      await libraryOn(workspace).cleanUp();
      expect(await objectsOf(workspace)).toHaveLength(left);
      expect(await missingBlocks(workspace, [sha256(tail)])).toHaveLength(1 - left);
    }
  });
});

test('two workspaces in one database see nothing of each other', async () => {
  const storage = await openFolder(scratch(), { expectedId: null, sources: new Clock() });
  onTestFinished(storage.close);
  const create = async (id: string) =>
    storage.workspace(await storage.addWorkspace({ id, name: id, quota: null }));
  const strangers = await create('theirs');
  const [ours, theirs] = [libraryOn(await create('ours')), libraryOn(strangers)];
  const commit = commitOf(asPhoto());
  const { photo, versionId } = await send(ours, 'private', commit);
  await ours.trash(photo.id, versionId, 'deleted');
  await theirs.setRetention(0);
  await theirs.cleanUp();

  expect((await follow(theirs)).photos).toEqual([]);
  expect(await theirs.receipt(commit.operationId)).toBeNull();
  expect(await missingBlocks(strangers, [sha256('private')])).toEqual([sha256('private')]);
  expect(await outcomeOf(bytesOf(theirs, versionId))).toBe('stale');
  expect((await theirs.purge([versionId])).purged).toBe(0);
  expect([await ours.retention(), await textOf(ours, versionId)]).toEqual([null, 'private']);
});
