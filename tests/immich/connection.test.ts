import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportPhotos } from '../../src/main/library/export.ts';
import { checkImmich, findImmich, PERMISSIONS } from '../../src/main/library/immich/check.ts';
import { follow } from '../library/steps.ts';
import { treeOf } from '../support/files.ts';
import { refusal } from '../support/immich/shapes.ts';
import { scratch } from '../support/scratch.ts';
import { connect, SHAPES, standIn } from './connect.ts';

describe.for(SHAPES)('Immich %i', (version) => {
  test('a sound server and key pass, at the address with or without /api', async () => {
    const immich = await standIn(version);
    const passed = { version: version === 2 ? '2.5.6' : '3.2.2', problems: [], warnings: [] };
    for (const end of ['', '/', '/api', '/api/'])
      expect(await checkImmich(immich.url + end, immich.key)).toEqual(passed);
    immich.permissions = ['all'];
    expect(await checkImmich(immich.url, ` ${immich.key}\n`)).toEqual(passed);
  });

  test('each missing permission is named, and keeps the library from opening', async () => {
    const immich = await standIn(version);
    expect(immich.permissions.toSorted()).toEqual(Object.keys(PERMISSIONS).sort());
    immich.permissions = immich.permissions.filter((each) => !['asset.copy', 'user.read'].includes(each));
    const named = ['user.read', 'asset.copy'].map((permission) => expect.stringContaining(permission));
    expect((await checkImmich(immich.url, immich.key)).problems).toEqual(named);
    await expect(connect(immich, { stateDir: scratch() })).rejects.toThrow(/user\.read.*asset\.copy/);
  });

  test('a disabled trash is a warning', async () => {
    const immich = await standIn(version);
    immich.store.trashEnabled = false;
    expect(await checkImmich(immich.url, immich.key)).toMatchObject({
      problems: [],
      warnings: [expect.stringContaining('trash is disabled')],
    });
  });

  test('photos known only by SHA-1 can be exported, twice', async () => {
    const immich = await standIn(version);
    immich.store.addAlbum('Trip', [immich.store.add('a.jpg', 'one')]);
    const dir = scratch();
    for (const _ of [1, 2]) {
      const library = await connect(immich, { stateDir: scratch() });
      expect(await exportPhotos(library, (await follow(library)).photos, dir)).toMatchObject({
        exported: 1,
        files: 1,
        failed: [],
      });
    }
    expect(treeOf(dir)).toEqual({ [join('Trip', 'a.jpg')]: 'one' });
  });

  test('a thumbnail is Immich’s own, or none until it has made one', async () => {
    const immich = await standIn(version);
    const asset = immich.store.add('a.jpg', 'one');
    const library = await connect(immich, { stateDir: scratch() });
    expect(await library.thumbnail(asset.id)).toBeNull();
    asset.thumbnail = Buffer.from('small');
    expect(await library.thumbnail(asset.id)).toEqual(asset.thumbnail);
  });
});

test.for([
  [1, 143, false],
  [2, 1, false],
  [2, 2, true],
  [3, 99, true],
  [4, 0, false],
] as const)('version %i.%i is supported: %s', async ([major, minor, supported]) => {
  const immich = await standIn(2);
  immich.version = { major, minor, patch: 0 };
  const problems = supported
    ? []
    : [`Immich ${major}.${minor}.0 is not supported: Albumen works with 2.2 to 3.x.`];
  expect((await checkImmich(immich.url, immich.key)).problems).toEqual(problems);
  if (!supported) await expect(connect(immich, { stateDir: scratch() })).rejects.toThrow(problems[0]);
});

test.for([
  ['wrong', 'wrong or revoked'],
  ['', 'needs an API key'],
  ['two\nlines', 'characters that no key has'],
])('the key %j is refused in plain words', async ([key, cause]) => {
  const immich = await standIn(2);
  expect((await checkImmich(immich.url, key)).problems).toEqual([expect.stringContaining(cause)]);
});

test.for([
  { status: 200, body: '<h1>Welcome</h1>' },
  refusal(404, 'Not found'),
  { status: 200, body: { ok: true } },
])('another kind of server is not Immich, and is never sent the key', async (reply) => {
  const other = await standIn(2);
  expect(await findImmich(other.url)).toMatchObject({ url: other.url });
  other.fault = () => reply;
  expect([await findImmich(other.url), await checkImmich(other.url, other.key)]).toEqual([null, null]);
  expect(other.calls.filter(({ hasKey }) => hasKey)).toEqual([]);
});

test('an address where nothing answers, or that is none, is named as such', async () => {
  const immich = await standIn(2);
  await immich.close();
  await expect(checkImmich(immich.url, immich.key)).rejects.toThrow(`${immich.url} cannot be reached`);
  await expect(checkImmich('photos', immich.key)).rejects.toThrow('not a web address');
});

test('a listing whose pages cannot be made complete fails', async () => {
  const immich = await standIn(2);
  for (let number = 0; number <= 1000; number++)
    immich.store.add('a.jpg', `${number}`, { takenAt: 0, createdAt: 5 });
  await expect(follow(await connect(immich, { stateDir: scratch() }))).rejects.toThrow('cannot list all');
});

test('another user’s Immich is not the library it was', async () => {
  const { id } = await connect(await standIn(2), { stateDir: scratch() });
  await expect(connect(await standIn(2), { stateDir: scratch(), expectedId: id })).rejects.toThrow(
    'not the library it was',
  );
});
