import { existsSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createBridge } from '../../src/main/phone/adb/bridge.ts';
import { sha256 } from '../support/files.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import type { RigPhone } from '../support/rig.ts';
import { contentsOf, expected, failsWith, LARGE, listed, placement, readAll, readAround } from './helpers.ts';

const replaces = expected('DCIM/a.heic', 'old');

async function phoneWithOriginal() {
  const rig = await rigForTest();
  rig.put(replaces.path, 'old');
  return { rig, phone: await rig.open(), album: () => contentsOf(rig.hostPath('DCIM')) };
}

/** Gives up on a silent phone in about six seconds, where the product takes half a minute. */
async function openImpatiently(rig: RigPhone) {
  const phone = await createBridge({ port: rig.serverPort, tick: 1000 }).open(rig.address);
  onTestFinished(() => phone.close());
  return phone;
}

describeOnRig('a pulled cable', () => {
  test('fails a read, which works again once the phone is back', async () => {
    const { rig, phone } = await phoneWithOriginal();
    rig.put('DCIM/a.mp4', Buffer.alloc(LARGE));
    const file = await listed(phone, 'DCIM/a.mp4');
    await failsWith(readAround(phone, file, rig.unplug), 'phone-unavailable');
    await rig.plug();
    expect((await readAll(phone, file)).length).toBe(LARGE);
  });

  test('during a push leaves the old file, and at most a temporary one to discard', async () => {
    const { rig, phone, album } = await phoneWithOriginal();
    async function* content() {
      yield Buffer.alloc(LARGE / 2);
      await rig.unplug();
      yield Buffer.alloc(LARGE / 2);
    }
    const swap = placement(replaces.path, Buffer.alloc(LARGE), { content: content(), replaces });
    await failsWith(phone.place(swap), 'phone-unavailable');
    await rig.plug();
    await phone.discard(swap.temporaryPath);
    expect(album()).toEqual({ 'a.heic': 'old' });
  });

  test.each([
    ['before the rename', '*.tmp', { 'a.heic': 'old' }],
    ['before the old name is removed', '.', { 'a.heic': 'old', 'a.jpg': 'new' }],
  ])('%s leaves every visible file whole', async (_, flushed, visible) => {
    const { rig, phone, album } = await phoneWithOriginal();
    rig.setTool('fsync', `case $1 in ${flushed}) touch /sdcard/reached; sleep 100 ;; esac`);
    const swap = placement('DCIM/a.jpg', 'new', { replaces });
    const placing = failsWith(phone.place(swap), 'phone-unavailable');
    await vi.waitUntil(() => existsSync(rig.hostPath('reached')), 60_000);
    await rig.unplug();
    await placing;
    await rig.plug();
    await phone.discard(swap.temporaryPath);
    expect(album()).toEqual(visible);
  });

  test('never lets another phone’s files pass for this one’s', async () => {
    const { rig, phone } = await phoneWithOriginal();
    rig.setProps({ 'ro.serialno': 'ANOTHER' });
    await failsWith(phone.list('DCIM'), 'phone-unavailable');
  });
});

describeOnRig('an edit in the middle of a swap', () => {
  test('made while the old file is hashed is kept', async () => {
    const { rig, phone, album } = await phoneWithOriginal();
    rig.setTool(
      'sha256sum',
      '/system/bin/sha256sum "$1"; case $1 in *.heic) sleep 0.02; echo -n odd >"$1"; touch -d @1000 "$1" ;; esac',
    );
    const attempts = [
      () => failsWith(phone.place(placement(replaces.path, 'new', { replaces })), 'stale'),
      () => failsWith(phone.place(placement('DCIM/a.jpg', 'new', { replaces })), 'stale'),
    ];
    for (const attempt of attempts) {
      rig.put(replaces.path, 'old', 1000);
      await attempt();
      expect(album()).toEqual({ 'a.heic': 'odd' });
    }

    rig.put('DCIM/a.jpg', 'new');
    const preview = expected('DCIM/a.jpg', 'new');
    for (const [file, kept] of [
      [replaces, preview],
      [preview, replaces],
    ]) {
      rig.put(replaces.path, 'old', 1000);
      expect(await phone.remove(file, kept)).toBe(false);
      expect(album()).toEqual({ 'a.heic': 'odd', 'a.jpg': 'new' });
    }
  });

  test('made after the new name is in place is kept, and the swap undone', async () => {
    const { rig, phone, album } = await phoneWithOriginal();
    rig.setTool('fsync', '[ "$1" != . ] || echo -n edited >a.heic');
    await failsWith(phone.place(placement('DCIM/a.jpg', 'new', { replaces })), 'stale');
    expect(album()).toEqual({ 'a.heic': 'edited' });
  });
});

describeOnRig('a swap that outlives its connection', () => {
  test.each([
    ['with its shell', ''],
    ['after its shell has died', 'kill -9 $PPID;'],
  ])('cannot remove the original once the preview is taken back, %s', async (_, orphan) => {
    const { rig, phone, album } = await phoneWithOriginal();
    const mark = (name) => rig.hostPath(`/data/local/tmp/${name}`);
    // It has made its last check, and stalls until it is let go.
    const stall = `trap '' HUP; ${orphan} : >$TMPDIR/reached; until [ -e $TMPDIR/go ]; do sleep 0.02; done`;
    rig.setTool('rm', `case "$*" in *.heic) ${stall} ;; esac; /system/bin/rm "$@"`);
    const placing = phone.place(placement('DCIM/a.jpg', 'new', { replaces })).catch(() => {});
    await vi.waitUntil(() => existsSync(mark('reached')), 60_000);
    await phone.close();
    await placing;

    const next = await rig.open();
    expect(await next.remove(expected('DCIM/a.jpg', 'new'), replaces)).toBe(true);
    rig.put('/data/local/tmp/go', '');
    const processes = () => rig.adb('-s', rig.address, 'shell', 'cat /proc/[0-9]*/cmdline 2>&-; true');
    await vi.waitUntil(async () => !(await processes()).includes('a.heic'), 60_000);
    expect(album()).toEqual({ 'a.heic': 'old' });
  });
});

describeOnRig('silence', () => {
  test('from a frozen phone ends every call', async () => {
    const { rig } = await phoneWithOriginal();
    const phone = await openImpatiently(rig);
    const file = await listed(phone, replaces.path);
    await readAll(phone, file);
    rig.setSilent(true);
    const calls = [readAll(phone, file), phone.list('DCIM'), phone.place(placement('DCIM/b.jpg', 'b'))];
    await Promise.all(calls.map((call) => failsWith(call, 'phone-unavailable')));
  });

  test('from a long hash, or from a reader waiting on it, is not a failure', async () => {
    const { rig } = await phoneWithOriginal();
    rig.put('DCIM/a.mp4', Buffer.alloc(LARGE));
    rig.setTool('sha256sum', 'sleep 7; /system/bin/sha256sum "$@"');
    const phone = await openImpatiently(rig);
    const bytes = await readAround(phone, await listed(phone, 'DCIM/a.mp4'), async () => {
      expect(await phone.hash([replaces.path])).toEqual(new Map([[replaces.path, sha256('old')]]));
    });
    expect(bytes.length).toBe(LARGE);
  });
});
