import { hash, randomBytes, randomInt, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import pMap from 'p-map';
import { Pool } from 'undici';
import { batches } from '../src/common/batches.ts';
import { hashToken } from '../src/server/access/grants.ts';
import { COMMIT_WITH_BYTES, TOKEN_PREFIX } from '../src/server/protocol/limits.ts';
import { PURGED_AT_ONCE } from '../src/store/core/purge.ts';
import type { Value } from '../src/store/sql/database.ts';
import type { Storage } from '../src/store/storage.ts';

export const FILE_SIZE = 16 * 1024;
export const CLIENTS = 64;

/** Stores one new file, and rejects unless the answer shows that it was stored. */
export type Store = () => Promise<void>;

export interface Result {
  perSecond: number;
  p99: number;
  stored: number;
  errors: unknown[];
}

/** Gives each user a workspace and two devices, and resolves with each user's tokens. */
export async function loadUsers(storage: Storage, count: number): Promise<string[][]> {
  const users = await pMap(
    Array(count).keys(),
    async (index) => {
      const name = `user${index}`;
      const { key } = await storage.addWorkspace({ id: randomUUID(), name, quota: null });
      return { name, key, tokens: [0, 1].map(() => TOKEN_PREFIX + randomBytes(32).toString('base64url')) };
    },
    { concurrency: CLIENTS },
  );
  for (const batch of batches(users, PURGED_AT_ONCE)) {
    await storage.database.write(null, async (sql) => {
      const insert = (into: string, rows: Value[][]): Promise<void> =>
        sql.run(`insert into ${into} values ${rows.map((row) => `(${row.map(() => '?')})`)}`, ...rows.flat());
      await insert(
        'users (name)',
        batch.map(({ name }) => [name]),
      );
      await insert(
        'members (user_name, workspace, role)',
        batch.map(({ name, key }) => [name, key, 'owner']),
      );
      await insert(
        'tokens (id, hash, user_name, workspace, device, created_at)',
        batch.flatMap(({ name, key, tokens }) =>
          tokens.map((token) => [randomUUID(), hashToken(token), name, key, 'device', 0]),
        ),
      );
    });
  }
  return users.map(({ tokens }) => tokens);
}

/** Commits from any user's either device: a new photo the first time, and a new version of it after that. */
export function committer(url: string, users: string[][]): Store {
  const pool = new Pool(url);
  const destinations = new Map<number, object>();
  const newPhoto = {
    kind: 'photo',
    album: 'Camera',
    name: 'a.jpg',
    taken_at: '2026-01-01T00:00:00',
    taken_offset: null,
  };
  return async () => {
    const [user, bytes] = [randomInt(users.length), randomBytes(FILE_SIZE)];
    const sha256 = hash('sha256', bytes);
    const commit = {
      operation_id: randomUUID(),
      destination: destinations.get(user) ?? newPhoto,
      ...{ mtime: 0, width: null, height: null, source: 'phone', size: FILE_SIZE, blocks: [sha256] },
    };
    const { body } = await pool.request({
      method: 'POST',
      path: '/api/commits',
      headers: { authorization: `Bearer ${users[user][randomInt(2)]}`, 'content-type': COMMIT_WITH_BYTES },
      body: Buffer.concat([Buffer.from(`${JSON.stringify(commit)}\n`), bytes]),
    });
    const { photo, original_checksum, message } = (await body.json()) as Record<string, never>;
    if (original_checksum !== sha256) throw new Error(message);
    const { id, version_id } = photo;
    destinations.set(user, { kind: 'version', photo_id: id, base_version: version_id, captured: null });
  };
}

/** Unsigned requests to an open bucket, so that no client library slows the baseline down. */
export function putter(endpoint: string, bucket: string): Store {
  const pool = new Pool(endpoint);
  return async () => {
    const path = `/${bucket}/${randomUUID()}`;
    const { statusCode, body } = await pool.request({ method: 'PUT', path, body: randomBytes(FILE_SIZE) });
    const answer = await body.text();
    if (statusCode !== 200) throw new Error(answer);
  };
}

async function measure(
  drive: (timed: (due: number) => Promise<void>) => Promise<unknown>,
  store: Store,
): Promise<Result> {
  const latencies: number[] = [];
  const errors: unknown[] = [];
  const began = performance.now();
  await drive((due) =>
    store().then(
      () => void latencies.push(performance.now() - due),
      (error) => void errors.push(error),
    ),
  );
  const perSecond = (latencies.length * 1000) / (performance.now() - began);
  const p99 = latencies.sort((a, b) => a - b)[Math.ceil(latencies.length * 0.99) - 1];
  return { perSecond, p99, stored: latencies.length, errors };
}

/** Requests leave on schedule whatever became of earlier ones, and each is timed from when it was due. */
export function atRate(store: Store, perSecond: number, seconds: number): Promise<Result> {
  return measure(async (timed) => {
    const began = performance.now();
    const requests: Promise<void>[] = [];
    while (requests.length < perSecond * seconds) {
      const due = began + (requests.length * 1000) / perSecond;
      if (due > performance.now()) await setTimeout(Math.ceil(due - performance.now()));
      requests.push(timed(due));
    }
    await Promise.all(requests);
  }, store);
}

/** Each client sends its next request as soon as it has an answer. */
export function flatOut(store: Store, seconds: number): Promise<Result> {
  return measure((timed) => {
    const end = performance.now() + seconds * 1000;
    const client = async (): Promise<void> => {
      while (performance.now() < end) await timed(performance.now());
    };
    return Promise.all(Array.from({ length: CLIENTS }, client));
  }, store);
}
