import { readFileSync, rmSync, truncateSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { seededRandom } from '../../scripts/samples/random.ts';
import { originalsOf, writeInPlace } from '../library/disk.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { drill } from './drill.ts';
import { Round, TASKS } from './round.ts';

describeOnRig('a drill', () => {
  test('of kills and pulled cables loses nothing, and settles', async () => {
    const { counted } = await drill(await rigForTest({ javaMs: 100 }), { count: 5, seed: 1 });
    expect(new Set(counted.map(({ interruption }) => interruption)).size).toBe(3);
  }, 600_000);

  test('notices a stray, a vanished file, a partial preview and a damaged original', async () => {
    const rig = await rigForTest({ javaMs: 100 });
    const round = await Round.begin(rig, seededRandom(1));
    onTestFinished(round.cli.remove);
    const onPhone = (name) => rig.hostPath(`DCIM/Camera/${name}`);
    const found = async (finished?) => (await round.inspect(finished)).join('\n');
    round.shoot(['a.jpg', 'b.dng']);
    for (const { words } of [TASKS.backup, TASKS.offload]) await round.cli.text(...words);
    expect(await found(TASKS.offload)).toBe('');
    expect(await found(TASKS.restore)).toContain('phone has a stray a.jpg preview');

    rig.put('DCIM/Camera/.left.tmp', 'half');
    expect(await found(TASKS.offload)).toContain('phone has a stray .left.tmp');
    rmSync(onPhone('b.dng'));
    expect(await found()).toBe('b.dng has left the phone.');
    truncateSync(onPhone('a.jpg'), readFileSync(onPhone('a.jpg')).length - 2000);
    expect(await found()).toContain('a.jpg is neither its original nor a whole preview.');
    for (const original of originalsOf(round.cli.library)) writeInPlace(original, 'spoilt');
    expect(await found()).toContain('The original of FIRST.jpg is lost.');
  });
});
