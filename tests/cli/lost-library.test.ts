import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { bucketSites, type CopySite, folderSite, serverSite } from '../copies/sites.ts';
import { openAt } from '../library/disk.ts';
import { add } from '../library/steps.ts';
import type { Cli } from '../support/cli.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { servicesSkipReason } from '../support/server-services.ts';
import { linkedFolder, testCli } from './fixtures.ts';

const original = await samplePhoto({ seed: 1, takenAt: '2020-01-02T03:04:05' });

/** Frees a photo's space, copies the library, and loses the computer. `fresh` readies a new one. */
async function expectRestoreFrom(
  site: CopySite,
  env: NodeJS.ProcessEnv,
  prepare?: (fresh: Cli) => Promise<unknown>,
) {
  const { cli, phone } = await linkedFolder({ 'a.jpg': original });
  await cli.text('settings', 'previewEdge', '640');
  await cli.text('apply');
  await cli.text('offload', `${CAMERA}/a.jpg`);
  expect(phone.hash('a.jpg')).not.toBe(sha256(original));
  const { location, token, env: settings } = site.address;
  Object.assign(cli.env, settings, { ALBUMEN_COPY_TOKEN: await token?.() });
  expect(await cli.json('copies', 'add', location)).toMatchObject({ copied: 1, failed: [] });
  rmSync(cli.dir, { recursive: true });

  const fresh = await testCli({ folder: phone.folder, env });
  await prepare?.(fresh);
  await fresh.text('link', CAMERA);
  await fresh.text('restore', CAMERA);
  expect(phone.hash('a.jpg')).toBe(sha256(original));
  expect(await fresh.json('apply')).toMatchObject({ total: 0 });
}

describe('with the library and the home lost, previews are restored', () => {
  test('from a copy in a folder', async () => {
    const site = await folderSite();
    await expectRestoreFrom(site, {}, (fresh) => fresh.text('server', 'restore', site.address.location));
  });

  test('from a copy in a folder that is used as the library', async () => {
    const site = await folderSite();
    await expectRestoreFrom(site, { ALBUMEN_LIBRARY: site.address.location });
  });

  test('from a copy on a server', async () => {
    const site = await serverSite();
    await expectRestoreFrom(site, { ALBUMEN_LIBRARY: site.server.url, ALBUMEN_TOKEN: site.server.token });
  });

  describe.skipIf(servicesSkipReason)('with MinIO', () => {
    const newSite = bucketSites();
    test('from a copy in a bucket', async () => {
      const site = await newSite();
      const { location, env } = site.address;
      await expectRestoreFrom(site, env, (fresh) => fresh.text('server', 'restore', location));
    });
  });
});

test('a backup whose disk is unmounted is not begun again in the empty mount point, unless asked', async () => {
  const [cli, disk] = [await testCli(), join(scratch(), 'disk')];
  const backup = join(disk, 'backup');
  await add(await openAt(cli.library), 'one');
  await cli.text('server', 'backup', backup);
  renameSync(disk, `${disk}-unmounted`);
  mkdirSync(disk);
  expect(await cli.run('server', 'backup', backup)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/is missing\. Connect or mount its disk.*--new/),
  });
  expect(readdirSync(disk)).toEqual([]);
  expect(await cli.json('server', 'backup', backup, '--new')).toMatchObject({ ok: true, copied: 1 });
  expect(existsSync(join(backup, 'Albums', 'Camera', 'a.jpg'))).toBe(true);
});
