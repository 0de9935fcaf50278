import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import {
  addToken,
  addWorkspace,
  removeMember,
  removeUser,
  revokeToken,
  setMember,
  setQuota,
} from '../../src/server/access/accounts.ts';
import { LIMITS } from '../../src/server/protocol/limits.ts';
import { toWire } from '../../src/server/protocol/wire.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import {
  add,
  asPhoto,
  commitOf,
  edit,
  follow,
  heal,
  outcomeOf,
  PIN,
  patterned,
  send,
  textOf,
} from '../library/steps.ts';
import { sha256 } from '../support/files.ts';
import { admit } from '../support/server.ts';
import { onBothStorages, type Stage, serve } from './stage.ts';

const MINUTE = 60_000;
const SECRET = 'the private picture';
const WIRE_TIME = { taken_at: '2023-10-06T19:25:15', taken_offset: null };
const WIRE_PIN = {
  phone_id: PIN.phoneId,
  path: PIN.path,
  preview_sha256: PIN.previewSha256,
  preview_size: 1,
};

/** A library with something for every route to act on, and a request for each that its owner could make. */
async function furnish(stage: Stage) {
  const library = await stage.open();
  const commit = commitOf(asPhoto('private.jpg'));
  const { photo } = await send(library, SECRET, commit);
  const head = (await edit(library, photo, 'edited')).versionId;
  await library.pin(head, PIN, { live: true });
  const trashed = await add(library, 'trashed');
  await library.trash(trashed.id, trashed.versionId, 'deleted');
  const record = toWire(await stage.workspace.metadata.read((records) => records.photo(trashed.id)));
  const [photoAt, versionAt] = [`/api/photos/${photo.id}`, `/api/versions/${photo.versionId}`];
  const facts = {
    mtime: 1,
    width: null,
    height: null,
    source: 'x',
    size: SECRET.length,
    blocks: [sha256(SECRET)],
  };
  const destination = { kind: 'version', photo_id: photo.id, base_version: head, captured: null };

  const rename = { id: 'rename', from: photo.album, to: 'Renamed' };

  // With each, what a viewer gets and what the owner of another workspace gets.
  const requests: Record<string, [string, object, number, number]> = {
    'GET /api/library': ['/api/library', {}, 200, 200],
    'GET /api/library/health': ['/api/library/health', {}, 200, 200],
    'POST /api/library/cleanup': ['/api/library/cleanup', {}, 403, 200],
    'GET /api/library/protection': ['/api/library/protection', {}, 200, 200],
    'POST /api/library/protection': ['/api/library/protection', { json: { version_ids: [head] } }, 403, 200],
    'GET /api/changes': ['/api/changes', {}, 200, 200],
    'POST /api/blocks/missing': ['/api/blocks/missing', { json: { blocks: [sha256('other')] } }, 403, 200],
    'PUT /api/blocks/{sha256}': [`/api/blocks/${sha256('block')}`, { body: 'block' }, 403, 200],
    'POST /api/commits': [
      '/api/commits',
      { json: { operation_id: randomUUID(), destination, ...facts } },
      403,
      422,
    ],
    'GET /api/commits/{operation_id}': [`/api/commits/${commit.operationId}`, {}, 200, 200],
    'GET /api/photos/{id}': [photoAt, {}, 200, 404],
    'POST /api/photos/{id}/move': [
      `${photoAt}/move`,
      { json: { from: photo, to: { album: 'a', name: 'b' } } },
      403,
      404,
    ],
    'POST /api/photos/{id}/redate': [
      `${photoAt}/redate`,
      { json: { from: WIRE_TIME, to: WIRE_TIME } },
      403,
      404,
    ],
    'POST /api/photos/{id}/join': [`${photoAt}/join`, { json: { album: 'a' } }, 403, 404],
    'POST /api/photos/{id}/leave': [`${photoAt}/leave`, { json: { albums: ['a'] } }, 403, 404],
    'POST /api/albums/changes': ['/api/albums/changes', { json: rename }, 403, 200],
    'POST /api/copy/album-changes': [
      '/api/copy/album-changes',
      { json: { changes: [{ ...rename, ordinal: 1 }] } },
      403,
      200,
    ],
    'DELETE /api/photos/{id}': [photoAt, {}, 403, 404],
    'POST /api/photos/{id}/restore': [`/api/photos/${trashed.id}/restore`, {}, 403, 404],
    'GET /api/versions/{id}/content': [`${versionAt}/content`, {}, 200, 404],
    'GET /api/versions/{id}/thumbnail': [`${versionAt}/thumbnail`, {}, 204, 404],
    'POST /api/versions/{id}/verify': [`${versionAt}/verify`, {}, 200, 404],
    'POST /api/versions/{id}/pin': [`${versionAt}/pin`, { json: { pin: WIRE_PIN, live: false } }, 403, 404],
    'POST /api/versions/{id}/unpin': [`/api/versions/${head}/unpin`, { json: { pin: WIRE_PIN } }, 403, 200],
    'POST /api/versions/{id}/retire': [`${versionAt}/retire`, { json: { reason: 'replaced' } }, 403, 404],
    'POST /api/versions/{id}/discard': [`${versionAt}/discard`, {}, 403, 404],
    'POST /api/versions/{id}/promote': [`${versionAt}/promote`, { json: { head_id: head } }, 403, 404],
    'POST /api/versions/{id}/approve': [`${versionAt}/approve`, {}, 403, 404],
    'PUT /api/versions/{id}/declined': [`${versionAt}/declined`, { json: { declined: true } }, 403, 404],
    'POST /api/versions/{id}/protect': [`${versionAt}/protect`, {}, 403, 404],
    'POST /api/versions/{id}/separate': [`${versionAt}/separate`, {}, 403, 404],
    'POST /api/trash/purge': ['/api/trash/purge', { json: { version_ids: [trashed.versionId] } }, 403, 200],
    'GET /api/notes': ['/api/notes', {}, 200, 200],
    'PUT /api/notes/{key}': ['/api/notes/a', { json: { saved_at: 2, base64: '' } }, 403, 200],
    'GET /api/trash/retention': ['/api/trash/retention', {}, 200, 200],
    'PUT /api/trash/retention': ['/api/trash/retention', { json: { days: 0 } }, 403, 200],
    'POST /api/copy/survey': ['/api/copy/survey', { json: { photos: [record], thorough: true } }, 403, 200],
    'POST /api/copy/photos': ['/api/copy/photos', { json: { photo: record, sent: [] } }, 403, 200],
    'GET /api/archives': ['/api/archives', {}, 200, 200],
    'GET /api/archives/survey': ['/api/archives/survey', {}, 200, 200],
    'POST /api/archives/files': ['/api/archives/files', { json: { sha256s: [sha256(SECRET)] } }, 200, 200],
    'POST /api/copy/contents': ['/api/copy/contents', { json: {} }, 200, 200],
  };
  return { library, requests };
}

onBothStorages((newSite) => {
  test("every route, with no token, a revoked one, a viewer's and another workspace's", async () => {
    const stage = await serve(await newSite());
    const { storage, ask, clock } = stage;
    const { library, requests } = await furnish(stage);
    const { paths } = (await ask('GET', '/api/openapi.json', { token: '' })).json;
    const published = Object.keys(paths).flatMap((path) =>
      Object.keys(paths[path]).map((verb) => `${verb.toUpperCase()} ${path}`),
    );
    expect(Object.keys(requests).sort()).toEqual(published.sort());

    const [revoked, viewer] = [await admit(storage, 'owner'), await admit(storage, 'viewer')];
    await revokeToken(storage, revoked.id);
    await addWorkspace(storage, 'other', null);
    // The same person, whose token is nonetheless for one workspace.
    const stranger = await admit(storage, 'owner', { workspace: 'other' });
    await library.notes.put({ key: 'a', savedAt: 1, text: 'private' });
    const state = async () => [
      await library.notes.all(),
      await follow(library),
      await library.retention(),
      (await stage.objects()).sort(),
    ];
    const before = await state();

    for (const [route, [path, request, asViewer, asStranger]] of Object.entries(requests)) {
      clock.time += MINUTE;
      const answers = [];
      for (const token of ['', revoked.token, viewer.token, stranger.token]) {
        answers.push(await ask(route.split(' ')[0], path, { ...request, token }));
      }
      expect(
        answers.map(({ status }) => status),
        route,
      ).toEqual([401, 401, asViewer, asStranger]);
      for (const index of [0, 1, 3]) expect(String(answers[index].bytes), route).not.toMatch(/private/);
    }
    expect(await state()).toEqual(before);
  });

  test('a hash neither grants a block nor shows that another workspace has it', async () => {
    const { storage, open, ask } = await serve(await newSite());
    await add(await open(), SECRET);
    await addWorkspace(storage, 'other', null);
    const { token } = await admit(storage, 'owner', { workspace: 'other' });
    const json = { blocks: [sha256(SECRET), sha256('nowhere')] };
    expect((await ask('POST', '/api/blocks/missing', { json })).json.missing).toEqual([sha256('nowhere')]);
    expect((await ask('POST', '/api/blocks/missing', { json, token })).json.missing).toEqual(json.blocks);
  });

  test('an editor may trash but not purge', async () => {
    const { storage, open } = await serve(await newSite());
    const library = await open((await admit(storage, 'editor')).token);
    const { id, versionId } = await add(library, 'one');
    await library.trash(id, versionId, 'deleted');
    await expect(library.purge([versionId])).rejects.toThrow('Only an owner');
    await expect(library.setRetention(0)).rejects.toThrow('Only an owner');
    expect([library.capabilities.purges, await textOf(library, versionId)]).toEqual([false, 'one']);
  });

  test('tokens are stored hashed, and do not come back with a role or a user', async () => {
    const { storage, ask } = await serve(await newSite());
    const [editor, viewer] = [await admit(storage, 'editor'), await admit(storage, 'viewer')];
    const stored = JSON.stringify(await storage.database.read((sql) => sql.all('select * from tokens')));
    expect([stored.includes(sha256(editor.token)), stored.includes(editor.token.slice(4))]).toEqual([
      true,
      false,
    ]);
    await removeMember(storage, 'editor', 'library');
    await expect(addToken(storage, { user: 'editor', workspace: 'library', device: 'd' })).rejects.toThrow(
      'no role',
    );
    await setMember(storage, { user: 'editor', workspace: 'library', role: 'owner' });
    await removeUser(storage, 'viewer');
    await admit(storage, 'viewer');
    for (const { token } of [editor, viewer])
      expect((await ask('GET', '/api/library', { token })).status).toBe(401);
  });

  test('an address that keeps failing waits a minute, while tokens that have worked go on', async () => {
    const { storage, ask, clock } = await serve(await newSite());
    const statusWith = async (token?: string) => (await ask('GET', '/api/library', { token })).status;
    await statusWith();
    for (let count = 0; count < LIMITS.failedSignInsPerMinute; count++)
      expect(await statusWith('alb_typo')).toBe(401);
    const { token } = await admit(storage, 'viewer');
    expect([await statusWith('alb_typo'), await statusWith(token), await statusWith()]).toEqual([
      429, 429, 200,
    ]);
    clock.time += MINUTE;
    expect(await statusWith(token)).toBe(200);
  });

  test('a quota holds under simultaneous commits, spares repeats and heals, and is freed by a purge', async () => {
    const { storage, open, damage, objects } = await serve(await newSite());
    await setQuota(storage, 'library', 10);
    const library = await open();
    const commit = commitOf(asPhoto());
    const { photo } = await send(library, '1234', commit);
    const outcomes = await Promise.all(
      ['abcdef', 'ghijkl', 'mnopqr'].map((text) => outcomeOf(add(library, text))),
    );
    expect(outcomes.sort()).toEqual(['library-full', 'library-full', 'succeeded']);
    await expect(add(library, patterned(BLOCK_SIZE + 1))).rejects.toThrow('quota of 10 B');
    expect(await objects()).toHaveLength(2);

    expect((await send(library, '1234', commit)).photo).toEqual(photo);
    await damage(photo.versionId, 'missing');
    await heal(library, photo.versionId, '1234');
    await library.trash(photo.id, photo.versionId, 'deleted');
    await library.purge([photo.versionId]);
    expect(await outcomeOf(add(library, 'wxyz'))).toBe('succeeded');
  });
});
