import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { openLocalLibrary } from '../../src/main/library/local/local-library.ts';
import { OFFLOAD_NOTICE } from '../../src/shared/plan.ts';
import { originalsOf } from '../library/disk.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { backedUpFolder, steps } from './fixtures.ts';

const original = await samplePhoto({ seed: 1, takenAt: '2020-01-02T03:04:05' });
const PATH = `${CAMERA}/a.jpg`;

async function backedUp() {
  const linked = await backedUpFolder({ 'a.jpg': original });
  await linked.cli.text('settings', 'previewEdge', '640');
  return linked;
}

test('an original is offloaded and restored, with the notice said once and dry runs changing nothing', async () => {
  const { cli, phone } = await backedUp();
  expect(await cli.text('offload', CAMERA, '--keep-days', '36500')).toMatch(/Kept as originals:\n.*a\.jpg/);
  expect(steps(await cli.json('offload', '.', '--dry-run'))).toEqual([`offload ${PATH}`]);
  expect(phone.hash('a.jpg')).toBe(sha256(original));

  const first = await cli.run('offload', CAMERA);
  expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining('Freed') });
  expect(first.stderr).toContain(OFFLOAD_NOTICE[0]);
  expect(steps(await cli.json('restore', 'DCIM', '--dry-run'))).toEqual([`restore ${PATH}`]);
  expect(phone.hash('a.jpg')).not.toBe(sha256(original));

  await cli.text('restore', PATH);
  expect(phone.hash('a.jpg')).toBe(sha256(original));

  expect(await cli.json('offload', CAMERA)).toMatchObject({ total: 0 });
  expect(await cli.run('offload', CAMERA, '--include-restored')).toMatchObject({ code: 0, stderr: '' });
  expect(phone.hash('a.jpg')).not.toBe(sha256(original));
});

test('the last copy of an original is warned about, and spared when the trash is emptied', async () => {
  const { cli } = await backedUp();
  await cli.text('offload', PATH);
  const [{ id }] = await cli.json('photos');

  expect((await cli.run('trash', 'put', id)).stderr).toContain(`albumen trash restore ${id}`);
  expect(await cli.text('trash', 'empty')).toContain('Spared 1 original');
  expect(await cli.json('trash', 'list')).toMatchObject([{ id, lastCopy: true }]);
});

async function displaced() {
  const { cli, phone } = await backedUp();
  await cli.text('offload', PATH);
  const [photo] = await cli.json('photos');
  const preview = readFileSync(join(phone.folder, PATH));
  await cli.text('restore', PATH);
  const library = await openLocalLibrary(cli.library, { expectedId: null });
  const staged = await library.stage(ReadableStream.from([preview]), preview.length);
  await staged.commit({
    operationId: crypto.randomUUID(),
    destination: { kind: 'version', photoId: photo.id, baseVersion: photo.versionId, captured: null },
    mtime: photo.mtime,
    width: 640,
    height: 480,
    source: 'Another app',
  });
  await staged.release();
  await library.retire(photo.versionId, 'replaced');
  await library.close();
  return { cli, preview };
}

test('with its degraded copy’s file missing, an original is spared until it is asked for', async () => {
  const { cli, preview } = await displaced();
  for (const file of originalsOf(cli.library)) if (readFileSync(file).equals(preview)) rmSync(file);
  const emptying = await cli.run('trash', 'empty', '--yes', '--json');
  expect(JSON.parse(emptying.stdout)).toMatchObject({ purged: 0, displaced: 0, unchecked: 1 });
  expect(emptying.stderr).toMatch(/Camera\/a\.jpg.*may be the last good copy.*could not be read/);
  expect((await cli.run('repair')).stderr).toContain('could not be checked');
  expect(await cli.text('trash', 'empty', '--include-displaced')).toContain('add --include-unchecked');
  expect(await cli.json('trash', 'empty', '--include-unchecked')).toMatchObject({ purged: 1, unchecked: 0 });
});

test('an original that its preview displaced outlives emptying and expiry, and repair swaps it back when told', async () => {
  const { cli, preview } = await displaced();
  const emptying = await cli.run('trash', 'empty', '--yes', '--json');
  expect(JSON.parse(emptying.stdout)).toMatchObject({ purged: 0, displaced: 1 });
  expect(emptying.stderr).toMatch(/Camera\/a\.jpg.*albumen repair/);

  await cli.text('trash', 'retention', '0');
  const cleanup = await cli.run('server', 'cleanup', '--data', cli.library);
  expect(cleanup.stderr).toMatch(/Camera\/a\.jpg.*albumen repair/);
  expect((await cli.run('trash', 'list')).stderr).toMatch(/Camera\/a\.jpg.*albumen repair/);

  expect(await cli.text('repair')).toMatch(/Camera\/a\.jpg.*repair --apply/s);
  expect(await cli.json('repair', '--apply')).toMatchObject([
    {
      name: 'a.jpg',
      before: { sha256: sha256(preview) },
      after: { sha256: sha256(original) },
      problem: null,
    },
  ]);
  expect(await cli.json('repair')).toEqual([]);
});

test('a target of free space takes every linked folder, can stand as a rule, and fails when it is missed', async () => {
  const { cli, phone } = await backedUp();
  expect(await cli.run('offload')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--until-free'),
  });
  expect(await cli.json('offload', '--until-free', '1kB')).toMatchObject({ total: 0, problem: null });
  expect(await cli.json('phones', 'keep-free', '900TB')).toEqual({ keepFree: 900e12 });
  expect(steps(await cli.json('plan'))).toEqual([`offload ${PATH}`]);

  const missed = await cli.run('offload', '--until-free', '900TB');
  expect(missed).toMatchObject({ code: 1, stderr: expect.stringContaining('short of 900 TB') });
  expect(phone.hash('a.jpg')).not.toBe(sha256(original));
});

test('a mirror can be set to previews, and a preview that is sent restores', async () => {
  const { cli, phone } = await backedUp();
  const sent = () => sha256(readFileSync(join(phone.folder, 'Sent/a.jpg')));
  expect(await cli.json('link', CAMERA, '--mode', 'mirror', '--previews')).toMatchObject({ previews: true });
  const [{ id }] = await cli.json('photos');
  await cli.text('send', '--previews', 'Sent', id);
  expect(sent()).not.toBe(sha256(original));
  await cli.text('restore', 'Sent');
  expect(sent()).toBe(sha256(original));
});
