import type { RepairPair } from '../../../shared/decisions.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { Page, Paging } from '../../../shared/ipc/call.ts';
import type { Chosen, RepairRow, RepairView } from '../../../shared/ipc/decisions.ts';
import type { Engine } from '../../sync/engine.ts';
import { Shown } from './keyed-list.ts';
import { versionSide } from './sides.ts';

function shown(pairs: RepairPair[]): Shown<RepairPair> {
  return new Shown(pairs, ({ degraded, original }) => [degraded.version.id, original.version.id]);
}

/** One library's latest search and what came of each pair. It goes on when the person looks elsewhere. */
export class Repairs {
  readonly #engine: Engine;
  readonly #onChange: () => void;
  readonly #results = new Map<string, RepairRow['result']>();
  #found: Shown<RepairPair> | null = null;
  #unchecked = 0;
  #doing: RepairView['doing'] = null;

  constructor(engine: Engine, onChange: () => void) {
    this.#engine = engine;
    this.#onChange = onChange;
  }

  view(): RepairView {
    const healed = this.#pairs.items.filter((pair) => this.#isHealed(pair)).length;
    const found = this.#found && {
      ...this.#found.view(),
      healed,
      failed: this.#results.size - healed,
      unchecked: this.#unchecked,
    };
    return { doing: this.#doing, found };
  }

  list(paging: Paging): Page<RepairRow> {
    return this.#pairs.page(paging, ({ id, evidence, degraded, original }) => ({
      album: degraded.photo.album,
      name: degraded.photo.name,
      evidence,
      degraded: versionSide(degraded),
      original: versionSide(original),
      originalAlbum: original.photo.album,
      result: this.#results.get(id) ?? null,
    }));
  }

  find(): Promise<void> {
    return this.#do('finding', async () => {
      let unchecked = 0;
      this.#found = shown(await this.#engine.repair.find(() => unchecked++));
      this.#unchecked = unchecked;
      this.#results.clear();
    });
  }

  apply(chosen: Chosen): Promise<void> {
    return this.#do('repairing', async () => {
      const pairs = this.#pairs.pick(chosen).filter((pair) => !this.#isHealed(pair));
      for (const { pair, ...result } of await this.#engine.repair.apply(pairs)) {
        this.#results.set(pair.id, result);
      }
    });
  }

  get #pairs(): Shown<RepairPair> {
    return this.#found ?? shown([]);
  }

  #isHealed(pair: RepairPair): boolean {
    return this.#results.get(pair.id)?.problem === null;
  }

  async #do(doing: RepairView['doing'], work: () => Promise<void>): Promise<void> {
    if (this.#doing) throw new AlbumenError('busy', 'Repair is already at work.', 'Wait for it to finish.');
    this.#doing = doing;
    this.#onChange();
    try {
      await work();
    } finally {
      this.#doing = null;
      this.#onChange();
    }
  }
}
