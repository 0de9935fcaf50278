import { type Page, type Paging, pageOf } from '../../../shared/ipc/call.ts';
import type { DamageRow, RepairView } from '../../../shared/ipc/decisions.ts';
import type { Verification } from '../../../shared/library.ts';
import type { Mending } from '../../../shared/mending.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Engine } from '../../sync/engine.ts';
import type { MendOptions } from '../../sync/mend/mend.ts';

export const KNOWN_DAMAGE = 'The library’s file was found damaged or missing.';

/** What is known to be damaged or missing in one library, and what came of mending it. */
export class Damage {
  readonly #engine: Engine;
  #checked: RepairView['checked'] = null;
  /** By version: what the last check said of it. */
  #findings = new Map<string, string>();
  /** Findings that a library which cannot be written to has not recorded. */
  #unrecorded = new Set<string>();
  readonly #results = new Map<string, Mending>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** A check has begun, so the last one no longer speaks for the library. */
  forgetCheck(): void {
    this.#checked = null;
  }

  async record({ checked, size, damaged }: Verification): Promise<void> {
    const recorded = new Set((await this.#engine.repair.damaged()).map(({ version }) => version.id));
    this.#checked = { count: checked, size, at: Date.now() };
    this.#findings = new Map(damaged.map(({ versionId, reason }) => [versionId, reason]));
    this.#unrecorded = new Set(this.#findings.keys()).difference(recorded);
    this.#results.clear();
  }

  async view(): Promise<Pick<RepairView, 'checked' | 'damage'>> {
    const {
      mended = [],
      failed = [],
      damaged = [],
    } = Object.groupBy(await this.#rows(), (row) => row.outcome);
    const damage = { mended: mended.length, failed: failed.length, untried: damaged.length };
    return { checked: this.#checked, damage };
  }

  async list(paging: Paging): Promise<Page<DamageRow>> {
    return pageOf(await this.#rows(), paging, (row) => row);
  }

  async mend(options: MendOptions): Promise<void> {
    const ids = (await this.#damaged()).map(({ version }) => version.id);
    for (const result of await this.#engine.repair.mend(ids, options)) {
      this.#results.set(result.versionId, result);
      if (result.mended) this.#unrecorded.delete(result.versionId);
    }
  }

  async #damaged(): Promise<Copy[]> {
    const recorded = await this.#engine.repair.damaged();
    const others = this.#unrecorded.difference(new Set(recorded.map(({ version }) => version.id)));
    return [...recorded, ...this.#copiesOf(others)];
  }

  #copiesOf(versionIds: Iterable<string>): Copy[] {
    return [...versionIds].flatMap((id) => this.#engine.copy(id) ?? []);
  }

  /** What is still wrong comes first. */
  async #rows(): Promise<DamageRow[]> {
    const damaged = await this.#damaged();
    const stillDamaged = new Set(damaged.map(({ version }) => version.id));
    const mended = this.#results.values().filter((each) => each.mended && !stillDamaged.has(each.versionId));
    const rowOf = ({ photo: { album, name }, version: { id, size, state } }: Copy): DamageRow => {
      const result = this.#results.get(id);
      const row = { album, name, size, state };
      if (result && result.mended !== stillDamaged.has(id))
        return { ...row, outcome: result.mended ? 'mended' : 'failed', reason: result.reason };
      const reason = this.#findings.get(id) ?? KNOWN_DAMAGE;
      return { ...row, outcome: 'damaged', reason };
    };
    return [...damaged, ...this.#copiesOf(mended.map(({ versionId }) => versionId))].map(rowOf);
  }
}
