import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { supplyReleased } from '../../scripts/setup/released.mjs';
import { testCli } from '../cli/fixtures.ts';
import { albumsOf } from '../library/disk.ts';
import { LONG_AGO, writeAt } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';

test('albums that the release named with a slash nest, and their links have nothing to do', async () => {
  const [folder, library] = [scratch(), scratch()];
  const options = { folder, env: { ALBUMEN_HOME: scratch(), ALBUMEN_LIBRARY: library } };
  const [released, today] = [await testCli({ ...options, bin: supplyReleased() }), await testCli(options)];
  writeAt(folder, 'Trip/a.jpg', 'first', LONG_AGO);
  // A link of the release covers no subfolder.
  writeAt(folder, 'Trip/Raw/c.jpg', 'third', LONG_AGO);
  writeAt(folder, 'Odd/b.jpg', 'second', LONG_AGO);
  await released.text('link', 'Trip', '--as', '2024/2024-07 Trip');
  await released.text('link', 'Odd', '--as', '../up');
  await released.text('apply');
  // The release recorded a copy, and left it out of its folder's album.
  writeAt(folder, 'Best/copy.jpg', 'first', LONG_AGO);
  await released.text('link', 'Best');
  await released.text('apply');
  expect(albumsOf(library)).toEqual({ '2024_2024-07 Trip/a.jpg': 'first', '.._up/b.jpg': 'second' });

  expect((await today.json('plan')).actions).toEqual([]);
  expect(albumsOf(library)).toEqual({ '2024/2024-07 Trip/a.jpg': 'first', '.._up/b.jpg': 'second' });
  expect(readdirSync(join(library, 'Albums')).sort()).toEqual(['.._up', '2024']);
  expect(await today.json('link', 'Best', '--move-sent')).toMatchObject({ moved: { changed: 1 } });
  expect(albumsOf(library)).toMatchObject({ '2024/2024-07 Trip/a.jpg': 'first', 'Best/copy.jpg': 'first' });
}, 600_000);
