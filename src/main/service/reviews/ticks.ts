import type { ActionGroup } from '../../../shared/ipc/plans.ts';
import { type PlannedAction, type Review, unstoredEdits } from '../../../shared/plan.ts';
import { tally } from '../lists.ts';

/** The ticks on a plan's actions. An action is never ticked without the one it depends on. */
export class Draft {
  readonly #actions: readonly PlannedAction[];
  readonly #kinds: Map<string, PlannedAction[]>;
  readonly #ticked: Set<string>;

  constructor(actions: readonly PlannedAction[]) {
    this.#actions = actions;
    this.#kinds = Map.groupBy(actions, (action) => action.kind);
    this.#ticked = new Set(actions.filter((action) => !action.needsApproval).map((action) => action.id));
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
      const stores = tally(this.#storedUnticked(actions));
      const copies = tally(ticked.filter(({ stored }) => !stored)).size + stores.size;
      const takes = ticked.reduce((sum, action) => sum + (action.takes ?? 0), 0);
      const totals = {
        all: tally(actions),
        ticked: tally(ticked),
        frees,
        takes,
        stores: stores.count,
        copies,
      };
      return actions[0] ? [{ kind: actions[0].kind, ...totals }] : [];
    });
  }

  /** The trash is offered only once, so leaving it unticked is an answer. */
  review(): Required<Pick<Review, 'accept' | 'decline' | 'store'>> {
    const declined = this.actions('trash').filter((action) => !this.isTicked(action));
    const store = this.#storedUnticked(this.#actions).map((action) => action.id);
    return { accept: [...this.#ticked], decline: declined.map((action) => action.id), store };
  }

  /** A tick decides whether an edit replaces its photo, never whether it is stored. */
  #storedUnticked(actions: readonly PlannedAction[]): PlannedAction[] {
    return unstoredEdits(actions).filter((action) => !this.isTicked(action));
  }

  /** Actions come in running order, so one pass follows a chain to its end. */
  #untickDependents(): void {
    for (const { id, dependsOn } of this.#actions) {
      if (dependsOn && !this.#ticked.has(dependsOn)) this.#ticked.delete(id);
    }
  }
}
