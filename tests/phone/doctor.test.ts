import { existsSync, readdirSync, statfsSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { offloading } from '../engine/support/computer.ts';
import { albumOn, linkedRig, picture } from '../engine/support/real.ts';
import { CAMERA } from '../support/files.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { PROFILES, RIG_CARD } from '../support/rig.ts';

const troubles = (steps) =>
  steps.flatMap(({ step, outcome }) => (/failed|warning/.test(outcome) ? `${outcome} ${step}` : []));

describeOnRig('the doctor', () => {
  test('passes a sound phone and card, names each fault, and leaves nothing', async () => {
    const rig = await rigForTest({ javaMs: 0, cardSize: 8 << 20 });
    const { doctor } = await rig.open();
    expect((await doctor.describe()).volumes).toEqual(['', RIG_CARD]);
    const sound = await doctor.test(RIG_CARD, { thorough: true });
    expect(sound.filter(({ outcome }) => outcome !== 'passed')).toEqual([]);
    expect(rig.gallery()).toEqual([]);

    for (const [tool, script, step] of [
      ['mv', 'exit 1', 'rename'],
      ['mv', 'exit 0', 'rename'],
      ['mv', 'shift; /system/bin/mv -f "$@"', 'rename'],
      ['mv', '/system/bin/mv "$@" && if [ "$1" = -f ]; then : >"$3"; fi', 'replace'],
      ['sha256sum', `for file; do echo "${'0'.repeat(64)}  $file"; done`, 'hash'],
    ]) {
      rig.setTool(tool, script);
      expect(troubles(await doctor.test('', { thorough: false })), script).toEqual([`failed ${step}`]);
      rig.setTool(tool, null);
    }
    for (const [fault, found] of [
      ['times', 'failed times'],
      ['flush', 'failed flush'],
      ['gallery', 'warning gallery'],
    ]) {
      rig.setFault(fault);
      const steps = await doctor.test(RIG_CARD, { thorough: true });
      expect(troubles(steps)).toEqual([found]);
      expect(JSON.stringify(steps)).not.toContain(RIG_CARD);
      rig.setFault(fault, false);
    }
    rig.setTool('find', 'exit 0');
    expect(troubles(await doctor.test('', { thorough: true }))).toEqual(['warning walk']);
    expect([rig.storage, rig.hostPath(RIG_CARD)].map((top) => readdirSync(top))).toEqual([['DCIM'], []]);
  });

  test('cleans up after a pulled cable and a dead phone, and spares a person’s file', async () => {
    const rig = await rigForTest({ javaMs: 0, sdk: PROFILES[8] });
    const { doctor } = await rig.open();
    async function interrupt(how) {
      const mark = `/data/local/tmp/${how.name}`;
      rig.setTool('mv', `: >${mark}; sleep 1000`);
      const ended = doctor.test('', { thorough: false }).catch((error) => error);
      await vi.waitUntil(() => existsSync(rig.hostPath(mark)), 60_000);
      await how();
      expect(await ended).toMatchObject({ code: 'phone-unavailable' });
      rig.setTool('mv', null);
    }
    const pull = () => rig.adb('disconnect', rig.address);
    await interrupt(pull);
    await vi.waitUntil(() => readdirSync(rig.storage).length === 1, 60_000);
    await rig.adb('connect', rig.address);
    await rig.adb('-s', rig.address, 'wait-for-device');

    await interrupt(rig.unplug);
    expect(readdirSync(rig.storage)).toHaveLength(2);
    rig.put('albumen-test-0123abcd/mine.jpg', 'mine');
    await rig.plug();
    expect(troubles(await doctor.test('', { thorough: true }))).toEqual([]);
    expect(readdirSync(rig.storage)).toEqual(['DCIM', 'albumen-test-0123abcd']);
    expect(rig.gallery()).toEqual([]);
  });

  test('runs before the first offload, without Java, and again after a failure or an update', async () => {
    const files = { 'a.jpg': await picture(1) };
    const { rig, computer } = await linkedRig(files, { storageSize: 2 << 20, untested: true });
    const said = async () => {
      const { warnings } = await computer.plan(offloading(CAMERA));
      return warnings.flatMap(({ kind, because }) => (kind === 'phone-test' ? because : []));
    };
    const refusal = async () => (await computer.offload(CAMERA)).reasons['offload a.jpg'];
    const before = albumOn(rig);
    expect(await said()).toEqual([{ code: 'test-first', updated: false }]);

    rig.setFault('times');
    expect(await refusal()).toMatch(/failed its test.*Set a file’s time/);
    expect(await said()).toMatchObject([{ code: 'test-failed-before' }]);
    rig.setFault('times', false);

    const { bavail, bsize } = statfsSync(rig.storage);
    writeFileSync(rig.hostPath('filler'), Buffer.alloc(bavail * bsize));
    expect(await refusal()).toContain('Delete about');
    writeFileSync(rig.hostPath('filler'), '');
    expect(albumOn(rig)).toEqual(before);

    expect(await computer.offload(CAMERA)).toMatchObject({ outcomes: { freed: { count: 1 } } });
    expect(rig.calls().join()).not.toContain('albumen-test');
    rig.put(`${CAMERA}/b.jpg`, await picture(2), 1e9);
    expect(await said()).toEqual([]);
    rig.setProps({ 'ro.build.fingerprint': 'newer' });
    computer.phone = await rig.open();
    expect(await said()).toEqual([{ code: 'test-first', updated: true }]);
  });
});
