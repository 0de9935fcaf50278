import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { smallPhoto, testCli } from '../cli/fixtures.ts';
import { MTIME } from '../library/steps.ts';
import { sha256, writeAt } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { accountOn, SERVERS } from './accounts.ts';

test('ALBUMEN_LIBRARY and ALBUMEN_TOKEN make Immich the library, and the advice fits it', async () => {
  const account = await accountOn(SERVERS[0], []);
  const folder = scratch();
  const photo = await smallPhoto(1);
  writeAt(folder, 'Camera/Ёж "1".jpg', photo, MTIME);
  writeAt(folder, 'Camera/old.jfif', await smallPhoto(2), MTIME);
  await account.upload('unseen.jpg', 'from another phone');
  const env = { ALBUMEN_LIBRARY: `${account.url}/photos`, ALBUMEN_TOKEN: account.key };
  const cli = await testCli({ folder, env });

  await cli.text('link', 'Camera');
  expect(await cli.run('apply')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('not take .jfif'),
  });
  const asset = await account.holding(photo);
  expect(asset.originalFileName).toBe('Ёж "1".jpg');
  const photos = await cli.json('photos');
  expect(photos).toMatchObject([
    { album: 'Camera', sha256: sha256(photo) },
    { name: 'unseen.jpg', sha256: null },
  ]);
  expect(await cli.json('versions', photos[1].id)).toMatchObject([{ sha256: null }]);

  await account.rewrite(asset.id, () => null);
  const { stderr } = await cli.run('verify');
  expect(stderr).toMatch(/damaged\. Immich takes no second copy/);
  expect(stderr).not.toContain('--mend');
  expect(JSON.parse((await cli.run('status', '--json')).stdout).problems).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ kind: 'damaged', nextStep: expect.stringContaining('server’s backup') }),
      expect.objectContaining({ kind: 'quarantine', count: 1 }),
    ]),
  );

  expect(
    await (await testCli({ folder, env: { ...env, ALBUMEN_TOKEN: 'wrong' } })).run('plan'),
  ).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/wrong or revoked\.\s+Make a key in Immich.*ALBUMEN_TOKEN to it\.\n$/),
  });
  const { host } = new URL(account.url);
  expect(
    await (await testCli({ folder, env: { ...env, ALBUMEN_LIBRARY: host } })).run('photos'),
  ).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`as in http://${host}.`),
  });
  expect(readdirSync('.')).not.toContain(host);
});
