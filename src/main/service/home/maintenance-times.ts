import { join } from 'node:path';
import { z } from 'zod';
import { readJson } from '../../../common/json.ts';
import { writeJson } from './json-file.ts';

const timesSchema = z
  .object({
    /** From when a check is counted as due, if later than `verifiedAt`. */
    since: z.number(),
    verifiedAt: z.number(),
    /** When the photos that the first release stored were dated again. */
    redatedAt: z.number(),
    /** These three are the first release's, and are read when its second copy is taken up. */
    copiedAt: z.number(),
    copyTriedAt: z.number(),
    copyVerifiedAt: z.number(),
  })
  .partial();

const fileSchema = z.object({ format: z.literal(1), libraries: z.record(z.string(), timesSchema) });

export type Times = z.infer<typeof timesSchema>;

/** When each library was last verified and dated again. Losing it only moves the next check. */
export class MaintenanceTimes {
  readonly #file: string;
  readonly #libraryId: () => string | null;

  constructor(dir: string, libraryId: () => string | null) {
    this.#file = join(dir, 'upkeep.json');
    this.#libraryId = libraryId;
  }

  /** Of the library in use. */
  read(): Times {
    return this.#libraries()[this.#libraryId() ?? ''] ?? {};
  }

  save(times: Times): void {
    const id = this.#libraryId();
    if (id === null) return;
    const libraries = { ...this.#libraries(), [id]: { ...this.read(), ...times } };
    try {
      writeJson(this.#file, { format: 1, libraries });
    } catch {
      // A check that was made must not fail because the disk is too full to record it.
    }
  }

  #libraries(): Record<string, Times> {
    return readJson(this.#file, fileSchema)?.libraries ?? {};
  }
}
