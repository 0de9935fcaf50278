import { strictEqual } from 'node:assert';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { PutBucketPolicyCommand } from '@aws-sdk/client-s3';
import { program } from 'commander';
import { realSources as sources } from '../src/common/sources.ts';
import { openFolder } from '../src/store/disk/folder-storage.ts';
import { openBucketStorage } from '../src/store/s3/bucket-storage.ts';
import type { Storage } from '../src/store/storage.ts';
import { startServeProcess } from '../tests/support/server-process.ts';
import {
  environmentOf,
  type Services,
  servicesSkipReason,
  startServices,
} from '../tests/support/server-services.ts';
import {
  atRate,
  CLIENTS,
  committer,
  FILE_SIZE,
  flatOut,
  loadUsers,
  putter,
  type Result,
} from './server-load.ts';
import { sync } from './support/measure.ts';

/** 10,000 users with 20 edits a day each, in a burst of 50 times the average. */
const BURST = 116;

program
  .name('npm run bench:server --')
  .description('Measures durable commits to `albumen serve` on both storages, beside MinIO in the same run.')
  .option('--users <count>', 'each has a workspace and two devices', Number, 10_000)
  .option('--seconds <count>', 'how long each load lasts', Number, 20)
  .parse();
const { users, seconds } = program.opts();
if (!(Number.isInteger(users) && users > 0 && seconds > 0)) program.error('Give numbers above 0.');
if (servicesSkipReason) program.error(`The benchmark cannot run here: ${servicesSkipReason}.`);
const warmUp = seconds / 5;

async function minio({ s3, newInstallation }: Services): Promise<Result> {
  const { name, endpoint } = (await newInstallation()).bucket;
  const Statement = [
    { Effect: 'Allow', Principal: '*', Action: 's3:PutObject', Resource: `arn:aws:s3:::${name}/*` },
  ];
  await s3.send(
    new PutBucketPolicyCommand({
      Bucket: name,
      Policy: JSON.stringify({ Version: '2012-10-17', Statement }),
    }),
  );
  const store = putter(endpoint, name);
  await flatOut(store, warmUp);
  await sync();
  const result = await flatOut(store, seconds);
  if (result.errors.length > 0) throw result.errors[0];
  return result;
}

async function albumen(
  name: string,
  storage: Storage,
  env: NodeJS.ProcessEnv,
  baseline: Result,
): Promise<string> {
  console.error(`Measuring ${name}…`);
  const tokens = await loadUsers(storage, users);
  const server = await startServeProcess({ UV_THREADPOOL_SIZE: '16', ...env });
  process.on('exit', () => server.child.kill('SIGKILL'));
  const store = committer(server.url, tokens);
  const warm = await flatOut(store, warmUp);
  await sync();
  const steady = await atRate(store, BURST, seconds);
  const ceiling = await flatOut(store, seconds);

  // Killed rather than stopped: what was acknowledged has to be there all the same.
  await server.stop('SIGKILL');
  const { count } = await storage.database.get<{ count: number }>('select count(*) as count from versions');
  await storage.close();
  const errors = [warm, steady, ceiling].flatMap((result) => result.errors);
  if (errors.length === 0) strictEqual(count, warm.stored + steady.stored + ceiling.stored);
  else {
    console.error(errors[0]);
    process.exitCode = 1;
  }
  const rate = ({ perSecond, p99 }: Result): string => `${perSecond.toFixed(0)}/s | ${p99.toFixed(0)} ms`;
  const ratio = (ceiling.perSecond / baseline.perSecond).toFixed(2);
  return `| ${name} | ${rate(steady)} | ${rate(ceiling)} | ${ratio}× | ${errors.length} |`;
}

const folder = mkdtempSync(join(tmpdir(), 'albumen-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const services = await startServices({ durable: true });
try {
  console.error('Measuring MinIO…');
  const baseline = await minio(services);
  const installation = await services.newInstallation();
  const lines = [
    `| Storage | Offered ${BURST}/s | p99 | Ceiling | p99 | Ceiling ÷ MinIO's | Errors |`,
    '|---|--:|--:|--:|--:|--:|--:|',
    await albumen(
      'SQLite and disk',
      await openFolder(folder, { expectedId: null, sources }),
      { ALBUMEN_DATA: folder },
      baseline,
    ),
    await albumen(
      'PostgreSQL and S3',
      await openBucketStorage({ ...installation, sources }),
      environmentOf(installation),
      baseline,
    ),
    `| MinIO alone | | | ${baseline.perSecond.toFixed(0)}/s | ${baseline.p99.toFixed(0)} ms | | 0 |`,
    '',
    `${users.toLocaleString('en')} users with two devices each, files of ${FILE_SIZE / 1024} KiB, ${seconds} s a load, ` +
      `${CLIENTS} clients for a ceiling. One server process, sharing ${availableParallelism()} cores of ` +
      `${cpus()[0]?.model} with the clients, PostgreSQL and MinIO.`,
  ];
  console.log(lines.join('\n'));
} finally {
  await services.stop();
}
process.exit();
