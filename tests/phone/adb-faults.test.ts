import { existsSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createBridge } from '../../src/main/phone/adb/bridge.ts';
import { GROUP_SIZE } from '../../src/main/sync/phone.ts';
import { sha256 } from '../support/files.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { PROFILES, type RigPhone } from '../support/rig.ts';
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
    ['before the rename', '-f', { 'a.heic': 'old' }],
    ['before the old name is removed', '-d', { 'a.heic': 'old', 'a.jpg': 'new' }],
  ])('%s leaves every visible file whole', async (_, flushed, visible) => {
    const { rig, phone, album } = await phoneWithOriginal();
    rig.setTool('dd', `if [ ${flushed} /proc/$$/fd/1 ]; then touch /sdcard/reached; sleep 100; fi`);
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
      '/system/bin/sha256sum "$@"; case $* in *.heic*) sleep 0.02; echo -n odd >a.heic; touch -d @1000 a.heic ;; esac',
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
    rig.setTool('dd', '[ ! -d /proc/$$/fd/1 ] || echo -n edited >a.heic');
    await failsWith(phone.place(placement('DCIM/a.jpg', 'new', { replaces })), 'stale');
    expect(album()).toEqual({ 'a.heic': 'edited' });
  });
});

describeOnRig('swaps that share a script', () => {
  async function threeSwaps(sdk?: number) {
    const rig = await rigForTest({ sdk });
    for (const name of ['a.jpg', 'b.jpg', 'c.heic']) rig.put(`DCIM/${name}`, 'old', 1000);
    const phone = await rig.open();
    const swap = (old: string) =>
      phone.place(placement(`DCIM/${old[0]}.jpg`, 'new', { replaces: expected(`DCIM/${old}`, 'old') }));
    const run = () =>
      Promise.all(
        ['a.jpg', 'b.jpg', 'c.heic'].map((old) =>
          swap(old).then(
            () => 'done',
            ({ code }) => code,
          ),
        ),
      );
    return { rig, run, album: () => contentsOf(rig.hostPath('DCIM')) };
  }

  const renames = ['a', 'b', 'c'].map((name) => `rename DCIM/${name}.jpg`);
  test.each([
    [PROFILES[11], [...renames.flatMap((rename) => ['flush hidden', rename]), 'flush DCIM']],
    [PROFILES[8], ['sync', ...renames, 'sync']],
  ])(
    'on SDK %i flush each file before its rename, and the folder before any removal',
    async (sdk, changes) => {
      const { rig, run } = await threeSwaps(sdk);
      await run();
      const seen = rig.changes().map((change) => change.replace(/DCIM\/\.albumen.*/, 'hidden'));
      expect(seen).toEqual([...changes, 'remove DCIM/c.heic']);
    },
  );

  test('are at most a group, so that the phone can work on two at once', async () => {
    const rig = await rigForTest();
    const phone = await rig.open();
    const paths = Array.from({ length: 2 * GROUP_SIZE }, (_, index) => `DCIM/${index}.jpg`);
    await Promise.all(paths.map((path) => phone.place(placement(path, 'new'))));
    expect(rig.changes().filter((change) => change === 'flush DCIM')).toHaveLength(2);
  });

  test('keep an edit made to one while another is renamed, even with the same size and mtime', async () => {
    const { rig, run, album } = await threeSwaps();
    const edit = 'for file in b.jpg c.heic; do echo -n odd >$file; touch -d @1000 $file; done';
    rig.setTool('mv', `case $* in *a.jpg) ${edit} ;; esac; /system/bin/mv "$@"`);
    expect(await run()).toEqual(['done', 'stale', 'stale']);
    expect(album()).toEqual({ 'a.jpg': 'new', 'b.jpg': 'odd', 'c.heic': 'odd' });
  });

  test('remove no old name if the folder cannot be flushed', async () => {
    const { rig, run, album } = await threeSwaps();
    rig.setTool('dd', '[ ! -d /proc/$$/fd/1 ] || { echo I/O error >&2; exit 1; }');
    expect(await run()).toEqual(['done', 'done', 'file-unavailable']);
    expect(album()).toEqual({ 'a.jpg': 'new', 'b.jpg': 'new', 'c.heic': 'old' });
  });

  test('never claim that nothing changed when their shell is killed', async () => {
    const { rig, run } = await threeSwaps();
    rig.setTool('mv', '/system/bin/mv "$@"; kill -9 $PPID');
    expect(await run()).toEqual(Array(3).fill('phone-unavailable'));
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
