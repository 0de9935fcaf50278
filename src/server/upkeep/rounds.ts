import { setTimeout } from 'node:timers/promises';
import type { FastifyBaseLogger } from 'fastify';
import { DAY, timeAgo } from '../../store/core/clock.ts';
import { cleanUp, type Overdue } from '../../store/core/upkeep.ts';
import { verify } from '../../store/core/verify.ts';
import { withDecoder } from '../../store/decoder.ts';
import { forgetHistory } from '../../store/sql/history.ts';
import type { WorkspaceRow } from '../../store/sql/workspaces.ts';
import type { Storage, StoredWorkspace } from '../../store/storage.ts';
import { measureLeaks } from './health.ts';

export interface Schedule {
  /** How long tombstones and cursors are kept. */
  historyDays: number;
  /** 0 never scrubs. */
  scrubDays: number;
}

type Log = Pick<FastifyBaseLogger, 'info' | 'warn' | 'error'>;
type Claimed = Pick<WorkspaceRow, 'key' | 'id' | 'name'>;

const TIDY_INTERVAL = DAY / 2;
const PAUSE_MS = 10 * 60_000;

export async function tidy(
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

/** Tidies and scrubs whatever is due. One workspace's trouble does not stop the rest. */
export async function makeRound(
  storage: Storage,
  schedule: Schedule,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  async function each(
    claims: AsyncIterable<Claimed>,
    chore: (claimed: Claimed) => Promise<void>,
  ): Promise<void> {
    for await (const claimed of claims) {
      await chore(claimed).catch((err: unknown) => {
        if (!signal.aborted) log.error({ err, workspace: claimed.name }, 'upkeep failed');
      });
      if (signal.aborted) return;
    }
  }

  await storage.albums?.protectInBackground();
  await each(due(storage, 'tidied_at', TIDY_INTERVAL), async (claimed) => {
    const spared = await tidy(storage, storage.workspace(claimed), schedule.historyDays);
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

/** Makes rounds until the signal. */
export async function keepUp(
  storage: Storage,
  schedule: Schedule,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    await makeRound(storage, schedule, log, signal).catch((err: unknown) =>
      log.error({ err }, 'upkeep failed'),
    );
    await setTimeout(PAUSE_MS, undefined, { signal }).catch(() => {});
  }
}
