import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { scratch } from '../library/disk.ts';
import { MTIME, sha256 } from '../library/steps.ts';
import { createCli } from '../support/cli.ts';
import { standIn } from './connect.ts';

test('ALBUMEN_LIBRARY and ALBUMEN_TOKEN make Immich the library', async () => {
  const immich = await standIn(2);
  const folder = scratch();
  const [photo, file] = [
    await samplePhoto({ seed: 1, width: 320, height: 240 }),
    join(folder, 'Camera', 'Ёж "1".jpg'),
  ];
  mkdirSync(join(folder, 'Camera'));
  writeFileSync(file, photo);
  utimesSync(file, MTIME, MTIME);
  immich.store.add('unseen.jpg', 'from another phone');
  const cli = await createCli({ folder, env: { ALBUMEN_LIBRARY: immich.url, ALBUMEN_TOKEN: immich.key } });
  onTestFinished(cli.remove);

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
