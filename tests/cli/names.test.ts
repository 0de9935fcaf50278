import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { hashesIn, LONG_AGO } from '../support/files.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { scratch } from '../support/scratch.ts';
import { testCli } from './fixtures.ts';

const ALBUM = `Pictures/-Été '24 (copy 2) 写真 $HOME`;
const NAMES = [
  '-rf.jpg',
  'LOUD.JPEG',
  ' spaces around .jpg',
  'caf\u00e9 composed.jpg',
  'cafe\u0301 decomposed.jpg',
  'two\nlines\r.jpg',
  `$(echo x) \`y\` "it's" \\n %s.jpg`,
  '[a-z]*?.jpg',
  '<b>&amp;%u0041🙂.jpg',
  `${'й'.repeat(125)}.jpg`,
];

describeOnRig('odd names, in an ASCII locale', () => {
  test('are backed up, offloaded, restored and exported', async () => {
    const rig = await rigForTest({ plain: true });
    const photo = await samplePhoto({ seed: 1, width: 1000, height: 750 });
    for (const name of NAMES)
      rig.put(`${ALBUM}/${name}`, Buffer.concat([photo, Buffer.from(name)]), LONG_AGO);
    const before = hashesIn(rig.hostPath(ALBUM));
    const dir = join(scratch(), 'Café #1 100% 写真?');
    const places = { ALBUMEN_HOME: join(dir, 'home'), ALBUMEN_LIBRARY: join(dir, 'library') };
    const cli = await testCli({ env: { ...rig.env, ...places, LC_ALL: 'C' } });
    await cli.text('settings', 'previewEdge', '640');
    await cli.text('link', ALBUM, '--mode', 'move');

    expect((await cli.json('apply')).outcomes.freed.count).toBe(NAMES.length);
    await cli.text('restore', ...NAMES.map((name) => `${ALBUM}/${name}`));
    expect(hashesIn(rig.hostPath(ALBUM))).toEqual(before);
    expect((await cli.json('plan')).actions).toEqual([]);

    await cli.text('export', join(dir, 'export'));
    const [album] = readdirSync(join(dir, 'export'));
    expect(Object.values(hashesIn(join(dir, 'export', album))).sort()).toEqual(Object.values(before).sort());
  });
});
