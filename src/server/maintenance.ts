import { setTimeout } from 'node:timers/promises';
import type { FastifyBaseLogger } from 'fastify';
import { DAY, timeAgo } from '../store/core/clock.ts';
import { cleanUp, type Overdue } from '../store/core/expiry.ts';
import { verify } from '../store/core/verify.ts';
import { withDecoder } from '../store/decoder.ts';
import { forgetHistory } from '../store/sql/history.ts';
import type { WorkspaceRow } from '../store/sql/workspaces.ts';
import type { Storage, StoredWorkspace } from '../store/storage.ts';
import { measureLeaks } from './health.ts';

export interface Schedule {
  /** How long tombstones and cursors are kept. */
  historyDays: number;
  /** 0 never scrubs. */
  scrubDays: number;
}

type Log = Pick<FastifyBaseLogger, 'info' | 'warn' | 'error'>;
type Claimed = Pick<WorkspaceRow, 'key' | 'id' | 'name'>;

const CLEANUP_INTERVAL = DAY / 2;
const PAUSE_MS = 10 * 60_000;

export async function cleanUpWorkspace(
  storage: Storage,
  workspace: StoredWorkspace,
  historyDays: number,
): Promise<Overdue[]> {
  const overdue = await cleanUp(workspace, withDecoder);
  const clock = await workspace.metadata.read((records) => records.clock());
  await forgetHistory(storage, workspace, timeAgo(clock, storage.sources.now(), historyDays * DAY));
  await measureLeaks(storage, workspace);
  return overdue;
}

/** The workspaces that are due. Each is claimed before it is given, so processes share them out. */
async function* due(
  { database, sources }: Storage,
  column: 'tidied_at' | 'scrubbed_at',
  interval: number,
): AsyncIterable<Claimed> {
  // A time that far ahead was written under a wrong clock, and must not put the work off until then.
  const bounds = [sources.now() - interval, sources.now() + interval];
  const isDue = `(${column} <= ? or ${column} > ?)`;
  const list = `select key, id, name from workspaces where ${isDue} order by ${column}`;
  const claim = `update workspaces set ${column} = ? where key = ? and ${isDue} returning key`;
  for (const workspace of await database.read((sql) => sql.all<Claimed>(list, ...bounds))) {
    const { key } = workspace;
    if (await database.write(key, (sql) => sql.get(claim, sources.now(), key, ...bounds))) yield workspace;
  }
}

/** Cleans up and scrubs whatever is due. One workspace's trouble does not stop the rest. */
export async function runDueMaintenance(
  storage: Storage,
  schedule: Schedule,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  async function each(
    claims: AsyncIterable<Claimed>,
    task: (claimed: Claimed) => Promise<void>,
  ): Promise<void> {
    for await (const claimed of claims) {
      await task(claimed).catch((err: unknown) => {
        if (!signal.aborted) log.error({ err, workspace: claimed.name }, 'maintenance failed');
      });
      if (signal.aborted) return;
    }
  }

  await storage.albums?.protectInBackground();
  await each(due(storage, 'tidied_at', CLEANUP_INTERVAL), async (claimed) => {
    const spared = await cleanUpWorkspace(storage, storage.workspace(claimed), schedule.historyDays);
    if (spared.length > 0) log.warn({ workspace: claimed.name, spared }, 'expired trash was spared');
  });
  if (schedule.scrubDays === 0 || signal.aborted) return;
  await each(due(storage, 'scrubbed_at', schedule.scrubDays * DAY), async (claimed) => {
    const { checked, damaged } = await verify(storage.workspace(claimed), () =>
      signal.throwIfAborted(),
    ).catch(async (error: unknown) => {
      // A scrub that did not finish is due again tomorrow, and not a whole interval from now.
      const time = storage.sources.now() - (schedule.scrubDays - 1) * DAY;
      const statement = 'update workspaces set scrubbed_at = ? where key = ?';
      await storage.database.write(claimed.key, (sql) => sql.run(statement, time, claimed.key));
      throw error;
    });
    log[damaged.length > 0 ? 'error' : 'info']({ workspace: claimed.name, checked, damaged }, 'scrubbed');
  });
}

/** Runs whatever is due every few minutes, until the signal. */
export async function scheduleMaintenance(
  storage: Storage,
  schedule: Schedule,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    await runDueMaintenance(storage, schedule, log, signal).catch((err: unknown) =>
      log.error({ err }, 'maintenance failed'),
    );
    await setTimeout(PAUSE_MS, undefined, { signal }).catch(() => {});
  }
}
