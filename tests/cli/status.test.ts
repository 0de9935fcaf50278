import { renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { originalsOf } from '../library/disk.ts';
import { CAMERA } from '../support/files.ts';
import { backedUpFolder, smallPhoto } from './fixtures.ts';

test('status exits 1 unless safe, and where and the trash know a shrunk file from the original', async () => {
  const { cli, phone } = await backedUpFolder({ 'a.jpg': await samplePhoto({ seed: 1 }) });
  const status = async () => {
    const { code, stdout } = await cli.run('status', '--json');
    const { safe, problems } = JSON.parse(stdout);
    return [code, safe, ...problems.map(({ kind, count }) => `${count} ${kind}`)];
  };
  expect(await cli.text('status')).toMatch(/^Everything is safe\./);

  renameSync(cli.library, `${cli.library} away`);
  expect(await status()).toEqual([1, false, '1 library-away']);
  renameSync(`${cli.library} away`, cli.library);

  phone.put('a.jpg', await smallPhoto(1));
  const [{ id }] = await cli.json('photos');
  expect(await cli.json('where', id)).toMatchObject([
    { kind: 'library', state: 'original', location: cli.library, hashedAt: expect.any(Number) },
    { kind: 'phone', state: 'changed', location: `${CAMERA}/a.jpg` },
  ]);
  for (const file of originalsOf(cli.library)) rmSync(file);
  expect(await status()).toEqual([1, false, '1 damaged', expect.stringMatching(/^1 /)]);

  await cli.text('trash', 'put', id);
  expect((await cli.run('trash', 'empty', '--yes')).stderr).toMatch(/a\.jpg was shrunk or edited/);
});
