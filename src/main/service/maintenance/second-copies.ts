import type { CopySecret, UpdatedCopy } from '../../../shared/copies.ts';
import { explain, hasCode, misuse } from '../../../shared/errors.ts';
import type { AddedCopy, CopiesView, Places } from '../../../shared/ipc/copies.ts';
import type { Copies } from '../../sync/copies/copies.ts';
import { takeIn } from '../decisions/albums-folder.ts';
import type { ProgressOptions } from '../home/copy-originals.ts';
import { Part } from '../part.ts';
import { type Maintenance, resultOf } from './maintenance.ts';

export interface WantedUpdate {
  /** Or its location. */
  id: string;
  /** Also rereads what the copy already holds. */
  thorough: boolean;
}

/** Adding, listing, updating and removing second copies. */
export class SecondCopies extends Part<{ maintenance: Maintenance }> {
  readonly #failures = new Map<string, string>();
  #updating: string | undefined;

  async list(): Promise<CopiesView> {
    const copies = await this.#copies();
    // An update writes its evidence as it goes, and has the disk busy.
    const looks = await copies.look({ fresh: this.#updating === undefined });
    const views = looks.map(({ state }) => ({
      ...state,
      updating: state.id === this.#updating,
      failure: (state.here && this.#failures.get(state.id)) || null,
    }));
    return { copies: views, unused: copies.unused(), ...this.#placesAmong(views) };
  }

  /** Copies nothing yet. With `raise`, a copy that counts must from now on hold each original that is freed. */
  async add(
    location: string,
    { secret, raise, archives }: { secret?: CopySecret; raise: boolean; archives?: boolean },
  ): Promise<AddedCopy> {
    const { log, session, maintenance, events } = this.parts;
    log.hide(secret && ('token' in secret ? secret.token : secret.secretKey));
    maintenance.assertIdle();
    const added = await (await this.#copies()).add(location, secret);
    const { id, sameDiskAs } = added;
    if (archives !== undefined) await this.includeArchives(id, archives);
    const raised = raise && sameDiskAs === null && session.home.settings().copiesBeforeFreeing === 1;
    if (raised) session.saveSettings({ copiesBeforeFreeing: 2 });
    events.libraryChanged();
    return { id, location: added.location, sameDiskAs, raised };
  }

  async includeArchives(id: string, included: boolean): Promise<void> {
    (await this.#copies()).includeArchives(id, included);
    this.parts.events.changed('copies', 'safety');
  }

  /** Leaves `copiesBeforeFreeing` as it is: only a person lowers it. */
  async remove(which: string): Promise<Places & { location: string }> {
    const copies = await this.#copies();
    const { id, location } = copies.find(which);
    if (this.#updating !== undefined) this.parts.maintenance.assertIdle();
    await copies.remove(id);
    this.#failures.delete(id);
    this.parts.maintenance.forget('copy');
    this.parts.events.libraryChanged();
    return { location, ...this.#placesAmong((await copies.presence()).map(({ entry }) => entry)) };
  }

  /** One after another. One that is away does not stop the rest. Null if it is stopped. */
  async update(wanted: WantedUpdate[], caller: ProgressOptions = {}): Promise<UpdatedCopy[] | null> {
    const { events, maintenance } = this.parts;
    if (wanted.length === 0) throw misuse('There is no second copy.', 'Add one first.');
    const updated: UpdatedCopy[] = [];
    const result = await maintenance.stoppable('copy', async (report, stopping) => {
      const signal = AbortSignal.any([stopping, caller.signal ?? stopping]);
      const onProgress = (done: number, total: number): void => {
        report(done, total);
        caller.onProgress?.(done, total);
      };
      try {
        await takeIn(this.parts, await this.parts.session.engine(), { withPhones: (work) => work([]) });
        for (const each of wanted) updated.push(await this.#updateOne(each, { signal, onProgress }));
      } finally {
        this.#updating = undefined;
        events.changed();
      }
      const sum = (field: 'copied' | 'size'): number => updated.reduce((all, each) => all + each[field], 0);
      return resultOf(
        sum('copied'),
        sum('size'),
        updated.flatMap(({ failed }) => failed),
      );
    });
    return result && updated;
  }

  async #updateOne({ id: which, thorough }: WantedUpdate, options: ProgressOptions): Promise<UpdatedCopy> {
    const copies = await this.#copies();
    const { id, location } = copies.find(which);
    const outcome: UpdatedCopy = { id, location, copied: 0, size: 0, failed: [], problem: null };
    this.#updating = id;
    this.#failures.delete(id);
    this.parts.events.changed('copies');
    let began = false;
    try {
      const { copied, copiedSize, failed } = await copies.update(id, {
        ...options,
        thorough,
        // A copy that the first release made has only now got its id.
        onBegun: (identified) => {
          began = true;
          outcome.id = identified;
          this.#updating = identified;
        },
      });
      const problems = failed.map(({ album, name, reason }) => ({ album, name, reason }));
      return { ...outcome, copied, size: copiedSize, failed: problems };
    } catch (error) {
      if (began && !options.signal?.aborted) this.#failures.set(outcome.id, explain(error));
      if (!hasCode(error, 'copy-unavailable')) throw error;
      this.parts.log.write('warn', explain(error));
      return { ...outcome, problem: explain(error) };
    }
  }

  #placesAmong(copies: Pick<AddedCopy, 'sameDiskAs'>[]): Places {
    const places = 1 + copies.filter(({ sameDiskAs }) => sameDiskAs === null).length;
    return { asked: this.parts.session.home.settings().copiesBeforeFreeing, places };
  }

  async #copies(): Promise<Copies> {
    return (await this.parts.session.engine()).copies;
  }
}
