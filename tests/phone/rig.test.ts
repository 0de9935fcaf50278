import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { PROFILES } from '../support/rig.ts';
import { MTIME } from './helpers.ts';

const QUERY = 'content query --uri content://media/external/file --projection _id:is_favorite';
const SCAN = 'content call --uri content://media --method scan_file --arg /storage/emulated/0/DCIM';

async function phoneWith(sdk?: number) {
  const rig = await rigForTest({ sdk, javaMs: 0 });
  rig.put('DCIM/a.jpg', 'old', MTIME);
  return { rig, run: (command) => rig.shell(`cd /sdcard/DCIM; exec 2>&1; ${command}; echo "exit $?"`) };
}

describeOnRig('the rig, like a phone,', () => {
  test('has storage that the shell does not own, that ignores case and that refuses some names', async () => {
    const { rig, run } = await phoneWith();
    expect(await run('cat ../dcim/A.JPG')).toBe('oldexit 0\n');
    expect(await run('[ -O a.jpg ]')).toBe('exit 1\n');
    expect(await run('fsync a.jpg')).toMatch(/not permitted\nexit 1/);
    expect(await run('mv a.jpg a:b.jpg')).toMatch(/not permitted\nexit 1/);
    expect(await run('dd if=/dev/null of=a.jpg conv=notrunc,fsync')).toContain('exit 0');
    expect(rig.changes()).toEqual(['flush DCIM/a.jpg']);
    rig.setFault('times');
    expect(await run('touch -c a.jpg && stat -c %Y a.jpg')).toBe(`${MTIME}\nexit 0\n`);
  });

  test('has a gallery that waits for a scan, and drops the star of a file that is renamed over', async () => {
    const { rig, run } = await phoneWith();
    expect(await run(QUERY)).toBe('No result found.\nexit 0\n');
    await rig.star('DCIM/a.jpg');
    await run('echo new >b.jpg');
    expect(await run(QUERY)).toBe('Row: 0 _id=1, is_favorite=1\nexit 0\n');
    await run(`mv b.jpg a.jpg; ${SCAN}`);
    expect(await run(QUERY)).toBe('Row: 0 _id=1, is_favorite=0\nexit 0\n');
    rig.setFault('gallery');
    expect(await run(QUERY)).toMatch(/^Error.*exit 0/s);
  });

  test('dates a photo by its EXIF', async () => {
    const { rig, run } = await phoneWith();
    rig.put(
      'DCIM/b.jpg',
      await samplePhoto({ seed: 1, width: 64, height: 48, takenAt: '2017-07-14T04:40:00+02:00' }),
      MTIME,
    );
    await run(SCAN);
    expect(rig.gallery().map(({ taken }) => taken)).toEqual([null, MTIME * 1000]);
  });

  test.each([
    [8, 'ac', 1],
    [10, 'abc', 1],
    [11, 'abc', 0],
  ])('has the tools of Android %i', async (android, heard, printfCode) => {
    const { run } = await phoneWith(PROFILES[android]);
    expect(await run('print -N a b c | xargs -0 -n 1 echo -n')).toBe(`${heard}exit 0\n`);
    expect(await run('find . -printf "" 2>/dev/null')).toBe(`exit ${printfCode}\n`);
  });
});
