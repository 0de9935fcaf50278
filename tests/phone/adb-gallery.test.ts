import { expect, test } from 'vitest';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { PROFILES, RIG_CARD } from '../support/rig.ts';
import { failsWith } from './helpers.ts';

const SCAN = 'content call --uri content://media --method scan_file --arg';
const MAIN = '/storage/emulated/0';
const ODD = [`${RIG_CARD}/я, b.jpg`, "DCIM/it's $(a) #1%.jpg"];

async function phoneWith(paths: string[], sdk?: number) {
  const rig = await rigForTest({ sdk, javaMs: 0, cardSize: 1 << 20 });
  for (const path of paths) rig.put(path, 'x');
  return { rig, phone: await rig.open() };
}

describeOnRig('the gallery', () => {
  test('on Android 11 and later scans a few files one by one and many by their folder, then stars them', async () => {
    const many = Array.from({ length: 201 }, (_, index) => `Pictures/${index}.jpg`);
    const { rig, phone } = await phoneWith([...ODD, ...many], PROFILES[11]);
    await phone.announce([]);
    expect(await phone.favourites()).toEqual(new Set());
    await phone.announce([...ODD, ...many], [...ODD, ...many.slice(1)]);
    expect(rig.calls().slice(1)).toEqual([
      ...[ODD[0], `${MAIN}/${ODD[1]}`, `${MAIN}/Pictures`].map((path) => `${SCAN} ${path}`),
      ...Array(2).fill(expect.stringContaining('content update')),
    ]);
    expect(await phone.favourites()).toEqual(new Set([...ODD, ...many.slice(1)]));
  });

  test('on Android 10 and earlier gets a broadcast for each file, and has no favourites', async () => {
    const { rig, phone } = await phoneWith(ODD, PROFILES[10]);
    await phone.announce(ODD);
    expect(rig.gallery().map(({ path }) => path)).toEqual(ODD);
    expect(await phone.favourites()).toEqual(new Set());
    rig.setFault('gallery');
    await failsWith(phone.announce(ODD), 'file-unavailable');
  });

  test('is believed only when its answer is clear', async () => {
    const { rig, phone } = await phoneWith(ODD);
    const row = `echo "Row: 0 _data=${MAIN}/a.jpg"`;
    const answers = [
      '',
      'exit 1',
      'echo Killed',
      `${row}; echo -n Row: 1 _data=/st`,
      `${row}; echo DeadObjectException >&2`,
    ];
    for (const answer of answers) {
      rig.setTool('content', answer);
      expect(await phone.favourites(), answer).toBeNull();
      await failsWith(phone.announce(ODD), 'file-unavailable');
    }
    rig.setTool('content', `echo WARNING: linker: unused DT entry >&2; ${row}`);
    expect(await phone.favourites()).toEqual(new Set(['a.jpg']));
  });
});
