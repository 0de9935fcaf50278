import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isLong } from '../support/extent.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { scratch } from '../support/scratch.ts';
import { drill } from './drill.ts';
import { FILE_SYSTEMS, LoopDisk } from './loop-disk.ts';

describeOnRig('power cuts', () => {
  test.each(FILE_SYSTEMS)('keep what was flushed on %s, and leave nothing attached', async (fileSystem) => {
    const disk = new LoopDisk(fileSystem, join(scratch(), 'disk'));
    onTestFinished(disk.remove);
    const file = join(disk.mountPoint, 'flushed');
    writeFileSync(file, 'kept');
    disk.flush();
    disk.cutPower();
    expect(() => writeFileSync(join(disk.mountPoint, 'late'), 'lost')).toThrow('EIO');
    await disk.restart();
    expect(readFileSync(file, 'utf8')).toBe('kept');

    disk.remove();
    expect(existsSync(file)).toBe(false);
    expect(execFileSync('findmnt', { encoding: 'utf8' })).not.toContain(disk.mountPoint);
  });

  test('are refused on a folder that lies on any disk but its own', () => {
    // Should the guard fail, it is another image of this test that stops.
    const outer = new LoopDisk('ext4', join(scratch(), 'disk'));
    onTestFinished(outer.remove);
    const inner = new LoopDisk('ext4', join(outer.mountPoint, 'inner'));
    onTestFinished(inner.remove);
    inner.unmount();
    expect(() => inner.cutPower()).toThrow('own loop device');
  });

  test.each(isLong ? FILE_SYSTEMS : ['ext4'])(
    'of the computer and the phone lose nothing on %s, and settle',
    async (fileSystem) => {
      const options = { count: 5, seed: 1, fileSystems: [fileSystem] };
      const { counted } = await drill(await rigForTest({ javaMs: 100 }), options);
      expect(new Set(counted.map(({ interruption }) => interruption)).size).toBe(3);
      expect(new Set(counted.map(({ task }) => task)).size).toBe(5);
    },
    600_000,
  );

  test('find a loss once the library does not flush', async () => {
    const env = { NODE_OPTIONS: `--import=${import.meta.resolve('./without-library-flushes.ts')}` };
    await expect(
      drill(await rigForTest({ javaMs: 100 }), { count: 10, seed: 1, fileSystems: ['ext4'], env }),
    ).rejects.toThrow(/bytes of \S+ are missing or altered|no longer has|is lost|is not pinned/);
  }, 600_000);
});
