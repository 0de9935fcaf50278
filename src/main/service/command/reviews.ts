import type { commandCalls, RunReport } from '../../../shared/ipc/commands.ts';
import type { Handlers } from '../../../shared/ipc/contract.ts';
import { type PlannedAction, unstoredEdits, type Warning } from '../../../shared/plan.ts';
import { type Reason, sentenceOf, someOf } from '../../../shared/reasons.ts';
import type { JobReport, Outcome, Summary } from '../../../shared/run.ts';
import type { Run } from '../../sync/engine.ts';
import type { HeadStart } from '../../sync/scan/walk.ts';
import type { Home } from '../home/home.ts';
import { redateOnce } from '../maintenance/redate-once.ts';
import { recordOffloadNotice, reviewByKind } from '../reviews/answers.ts';
import { type Command, earlier } from './command.ts';
import { type Planned, planPaths } from './planning.ts';

/** A command's one review, from its plan to the end of its run. */
export function reviewHandlers(command: Command): Handlers<typeof commandCalls.reviews> {
  const { session, runs } = command.service;
  let planned: Planned | undefined;
  let answered: ReturnType<typeof reviewByKind> | undefined;
  let run: Run | undefined;
  let headStart: HeadStart | undefined;

  return {
    'review.listAhead': async () => {
      // The plan asks for the phone again, and says what is wrong with it.
      const phone = await command.idlePhone().catch(() => undefined);
      headStart = phone && session.home.walkAhead(phone);
    },
    'review.plan': async (request) => {
      planned = await planPaths(command, request, headStart);
      return planned.plan.warnings;
    },
    'review.whole': () => {
      const { actions, left, warnings } = earlier(planned).selection;
      return { actions: actions.map(publicFields), left, warnings };
    },
    'review.answer': (answers) => {
      const { actions } = earlier(planned).selection;
      answered = reviewByKind(actions, answers);
      return recordOffloadNotice(session, actions, answered.review);
    },
    'review.run': async () => {
      await command.engine();
      const phone = await command.phone();
      run = await command.start(() => runs.apply(earlier(planned).plan, earlier(answered).review, phone));
      return run.progress();
    },
    'review.result': async () => {
      const summary = await earlier(run).finished;
      // With no window there is no background to do it in.
      if (summary.state === 'finished') await redateOnce(command.service);
      const { left, warnings } = earlier(planned).selection;
      const actions = afterRun(session.home, summary, earlier(answered).awaiting).map(publicFields);
      const report = reportOf(session.home, summary);
      return { report, actions, left, warnings: [...warnings, ...skippedRestores(report)] };
    },
    'runs.report': (runId) => reportOf(session.home, session.home.activity.run(runId)),
    'runs.recent': (limit) => {
      const { albums, activity } = session.home;
      const names = new Map(albums.phones().map(({ id, name }) => [id, name]));
      const { items } = activity.runs({ offset: 0, limit });
      return items.map((summary) => ({ summary, phoneName: names.get(summary.phoneId) ?? summary.phoneId }));
    },
  };
}

/** Leaves out what the engine keeps on an action for itself. */
function publicFields(action: PlannedAction): PlannedAction {
  const { id, kind, album, path, reason, needsApproval, size, frees, takes, dependsOn, versionId, stored } =
    action;
  return {
    kind,
    path,
    reason,
    needsApproval,
    id,
    album,
    size,
    frees,
    takes,
    copiesTo: action.copiesTo,
    dependsOn,
    versionId,
    stored,
    because: action.because,
  };
}

function reportOf({ activity }: Home, summary: Summary): RunReport {
  const jobs = (outcome: Outcome): JobReport[] =>
    activity.jobs(summary.id, outcome, { offset: 0, limit: summary.outcomes[outcome].count }).items;
  return { ...summary, failed: jobs('failed'), skipped: jobs('skipped') };
}

/** Other skipped actions return to the next plan by themselves. A restore is only planned when it is asked for. */
function skippedRestores({ skipped }: RunReport): Warning[] {
  const paths = skipped.filter(({ kind }) => kind === 'restore').map(({ path }) => path);
  if (paths.length === 0) return [];
  const because: Reason = { code: 'not-restored', ...someOf(paths) };
  return [{ kind: 'not-restored', because, message: sentenceOf(because) }];
}

/** The actions that still await approval, with `stored` set for each edit that the run has stored. */
function afterRun(home: Home, { id, total }: Summary, awaiting: PlannedAction[]): PlannedAction[] {
  if (unstoredEdits(awaiting).length === 0) return awaiting;
  const { items } = home.activity.jobs(id, null, { offset: 0, limit: total });
  const sent = items.filter(({ outcome }) => outcome === 'copied' || outcome === 'already-there');
  const paths = new Set(sent.map(({ path }) => path));
  return awaiting.map((action) =>
    action.stored === false && paths.has(action.path) ? { ...action, stored: true } : action,
  );
}
