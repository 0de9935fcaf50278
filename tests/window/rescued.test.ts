import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { moveRescued } from '../../src/main/service/home/rescue.ts';
import { albumsOf } from '../library/disk.ts';
import { chunked } from '../library/steps.ts';
import { serviceForTest } from './support/service.ts';

function leave(home: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, 'Rescued', path)), { recursive: true });
    writeFileSync(join(home, 'Rescued', path), text);
  }
  return join(home, 'Rescued');
}

test('what an earlier release rescued into the home moves to the library, each content once', async () => {
  const { service, home, library } = await serviceForTest();
  const root = leave(home, {
    '2026-10-01-aaaaaa/a.jpg': 'one',
    '2026-10-02-bbbbbb/a.jpg': 'two',
    '2026-10-03-cccccc/a.jpg': 'one',
  });
  const photos = await (await service.session.engine()).photos();
  expect(photos).toMatchObject(Array(2).fill({ album: 'Rescued', name: 'a.jpg' }));
  expect(Object.values(albumsOf(library)).sort()).toEqual(['one', 'two']);
  expect(existsSync(root)).toBe(false);
});

test('a file that does not read back stays until it does, and stops no other', async () => {
  const { service, home } = await serviceForTest();
  const engine = await service.session.engine();
  const root = leave(home, { 'first/a.jpg': 'one', 'second/b.jpg': 'two', 'notes.txt': 'mine' });
  vi.spyOn(engine.library, 'read').mockReturnValueOnce(chunked('garbled'));
  await moveRescued(root, engine);
  expect(readdirSync(root)).toHaveLength(2);
  await moveRescued(root, engine);
  expect(readdirSync(root)).toEqual(['notes.txt']);
  expect(await engine.photos()).toHaveLength(2);
});
