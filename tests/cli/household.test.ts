import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { expectRefusal } from '../support/cli.ts';
import { CAMERA, hashesIn, hashesOf, LONG_AGO } from '../support/files.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { testCli } from './fixtures.ts';

const photo = (seed) => samplePhoto({ seed, width: 1200, height: 900, takenAt: '2020-01-02T03:04:05' });

describeOnRig('a household', () => {
  test('two people, a new phone and a new laptop end with every original back, and no pin left', async () => {
    const [a, b, c, d] = await Promise.all([1, 2, 3, 4].map(photo));
    const rig = await rigForTest();
    const laptop = await testCli({ env: rig.env });
    const camera = rig.hostPath(CAMERA);
    /** Another phone on the same cable. */
    async function plugIn(serial, files) {
      await rig.unplug();
      rmSync(rig.hostPath('DCIM'), { recursive: true, force: true });
      for (const [path, [bytes, mtime]] of Object.entries(files)) rig.put(`DCIM/${path}`, bytes, mtime);
      rig.setProps({ 'ro.serialno': serial });
      await rig.plug();
    }
    const bytesOf = (name) => readFileSync(join(camera, name));

    await plugIn('FIRST', { 'Camera/a.jpg': [a, LONG_AGO], 'Camera/b.jpg': [b, LONG_AGO] });
    await laptop.text('settings', 'previewEdge', '640');
    await laptop.text('link', CAMERA, '--mode', 'move');
    expect((await laptop.json('apply')).outcomes.freed.count).toBe(2);
    const [previewA, previewB] = ['a.jpg', 'b.jpg'].map(bytesOf);

    // The partner's phone has a namesake.
    await plugIn('SECOND', { 'Camera/a.jpg': [c, LONG_AGO] });
    await laptop.text('phones', 'rename', 'Partner');
    await laptop.text('link', CAMERA, '--own-albums', '--mode', 'move', '--keep-days', '7');
    await laptop.text('apply');
    const previewC = bytesOf('a.jpg');

    // The transfer resets every mtime, puts one preview in another folder, and misses the other.
    const today = Math.floor(Date.now() / 1000) - 60;
    await plugIn('THIRD', { 'Moved/a.jpg': [previewA, today], 'Camera/d.jpg': [d, today] });
    const [, { id: trashed }] = await laptop.json('photos');
    await laptop.text('trash', 'put', trashed);
    expectRefusal(
      await laptop.run('phones', 'replace', 'FIRST'),
      /1 preview did not come across.*lost when.*b\.jpg/s,
    );
    rig.put(`${CAMERA}/b.jpg`, previewB, today);
    await laptop.text('trash', 'restore', trashed);
    expect(await laptop.json('phones', 'replace', 'FIRST')).toMatchObject({ pinned: 2, missing: 0 });
    expect(await laptop.json('apply')).toMatchObject({
      outcomes: { freed: { count: 1 } },
      awaitingApproval: [],
    });

    // The laptop is lost with its library. The second copy has lost its database.
    const disk = join(laptop.dir, 'disk');
    await laptop.text('copies', 'add', disk);
    await laptop.closeWindow();
    rmSync(laptop.library, { recursive: true });
    for (const end of ['', '-wal', '-shm']) rmSync(join(disk, `.albumen/library.db${end}`), { force: true });
    const next = await testCli({ env: { ...rig.env, ALBUMEN_LIBRARY: disk } });
    await next.text('library', 'rebuild');
    expect((await next.run('plan')).stderr).toContain('albumen phones relink');
    expect((await next.json('phones', 'relink')).links).toMatchObject([{ path: CAMERA, mode: 'move' }]);
    await next.text('restore', '.');
    expect(hashesIn(rig.hostPath('DCIM'))).toEqual(
      hashesOf({ 'Moved/a.jpg': a, 'Camera/b.jpg': b, 'Camera/d.jpg': d }),
    );

    await plugIn('SECOND', { 'Camera/a.jpg': [previewC, LONG_AGO] });
    expect((await next.json('phones', 'relink')).links).toMatchObject([
      { libraryAlbum: 'Partner/Camera', keepDays: 7 },
    ]);
    await next.text('restore', '.');
    expect(hashesIn(camera)).toEqual(hashesOf({ 'a.jpg': c }));
    expect(await next.json('phones', 'known')).toMatchObject([
      { id: 'SECOND', name: 'Partner', previews: 0 },
      { id: 'THIRD', previews: 0 },
    ]);
    const places = (await next.json('photos')).map(({ album, name }) => `${album}/${name}`);
    expect(places).toEqual(['Camera/a.jpg', 'Camera/b.jpg', 'Camera/d.jpg', 'Partner/Camera/a.jpg']);
  }, 240_000);
});
