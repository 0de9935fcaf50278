import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { supplyReleased } from '../../scripts/setup/released.mjs';
import { BUDGETS } from '../../src/server/http/capacity.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import { smallPhoto, testCli } from '../cli/fixtures.ts';
import { patterned } from '../library/steps.ts';
import { rawFile, screenshot } from '../media/fixtures/kinds.ts';
import { folderSite, serve } from '../server/stage.ts';
import { BIN, expectRefusal } from '../support/cli.ts';
import { CAMERA, type Files, hashesIn, hashesOf, LONG_AGO, sha256, writeAt } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { admit } from '../support/server.ts';
import { startServeProcessOf } from '../support/server-process.ts';
import { stalledUpload } from '../support/stalled-clients.ts';

const bins = { "today's": BIN, 'the released': '' };
beforeAll(() => {
  bins['the released'] = supplyReleased();
}, 600_000);

/** That build's command, on a server, with a linked folder phone. */
async function clientOf(bin: string, url: string, token: string, files: Files) {
  const folder = scratch();
  const camera = join(folder, CAMERA);
  for (const [name, bytes] of Object.entries(files)) writeAt(camera, name, bytes, LONG_AGO);
  const cli = await testCli({ bin, folder, env: { ALBUMEN_LIBRARY: url, ALBUMEN_TOKEN: token } });
  await cli.text('link', CAMERA);
  return { cli, camera };
}

async function serverOf(bin: string) {
  const env = { ALBUMEN_DATA: join(scratch(), 'data') };
  const operator = await testCli({ bin, env });
  await operator.text('server', 'user', 'add', 'owner');
  await operator.text('server', 'member', 'set', 'owner', 'owner');
  const { token } = await operator.json('server', 'token', 'add', 'owner', 'laptop');
  const server = await startServeProcessOf(bin, env, '--log-level', 'error');
  onTestFinished(async () => void (await server.stop()));
  return { url: server.url, token };
}

const edited = await smallPhoto(2);
const edit = await sharp(edited).flop().toBuffer();

test.for([
  ['the released', "today's"],
  ["today's", 'the released'],
])('%s client backs up, frees, replaces and restores on %s server', async ([client, server]) => {
  const files = {
    'freed.jpg': await samplePhoto({ seed: 1, width: 2400, height: 1800, takenAt: '2020-01-02T03:04:05' }),
    'edited.jpg': edited,
    'long.mp4': patterned(BLOCK_SIZE + 9),
  };
  const { url, token } = await serverOf(bins[server]);
  const { cli, camera } = await clientOf(bins[client], url, token, files);
  const stored = async () =>
    Object.fromEntries((await cli.json('photos')).map((one) => [one.name, one.sha256]));
  await cli.text('apply');
  expect(await cli.json('offload', `${CAMERA}/freed.jpg`)).toMatchObject({
    outcomes: { freed: { count: 1 } },
  });

  writeAt(camera, 'edited.jpg', edit, LONG_AGO + 1);
  expect(await cli.json('apply')).toMatchObject({ awaitingApproval: [{ kind: 'replace' }] });
  expect(await stored()).toEqual(hashesOf(files));
  await cli.text('apply', '--approve', 'replace');
  expect(await cli.json('trash', 'list')).toMatchObject([{ sha256: sha256(edited) }]);
  expect(await cli.json('trash', 'empty')).toMatchObject({ purged: 1 });

  await cli.text('restore', CAMERA);
  await cli.text('export', join(cli.dir, 'export'));
  const expected = hashesOf({ ...files, 'edited.jpg': edit });
  expect([hashesIn(camera), hashesIn(join(cli.dir, 'export/Camera'))]).toEqual([expected, expected]);
  expect(await cli.json('verify')).toMatchObject({ checked: 3, damaged: [] });
  if (server === "today's") return;
  const [{ id }] = await cli.json('photos');
  expectRefusal(await cli.run('album', 'add', 'Best', id), 'Update that server');
  expect(await cli.json('move', '2024/Best', id)).toMatchObject({ changed: 1 });
});

test("the released client reads a library in which today's has left an edit waiting, and arranged albums", async () => {
  const { url, owner } = await serve(await folderSite());
  const { cli, camera } = await clientOf(BIN, url, owner.token, { 'a.jpg': edited });
  await cli.text('apply');
  writeAt(camera, 'a.jpg', edit, LONG_AGO + 1);
  await cli.text('apply');
  await cli.text('album', 'add', 'Best', (await cli.json('photos'))[0].id);
  await cli.text('album', 'rename', 'Camera', '2024/Camera');

  const old = await testCli({
    bin: bins['the released'],
    env: { ALBUMEN_LIBRARY: url, ALBUMEN_TOKEN: owner.token },
  });
  const [photo] = await old.json('photos');
  expect(photo).toMatchObject({ album: '2024/Camera', sha256: sha256(edited) });
  expect((await old.json('versions', photo.id)).map((one) => one.sha256)).toEqual([edited, edit].map(sha256));
});

test('the released client backs up more than its share through a server that others have stalled', async () => {
  const { url, storage, owner } = await serve(await folderSite(), { patienceMs: 2000 });
  const files: Files = {};
  for (let index = 0; index < 8; index++) {
    files[`${index}.mp4`] = Buffer.alloc(BLOCK_SIZE + 9, `block ${index}`);
    files[`${index}.jpg`] = Buffer.alloc(BLOCK_SIZE / 2, `one request ${index}`);
  }
  const { cli } = await clientOf(bins['the released'], url, owner.token, files);
  // One of them is the client's own, as after a network that went away in the middle of a backup.
  const tokens = [owner.token, (await admit(storage, 'editor')).token];
  const stalled = Array.from({ length: BUDGETS.uploads.total / BLOCK_SIZE }, (_, index) =>
    stalledUpload(url, tokens[index % 2]),
  );
  onTestFinished(() => {
    for (const { socket } of stalled) socket.destroy();
  });
  await Promise.all(stalled.map(({ taken }) => taken));

  expect(await cli.json('apply')).toMatchObject({
    outcomes: { copied: { count: 16 }, failed: { count: 0 } },
  });
  const photos = await cli.json('photos');
  expect(Object.fromEntries(photos.map((one) => [one.name, one.sha256]))).toEqual(hashesOf(files));
  expect(await Promise.race(stalled.map(({ outcome }) => outcome))).toBe('closed');
});

test('the release restores a screenshot, and lets a freed raw file be', async () => {
  const files = {
    's.png': await (await screenshot()).png().toBuffer(),
    'a.dng': rawFile([]),
    'a.jpg': await smallPhoto(1, { takenAt: '2021-05-06T07:08:09' }),
  };
  const { url, token } = await serverOf(bins['the released']);
  const { cli, camera } = await clientOf(BIN, url, token, files);
  expect(await cli.json('settings', 'freeScreenshots', 'on')).toEqual({ freeScreenshots: true });
  await cli.text('settings', 'freeRaws', 'twin');
  expect(await cli.json('offload', CAMERA)).toMatchObject({ outcomes: { freed: { count: 3 } } });

  const env = { ALBUMEN_LIBRARY: url, ALBUMEN_TOKEN: token };
  const released = await testCli({ bin: bins['the released'], folder: join(camera, '../..'), env });
  await released.text('link', CAMERA, '--mode', 'mirror');
  await released.text('apply', '--approve', 'trash');
  await released.text('restore', CAMERA);
  expect(hashesIn(camera)).toEqual(hashesOf({ 's.png': files['s.png'], 'a.jpg': files['a.jpg'] }));
  await cli.text('restore', '.');
  expect(hashesIn(camera)).toEqual(hashesOf(files));
});
