import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { CAMERA, hashesIn, LONG_AGO, sha256 } from '../support/files.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { testCli } from './fixtures.ts';

describeOnRig('on the real adbd,', () => {
  test('a phone that fails its test is backed up but not freed, and the doctor’s report names nobody', async () => {
    const rig = await rigForTest({ plain: true, props: { 'ro.build.fingerprint': 'maker/eng.ada' } });
    const original = await samplePhoto({ seed: 1, width: 1200, height: 900 });
    rig.put(`${CAMERA}/a.jpg`, original, LONG_AGO);
    const cli = await testCli({ env: rig.env });
    await cli.text('settings', 'previewEdge', '640');
    await cli.text('link', CAMERA, '--mode', 'move', '--keep-days', '0');
    await cli.text('phones', 'rename', 'Ada’s phone');
    expect.soft((await cli.run('offload', CAMERA, '--dry-run')).stderr).toContain('first tests the phone');

    // It leaves half of the file under the new name.
    rig.setTool('mv', 'head -c 100 "$2" >"$3" && rm "$2"');
    const refused = await cli.run('apply');
    expect.soft(refused).toMatchObject({ code: 1, stdout: expect.stringContaining('failed its test') });
    expect(hashesIn(rig.hostPath(CAMERA))).toEqual({ 'a.jpg': sha256(original) });

    const broken = await cli.run('doctor');
    expect(broken).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAILED +Rename/) });
    expect(broken.stdout).toContain('Rig Phone');
    for (const name of [/ada/i, rig.serial, cli.dir, 'a.jpg']) expect(broken.stdout).not.toMatch(name);

    rig.setTool('mv', null);
    expect(await cli.json('apply')).toMatchObject({ outcomes: { freed: { count: 1 } } });
    expect(await cli.json('doctor')).toMatchObject({ passed: true, phone: { sdk: 35 } });
    expect(readdirSync(rig.storage)).toEqual(['DCIM']);
  });
});
