import { once } from 'node:events';
import { createServer, request } from 'node:http';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { checkServer, isAlbumenServer, serverHealth } from '../../src/main/library/remote/check.ts';
import { captureTimeOf } from '../../src/media/capture-time.ts';
import { revokeToken } from '../../src/server/access/accounts.ts';
import { runDueMaintenance } from '../../src/server/maintenance.ts';
import { COMMIT_WITH_BYTES, LIMITS } from '../../src/server/protocol/limits.ts';
import { DAY } from '../../src/store/core/clock.ts';
import { BLOCK_SIZE, writeObject } from '../../src/store/core/objects.ts';
import { add, edit, follow, outcomeOf, patterned, statesOf } from '../library/steps.ts';
import { sha256 } from '../support/files.ts';
import { freePort, listen } from '../support/ports.ts';
import { admit } from '../support/server.ts';
import { connect, folderSite, onBothStorages, serve } from './stage.ts';

const FACTS = { mtime: 1, width: null, height: null, source: 'curl' };
const NEW_PHOTO = {
  kind: 'photo',
  album: 'Camera',
  name: 'a.jpg',
  taken_at: '2024-01-01T00:00:00',
  taken_offset: null,
};
const commitJson = (text: string, destination: object = NEW_PHOTO) => ({
  operation_id: text,
  destination,
  ...FACTS,
  size: text.length,
  blocks: [sha256(text)],
});

test('a plain HTTP client uploads, replaces, deletes and restores', async () => {
  const { ask } = await serve(await folderSite());
  async function upload(text: string, destination?: object) {
    expect((await ask('PUT', `/api/blocks/${sha256(text)}`, { body: text })).status).toBe(200);
    return (await ask('POST', '/api/commits', { json: commitJson(text, destination) })).json;
  }
  const first = await upload('one');
  expect(first).toMatchObject({
    original_checksum: sha256('one'),
    conflict: false,
    photo: { version_id: first.version_id },
  });
  const onFirst = {
    kind: 'version',
    photo_id: first.photo.id,
    base_version: first.version_id,
    captured: null,
  };
  expect([(await upload('two', onFirst)).conflict, (await upload('six', onFirst)).conflict]).toEqual([
    false,
    true,
  ]);

  const path = `/api/photos/${first.photo.id}`;
  const states = async () => (await ask('GET', path)).json.versions.map(({ state }) => state);
  expect((await ask('DELETE', `${path}?version_id=${first.version_id}`)).status).toBe(409);
  await ask('DELETE', path);
  expect(await states()).toEqual(['trashed', 'trashed', 'trashed']);
  await ask('POST', `${path}/restore`);
  expect(await states()).toEqual(['previous', 'current', 'conflict']);

  // A released client refuses any answer with a state that it does not know.
  const waiting = await upload('ten', { ...onFirst, kind: 'edit', state: 'waiting' });
  const { photos } = (await ask('GET', '/api/changes')).json;
  for (const { versions } of [waiting.photo, photos[0], (await ask('GET', path)).json]) {
    expect(versions[3]).toMatchObject({
      state: 'previous',
      unapproved: { state: 'waiting', edit_of: first.version_id },
    });
  }
});

test('what is malformed or past a limit is refused with its cause, and nothing is kept', async () => {
  const { ask, objects, open } = await serve(await folderSite());
  const commit = (patch: object) => ask('POST', '/api/commits', { json: { ...commitJson('one'), ...patch } });
  const typed = (body: string, type: string) =>
    ask('POST', '/api/commits', { body, headers: { 'content-type': type } });
  const big = patterned(BLOCK_SIZE + 1);
  const cases: [Promise<Awaited<ReturnType<typeof ask>>>, number, RegExp][] = [
    [commit({ size: LIMITS.fileBytes + 1 }), 400, /size/],
    [commit({ operation_id: undefined }), 400, /operation_id/],
    [commit({ blocks: ['../x'] }), 400, /blocks\.0/],
    [
      commit({ destination: { ...NEW_PHOTO, name: 'x'.repeat(LIMITS.nameLength + 1) } }),
      400,
      /destination\.name/,
    ],
    ...['soon', '', '2023-02-30T10:00:00', '2023-10-06T25:00:00'].map((taken_at): (typeof cases)[number] => [
      commit({ destination: { ...NEW_PHOTO, taken_at } }),
      400,
      /destination\.taken_at.*2023-10-06T19:25:15/,
    ]),
    [commit({ destination: { ...NEW_PHOTO, taken_offset: '+99:00' } }), 400, /destination\.taken_offset/],
    [
      commit({
        destination: {
          ...{ kind: 'version', photo_id: 'a', base_version: 'b' },
          captured: { taken_at: 'soon', taken_offset: null },
        },
      }),
      400,
      /captured\.taken_at/,
    ],
    [commit({}), 422, /lacks the block/],
    [typed('{"unfinished', 'application/json'), 400, /JSON/],
    [typed('['.repeat(80_000) + ']'.repeat(80_000), 'application/json'), 400, /operation_id/],
    [typed('no line', COMMIT_WITH_BYTES), 400, /line of JSON/],
    [typed(`${JSON.stringify(commitJson('one'))}\nlonger`, COMMIT_WITH_BYTES), 400, /came with 6/],
    [typed('a,b', 'text/csv'), 415, /Media Type/],
    [ask('PUT', `/api/blocks/${sha256('one')}`, { body: 'two' }), 422, /garbled/],
    [ask('PUT', `/api/blocks/${sha256(big)}`, { body: big }), 400, /at most 4194304/],
    [ask('POST', '/api/blocks/missing', { json: { blocks: Array(1001).fill(sha256('')) } }), 400, /1000/],
    [ask('GET', '/api/photos/%zz'), 400, /url/i],
    [ask('GET', '/api/nothing'), 404, /no such route/],
  ];
  for (const [asked, status, cause] of cases) {
    expect(await asked).toMatchObject({
      status,
      json: { message: expect.stringMatching(cause), advice: expect.any(String) },
    });
  }
  expect([await objects(), (await follow(await open())).photos]).toEqual([[], []]);
});

test('any time that a file can have is taken, and an mtime that no date can hold is clamped', async () => {
  const { ask } = await serve(await folderSite());
  for (const [mtime, stored] of [
    [-11_644_473_600, -11_644_473_600],
    [0, 0],
    [1.7e12, 1.7e12],
    [9e15, 8.64e12],
    [-9e15, -8.64e12],
  ]) {
    const { takenAt, takenOffset } = captureTimeOf(null, 'a.jpg', mtime);
    const destination = { ...NEW_PHOTO, taken_at: takenAt, taken_offset: takenOffset };
    const { json } = await ask('POST', '/api/commits', {
      body: `${JSON.stringify({ ...commitJson(`${mtime}`, destination), mtime })}\n${mtime}`,
      headers: { 'content-type': COMMIT_WITH_BYTES },
    });
    expect(json.photo).toMatchObject({ taken_at: takenAt, versions: [{ mtime: stored }] });
  }
});

test('a bad date that an earlier server stored does not stop the feed or an edit', async () => {
  const { storage, open } = await serve(await folderSite());
  const library = await open();
  const photo = await add(library, 'one');
  await storage.database.write(null, (sql) =>
    sql.run("update versions set taken_at = 'soon', taken_offset = 'later'"),
  );
  expect((await follow(library)).photos).toMatchObject([{ takenAt: 'soon', takenOffset: 'later' }]);
  await edit(library, photo, 'two');
  expect(await statesOf(library, photo)).toEqual(['previous', 'current']);
});

test('a body past the limit is refused from its header, before it is sent', async () => {
  const { url, owner } = await serve(await folderSite());
  const headers = {
    authorization: `Bearer ${owner.token}`,
    'content-type': 'application/octet-stream',
    'content-length': 1e10,
  };
  const asking = request(`${url}/api/blocks/${sha256('')}`, { method: 'PUT', headers }).on('error', () => {});
  asking.flushHeaders();
  expect((await once(asking, 'response'))[0].statusCode).toBe(413);
  asking.destroy();
});

test('the OpenAPI document spells fields as the wire does', async () => {
  const { paths } = (await (await serve(await folderSite())).ask('GET', '/api/openapi.json')).json;
  const { requestBody, responses } = paths['/api/commits'].post;
  expect(JSON.stringify(requestBody.content['application/json'])).toMatch(/operation_id.*base_version/);
  expect(responses[200].content['application/json'].schema.required).toContain('original_checksum');
  const parameters = paths['/api/photos/{id}'].delete.parameters.map((each) => `${each.in} ${each.name}`);
  expect(parameters.sort()).toEqual(['path id', 'query reason', 'query version_id']);
});

test('the connection test says what a token opens, or what is wrong', async () => {
  const { url, owner, workspace } = await serve(await folderSite());
  const { token } = owner;
  const seen: unknown[] = [];
  const other = createServer(
    ({ headers }, response) => seen.push(headers.authorization) && response.end('<html>'),
  );

  onTestFinished(() => void other.close());
  const otherUrl = `http://127.0.0.1:${await listen(other)}`;

  expect(await checkServer({ url: `${url}/`, token: ` ${token}\n` })).toEqual({
    ...{ id: workspace.id, name: 'library', user: 'owner', device: 'laptop', role: 'owner' },
    ...{ used: 0, quota: null, waitingEdits: true, takesCopies: true, keepsNotes: true },
    ...{ albumTree: true, archives: true, keepsSidecars: true },
  });
  expect([await isAlbumenServer(url), await isAlbumenServer(otherUrl)]).toEqual([true, false]);
  await expect(checkServer({ url: otherUrl, token })).rejects.toThrow('does not answer as an Albumen server');
  expect(seen).toEqual([undefined, undefined]);
  await expect(checkServer({ url, token: 'alb_typo' })).rejects.toThrow('does not accept this token');
  await expect(checkServer({ url, token: 'two\nlines' })).rejects.toThrow('not a token');
  await expect(checkServer({ url: 'nas', token })).rejects.toThrow('not the address');
  await expect(checkServer({ url: `http://127.0.0.1:${await freePort()}`, token })).rejects.toThrow(
    'cannot be reached',
  );
  expect(await outcomeOf(connect(url, token, 'another-id'))).toBe('library-unavailable');
});

test('the metrics are not for whoever comes through a proxy, or lacks the token that is set', async () => {
  const plain = await serve(await folderSite());
  expect((await plain.ask('GET', '/metrics', { headers: { 'x-forwarded-for': '127.0.0.2' } })).status).toBe(
    403,
  );
  const { ask } = await serve(await folderSite(), { metricsToken: 'scraper' });
  expect([
    (await ask('GET', '/metrics')).status,
    (await ask('GET', '/metrics', { token: 'scraper' })).status,
  ]).toEqual([403, 200]);
});

onBothStorages((newSite) => {
  test('ranges come from the right blocks, and thumbnails are made', async () => {
    const { ask, open } = await serve(await newSite());
    const library = await open();
    const bytes = patterned(BLOCK_SIZE + 100);
    const { versionId } = await add(library, bytes);
    const get = (range: string) => ask('GET', `/api/versions/${versionId}/content`, { headers: { range } });
    const across = await get(`bytes=${BLOCK_SIZE - 2}-${BLOCK_SIZE + 2}`);
    expect([across.status, across.headers.get('content-range'), across.bytes]).toEqual([
      206,
      `bytes ${BLOCK_SIZE - 2}-${BLOCK_SIZE + 2}/${bytes.length}`,
      bytes.subarray(BLOCK_SIZE - 2, BLOCK_SIZE + 3),
    ]);
    expect((await get('bytes=-5')).bytes).toEqual(bytes.subarray(-5));
    expect((await get(`bytes=${bytes.length}-`)).status).toBe(416);
    expect(await library.slice(versionId, 3, 9)).toEqual(bytes.subarray(3, 9));

    const picture = await sharp({ create: { width: 1024, height: 512, channels: 3, background: 'teal' } })
      .jpeg()
      .toBuffer();
    const thumbnail = await library.thumbnail((await add(library, picture)).versionId);
    expect(await sharp(thumbnail).metadata()).toMatchObject({ format: 'jpeg', width: 512, height: 256 });
    expect(await library.thumbnail(versionId)).toBeNull();
  });

  test('the four figures show a conflict, a device left behind, orphans and damage', async () => {
    const { storage, workspace, url, owner, clock, open, ask, damage } = await serve(await newSite());
    const health = () => serverHealth({ url, token: owner.token });
    const tablet = await admit(storage, 'viewer', { device: 'tablet' });
    const library = await open();
    await follow(await open(tablet.token));
    expect(await health()).toEqual({
      commits: 0,
      conflicts: 0,
      oldestCursor: null,
      orphanBytes: 0,
      failedChecks: 0,
    });

    const photo = await add(library, 'one');
    clock.time += 5000;
    for (const text of ['two', 'six']) await edit(library, photo, text);
    await ask('PUT', `/api/blocks/${sha256('waiting')}`, { body: 'waiting' });
    await writeObject(workspace, [Buffer.alloc(100)], 100);
    await damage(photo.versionId, 'altered');
    await library.verify();
    expect(await health()).toEqual({
      ...{ commits: 3, conflicts: 1, orphanBytes: 107, failedChecks: 1 },
      oldestCursor: { device: 'tablet', behindMs: 5000 },
    });
    const figures = [
      'commits_total 3',
      'conflicts_total 1',
      'oldest_cursor_age_seconds 5',
      'orphan_bytes 107',
      'failed_integrity_checks 1',
    ];
    const lines = String((await ask('GET', '/metrics')).bytes).split('\n');
    expect(lines).toEqual(expect.arrayContaining(figures.map((figure) => `albumen_${figure}`)));
    await revokeToken(storage, tablet.id);
    await follow(library);
    expect((await health()).oldestCursor).toBeNull();
  });

  test("the server's own rounds purge, reclaim and scrub, once between two processes", async () => {
    const { storage, workspace, clock, open, damage, objects } = await serve(await newSite());
    const library = await open();
    const [expired, damaged] = [await add(library, 'expired'), await add(library, 'damaged')];
    await library.setRetention(7);
    await library.trash(expired.id, expired.versionId, 'deleted');
    await writeObject(workspace, [Buffer.alloc(1)], 1);
    await damage(damaged.versionId, 'altered');
    const logged: string[] = [];
    const note = (_fields: unknown, message: string) => void logged.push(message);
    const round = () =>
      runDueMaintenance(
        storage,
        { historyDays: 365, scrubDays: 30 },
        { info: note, warn: note, error: note },
        new AbortController().signal,
      );

    for (let day = 0; day < 7; day++) {
      clock.time += DAY;
      await round();
    }
    expect([await statesOf(library, expired), (await objects()).length, logged]).toEqual([['purged'], 1, []]);
    clock.time += 23 * DAY;
    await Promise.all([round(), round()]);
    expect(logged).toEqual(['scrubbed']);
    expect((await follow(library)).photos.at(-1)).toMatchObject({
      id: damaged.id,
      versions: [{ damaged: true }],
    });
  });
});
