import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { samplePhoto } from '../../scripts/samples/photo.ts';
import { linkedFolder, testCli } from '../cli/fixtures.ts';
import { originalsOf } from '../library/disk.ts';
import { add } from '../library/steps.ts';
import { expectRefusal } from '../support/cli.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { startServeProcess } from '../support/server-process.ts';
import { folderSite, serve } from './stage.ts';

async function serveProcess(env: NodeJS.ProcessEnv, ...flags: string[]) {
  const server = await startServeProcess(env, ...flags);
  onTestFinished(async () => void (await server.stop('SIGKILL')));
  return server;
}

test('a library that is then served over HTTPS gives the original back for a preview made before', async () => {
  const original = await samplePhoto({ seed: 1, width: 3000, height: 2000 });
  const { cli, phone } = await linkedFolder({ 'a.jpg': original });
  await cli.text('link', CAMERA, '--mode', 'move', '--keep-days', '0');
  await cli.text('apply');
  expect(phone.hash('a.jpg')).not.toBe(sha256(original));

  await cli.text('server', 'user', 'add', 'admin');
  await cli.text('server', 'member', 'set', 'admin', 'owner');
  const token = (await cli.text('server', 'token', 'add', 'admin', 'laptop')).trim();
  const [cert, key] = [join(cli.dir, 'cert.pem'), join(cli.dir, 'key.pem')];
  const selfSigned =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=nas -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...selfSigned.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const server = await serveProcess(cli.env, '--tls-cert', cert, '--tls-key', key);
  expect(server.url).toMatch(/^https:\/\/127\.0\.0\.1:/);

  Object.assign(cli.env, { ALBUMEN_LIBRARY: server.url, ALBUMEN_TOKEN: token });
  expectRefusal(await cli.run('photos'), 'NODE_EXTRA_CA_CERTS');
  Object.assign(cli.env, { NODE_EXTRA_CA_CERTS: cert });
  await cli.text('restore', CAMERA);
  expect(phone.hash('a.jpg')).toBe(sha256(original));

  const { code, stderr } = await server.stop();
  const log = stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(log).toContainEqual(
    expect.objectContaining({ route: 'content', status: 200, user: 'admin', device: 'laptop' }),
  );
  expect([code, stderr.includes(token)]).toEqual([0, false]);
});

test('told to stop, it first answers the upload that is under way', async () => {
  const site = await folderSite();
  const { owner, objects } = await serve(site);
  const server = await serveProcess(site.env);
  expect(await (await fetch(`${server.url}/healthz`)).json()).toEqual({ status: 'ok' });
  const headers = {
    authorization: `Bearer ${owner.token}`,
    'content-type': 'application/octet-stream',
    expect: '100-continue',
  };
  const upload = request(`${server.url}/api/blocks/${sha256('block')}`, { method: 'PUT', headers });
  await once(upload, 'continue');
  const stopped = server.stop();
  await expect.poll(() => server.output.stderr, { timeout: 60_000 }).toContain('stopping');
  const [response] = await once(upload.end('block'), 'response');
  expect([response.resume().statusCode, (await stopped).code, (await objects()).length]).toEqual([200, 0, 1]);
});

test('a running server is backed up, scrubbed and mended, and a restore with a block missing exits with 1', async () => {
  const site = await folderSite();
  const { open, damage, owner } = await serve(site);
  const [cli, backup] = [await testCli({ env: site.env }), scratch()];
  const photo = await add(await open(), 'one');
  expect(await cli.text('server', 'backup', backup)).toContain('The backup is complete: 1 version sound');
  await damage(photo.versionId, 'altered');
  expect(await cli.run('server', 'scrub')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Camera/a.jpg'),
  });
  expect(await cli.json('server', 'restore', backup)).toMatchObject({ ok: true, copied: 1 });
  expect(await cli.json('server', 'cleanup')).toMatchObject({ commits: 1, failedChecks: 0 });

  rmSync(originalsOf(backup)[0]);
  const failed = await cli.run('server', 'restore', backup, '--data', scratch());
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAILED[\s\S]*a\.jpg.*missing/) });
  await cli.text('server', 'token', 'revoke', owner.id);
  await expect(open()).rejects.toThrow('revoked');
});

test('settings that cannot work are refused, and make no library', async () => {
  const cli = await testCli();
  const absent = join(cli.dir, 'absent');
  expectRefusal(await cli.run('server', 'backup', scratch(), '--data', absent), 'holds no library');
  expectRefusal(await cli.run('serve', '--s3-bucket', 'photos'), 'ALBUMEN_S3_ACCESS_KEY');
  expectRefusal(
    await cli.run('serve', '--tls-cert', absent, '--tls-key', absent),
    'certificate cannot be used',
  );
  expect([existsSync(absent), existsSync(cli.library)]).toEqual([false, false]);
  const { port } = new URL((await serve(await folderSite())).url);
  expectRefusal(await cli.run('serve', '--port', port), 'cannot listen');
});
