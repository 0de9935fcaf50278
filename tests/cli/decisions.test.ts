import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { expectRefusal } from '../support/cli.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { backedUpFolder, linkedFolder, smallPhoto, steps } from './fixtures.ts';

const original = await smallPhoto(1);
const [edit, otherEdit] = await Promise.all([
  sharp(original).flop().toBuffer(),
  sharp(original).greyscale().toBuffer(),
]);
const hashes = (items) => items.map((item) => item.sha256).sort();

async function editedAndDeleted() {
  const { cli, phone } = await backedUpFolder({
    'edited.jpg': original,
    'gone.jpg': 'gone',
    'same.jpg': 'same!',
  });
  phone.put('edited.jpg', edit);
  phone.remove('gone.jpg');
  return cli;
}

test('replacements and deletions wait until their own kind is approved', async () => {
  const cli = await editedAndDeleted();
  expect(await cli.text('apply')).toMatch(/--approve replace.*edited\.jpg/s);

  const run = await cli.json('apply', '--approve', 'replace');
  expect(run).toMatchObject({ total: 1, awaitingApproval: [{ kind: 'trash', path: `${CAMERA}/gone.jpg` }] });

  await cli.text('apply', '--approve', 'trash');
  const photos = await cli.json('photos');
  expect(hashes(photos)).toEqual([edit, 'same!'].map(sha256).sort());
  expect(hashes(await cli.json('trash', 'list'))).toEqual([original, 'gone'].map(sha256).sort());

  const [first] = await cli.json('versions', photos.find(({ name }) => name === 'edited.jpg').id);
  const reverted = await cli.json('trash', 'restore', first.id, '--as', 'current');
  expect(reverted).toMatchObject({ sha256: sha256(original) });
  const [, second] = await cli.json('versions', reverted.id);
  expect(await cli.json('revert', second.id)).toMatchObject({ sha256: sha256(edit) });

  const [gone] = await cli.json('trash', 'list');
  expect(await cli.text('trash', 'restore', gone.id)).toContain(`albumen put-back ${gone.id}`);
  expect(await cli.text('put-back', gone.id, '--dry-run')).toContain(`Back to where it was, in ${CAMERA}`);
});

test('an unattended apply stores an edit, and a decline keeps it and can be undone', async () => {
  const cli = await editedAndDeleted();
  expect((await cli.json('apply')).awaitingApproval).toContainEqual(
    expect.objectContaining({ kind: 'replace', stored: true }),
  );
  const { id } = (await cli.json('photos')).find(({ name }) => name === 'edited.jpg');
  const [first, waiting] = await cli.json('versions', id);
  expect([first.state, waiting]).toMatchObject(['current', { state: 'waiting', sha256: sha256(edit) }]);

  await cli.text('apply', '--decline', 'replace,trash');
  expect(await cli.json('edits', 'list')).toMatchObject([{ versionId: waiting.id, state: 'declined' }]);
  expect(await cli.text('edits', 'reopen', waiting.id)).toContain('waits for an answer');
  expect(await cli.json('edits', 'replace', waiting.id)).toMatchObject({ state: 'current' });
  expect(hashes(await cli.json('trash', 'list'))).toEqual([sha256(original)]);
  await expect(cli.text('edits', 'decline', waiting.id)).rejects.toThrow(/Ended with 2.*is current/s);
});

test('keeping both and declining are remembered, and lose nothing', async () => {
  const cli = await editedAndDeleted();
  await cli.text('apply', '--keep-both', '--decline', 'trash');
  expect(hashes(await cli.json('photos'))).toEqual([original, edit, 'gone', 'same!'].map(sha256).sort());
  expect(steps(await cli.json('plan'))).toEqual([]);
});

test('a photo goes to the trash and comes back', async () => {
  const { cli } = await backedUpFolder({ 'a.jpg': original });
  const [{ id, album, name, takenAt }] = await cli.json('photos');
  await cli.text('trash', 'put', id);
  expect(await cli.json('trash', 'retention', '30')).toEqual({ days: 30 });
  expect(await cli.json('trash', 'list')).toMatchObject([
    { id, album, name, takenAt, sha256: sha256(original), expiresAt: expect.any(Number) },
  ]);
  expect(await cli.text('trash', 'retention', 'off')).toContain('until it is emptied');
  expect(await cli.text('trash', 'restore', id)).toContain(sha256(original));
  expect(await cli.json('photos')).toMatchObject([{ id }]);
});

test('content that was purged is held in quarantine, and resolved by one of its choices', async () => {
  const { cli, phone } = await backedUpFolder({ 'a.jpg': original });
  const [photo] = await cli.json('photos');
  await cli.text('trash', 'put', photo.id);
  expect(await cli.json('trash', 'empty')).toMatchObject({ purged: 1, spared: 0 });
  phone.remove('a.jpg');
  phone.put('again.jpg', original);
  await cli.text('apply');

  const [held] = await cli.json('quarantine', 'list');
  expect(held).toMatchObject({
    path: `${CAMERA}/again.jpg`,
    kind: 'deleted',
    choices: expect.arrayContaining(['leave']),
  });
  expectRefusal(await cli.run('quarantine', 'resolve', held.id, 'shred'), held.choices.join(', '));
  await cli.text('quarantine', 'resolve', held.id, 'leave');
  expect(await cli.text('quarantine', 'list')).toBe('Nothing is in quarantine.\n');
  expect(await cli.json('quarantine', 'list', '--left-out')).toMatchObject([
    { id: held.id, choices: ['restore', 'forget'] },
  ]);
  await cli.text('quarantine', 'resolve', held.id, 'restore');
  expect(hashes(await cli.json('photos'))).toEqual([sha256(original)]);
});

test('quarantine is resolved by kind and by many ids, all or none of which must have the choice', async () => {
  const { cli, phone } = await backedUpFolder({ 'a.jpg': 'first', 'b.jpg': 'second' });
  for (const { id } of await cli.json('photos')) await cli.text('trash', 'put', id);
  await cli.text('apply');
  const left = await cli.json('quarantine', 'resolve', '--kind', 'deleted', 'leave');
  const ids = left.map(({ id }) => id);
  expectRefusal(await cli.run('quarantine', 'resolve', ...ids, 'mistyped', 'restore'), 'mistyped');
  await cli.text('quarantine', 'resolve', ...ids, 'restore');
  expect(hashes(await cli.json('photos'))).toEqual([phone.hash('a.jpg'), phone.hash('b.jpg')].sort());
});

test('edits of one photo on two computers conflict until one is kept', async () => {
  const here = await backedUpFolder({ 'a.jpg': original });
  const there = await linkedFolder({ 'a.jpg': original }, { ALBUMEN_LIBRARY: here.cli.library });
  await there.cli.text('apply');
  for (const [{ cli, phone }, bytes] of [
    [here, edit],
    [there, otherEdit],
  ]) {
    phone.put('a.jpg', bytes);
    await cli.text('apply', '--approve', 'replace');
  }

  const [conflict] = await here.cli.json('conflicts', 'list');
  expect(hashes(conflict.versions)).toEqual([edit, otherEdit].map(sha256).sort());
  const rival = conflict.versions.find(({ state }) => state === 'conflict');
  expect(await here.cli.json('conflicts', 'settle', conflict.id, rival.id)).toMatchObject({
    sha256: rival.sha256,
  });
  expect(await here.cli.json('conflicts', 'list')).toEqual([]);
});

test('damage makes verify and export fail, and name the photo', async () => {
  const { cli } = await backedUpFolder({ 'a.jpg': original, 'b.jpg': edit });
  // The browsable file is a hard link to the stored one.
  const stored = join(cli.library, 'Albums/Camera/a.jpg');
  chmodSync(stored, 0o644);
  writeFileSync(stored, Buffer.alloc(original.length));

  expect(await cli.run('verify')).toMatchObject({ code: 1, stdout: expect.stringContaining('Camera/a.jpg') });
  const exported = await cli.run('export', join(cli.dir, 'export'), '--json');
  expect(exported.code).toBe(1);
  expect(JSON.parse(exported.stdout)).toMatchObject({ exported: 1, failed: [{ name: 'a.jpg' }] });
});

test('trash put names the other half of a pair, which stays', async () => {
  const stem = 'IMG_20240501_100000';
  const { cli } = await linkedFolder({ [`${stem}.jpg`]: 'still', [`${stem}.dng`]: 'raw' });
  await cli.text('apply');
  const ids = Object.fromEntries((await cli.json('photos')).map(({ name, id }) => [name, id]));
  const { stderr } = await cli.run('trash', 'put', ids[`${stem}.jpg`]);
  expect(stderr).toContain(
    `${stem}.dng was taken with it, and stays. To send it too: albumen trash put ${ids[`${stem}.dng`]}`,
  );
});
