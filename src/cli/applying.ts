import { tuneHeapForStreaming } from '../common/streaming-heap.ts';
import type { Home } from '../main/service/home/home.ts';
import { type Answers, reviewByKind } from '../main/service/reviews/answers.ts';
import type { Run } from '../main/sync/engine.ts';
import { OFFLOAD_NOTICE, type PlannedAction, unstoredEdits } from '../shared/plan.ts';
import type { Summary } from '../shared/run.ts';
import { FAILED } from './exit.ts';
import { reasonLines, section } from './format.ts';
import { actionJson, leftLines } from './plan-report.ts';
import type { Planned } from './planning.ts';
import { progressLine, runAnswer } from './run-report.ts';
import type { Answer, Session } from './session.ts';
import { showStatus, tell } from './terminal.ts';

const REFRESH_MS = 250;
/** One Ctrl-C can arrive twice: from the terminal, and again from a launcher that passes it on. */
const ECHO_MS = 1000;

export async function applyPlan(
  session: Session,
  { plan, selection }: Planned,
  answers: Answers = {},
): Promise<Answer> {
  const { review, awaiting } = reviewByKind(selection.actions, answers);
  const accepted = new Set(review.accept);
  if (selection.actions.some(({ id, kind }) => kind === 'offload' && accepted.has(id))) {
    tellOffloadNotice(session.home);
  }

  const engine = await session.engine();
  tuneHeapForStreaming();
  const summary = await follow(engine.apply(await session.phone(), plan, review));
  const { left, warnings } = selection;
  const report = runAnswer(session.home, summary);
  const failures = summary.outcomes.failed.count;
  if (summary.state !== 'finished' || failures > 0) {
    process.exitCode = FAILED;
    tell([
      summary.problem ?? `${failures > 0 ? 'Some files failed' : 'Cancelled'}. Run it again to do the rest.`,
    ]);
  }
  return {
    json: {
      ...report.json,
      awaitingApproval: afterRun(session.home, summary, awaiting).map(actionJson),
      left,
      warnings,
    },
    text: () => [...report.text(), ...leftLines(left), ...awaitingLines(awaiting)],
  };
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

function tellOffloadNotice(home: Home): void {
  if (home.settings().offloadNoticeSeen) return;
  tell(section('About freeing space:', OFFLOAD_NOTICE));
  home.saveSettings({ offloadNoticeSeen: true });
}

/** Shows a run's progress until it ends. A first interruption cancels it, and a second quits at once. */
async function follow(run: Run): Promise<Summary> {
  let cancelledAt: number | undefined;
  const interrupt = (): void => {
    if (cancelledAt === undefined) {
      cancelledAt = Date.now();
      tell(['Cancelling. Press Ctrl-C again to quit at once; nothing is lost either way.']);
      run.cancel();
    } else if (Date.now() - cancelledAt > ECHO_MS) process.exit(FAILED);
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  const refresh = (): void => showStatus(progressLine(run.progress()));
  refresh();
  const timer = setInterval(refresh, REFRESH_MS);
  try {
    return await run.finished;
  } finally {
    clearInterval(timer);
  }
}

function awaitingLines(awaiting: PlannedAction[]): string[] {
  return [...Map.groupBy(awaiting, ({ kind }) => kind)].flatMap(([kind, group]) => {
    const flags = `--approve ${kind}, --decline ${kind}${kind === 'replace' ? ', --keep-both' : ''}`;
    return section(`Awaiting approval (answer "albumen apply" with one of ${flags}):`, reasonLines(group));
  });
}
