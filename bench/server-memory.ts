// The peak memory of `albumen serve` under requests that are malformed, stalled or simply many.

import { hash, randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { realSources as sources } from '../src/common/sources.ts';
import { openRemoteLibrary } from '../src/main/library/remote/remote-library.ts';
import { addWorkspace } from '../src/server/access/accounts.ts';
import { openFolder } from '../src/store/disk/folder-storage.ts';
import { openBucketStorage } from '../src/store/s3/bucket-storage.ts';
import type { Storage } from '../src/store/storage.ts';
import { asPhoto, commitOf, send } from '../tests/library/steps.ts';
import { admit } from '../tests/support/server.ts';
import { startServeProcess } from '../tests/support/server-process.ts';
import { environmentOf, startServices } from '../tests/support/server-services.ts';
import { stalledDownload, stalledUpload } from '../tests/support/stalled-clients.ts';
import { peakMemory } from './support/measure.ts';

const CAP_MB = 512;
/** So many stall, and as many others do real work. */
const DEVICES = 4;
const MIB = 1024 ** 2;
const STALL_MS = 5000;

interface Target {
  url: string;
  tokens: string[];
  /** Of a file of 32 MiB. */
  versionId: string;
}

const folder = mkdtempSync(join(tmpdir(), 'albumen-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

async function post({ url, tokens }: Target, path: string, body: string): Promise<void> {
  const headers = { authorization: `Bearer ${tokens[0]}`, 'content-type': 'application/json' };
  const response = await fetch(url + path, { method: 'POST', headers, body });
  const answer = await response.text();
  if (![202, 400, 413, 503].includes(response.status)) throw new Error(`${path} answered ${answer}`);
}

async function stall(clients: { socket: { destroy(): void } }[]): Promise<void> {
  await setTimeout(STALL_MS);
  for (const { socket } of clients) socket.destroy();
}

/** Uploads files at once, and reads each back. Resolves with their versions. */
async function roundTrip(url: string, token: string, files: number, size: number): Promise<string[]> {
  const stateDir = mkdtempSync(join(folder, 'client-'));
  const library = await openRemoteLibrary({ url, token, expectedId: null, stateDir });
  const one = async (): Promise<string> => {
    const bytes = randomBytes(size);
    const { versionId } = await send(library, bytes, commitOf(asPhoto()));
    const read = Buffer.concat(await Array.fromAsync(library.read(versionId)));
    if (hash('sha256', read) !== hash('sha256', bytes)) throw new Error('A file came back altered.');
    return versionId;
  };
  return Promise.all(times(files, one)).finally(() => library.close());
}

const LOADS: Record<string, (target: Target) => Promise<unknown>> = {
  'No requests': () => setTimeout(500),
  'A JSON string of 4 MiB': (target) =>
    post(target, '/api/blocks/missing', JSON.stringify('x'.repeat(4 * MIB))),
  '40 commits with long, malformed lists': (target) =>
    Promise.all(
      times(40, (index) =>
        post(target, '/api/commits', JSON.stringify({ blocks: Array(index % 2 ? 80_000 : MIB).fill('') })),
      ),
    ),
  '250 uploads stalled one byte short': ({ url, tokens }) =>
    stall(times(250, () => stalledUpload(url, tokens[0]))),
  '250 stalled uploads and 250 unread downloads': ({ url, tokens, versionId }) =>
    stall([
      ...times(250, (index) => stalledUpload(url, tokens[index % DEVICES])),
      ...times(250, (index) => stalledDownload(url, tokens[index % DEVICES], versionId)),
    ]),
  '32 files of 24 MiB at once, up and down': ({ url, tokens }) =>
    Promise.all(tokens.slice(DEVICES).map((token) => roundTrip(url, token, 32 / DEVICES, 24 * MIB))),
};
const SINGLE_LOADS = Object.values(LOADS);
LOADS['All of these together'] = (target) => Promise.all(SINGLE_LOADS.map((load) => load(target)));

/** Megabytes for each load, each on a new process. */
async function measure(storage: Storage, env: NodeJS.ProcessEnv): Promise<number[]> {
  const tokens: string[] = [];
  while (tokens.length < 2 * DEVICES) tokens.push((await admit(storage, 'owner')).token);
  await storage.close();
  const serving = async <T>(use: (url: string, pid: number) => Promise<T>): Promise<T> => {
    const server = await startServeProcess(env, '--log-level', 'error');
    return use(server.url, server.child.pid).finally(() => server.stop('SIGKILL'));
  };
  const [versionId] = await serving((url) => roundTrip(url, tokens[0], 1, 32 * MIB));
  const peaks: number[] = [];
  for (const load of Object.values(LOADS)) {
    const loaded = (url: string): Promise<void> =>
      load({ url, tokens, versionId }).then(() => setTimeout(100));
    peaks.push(await serving((url, pid) => peakMemory(pid, loaded(url))));
  }
  return peaks;
}

const data = join(folder, 'data');
const onDisk = await measure(await openFolder(data, { expectedId: null, sources }), { ALBUMEN_DATA: data });
const services = await startServices();
try {
  const installation = await services.newInstallation();
  const storage = await openBucketStorage({ ...installation, sources });
  await addWorkspace(storage, 'library', null);
  const inBucket = await measure(storage, environmentOf(installation));
  console.log('| Load | SQLite and disk | PostgreSQL and S3 |\n|---|--:|--:|');
  for (const [index, name] of Object.keys(LOADS).entries())
    console.log(`| ${name} | ${onDisk[index].toFixed(0)} MB | ${inBucket[index].toFixed(0)} MB |`);
  if (Math.max(...onDisk, ...inBucket) > CAP_MB) process.exitCode = 1;
} finally {
  await services.stop();
}
process.exit();
