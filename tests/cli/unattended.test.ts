import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/common/package-path.ts';
import { adbAnswering } from '../phone/adb-stand-in.ts';
import { expectRefusal, start } from '../support/cli.ts';
import { onlyWithoutWindow } from '../support/command-window.ts';
import { CAMERA, LONG_AGO, writeAt } from '../support/files.ts';
import { describeOnRig, rigForTest } from '../support/on-rig.ts';
import { scratch } from '../support/scratch.ts';
import { smallPhoto, testCli } from './fixtures.ts';

describeOnRig('unattended', () => {
  test('the manual’s nightly job connects over Wi-Fi, backs up every phone, and ends with the verdict', async () => {
    const [rig, card] = [await rigForTest(), scratch()];
    rig.put(`${CAMERA}/a.jpg`, await smallPhoto(1), LONG_AGO);
    writeAt(card, `${CAMERA}/b.jpg`, await smallPhoto(2), LONG_AGO);
    const cli = await testCli({ env: { ...rig.env, ANDROID_SERIAL: undefined } });
    await cli.text('link', CAMERA);
    await cli.text('--folder', card, 'link', CAMERA);
    await rig.adb('disconnect', rig.address);

    const manual = readFileSync(packagePath('docs/guide/automatic.md'), 'utf8');
    const [recipe] = /#!\/bin\/sh\n[^`]*/.exec(manual);
    const bin = join(cli.dir, 'bin');
    mkdirSync(bin);
    writeFileSync(join(bin, 'albumen'), `#!/bin/sh\nexec '${cli.words().join("' '")}' "$@"\n`, {
      mode: 0o755,
    });
    const env = { ...cli.env, PATH: bin + delimiter + cli.env.PATH };
    const nightly = (...addresses) => start('sh', ['-c', recipe, 'nightly', ...addresses], env).ended;

    expect(await nightly(rig.address)).toMatchObject({ code: 0 });
    expect((await cli.json('photos')).map(({ name }) => name)).toEqual(['a.jpg', 'b.jpg']);
    rig.put('Download/c.jpg', await smallPhoto(3), LONG_AGO);
    expect(await nightly()).toMatchObject({ code: 1, stdout: expect.stringContaining('Not safe yet') });
  });
});

onlyWithoutWindow('they use nothing of the window’s', () => {
  test('--all-phones goes on past a phone that fails', async () => {
    const [first, second] = [scratch(), scratch()];
    const cli = await testCli();
    for (const folder of [first, second]) {
      writeAt(folder, `${CAMERA}/a.jpg`, folder, LONG_AGO);
      await cli.text('--folder', folder, 'link', CAMERA);
    }
    expectRefusal(await cli.run('apply', '--all-phones', CAMERA), 'about one phone');
    writeFileSync(cli.library, 'not a folder');
    const { code, stdout } = await cli.run('apply', '--all-phones', '--json');
    const failure = { run: null, problem: expect.stringContaining(cli.library) };
    expect([code, JSON.parse(stdout)]).toMatchObject([1, [failure, failure]]);
  });

  test('pairing gives adb the address and the code', async () => {
    const { port, requests } = await adbAnswering('Successfully paired to 127.0.0.1:37099 [guid=adb-1]');
    const cli = await testCli({ env: { ANDROID_ADB_SERVER_PORT: String(port) } });
    expect(await cli.text('phones', 'pair', '127.0.0.1:37099', '012345')).toContain('phones connect');
    expect(requests).toEqual(['host:pair:012345:127.0.0.1:37099']);
  });

  test('starting at login is an autostart entry, which the desktop can turn off too', async () => {
    const config = scratch();
    const cli = await testCli({ env: { XDG_CONFIG_HOME: config, ALBUMEN_HOME: join(config, '100% $a"b') } });
    expect(await cli.json('settings', 'startAtLogin', 'on')).toEqual({ startAtLogin: true });
    const file = join(config, 'autostart/albumen.desktop');
    const entry = readFileSync(file, 'utf8');
    expect(entry).toContain(String.raw`/100%% \\$a\\"b" "${process.execPath}" "${cli.words()[1]}"`);
    writeFileSync(file, `${entry}Hidden=true\n`);
    expect(await cli.json('settings', 'startAtLogin')).toEqual({ startAtLogin: false });
    await cli.text('settings', 'startAtLogin', 'off');
    expect(() => readFileSync(file)).toThrow('ENOENT');
  });
});
