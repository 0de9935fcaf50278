import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { originalsOf, writeInPlace } from '../library/disk.ts';
import { backedUpFolder } from './fixtures.ts';

test('repair reports damage, and verify --mend mends it from Albums and the phone, or says that it cannot', async () => {
  const files = { 'albums.jpg': 'one', 'phone.jpg': 'two!', 'lost.jpg': 'three' };
  const { cli, phone } = await backedUpFolder(files);
  for (const file of originalsOf(cli.library)) {
    if (readFileSync(file, 'utf8') === files['albums.jpg']) rmSync(file);
    else writeInPlace(file, 'spoilt');
  }
  for (const name of ['phone.jpg', 'lost.jpg']) rmSync(join(cli.library, 'Albums/Camera', name));
  phone.remove('lost.jpg');

  const found = await cli.run('repair', '--json');
  expect([found.code, JSON.parse(found.stdout)]).toEqual([1, []]);
  expect(found.stderr).toMatch(/3 damaged.*Camera\/lost\.jpg/s);

  const mending = await cli.run('verify', '--mend', '--json');
  const { checked, mended, damaged } = JSON.parse(mending.stdout);
  expect([mending.code, checked]).toEqual([1, 3]);
  expect(mended.map(({ name, from }) => `${name} ${from.kind}`).sort()).toEqual([
    'albums.jpg albums',
    'phone.jpg phone',
  ]);
  expect(damaged).toMatchObject([{ name: 'lost.jpg', reason: expect.stringContaining('no whole copy') }]);

  phone.put('found again.jpg', files['lost.jpg']);
  expect(await cli.text('repair', '--apply', '--quick')).toMatch(/not reread.*Mended from .*found again/s);
  expect(await cli.json('verify')).toEqual({ checked: 3, size: 12, damaged: [] });
});
