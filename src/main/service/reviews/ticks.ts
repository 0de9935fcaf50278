import type { ActionGroup } from '../../../shared/ipc/plans.ts';
import { type PlannedAction, type Review, unstoredEdits } from '../../../shared/plan.ts';
import { tally } from '../lists.ts';
import { reviewOf } from './answers.ts';

/** The ticks on a plan's actions. An action is never ticked without the one it depends on. */
export class Ticks {
  readonly #actions: readonly PlannedAction[];
  readonly #kinds: Map<string, PlannedAction[]>;
  #ticked: Set<string>;

  /** `unticked` start without a tick, as do those that need approval. */
  constructor(actions: readonly PlannedAction[], unticked: ReadonlySet<string> = new Set()) {
    this.#actions = actions;
    this.#kinds = Map.groupBy(actions, (action) => action.kind);
    const ids = actions.filter((action) => !action.needsApproval).map((action) => action.id);
    this.#ticked = new Set(ids).difference(unticked);
    this.#untickDependents();
  }

  actions(kind: string): PlannedAction[] {
    return this.#kinds.get(kind) ?? [];
  }

  /** From one of a kind's actions to another, in either order. None if either is unknown. */
  between(kind: string, ids: [string, string]): PlannedAction[] {
    const actions = this.actions(kind);
    const ends = ids.map((id) => actions.findIndex((action) => action.id === id));
    return ends.includes(-1) ? [] : actions.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  isTicked(action: PlannedAction): boolean {
    return this.#ticked.has(action.id);
  }

  /** The ids of those that needed no approval, and have no tick. */
  unticked(): string[] {
    return this.#actions.flatMap((action) =>
      action.needsApproval || this.isTicked(action) ? [] : action.id,
    );
  }

  /** Ticking an action ticks the one it depends on, unless that needs an approval of its own. */
  tick(actions: readonly PlannedAction[], ticked: boolean): void {
    const needed = new Set(ticked ? actions.map((action) => action.dependsOn) : []);
    const implied = this.#actions.filter((action) => needed.has(action.id) && !action.needsApproval);
    for (const { id } of [...actions, ...implied]) {
      if (ticked) this.#ticked.add(id);
      else this.#ticked.delete(id);
    }
    this.#untickDependents();
  }

  groups(): ActionGroup[] {
    return [...this.#kinds.values()].flatMap((actions) => {
      const ticked = actions.filter((action) => this.isTicked(action));
      const frees = ticked.reduce((sum, action) => sum + (action.frees ?? 0), 0);
      const stores = tally(unstoredEdits(actions).filter((action) => !this.isTicked(action)));
      const copies = tally(ticked.filter(({ stored }) => !stored)).size + stores.size;
      const takes = ticked.reduce((sum, action) => sum + (action.takes ?? 0), 0);
      const totals = {
        all: tally(actions),
        ticked: tally(ticked),
        frees,
        takes,
        copiesTo: ticked[0]?.copiesTo ?? [],
        stores: stores.count,
        copies,
        ...(ticked.some(({ because }) => because.code === 'sends-preview') && { estimated: true as const }),
      };
      return actions[0] ? [{ kind: actions[0].kind, ...totals }] : [];
    });
  }

  /** The trash is offered only once, so leaving it unticked is an answer. */
  review(): Required<Review> {
    return reviewOf(this.#actions, (action) => {
      if (this.isTicked(action)) return 'accept';
      return action.kind === 'trash' ? 'decline' : undefined;
    });
  }

  #untickDependents(): void {
    this.#ticked = new Set(this.review().accept);
  }
}
