import { InvalidArgumentError } from 'commander';
import { AlbumenError } from '../shared/errors.ts';
import { type PlannedAction, type Review, unstoredEdits } from '../shared/plan.ts';

const APPROVABLE = ['replace', 'trash'];

/** A person's answers, given as flags. */
export interface Answers {
  approve?: string[];
  decline?: string[];
  keepBoth?: boolean;
}

export function approvableKinds(text: string, earlier: string[] = []): string[] {
  const kinds = text.split(',').map((kind) => kind.trim());
  if (!kinds.every((kind) => APPROVABLE.includes(kind))) {
    throw new InvalidArgumentError(`The kinds that wait for an answer are ${APPROVABLE.join(' and ')}.`);
  }
  return [...earlier, ...kinds];
}

export function refuseContradictions({ approve = [], decline = [], keepBoth }: Answers): void {
  const answered = [...new Set(approve), ...new Set(decline), ...(keepBoth ? ['replace'] : [])];
  const twice = answered.find((kind, index) => answered.indexOf(kind) !== index);
  if (twice) {
    throw new AlbumenError(
      'misuse',
      `"${twice}" was given two different answers.`,
      'Use only one of --approve, --decline and --keep-both for it.',
    );
  }
}

/** Accepts what needs no approval and what was approved. Everything left unanswered is `awaiting`. */
export function reviewOf(
  actions: readonly PlannedAction[],
  { approve = [], decline = [], keepBoth }: Answers,
): { review: Review; awaiting: PlannedAction[] } {
  const accepted = new Set<string>();
  const refusals = { decline: [] as string[], keepBoth: [] as string[] };
  const awaiting: PlannedAction[] = [];
  for (const action of actions) {
    if (!action.needsApproval || approve.includes(action.kind)) {
      if (!action.dependsOn || accepted.has(action.dependsOn)) accepted.add(action.id);
    } else if (decline.includes(action.kind)) refusals.decline.push(action.id);
    else if (keepBoth && action.kind === 'replace') refusals.keepBoth.push(action.id);
    else awaiting.push(action);
  }
  const store = unstoredEdits(awaiting).map(({ id }) => id);
  return { review: { accept: [...accepted], store, ...refusals }, awaiting };
}
