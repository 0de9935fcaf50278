import { and, count, desc, eq, exists, isNull, max, sql } from 'drizzle-orm';
import { type Db, is, prepareSelect, prepareUpsert } from '../../common/statements.ts';
import { misuse } from '../../shared/errors.ts';
import type { Page, Paging } from '../../shared/ipc/call.ts';
import { worded } from '../../shared/reasons.ts';
import { type JobReport, OUTCOMES, type Outcome, type Summary } from '../../shared/run.ts';
import { jobs, type RunRecord, runs, unticked } from './schema.ts';

/** The history of runs. */
export interface Activity {
  /** Newest first, leaving out runs that had nothing to do. */
  runs(paging: Paging): Page<Summary>;
  run(runId: string): Summary;
  /** When the phone's latest finished run ended. */
  lastFinished(phoneId: string): number | null;
  jobs(runId: string, outcome: Outcome | 'open' | null, paging: Paging): Page<JobReport>;
  /** The actions that a person took out of the review behind this run. Only a phone's latest are kept. */
  unticked(runId: string): string[];
  saveUnticked(row: typeof unticked.$inferInsert): void;
}

export interface ActivityStore extends Activity {
  record(runId: string): RunRecord;
  put(run: RunRecord): void;
  /** For a process that has just taken the home: whatever was running is not any more. */
  markInterrupted(): void;
}

export function activityStore(db: Db): ActivityStore {
  const byId = prepareSelect(db, runs, ['id']);
  const lastEnd = db
    .select({ at: max(runs.endedAt) })
    .from(runs)
    .where(and(is(runs.phoneId, 'phoneId'), eq(runs.state, 'finished')))
    .prepare();
  const totals = db
    .select({
      outcome: jobs.outcome,
      count: count(),
      size: sql<number>`sum(${jobs.size})`,
      freed: sql<number>`sum(${jobs.freed})`,
    })
    .from(jobs)
    .where(is(jobs.runId, 'runId'))
    .groupBy(jobs.outcome)
    .prepare();

  function record(runId: string): RunRecord {
    const run = byId.get({ id: runId });
    if (run) return run;
    throw misuse(`There is no run ${runId}.`, 'Choose one from the activity history.');
  }

  function summarise({ request: _, ...run }: RunRecord): Summary {
    const rows = totals.all({ runId: run.id });
    const of = (outcome: Outcome | null): { count: number; size: number } => {
      const row = rows.find((candidate) => candidate.outcome === outcome);
      return { count: row?.count ?? 0, size: row?.size ?? 0 };
    };
    return {
      ...run,
      total: rows.reduce((sum, row) => sum + row.count, 0),
      open: of(null).count,
      outcomes: Object.fromEntries(OUTCOMES.map((each) => [each, of(each)])) as Summary['outcomes'],
      freed: rows.reduce((sum, row) => sum + row.freed, 0),
    };
  }

  return {
    record,
    put: prepareUpsert(db, runs, [runs.id]),
    unticked: (runId) => db.select().from(unticked).where(eq(unticked.runId, runId)).get()?.actionIds ?? [],
    saveUnticked: (row) =>
      void db.insert(unticked).values(row).onConflictDoUpdate({ target: unticked.phoneId, set: row }).run(),
    markInterrupted: () =>
      void db.update(runs).set({ state: 'interrupted' }).where(eq(runs.state, 'running')).run(),
    run: (runId) => summarise(record(runId)),
    lastFinished: (phoneId) => lastEnd.get({ phoneId })?.at ?? null,
    runs({ offset, limit }) {
      const hasJobs = exists(db.select({ id: jobs.id }).from(jobs).where(eq(jobs.runId, runs.id)));
      const page = db
        .select()
        .from(runs)
        .where(hasJobs)
        .orderBy(desc(sql`rowid`))
        .limit(limit)
        .offset(offset);
      const total = db.select({ total: count() }).from(runs).where(hasJobs).get()?.total ?? 0;
      return { items: page.all().map(summarise), total };
    },
    jobs(runId, wanted, { offset, limit }) {
      const withOutcome = wanted === 'open' ? isNull(jobs.outcome) : wanted && eq(jobs.outcome, wanted);
      const chosen = and(eq(jobs.runId, runId), withOutcome ?? undefined);
      const { id, kind, path, size, outcome, reason } = jobs;
      const page = db.select({ id, kind, path, size, outcome, because: reason }).from(jobs).where(chosen);
      const total = db.select({ total: count() }).from(jobs).where(chosen).get()?.total ?? 0;
      const phoneId = db.select().from(runs).where(eq(runs.id, runId)).get()?.phoneId;
      const rows = page.orderBy(jobs.position).limit(limit).offset(offset).all();
      return { items: rows.map((row) => worded(row, phoneId)), total };
    },
  };
}
