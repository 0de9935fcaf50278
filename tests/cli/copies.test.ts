import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { originalsOf } from '../library/disk.ts';
import { expectRefusal } from '../support/cli.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { hasOtherDisk, otherDisk } from '../support/other-disk.ts';
import { backedUpFolder } from './fixtures.ts';

test.skipIf(!hasOtherDisk)(
  'a copy is added, goes away and holds up freeing, catches up, and is removed',
  async () => {
    const original = await samplePhoto({
      seed: 1,
      width: 1600,
      height: 1200,
      takenAt: '2020-01-02T03:04:05',
    });
    const { cli, phone } = await backedUpFolder({ 'a.jpg': original });
    const disk = otherDisk();
    onTestFinished(disk[Symbol.dispose]);
    const [near, far] = [join(cli.dir, 'copy'), join(disk.path, 'copy')];
    expect(await cli.text('copies', 'add', near)).toContain(
      'On the same disk as the library: does not count.',
    );
    expect(await cli.json('copies', 'add', far)).toMatchObject({ copied: 1, complete: true, counts: true });
    expectRefusal(await cli.run('copies', 'add', 'http://127.0.0.1:1'), 'ALBUMEN_COPY_TOKEN');
    await cli.text('settings', 'copiesBeforeFreeing', '2');

    rmSync(originalsOf(near)[0]);
    renameSync(far, `${far}-away`);
    mkdirSync(far);
    expect(await cli.text('copies', 'list')).toMatch(
      /copy: incomplete\n {2}Lacks 1 of 1 file.*copy: away\n/s,
    );
    const offload = await cli.run('offload', CAMERA);
    expect(offload).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`${far} is away. Plug in its disk`),
    });
    expect(phone.hash('a.jpg')).toBe(sha256(original));
    expect((await cli.run('copies', 'update')).code).toBe(1);
    expect([originalsOf(near).length, readdirSync(far)]).toEqual([1, []]);

    renameSync(`${far}-away`, far);
    expect(await cli.text('offload', CAMERA, '--dry-run')).toContain(`each first copied to ${far}`);
    expect((await cli.run('copies', 'remove', far)).stderr).toContain(
      'albumen settings copiesBeforeFreeing 1',
    );
  },
);
