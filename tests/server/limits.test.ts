import { once } from 'node:events';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { JSON_BODY_BYTES } from '../../src/server/http/bodies.ts';
import {
  BUDGETS,
  CONNECTIONS,
  PIPELINED_REQUESTS,
  REQUESTS_PER_DEVICE,
} from '../../src/server/http/capacity.ts';
import { FairQueue, type Permit } from '../../src/server/http/fair-queue.ts';
import { SlowWork, STILL_WORKING } from '../../src/server/http/slow-work.ts';
import { COMMIT_WITH_BYTES, LIMITS } from '../../src/server/protocol/limits.ts';
import { hasBody, PATH_FIELD, ROUTES } from '../../src/server/protocol/routes.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import { add, patterned } from '../library/steps.ts';
import { sha256 } from '../support/files.ts';
import { admit } from '../support/server.ts';
import {
  openConnection,
  partialRequest,
  requestHead,
  stalledDownload,
  stalledUpload,
} from '../support/stalled-clients.ts';
import { folderSite, serve } from './stage.ts';

const HOUR = 3_600_000;
const JSON_TYPE = { 'content-type': 'application/json' };
const UPLOADS = BUDGETS.uploads.total / BLOCK_SIZE;
const UPLOADS_PER_DEVICE = BUDGETS.uploads.perDevice / BLOCK_SIZE;

/** Clients that hang up when the test ends, before the server waits for them. */
function clients<T extends { socket: { destroy(): void } }>(count: number, open: (index: number) => T) {
  const opened = Array.from({ length: count }, (_, index) => open(index));
  onTestFinished(() => {
    for (const { socket } of opened) socket.destroy();
  });
  return opened;
}

/** The first `count` results to come. */
function first<T>(count: number, promises: Promise<T>[]) {
  const results: T[] = [];
  return new Promise<T[]>((resolve) => {
    for (const each of promises) each.then((value) => results.push(value) === count && resolve([...results]));
  });
}

test('every route refuses a body that is too large before it is sent', async () => {
  const { url, owner } = await serve(await folderSite());
  for (const [name, route] of Object.entries(ROUTES)) {
    const limit = ['commit', 'copyPhoto', 'putBlock', 'putNote'].includes(name)
      ? LIMITS.bodyBytes
      : JSON_BODY_BYTES;
    const line = `${route.method} ${route.path.replace(PATH_FIELD, 'a')}`;
    const head = requestHead(
      owner.token,
      line,
      'content-type: application/json',
      `content-length: ${limit + 1}`,
    );
    const [{ answer }] = clients(1, () => partialRequest(url, head));
    expect(await answer, name).toMatch(new RegExp(`^HTTP/1.1 413 .*at most ${limit} bytes`, 's'));
  }
});

test('every route refuses JSON with too many values, and takes no fields from a string', async () => {
  const { ask } = await serve(await folderSite());
  const zeros = JSON.stringify({ blocks: Array(100_000).fill(0) });
  for (const route of Object.values(ROUTES).filter(hasBody)) {
    const path = route.path.replace(PATH_FIELD, 'a');
    for (const [body, type] of [
      [zeros, 'application/json'],
      [`${zeros}\n`, COMMIT_WITH_BYTES],
    ]) {
      const answer = await ask(route.method, path, { body, headers: { 'content-type': type } });
      expect([path, answer.status, answer.json.message]).toEqual([
        path,
        413,
        expect.stringMatching(/values/),
      ]);
    }
  }
  const json = 'x'.repeat(4 * 1024 ** 2);
  expect((await ask('POST', '/api/blocks/missing', { json })).status).toBe(413);
  expect(await ask('POST', '/api/commits', { json })).toMatchObject({
    status: 400,
    json: { message: expect.stringMatching(/operation_id/) },
  });
});

test('the largest requests that the protocol allows get past the limits', async () => {
  const { ask } = await serve(await folderSite());
  const place = (character: string) => {
    const name = character.repeat(LIMITS.nameLength);
    return { album: name, name };
  };
  for (const character of [',', '\x01']) {
    const json = { from: place(character), to: place(character) };
    expect((await ask('POST', '/api/photos/a/move', { json })).status).toBe(404);
  }
  const version_ids = Array(LIMITS.listLength).fill('v'.repeat(LIMITS.idLength));
  expect((await ask('POST', '/api/trash/purge', { json: { version_ids } })).status).toBe(200);
  const commit = {
    operation_id: 'largest',
    destination: { kind: 'photo', ...place(','), taken_at: '2024-01-01T00:00:00', taken_offset: null },
    ...{ mtime: 1, width: null, height: null, source: ','.repeat(LIMITS.nameLength), size: LIMITS.fileBytes },
    blocks: Array(LIMITS.fileBytes / BLOCK_SIZE).fill(sha256('')),
  };
  // It lacks the blocks, or the room for them.
  expect([422, 507]).toContain((await ask('POST', '/api/commits', { json: commit })).status);
});

test('a body of unannounced length is taken up to the limit', async () => {
  const { url, owner } = await serve(await folderSite());
  const post = (padding: number) =>
    fetch(`${url}/api/blocks/missing`, {
      method: 'POST',
      headers: { authorization: `Bearer ${owner.token}`, ...JSON_TYPE },
      body: Readable.from(['{"blocks":', ' '.repeat(padding), '[]}']),
      duplex: 'half',
    });
  expect(await (await post(JSON_BODY_BYTES - 13)).json()).toEqual({ missing: [] });
  expect((await post(JSON_BODY_BYTES - 12)).status).toBe(413);
});

test("one device's stalled uploads take only its share, and go on when it does", async () => {
  const { url, storage, owner, open, ask } = await serve(await folderSite(), { maxWaitMs: HOUR });
  const stalled = clients(3 * UPLOADS_PER_DEVICE, () => stalledUpload(url, owner.token));
  await first(
    UPLOADS_PER_DEVICE,
    stalled.map(({ taken }) => taken),
  );

  const other = await admit(storage, 'editor');
  const library = await open(other.token);
  const bytes = patterned(3 * BLOCK_SIZE);
  const { versionId } = await add(library, bytes);
  const stored = await ask('GET', `/api/versions/${versionId}/content`, { token: other.token });
  expect(sha256(stored.bytes)).toBe(sha256(bytes));

  for (const { finish } of stalled) finish();
  expect(new Set(await Promise.all(stalled.map(({ outcome }) => outcome)))).toEqual(new Set([200]));
});

test('a device with too many requests under way is refused at once, and served again when they end', async () => {
  const { url, storage, owner, ask } = await serve(await folderSite(), { maxWaitMs: HOUR });
  const line = 'POST /api/blocks/missing';
  const head = requestHead(owner.token, line, 'content-type: application/json', 'content-length: 2');
  const stalled = clients(REQUESTS_PER_DEVICE + 1, () => partialRequest(url, head));
  const refusal = await Promise.race(stalled.map(({ answer }) => answer));
  expect(refusal).toMatch(/^HTTP\/1.1 503 .*retry-after: 1.*"transient".*384 requests under way/s);
  expect((await ask('GET', '/api/library', await admit(storage, 'viewer'))).status).toBe(200);

  for (const { socket } of stalled) socket.write('{}');
  const outcomes = await Promise.all(stalled.map(({ outcome }) => outcome));
  expect(outcomes.filter((status) => status === 400)).toHaveLength(REQUESTS_PER_DEVICE);
  expect((await ask('GET', '/api/library')).status).toBe(200);
});

test('stalled uploads that others wait for are cut off, and those behind them refused', async () => {
  const { url, owner } = await serve(await folderSite(), { maxWaitMs: 2000 });
  const stalled = clients(30, () => stalledUpload(url, owner.token));
  const outcomes = await first(
    stalled.length - UPLOADS_PER_DEVICE + 1,
    stalled.map(({ outcome }) => outcome),
  );
  expect(new Set(outcomes)).toEqual(new Set([503, 'closed']));
});

test('devices that stall the whole server do not keep another from uploading and downloading', async () => {
  const { url, storage, open } = await serve(await folderSite(), { maxWaitMs: 2000 });
  const library = await open();
  // More than the system buffers for a reader that has stopped.
  const bytes = patterned(6 * BLOCK_SIZE);
  const { versionId } = await add(library, bytes);
  const tokens = [(await admit(storage, 'editor')).token, (await admit(storage, 'editor')).token];
  const uploads = clients(UPLOADS, (index) => stalledUpload(url, tokens[index % 2]));
  const downloads = clients(BUDGETS.downloads.total, (index) =>
    stalledDownload(url, tokens[index % 2], versionId),
  );
  await Promise.all([...uploads.map(({ taken }) => taken), ...downloads.map(({ begun }) => begun)]);

  const [read] = await Promise.all([
    Array.fromAsync(library.read(versionId)),
    add(library, Buffer.alloc(BLOCK_SIZE, 'new'), 'b.jpg'),
  ]);
  expect(sha256(Buffer.concat(read))).toBe(sha256(bytes));
  expect(await Promise.race(uploads.map(({ outcome }) => outcome))).toBe('closed');
});

test('silent connections give way to a client that has a request', async () => {
  const { url, ask } = await serve(await folderSite());
  const silent = [];
  while (silent.length < CONNECTIONS) {
    const batch = clients(128, () => openConnection(url));
    await Promise.all(batch.map(({ socket }) => once(socket, 'connect')));
    silent.push(...batch);
  }
  expect((await ask('GET', '/api/library')).status).toBe(200);
  await silent[0].closed;
  expect(silent.filter(({ socket }) => socket.destroyed)).toHaveLength(1);
});

test('a connection with too many pipelined requests is closed, and their permits come back', async () => {
  const { url, owner, ask } = await serve(await folderSite());
  const head = requestHead(owner.token, 'GET /api/changes');
  const [within, past] = clients(2, (extra) => partialRequest(url, head.repeat(PIPELINED_REQUESTS + extra)));
  expect([await within.outcome, await past.outcome]).toEqual([200, 'closed']);
  within.socket.destroy();
  expect((await ask('GET', '/api/changes')).status).toBe(200);
});

test('slow work past the budget is put off, and begins when its request is repeated', async () => {
  const slowWork = new SlowWork(1);
  const held = Promise.withResolvers<string>();
  const work = vi.fn(() => held.promise);
  const join = (index: number) => slowWork.join({ key: `${index}`, device: `${index}`, cost: 1, work });
  const answers = await Promise.all(Array.from({ length: 50 }, (_, index) => join(index)));
  expect(new Set(answers)).toEqual(new Set([STILL_WORKING]));
  held.resolve('done');
  await slowWork.settled();
  expect(work).toHaveBeenCalledTimes(BUDGETS.slowWork.total);
  expect(await join(49)).toBe('done');
});

test('a queue never exceeds its budget, and serves every request in the end', async () => {
  const budget = { total: 10, perDevice: 6 };
  const request = fc.record({ device: fc.constantFrom('a', 'b', 'c'), cost: fc.integer({ min: 1, max: 6 }) });
  const property = fc.asyncProperty(
    fc.scheduler(),
    fc.array(request, { maxLength: 30 }),
    async (order, all) => {
      const queue = new FairQueue(budget, HOUR);
      const held = { a: 0, b: 0, c: 0 };
      const served = all.map(async ({ device, cost }) => {
        await order.schedule(Promise.resolve());
        const permit = await queue.acquire(device, cost);
        held[device] += cost;
        expect(held[device]).toBeLessThanOrEqual(budget.perDevice);
        expect(held.a + held.b + held.c).toBeLessThanOrEqual(budget.total);
        await order.schedule(Promise.resolve());
        held[device] -= cost;
        permit.release();
      });
      await order.waitFor(Promise.all(served));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('a newcomer goes before a long queue, which waits for as long as its device makes progress', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const queue = new FairQueue({ total: 2, perDevice: 2 }, 100);
  const [one, two] = [await queue.acquire('busy', 1), await queue.acquire('busy', 1)];
  let queued: Permit | undefined | 'waiting' = 'waiting';
  queue.acquire('busy', 1).then((permit) => {
    queued = permit;
  });
  const newcomer = queue.acquire('new', 1);
  one.release();
  expect(await newcomer).toBeDefined();

  for (let round = 0; round < 5; round++) {
    await vi.advanceTimersByTimeAsync(99);
    two.progress();
  }
  expect(queued).toBe('waiting');
  await vi.advanceTimersByTimeAsync(100);
  expect(queued).toBeUndefined();
});
