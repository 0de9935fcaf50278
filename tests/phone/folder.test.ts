import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { openLocalLibrary } from '../../src/main/library/local/local-library.ts';
import { choosePhone } from '../../src/main/phone/choose-phone.ts';
import { writeAt } from '../support/files.ts';
import { mountDisk, scratch } from '../support/scratch.ts';
import { contentsOf, expected, failsWith, listComplete, placement, readAll } from './helpers.ts';

test('a folder is known by its real path, and must exist', async () => {
  const dir = scratch();
  const alias = join(scratch(), 'alias');
  symlinkSync(dir, alias);
  expect((await choosePhone(alias)).info).toEqual({
    id: `folder:${dir}`,
    name: basename(dir),
    kind: 'folder',
  });
  await failsWith(choosePhone(join(dir, 'missing')), 'phone-unavailable');
});

test('links never lead out of the folder', async () => {
  const [dir, outside] = [scratch(), scratch()];
  writeAt(outside, 'a.jpg', 'outside');
  symlinkSync(outside, join(dir, 'Linked'));
  symlinkSync(join(outside, 'a.jpg'), join(dir, 'link.jpg'));
  symlinkSync(join(outside, 'unplugged'), join(dir, 'Dangling'));
  const phone = await choosePhone(dir);
  const [real] = (await listComplete(await choosePhone(outside), '.')).files;

  expect((await phone.listAll()).files).toEqual([]);
  expect((await listComplete(phone, '.')).unreadable).toHaveLength(3);
  for (const folder of ['Linked', 'Linked/New', 'Dangling', 'Dangling/Below']) {
    expect(await phone.list(folder)).toMatchObject({ complete: false });
  }
  for (const path of ['link.jpg', 'Linked/a.jpg']) {
    await failsWith(readAll(phone, { ...real, path }), 'file-unavailable');
    expect((await phone.hash([path])).size + (await phone.peek([path], 1)).size).toBe(0);
  }
  expect(await phone.remove(expected('link.jpg', 'outside'), expected('b.jpg', ''))).toBe(false);
  await failsWith(
    phone.remove(expected('Linked/a.jpg', 'outside'), expected('Linked/b.jpg', '')),
    'file-unavailable',
  );
  await failsWith(phone.place(placement('Linked/New/b.jpg', 'b')), 'file-unavailable');
  await failsWith(phone.list('/storage/1A2B-3C4D'), 'misuse');
  expect(contentsOf(outside)).toEqual({ 'a.jpg': 'outside' });
});

test('a folder as empty as a bare mount point proves no absence', async () => {
  const dir = scratch();
  writeAt(dir, 'DCIM/a.jpg');
  const phone = await choosePhone(dir);
  rmSync(join(dir, 'DCIM'), { recursive: true });
  for (const folder of ['.', 'DCIM']) expect(await phone.list(folder)).toMatchObject({ complete: false });
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 is unreadable, not absent', async () => {
  const dir = scratch();
  writeFileSync(Buffer.concat([Buffer.from(dir), Buffer.from('/caf\xe9.jpg', 'latin1')]), '');
  expect(await (await choosePhone(dir)).list('.')).toMatchObject({
    files: [],
    unreadable: [{ path: 'caf\ufffd.jpg' }],
  });
});

test('a library inside the folder is not listed', async () => {
  const dir = scratch();
  mkdirSync(join(dir, 'Library'));
  await (await openLocalLibrary(join(dir, 'Library'), { expectedId: null })).close();
  for (const path of ['Library/Albums/Camera/a.jpg', 'Holiday/b.jpg']) writeAt(dir, path);
  expect((await (await choosePhone(dir)).listAll()).files).toMatchObject([{ path: 'Holiday/b.jpg' }]);
});

test('a card in a reader keeps the old file when full, and is unavailable once unmounted', async (context) => {
  const dir = scratch();
  const { unmount } = mountDisk(context, dir, 1);
  const phone = await choosePhone(dir);
  expect(await phone.list('DCIM')).toMatchObject({ complete: true, exists: false });

  writeAt(dir, 'a.jpg', 'old');
  const replaces = expected('a.jpg', 'old');
  await failsWith(phone.place(placement('a.jpg', Buffer.alloc(2_000_000), { replaces })), 'phone-full');
  expect(contentsOf(dir)).toEqual({ 'a.jpg': 'old' });

  unmount();
  await failsWith(phone.list('.'), 'phone-unavailable');
  await failsWith(phone.place(placement('b.jpg', 'b')), 'phone-unavailable');
});
