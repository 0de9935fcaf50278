import { type ActionKind, type PlannedAction, type Review, unstoredEdits } from '../../../shared/plan.ts';

/** Undefined leaves the action for the next review. */
type AnswerTo = (action: PlannedAction) => 'accept' | 'decline' | 'keepBoth' | undefined;

/** A person's answers for whole kinds of action. */
export interface Answers {
  approve?: string[];
  decline?: string[];
  keepBoth?: boolean;
}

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
  { approve = [], decline = [], keepBoth }: Answers,
): { review: Review; awaiting: PlannedAction[] } {
  const answerTo: AnswerTo = ({ kind, needsApproval }) => {
    if (!needsApproval || approve.includes(kind)) return 'accept';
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
