import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { machine, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { CreateBucketCommand } from '@aws-sdk/client-s3';
import pRetry from 'p-retry';
import pg from 'pg';
import { tie } from '../../scripts/setup/child.mjs';
import { pooler, storagePrograms } from '../../scripts/setup/storage.mjs';
import { type BucketOptions, openBucket } from '../../src/store/s3/bucket.ts';
import { isQuick } from './extent.ts';
import { freePort } from './ports.ts';

/** With CI set there is never a reason to skip, so what is missing fails. */
export const servicesSkipReason =
  (isQuick && 'the quick tests do without them') ||
  (!process.env.CI && !existsSync(storagePrograms) && 'run "node scripts/setup.mjs storage" first');

export interface Installation {
  databaseUrl: string;
  bucket: BucketOptions;
}

const RETRYING = { retries: 600, factor: 1, minTimeout: 100 };

function unprivileged() {
  if (process.getuid() !== 0) return undefined;
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
  return { uid, gid };
}

function launch(program: string, args: string[], options: object, signal: NodeJS.Signals, folder: string) {
  const child: ChildProcess = spawn(resolve(storagePrograms, program), args, {
    stdio: 'ignore',
    cwd: folder,
    ...options,
  });
  tie(child, signal.slice(3));
  const ended = once(child, 'exit');
  return async () => {
    child.kill(signal);
    await ended;
    rmSync(folder, { recursive: true, force: true });
  };
}

async function startPostgres(password: string, durable: boolean) {
  const folder = mkdtempSync(join(tmpdir(), 'albumen-postgres-'));
  const user = unprivileged();
  if (user) chownSync(folder, user.uid, user.gid);
  const [data, secret] = [join(folder, 'data'), join(folder, 'password')];
  writeFileSync(secret, password);
  const initial = [
    '-D',
    data,
    '-U',
    'albumen',
    '--pwfile',
    secret,
    '-A',
    'password',
    '-E',
    'UTF8',
    '--no-locale',
    '--no-sync',
  ];
  await promisify(execFile)(join(storagePrograms, 'initdb'), initial, { cwd: folder, ...user });
  const port = await freePort();
  const args = ['-D', data, '-h', '127.0.0.1', '-p', String(port), '-k', '', ...(durable ? [] : ['-F'])];
  const stop = launch('postgres', args, user, 'SIGQUIT', folder);
  const url = `postgres://albumen:${password}@127.0.0.1:${port}/postgres`;
  const admin = new pg.Pool({ connectionString: url, max: 1 }).on('error', () => {});
  await pRetry(() => admin.query('select 1'), RETRYING);
  return { url, admin, stop: () => admin.end().then(stop) };
}

export const poolerSkipReason = !process.env.CI && !existsSync(pooler) && 'PgBouncer needs root on Debian 12';

/** A real PgBouncer on loopback, which shares `size` connections to the installation's database. */
export async function startPooler(databaseUrl: string, mode: 'session' | 'transaction', size: number) {
  const folder = mkdtempSync(join(tmpdir(), 'albumen-pgbouncer-'));
  const user = unprivileged();
  if (user) chownSync(folder, user.uid, user.gid);
  const { port: behind, username, password, searchParams } = new URL(databaseUrl);
  const schema = searchParams.get('application_name');
  const port = await freePort();
  writeFileSync(join(folder, 'users'), `"${username}" "${password}"\n`);
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    `[databases]
albumen = host=127.0.0.1 port=${behind} dbname=postgres connect_query='set search_path = ${schema}'
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_file = users
pool_mode = ${mode}
default_pool_size = ${size}
; The default would also undo the search path, which only tests need.
server_reset_query = deallocate all
`,
  );
  const env = { LD_LIBRARY_PATH: join(pooler, `usr/lib/${machine()}-linux-gnu`) };
  const program = join(pooler, 'usr/sbin/pgbouncer');
  const stop = launch(program, ['pgbouncer.ini'], { ...user, env }, 'SIGKILL', folder);
  const url = `postgres://${username}:${password}@127.0.0.1:${port}/albumen`;
  const probe = new pg.Pool({ connectionString: url });
  await pRetry(() => probe.query('select 1'), RETRYING).finally(() => probe.end());
  return { url, stop };
}

export async function startMinio(secretAccessKey: string) {
  const folder = mkdtempSync(join(tmpdir(), 'albumen-minio-'));
  const address = `127.0.0.1:${await freePort()}`;
  const env = {
    HOME: folder,
    PATH: process.env.PATH,
    MINIO_ROOT_USER: 'albumen',
    MINIO_ROOT_PASSWORD: secretAccessKey,
    MINIO_UPDATE: 'off',
    MINIO_BROWSER: 'off',
  };
  const stop = launch(
    'minio',
    ['server', '--quiet', '--address', address, join(folder, 'data')],
    { env },
    'SIGKILL',
    folder,
  );
  const access = {
    endpoint: `http://${address}`,
    region: 'us-east-1',
    accessKeyId: 'albumen',
    secretAccessKey,
  };
  const { client } = openBucket({ ...access, name: '' });
  await pRetry(() => client.send(new CreateBucketCommand({ Bucket: 'first' })), RETRYING);
  return { access, client, stop: () => stop().then(() => client.destroy()) };
}

export type Services = Awaited<ReturnType<typeof startServices>>;

/** Real PostgreSQL and MinIO, on loopback. PostgreSQL flushes only if `durable`. */
export async function startServices({ durable = false } = {}) {
  const secret = randomBytes(16).toString('hex');
  const [postgres, minio] = await Promise.all([startPostgres(secret, durable), startMinio(secret)]);
  let count = 0;
  return {
    admin: postgres.admin,
    s3: minio.client,
    /** An empty schema and an empty bucket. */
    async newInstallation(): Promise<Installation> {
      const name = `albumen${++count}`;
      await postgres.admin.query(`create schema ${name}`);
      await minio.client.send(new CreateBucketCommand({ Bucket: name }));
      const options = encodeURIComponent(`-c search_path=${name}`);
      return {
        databaseUrl: `${postgres.url}?options=${options}&application_name=${name}`,
        bucket: { ...minio.access, name },
      };
    },
    stop: () => Promise.all([postgres.stop(), minio.stop()]),
  };
}

/** What tells `albumen serve` and `albumen server` to use it. */
export function environmentOf({ databaseUrl, bucket }: Installation) {
  return {
    ALBUMEN_DATABASE_URL: databaseUrl,
    ALBUMEN_S3_ENDPOINT: bucket.endpoint,
    ALBUMEN_S3_BUCKET: bucket.name,
    ALBUMEN_S3_ACCESS_KEY: bucket.accessKeyId,
    ALBUMEN_S3_SECRET_KEY: bucket.secretAccessKey,
  };
}
