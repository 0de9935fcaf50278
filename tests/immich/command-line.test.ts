import { expect, test } from 'vitest';
import { smallPhoto, testCli } from '../cli/fixtures.ts';
import { MTIME } from '../library/steps.ts';
import { sha256, writeAt } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { standIn } from './connect.ts';

test('ALBUMEN_LIBRARY and ALBUMEN_TOKEN make Immich the library', async () => {
  const immich = await standIn(2);
  const folder = scratch();
  const photo = await smallPhoto(1);
  writeAt(folder, 'Camera/Ёж "1".jpg', photo, MTIME);
  immich.store.add('unseen.jpg', 'from another phone');
  const cli = await testCli({ folder, env: { ALBUMEN_LIBRARY: immich.url, ALBUMEN_TOKEN: immich.key } });

  await cli.text('link', 'Camera');
  await cli.text('apply');
  expect(immich.store.holding(photo).name).toBe('Ёж "1".jpg');
  expect(await cli.json('photos')).toMatchObject([
    { album: 'Camera', sha256: sha256(photo) },
    { name: 'unseen.jpg', sha256: null },
  ]);

  const [, unseen] = await cli.json('photos');
  expect(await cli.json('versions', unseen.id)).toMatchObject([{ sha256: null }]);

  immich.key = 'another';
  expect(await cli.run('plan')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('wrong or revoked'),
  });
});
