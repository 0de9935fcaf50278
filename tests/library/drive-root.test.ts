import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { exportPhotos } from '../../src/main/library/export.ts';
import { openLocalLibrary } from '../../src/main/library/local/local-library.ts';
import { choosePhone } from '../../src/main/phone/choose-phone.ts';
import { openHomeIndex } from '../../src/main/service/home/open-index.ts';
import { placement } from '../phone/helpers.ts';
import { treeOf } from '../support/files.ts';
import { MemoryLibrary } from '../support/memory-library.ts';
import { scratch } from '../support/scratch.ts';
import { add } from './steps.ts';

/** A folder that `mkdir` treats as Windows does `E:\`: EPERM, even when recursive. */
function driveRoot(root = scratch()) {
  const { mkdirSync } = fs;
  const make = (path, options) => {
    if (resolve(path) === root) throw Object.assign(new Error(`EPERM: mkdir '${path}'`), { code: 'EPERM' });
    return mkdirSync(path, options);
  };
  const spies = [
    vi.spyOn(fs, 'mkdirSync').mockImplementation(make),
    vi.spyOn(fs.promises, 'mkdir').mockImplementation(async (path, options) => make(path, options)),
  ];
  syncBuiltinESMExports();
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  });
  return root;
}

test('photos are exported to a drive’s root', async () => {
  const [library, root] = [new MemoryLibrary().open(), driveRoot()];
  await exportPhotos(library, [await add(library, 'one')], root);
  expect(treeOf(root)).toEqual({ 'Camera/a.jpg': 'one' });
});

test('an export to a drive that is not there is refused', async () => {
  const absent = driveRoot(join(scratch(), 'absent'));
  await expect(exportPhotos(new MemoryLibrary().open(), [], absent)).rejects.toThrow('Cannot export');
});

test('a library is made in a drive’s root', async () => {
  const root = driveRoot();
  const library = await openLocalLibrary(root, { expectedId: null });
  await add(library, 'one').finally(() => library.close());
  expect(treeOf(join(root, 'Albums'))).toEqual({ 'Camera/a.jpg': 'one' });
});

test('a file is placed in the root of a card', async () => {
  const root = driveRoot();
  fs.mkdirSync(join(root, 'DCIM'));
  await (await choosePhone(root)).place(placement('a.jpg', 'one'));
  expect(treeOf(root)).toEqual({ 'a.jpg': 'one' });
});

test('a home opens in a drive’s root', () => {
  const root = driveRoot();
  openHomeIndex(root, 'read').close();
  expect(fs.readdirSync(root)).toContain('index.sqlite');
});
