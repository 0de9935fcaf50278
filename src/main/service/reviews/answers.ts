import type { KindAnswers } from '../../../shared/ipc/commands.ts';
import { type ActionKind, type PlannedAction, type Review, unstoredEdits } from '../../../shared/plan.ts';
import type { Session } from '../session.ts';

/** Undefined leaves the action for the next review. */
type AnswerTo = (action: PlannedAction) => 'accept' | 'decline' | 'keepBoth' | undefined;

/** These add to the library. They change nothing that is there, and nothing on the phone. */
const ADDING: ActionKind[] = ['upload', 'link'];

/**
 * An action is accepted only if the one it depends on is, and an edit with no answer is still stored.
 * Actions come in running order, so one pass follows a chain of dependencies to its end.
 */
export function reviewOf(actions: readonly PlannedAction[], answerTo: AnswerTo): Required<Review> {
  const accepted = new Set<string>();
  const refused = { decline: [] as string[], keepBoth: [] as string[] };
  const unanswered: PlannedAction[] = [];
  for (const action of actions) {
    const answer = answerTo(action);
    if (answer === 'decline' || answer === 'keepBoth') refused[answer].push(action.id);
    else if (answer && (!action.dependsOn || accepted.has(action.dependsOn))) accepted.add(action.id);
    else unanswered.push(action);
  }
  return { accept: [...accepted], store: unstoredEdits(unanswered).map(({ id }) => id), ...refused };
}

/** Accepts what needs no approval and what was approved. Everything left unanswered is `awaiting`. */
export function reviewByKind(
  actions: readonly PlannedAction[],
  { approve = [], decline = [], keepBoth, includeWatched }: KindAnswers,
): { review: Review; awaiting: PlannedAction[] } {
  const answerTo: AnswerTo = ({ kind, needsApproval }) => {
    if (!needsApproval || approve.includes(kind) || (includeWatched && kind === 'offload')) return 'accept';
    if (decline.includes(kind)) return 'decline';
    return keepBoth && kind === 'replace' ? 'keepBoth' : undefined;
  };
  return { review: reviewOf(actions, answerTo), awaiting: actions.filter((action) => !answerTo(action)) };
}

/** Declines nothing, so whatever else the plan holds is still there to review. */
export function onlyAdding(actions: readonly PlannedAction[]): Required<Review> {
  return reviewOf(actions, ({ kind, needsApproval }) =>
    ADDING.includes(kind) && !needsApproval ? 'accept' : undefined,
  );
}

/** The notice is given once, with the first review that accepts an offload. Returns whether this is that one. */
export function recordOffloadNotice(
  session: Session,
  actions: readonly PlannedAction[],
  review: Review,
): boolean {
  if (session.home.settings().offloadNoticeSeen) return false;
  const accepted = new Set(review.accept);
  if (!actions.some(({ id, kind }) => kind === 'offload' && accepted.has(id))) return false;
  session.saveSettings({ offloadNoticeSeen: true });
  return true;
}
