import { chmodSync, mkdirSync, rmSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sha256 } from '../support/files.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { RIG_CARD } from '../support/rig.ts';
import { contentsOf, expected, failsWith, listComplete, listed, placement, readAll } from './helpers.ts';

const MIB = 1024 * 1024;
const INCOMPLETE = { complete: false };

describeOnRig('a phone’s storage', () => {
  test('a card is listed, read and written under its own path', async () => {
    const rig = await rigForTest({ cardSize: MIB });
    const phone = await rig.open();
    expect(await phone.list(`${RIG_CARD}/DCIM`)).toMatchObject({ complete: true, exists: false });
    expect(await phone.freeSpace(`${RIG_CARD}/DCIM`)).toBe(MIB);

    const path = `${RIG_CARD}/DCIM/a.jpg`;
    await phone.place(placement(path, 'card'));
    rig.put(`${RIG_CARD}/Android/data/app/b.jpg`, 'private');
    expect((await phone.listAll()).files).toEqual([await listed(phone, path)]);
    expect((await readAll(phone, await listed(phone, path))).toString()).toBe('card');
    expect(await phone.hash([path])).toEqual(new Map([[path, sha256('card')]]));
  });

  test('an ejected card is not empty, and nothing is written to its mount point', async () => {
    const rig = await rigForTest({ cardSize: MIB });
    rig.put(`${RIG_CARD}/DCIM/a.jpg`, 'a');
    await rig.ejectCard();
    const phone = await rig.open();
    for (const folder of [RIG_CARD, `${RIG_CARD}/DCIM`, '/storage/0000-0000/DCIM']) {
      await failsWith(phone.place(placement(`${folder}/b.jpg`, 'b')), 'file-unavailable');
      expect(await phone.list(folder)).toEqual({ complete: false, reason: 'The card is not in the phone.' });
    }
  });

  test('the whole listing names what it could not read, and the cards that it saw', async () => {
    const rig = await rigForTest({ cardSize: MIB });
    for (const path of [
      'Vault/a.jpg',
      'Open [1]/b.jpg',
      'Open [1]/in/c.jpg',
      'Open/shut.jpg',
      `${RIG_CARD}/d.jpg`,
    ])
      rig.put(path, 'x');
    writeFileSync(Buffer.from(rig.hostPath('Open/caf\xe9.jpg'), 'latin1'), 'x');
    for (const path of ['Vault', 'Open/shut.jpg']) chmodSync(rig.hostPath(path), 0);
    const phone = await rig.open();
    const { files, unreadable, unlisted, cards } = await phone.listAll({ except: new Set(['Open [1]']) });
    expect([files, unreadable, unlisted].map((each) => each.map(({ path }) => path).sort())).toEqual([
      [`${RIG_CARD}/d.jpg`, 'Open [1]/in/c.jpg'],
      ['Open/caf\ufffd.jpg', 'Open/shut.jpg'],
      ['Vault'],
    ]);
    expect(cards).toEqual([RIG_CARD]);

    chmodSync(rig.hostPath('Vault'), 0o755);
    await rig.ejectCard();
    expect(await phone.listAll()).toMatchObject({ cards: [], unlisted: [] });
    rig.setTool('stat', 'echo I/O error >&2');
    expect(await phone.listAll()).toMatchObject({ unlisted: [{ path: '.' }] });
    rig.setProps({ 'sys.user.0.ce_available': 'false' });
    expect(await phone.listAll()).toMatchObject({
      unlisted: [{ path: '.', reason: 'The phone is locked.' }],
    });
  });

  test('a locked phone’s albums are not empty', async () => {
    const rig = await rigForTest();
    const phone = await rig.open();
    rig.setProps({ 'sys.user.0.ce_available': 'false' });
    expect(await phone.list('DCIM/Camera')).toMatchObject(INCOMPLETE);
    rig.setProps({ 'sys.user.0.ce_available': '' });
    rmSync(rig.hostPath('DCIM'), { recursive: true });
    expect(await phone.list('DCIM/Camera')).toMatchObject(INCOMPLETE);
    mkdirSync(rig.hostPath('k3Zb,0Qw+7hXn1aYtPLm9C'));
    expect(await phone.list('DCIM/Camera')).toMatchObject(INCOMPLETE);
    await failsWith(phone.place(placement('DCIM/a.jpg', 'a')), 'phone-unavailable');
    await failsWith(phone.discard('DCIM/.albumen-1.tmp'), 'phone-unavailable');
  });

  test('a file that the phone refuses is unavailable, not stale, and is never removed', async () => {
    const rig = await rigForTest();
    rig.put('DCIM/a.jpg', 'a');
    chmodSync(rig.hostPath('DCIM/a.jpg'), 0o004);
    const phone = await rig.open();
    const file = await listed(phone, 'DCIM/a.jpg');
    await Promise.all(Array.from({ length: 40 }, () => failsWith(readAll(phone, file), 'file-unavailable')));
    await failsWith(phone.remove(expected(file.path, 'a'), expected('DCIM/b.jpg', 'b')), 'file-unavailable');
    expect((await phone.hash([file.path])).size + (await phone.peek([file.path], 1)).size).toBe(0);
  });

  test('an entry that has a name but no stat does not hide the others', async () => {
    const rig = await rigForTest({ sdk: 26 });
    for (const name of ['good.jpg', 'damaged.jpg']) rig.put(`DCIM/${name}`, name);
    rig.setTool('stat', '/system/bin/stat "$@" | grep -v damaged; echo I/O error >&2');
    expect(await (await rig.open()).list('DCIM')).toMatchObject({
      files: [{ path: 'DCIM/good.jpg' }],
      unreadable: [{ path: 'DCIM/damaged.jpg' }],
    });
  });

  test('full storage keeps the old file and no temporary one', async () => {
    const rig = await rigForTest({ storageSize: MIB });
    rig.put('DCIM/a.jpg', 'old');
    const phone = await rig.open();
    const replaces = expected('DCIM/a.jpg', 'old');
    for (const size of [MIB, 16 * MIB]) {
      await failsWith(phone.place(placement('DCIM/a.jpg', Buffer.alloc(size), { replaces })), 'phone-full');
      expect(contentsOf(rig.hostPath('DCIM'))).toEqual({ 'a.jpg': 'old' });
    }
    await phone.place(placement('DCIM/a.jpg', 'small', { replaces }));
    expect(contentsOf(rig.hostPath('DCIM'))).toEqual({ 'a.jpg': 'small' });
  });
});

for (const sdk of [34, 26]) {
  describeOnRig(`a listing on SDK ${sdk}`, () => {
    test.each([0o000, 0o111, 0o444])('nothing is absent in or below a folder with mode %i', async (mode) => {
      const rig = await rigForTest({ sdk });
      rig.put('DCIM/Camera/a.jpg', 'a');
      const phone = await rig.open();
      chmodSync(rig.hostPath('DCIM'), mode);
      expect(await phone.list('DCIM')).toMatchObject(INCOMPLETE);
      expect(await phone.list('DCIM/Other')).toMatchObject(INCOMPLETE);
    });

    test('entries that cannot be read or named are unreadable, and the rest are listed', async () => {
      const rig = await rigForTest({ sdk });
      for (const name of ['good.jpg', 'denied.jpg']) rig.put(`DCIM/${name}`, name);
      chmodSync(rig.hostPath('DCIM/denied.jpg'), 0);
      symlinkSync('good.jpg', rig.hostPath('DCIM/link.jpg'));
      writeFileSync(Buffer.from(rig.hostPath('DCIM/caf\xe9.jpg'), 'latin1'), 'latin');
      const { files, unreadable } = await listComplete(await rig.open(), 'DCIM');
      expect(files.map(({ path }) => path)).toEqual(['DCIM/good.jpg']);
      expect(unreadable.map(({ path }) => path).sort()).toEqual(
        ['caf\ufffd.jpg', 'denied.jpg', 'link.jpg'].map((name) => `DCIM/${name}`),
      );
    });

    test('a file over 4 GiB has its true size, and can be peeked at without being read', async () => {
      const rig = await rigForTest({ sdk });
      rig.put('DCIM/long.mp4', 'start');
      truncateSync(rig.hostPath('DCIM/long.mp4'), 2 ** 40 + 1);
      const phone = await rig.open();
      expect((await phone.listAll()).files).toMatchObject([{ size: 2 ** 40 + 1 }]);
      expect(await listed(phone, 'DCIM/long.mp4')).toMatchObject({ size: 2 ** 40 + 1 });
      expect((await phone.peek(['DCIM/long.mp4'], 5)).get('DCIM/long.mp4')).toEqual(Buffer.from('start'));
    });

    test('a file dated before 1970 can be read', async () => {
      const rig = await rigForTest({ sdk });
      rig.put('DCIM/old.jpg', 'old');
      utimesSync(rig.hostPath('DCIM/old.jpg'), new Date(-3_600_000), new Date(-3_600_000));
      const phone = await rig.open();
      const file = await listed(phone, 'DCIM/old.jpg');
      expect(file.mtime).toBe(-3600);
      expect((await readAll(phone, file)).toString()).toBe('old');
    });

    test('thousands of long names are listed and hashed', async () => {
      const rig = await rigForTest({ sdk });
      const paths = Array.from({ length: 3000 }, (_, index) => `DCIM/${'й'.repeat(60)}${index}.jpg`);
      for (const path of paths) rig.put(path, path);
      const phone = await rig.open();
      expect((await listComplete(phone, 'DCIM')).files).toHaveLength(paths.length);
      const hashes = await phone.hash(paths);
      expect(paths.filter((path) => hashes.get(path) !== sha256(path))).toEqual([]);
    });
  });
}
