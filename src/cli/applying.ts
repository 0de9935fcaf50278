import type { CommandCall, KindAnswers, PathRequest } from '../shared/ipc/commands.ts';
import type { PlannedAction } from '../shared/plan.ts';
import type { Progress } from '../shared/run.ts';
import { FAILED } from './exit.ts';
import { reasonLines, section } from './format.ts';
import { approvalFlag, leftLines, nothingToDo, tellOffloadNotice, tellWarnings } from './plan-report.ts';
import { progressLine, runLines } from './run-report.ts';
import type { Answer } from './session.ts';
import { showStatus, tell } from './terminal.ts';

const REFRESH_MS = 250;
/** One Ctrl-C can arrive twice: from the terminal, and again from a launcher that passes it on. */
const ECHO_MS = 1000;

export const INCLUDE_WATCHED = [
  '--include-watched',
  'also free files whose swap would do harm through another app, such as Syncthing',
] as const;

let cancelledAt: number | undefined;

export function wasInterrupted(): boolean {
  return cancelledAt !== undefined;
}

export async function makePlan(call: CommandCall, request: PathRequest): Promise<void> {
  const { name, linkedAlbums } = await call('phones.chosen');
  if (request.goal === 'sync' && request.paths.length === 0 && linkedAlbums === 0) {
    tell([`No album of ${name} is linked. List them with "albumen albums", then use "albumen link".`]);
  }
  showStatus(`Looking at ${name}…`);
  tellWarnings(await call('review.plan', request));
  if (request.goal === 'sync' && (await call('profile.unansweredOffer'))) {
    const how = 'See them with "albumen phones relink --dry-run", and take them without it.';
    tell([`The library has links for ${name} from another computer. ${how}`]);
  }
}

export async function applyPlan(
  call: CommandCall,
  answers: KindAnswers = {},
  { failsIfSkipped = false } = {},
): Promise<Answer> {
  if (await call('review.answer', answers)) tellOffloadNotice();
  const stop = follow(call, await call('review.run'));
  const { report, actions, left, warnings } = await call('review.result').finally(stop);
  const failures = report.outcomes.failed.count + (failsIfSkipped ? report.outcomes.skipped.count : 0);
  if (report.state !== 'finished' || failures > 0 || report.problem) {
    process.exitCode = FAILED;
    tell([
      report.problem ?? `${failures > 0 ? 'Some files failed' : 'Cancelled'}. Run it again to do the rest.`,
    ]);
  }
  if (warnings.some(({ kind }) => kind === 'too-few-copies' || kind === 'not-restored'))
    process.exitCode = FAILED;
  return {
    json: { ...report, awaitingApproval: actions, left, warnings },
    text: () => [
      ...(report.total === 0 ? [nothingToDo(warnings)] : runLines(report)),
      ...leftLines(left),
      ...awaitingLines(actions),
    ],
  };
}

/** Shows a run's progress until the result is called. A first interruption cancels it, and a second quits. */
function follow(call: CommandCall, first: Progress): () => void {
  const { runId } = first;
  // These calls fail only if the window has quit, which the wait for the result reports.
  const ignore = (): void => {};
  const interrupt = (): void => {
    if (cancelledAt === undefined) {
      cancelledAt = Date.now();
      tell(['Cancelling. Press Ctrl-C again to quit at once; nothing is lost either way.']);
      call('runs.control', { runId, action: 'cancel' }).catch(ignore);
    } else if (Date.now() - cancelledAt > ECHO_MS) process.exit(FAILED);
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  const show = (runs: Progress[]): void => {
    for (const run of runs) if (run.runId === runId) showStatus(progressLine(run));
  };
  show([first]);
  const timer = setInterval(() => call('runs.active').then(show, ignore), REFRESH_MS);
  return () => {
    clearInterval(timer);
    // After an interruption they stay, for its echo.
    if (!wasInterrupted()) process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  };
}

function awaitingLines(awaiting: readonly PlannedAction[]): string[] {
  return [...Map.groupBy(awaiting, ({ kind }) => kind)].flatMap(([kind, group]) => {
    if (kind === 'offload')
      return section(`Awaiting approval (run it again with ${approvalFlag(kind)}):`, reasonLines(group));
    const flags = `--approve ${kind}, --decline ${kind}${kind === 'replace' ? ', --keep-both' : ''}`;
    return section(`Awaiting approval (answer "albumen apply" with one of ${flags}):`, reasonLines(group));
  });
}
