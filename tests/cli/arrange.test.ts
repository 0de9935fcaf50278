import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectRefusal } from '../support/cli.ts';
import { CAMERA, treeOf } from '../support/files.ts';
import { backedUpFolder } from './fixtures.ts';

test('albums are arranged, listed and exported as a tree', async () => {
  const { cli } = await backedUpFolder({ 'a.jpg': 'first', 'b.jpg': 'second' });
  const [a, b] = (await cli.json('photos')).map(({ id }) => id);
  await cli.text('album', 'create', 'Trips/Next');
  expect(await cli.text('album', 'add', 'Trips/Day 1', a)).toBe('Added 1 photo to Trips/Day 1.\n');
  expect(await cli.json('move', 'Trips/Day 2', b)).toMatchObject({ changed: 1, failed: [] });
  await cli.text('album', 'rename', 'Trips', '2015/Trips');
  expect(await cli.json('photos', '--album', '2015')).toMatchObject([
    { id: a, album: '2015/Trips/Day 1', albums: ['2015/Trips/Day 1', 'Camera'] },
    { id: b, album: '2015/Trips/Day 2' },
  ]);

  const trips = { '2015/Trips/Day 1/a.jpg': 'first', '2015/Trips/Day 2/b.jpg': 'second' };
  const [part, whole] = ['part', 'whole'].map((name) => join(cli.dir, name));
  await cli.text('export', part, '--album', '2015/Trips');
  expect(await cli.json('export', whole)).toMatchObject({ exported: 2, files: 3 });
  expect([treeOf(part), treeOf(whole)]).toEqual([trips, { ...trips, 'Camera/a.jpg': 'first' }]);
  expect(existsSync(join(part, '2015/Trips/Next'))).toBe(true);
  expectRefusal(await cli.run('photos', '--album', 'Trips'), /no album Trips/);

  expect((await cli.run('link', CAMERA, '--as', 'Mine')).stderr).toContain('stays in "Camera"');
  expect(await cli.text('link', CAMERA, '--move-sent')).toContain('Moved 1 photo to Mine.');
});
