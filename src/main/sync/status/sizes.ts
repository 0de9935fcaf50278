import pMap from 'p-map';
import { explain, hasCode } from '../../../shared/errors.ts';
import type { VersionRow } from '../../db/photos.ts';
import type { Context } from '../context.ts';
import { withRetries } from '../failures.ts';

const CHECKS_AT_ONCE = 8;

/** By id, the versions that are not known to be there at their size: damaged, or else why it could not be told. */
export type Lacking = Map<string, { damaged: boolean; why: string }>;

/** Checks that versions are in the library's storage at their size. One that is not is marked as damaged. */
export class SizeCheck {
  readonly #context: Context;
  /** When each version last passed, where that takes a request of its own. */
  readonly #passed = new Map<string, number>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Null where the library cannot list them. */
  present(): Promise<Set<string> | null> {
    const { library, sources } = this.#context;
    return withRetries(sources, async () => (await library.listPresent?.()) ?? null);
  }

  /** Passes over those that passed within the last `maxAge` milliseconds. */
  async check(versions: readonly Pick<VersionRow, 'id' | 'size'>[], maxAge = 0): Promise<Lacking> {
    const { library, sources } = this.#context;
    const lacking: Lacking = new Map();
    const since = sources.now() - maxAge;
    const checkOne = async ({ id, size }: (typeof versions)[number]): Promise<void> => {
      if (maxAge > 0 && (this.#passed.get(id) ?? 0) > since) return;
      this.#passed.delete(id);
      try {
        await withRetries(sources, () => library.checkSize(id, size));
        this.#passed.set(id, sources.now());
      } catch (error) {
        if (hasCode(error, 'library-unavailable')) throw error;
        lacking.set(id, { damaged: hasCode(error, 'damaged'), why: explain(error) });
      }
    };
    await pMap(versions, checkOne, { concurrency: CHECKS_AT_ONCE });
    return lacking;
  }
}
