import { and, inArray, isNotNull, isNull, sql } from 'drizzle-orm';
import { type Db, given, is, prepareInsert, prepareWhere } from '../../common/statements.ts';
import { type Reason, reasonOf } from '../../shared/reasons.ts';
import type { Outcome } from '../../shared/run.ts';
import type { Action, ReplaceAction, UploadAction } from './action.ts';
import { jobs, type RunRecord } from './schema.ts';

export interface Job<A extends Action = Action> {
  position: number;
  /** The operation id. */
  id: string;
  runId: string;
  action: A;
  sent: string | null;
  outcome: Outcome | null;
}

export interface Result {
  outcome: Outcome;
  reason: Reason;
  /** Bytes freed on the phone. */
  freed?: number;
  /** What was copied, where the plan had only an estimate. */
  size?: number;
}

export interface JobStore {
  add(run: RunRecord, id: string, action: Action): Job;
  /** In order. */
  open(runId: string): Job[];
  /** Of whichever of the phone's runs. */
  openOn(phoneId: string): Job[];
  /** Jobs, open or not, whose upload the library has not confirmed. */
  unconfirmed(phoneId: string): Job<UploadAction | ReplaceAction>[];
  /** Paths with an open upload or replacement. */
  sending(phoneId: string): Set<string>;
  setSent(job: Job, sha256: string | null): void;
  close(job: Job, result: Result): void;
  /** Closes every open job of the phone as skipped. */
  skipOpen(phoneId: string, reason: Reason): void;
}

export function jobStore(db: Db): JobStore {
  const insert = prepareInsert(db, jobs);
  const thisJob = is(jobs.position, 'position');
  const unfinished = and(is(jobs.phoneId, 'phoneId'), isNotNull(jobs.action));
  const actionWhileUnconfirmed = sql`iif(${jobs.sent} is null, null, ${jobs.action})`;
  const open = prepareWhere(db, jobs, and(is(jobs.runId, 'runId'), isNull(jobs.outcome)), jobs.position);
  const openOn = prepareWhere(db, jobs, and(unfinished, isNull(jobs.outcome)));
  const unconfirmed = prepareWhere(db, jobs, and(unfinished, isNotNull(jobs.sent)));
  const sending = db
    .select({ path: jobs.path })
    .from(jobs)
    .where(and(unfinished, isNull(jobs.outcome), inArray(jobs.kind, ['upload', 'replace'])))
    .prepare();
  const setSent = db
    .update(jobs)
    .set({ sent: given('sent') })
    .where(thisJob)
    .prepare();
  const close = db
    .update(jobs)
    .set({
      outcome: given('outcome'),
      reason: given('reason'),
      freed: given('freed'),
      size: given('size'),
      action: actionWhileUnconfirmed,
    })
    .where(thisJob)
    .prepare();
  const skipOpen = db
    .update(jobs)
    .set({ outcome: 'skipped', reason: given('reason'), action: actionWhileUnconfirmed })
    .where(and(unfinished, isNull(jobs.outcome)))
    .prepare();

  return {
    add(run, id, action) {
      const job = { id, runId: run.id, action, sent: null, outcome: null };
      const { kind, path, size, because: reason } = action;
      const row = { ...job, position: undefined, phoneId: run.phoneId, kind, path, size, reason, freed: 0 };
      return { ...job, position: insert(row) };
    },
    open: (runId) => open.all({ runId }).map(jobOf),
    openOn: (phoneId) => openOn.all({ phoneId }).map(jobOf),
    unconfirmed: (phoneId) => unconfirmed.all({ phoneId }).map(jobOf) as Job<UploadAction | ReplaceAction>[],
    sending: (phoneId) => new Set(sending.all({ phoneId }).map(({ path }) => path)),
    setSent(job, sent) {
      setSent.run({ position: job.position, sent });
      job.sent = sent;
    },
    close(job, { outcome, reason, freed = 0, size = job.action.size }) {
      close.run({ position: job.position, outcome, reason: JSON.stringify(reason), freed, size });
      job.outcome = outcome;
    },
    skipOpen: (phoneId, reason) => void skipOpen.run({ phoneId, reason: JSON.stringify(reason) }),
  };
}

/** An action that the first release stored has sentences in place of reasons. */
function jobOf(row: typeof jobs.$inferSelect): Job {
  const { reason, ...action } = row.action as Action & { reason?: string };
  if (reason === undefined) return { ...row, action };
  if (action.kind === 'quarantine') action.finding.evidence = reasonOf(action.finding.evidence);
  return { ...row, action: { ...action, because: reasonOf(reason) } };
}
