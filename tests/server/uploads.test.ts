import { createHash } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openRemoteLibrary } from '../../src/main/library/remote/remote-library.ts';
import { LIMITS } from '../../src/server/protocol/limits.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import {
  add,
  asPhoto,
  bytesOf,
  chunked,
  commitOf,
  edit,
  outcomeOf,
  patterned,
  send,
  stageBytes,
} from '../library/steps.ts';
import { start } from '../support/cli.ts';
import { isLong } from '../support/extent.ts';
import { sha256 } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { startProxy } from './proxy.ts';
import { connect, folderSite, onBothStorages, serve } from './stage.ts';

const MiB = 1024 * 1024;

onBothStorages((newSite) => {
  test('a same-length edit in the first block of a 12 MiB file uploads 4 MiB', async () => {
    const { url, owner } = await serve(await newSite());
    const proxy = await startProxy(url);
    const library = await connect(proxy.url, owner.token);
    const bytes = patterned(12 * MiB);
    const photo = await add(library, bytes);
    expect(proxy.blockBytes).toBe(12 * MiB);

    proxy.blockBytes = proxy.totalBytes = 0;
    bytes.write('edited', 1000);
    const { versionId, checksum } = await edit(library, photo, bytes);
    expect(proxy.blockBytes).toBe(4 * MiB);
    expect(proxy.totalBytes).toBeLessThan(4 * MiB + 2000);
    expect([checksum, sha256(await bytesOf(library, versionId))]).toEqual([sha256(bytes), sha256(bytes)]);
  });
});

test('an interrupted large upload resumes in a new run, through a proxy that caps bodies at 100 MB', async () => {
  const { url, owner, objects } = await serve(await folderSite());
  const proxy = await startProxy(url);
  const [size, cutAt] = isLong ? [1024 * MiB, 600 * MiB] : [160 * MiB, 104 * MiB];
  const commit = commitOf(asPhoto('film.mp4'));
  async function upload(whole = undefined) {
    async function* film() {
      for (let index = 0; index < size / BLOCK_SIZE; index++) {
        const block = Buffer.alloc(BLOCK_SIZE, index);
        whole?.update(block);
        yield block;
      }
    }
    const staged = await (await connect(proxy.url, owner.token)).stage(film(), size);
    return staged.commit(commit).finally(() => staged.release());
  }

  proxy.fault = () => (proxy.blockBytes >= cutAt ? 'before' : undefined);
  expect(await outcomeOf(upload())).toBe('transient');
  const sent = proxy.blockBytes;
  proxy.fault = () => undefined;
  const whole = createHash('sha256');
  expect((await upload(whole)).checksum).toBe(whole.digest('hex'));
  expect([sent < cutAt + 20 * MiB, proxy.blockBytes]).toEqual([true, size]);
  expect(await objects()).toHaveLength(1);
}, 600_000);

test.for([10, BLOCK_SIZE + 10])(
  '%i bytes garbled on the way are refused, counted, and sent again',
  async (size) => {
    const { url, owner, ask } = await serve(await folderSite());
    const proxy = await startProxy(url);
    const library = await connect(proxy.url, owner.token);
    const faults = ['garbled' as const];
    proxy.fault = (request) => (/^(PUT|POST \/api\/commits)/.test(request) ? faults.pop() : undefined);
    const [bytes, commit] = [patterned(size), commitOf(asPhoto())];
    const receipt = await send(library, bytes, commit).catch(() => send(library, bytes, commit));
    expect(receipt.checksum).toBe(sha256(bytes));
    expect(String((await ask('GET', '/metrics')).bytes)).toContain('albumen_garbled_blocks_total 1');
  },
);

test('a commit that outlasts the timeout of a proxy is waited for, and made once', async () => {
  const { storage, url, owner, objects } = await serve(await folderSite(), { maxWaitMs: 1 });
  const proxy = await startProxy(url);
  const library = await connect(proxy.url, owner.token);
  const askedThrice = Promise.withResolvers<void>();
  let asked = 0;
  proxy.fault = (request) => void (request === 'POST /api/commits' && ++asked === 3 && askedThrice.resolve());
  const workspaceOf = storage.workspace;
  storage.workspace = (...args) => {
    const { metadata, ...rest } = workspaceOf(...args);
    const write = (work) =>
      asked > 0 ? askedThrice.promise.then(() => metadata.write(work)) : metadata.write(work);
    return { ...rest, metadata: { ...metadata, write } };
  };
  expect((await add(library, patterned(BLOCK_SIZE + 1))).versions).toHaveLength(1);
  expect([asked >= 3, (await objects()).length]).toEqual([true, 1]);
});

test("files in transit go when released, a killed process's go at the next start, and a huge file is not read", async () => {
  const { url, owner } = await serve(await folderSite());
  const stateDir = scratch();
  const { child, ended } = start(process.execPath, ['-e', '']);
  await ended;
  writeFileSync(join(stateDir, `${child.pid}-left.part`), 'left');
  const library = await openRemoteLibrary({ url, token: owner.token, expectedId: null, stateDir });
  onTestFinished(() => library.close());
  const staged = await stageBytes(library, patterned(BLOCK_SIZE + 1));
  expect(readdirSync(stateDir)).toHaveLength(1);
  await staged.release();
  expect(await outcomeOf(library.stage(chunked('short'), LIMITS.fileBytes + 1))).toBe('file-unavailable');
  expect(readdirSync(stateDir)).toEqual([]);
});
