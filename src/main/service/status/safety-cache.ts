import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { explain } from '../../../shared/errors.ts';
import type { Safety } from '../../../shared/ipc/photos.ts';
import type { Log } from '../log.ts';
import type { Session } from '../session.ts';

const [count, text] = [z.number(), z.string()];
const time = count.nullable();
const tally = z.object({ count, size: count });

const safety: z.ZodType<Safety> = z.object({
  phones: z.array(
    z.object({
      phoneId: text,
      checkedAt: time,
      syncedAt: time,
      phoneOnly: tally,
      both: tally,
      libraryOnly: tally,
      previews: count,
      orphaned: count,
      freeable: count,
      unlinked: tally.extend({ albums: count }),
      unchecked: z.array(text),
      replacements: count,
      deletions: count,
      held: count,
    }),
  ),
  library: tally.extend({
    verifiedAt: time,
    damaged: count,
    conflicts: count,
    newest: z.array(
      z.object({ photoId: text, picture: text, name: text, takenAt: text, damaged: z.boolean() }),
    ),
  }),
});

const fileSchema = z.object({ format: z.literal(1), location: text, safety });

interface Parts {
  log: Log;
  session: Session;
}

/** Home's latest figures, to show while the library opens. Nothing is decided on them, and no file means none. */
export class SafetyCache {
  readonly #parts: Parts;
  #latest: string | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Null once the library has answered, when the present figures are moments away. */
  read(): Safety | null {
    if (this.#latest) return null;
    try {
      const saved = fileSchema.parse(JSON.parse(readFileSync(this.#file, 'utf8')));
      return saved.location === this.#location ? saved.safety : null;
    } catch {
      return null;
    }
  }

  write(safety: Safety): void {
    const saved: z.infer<typeof fileSchema> = { format: 1, location: this.#location, safety };
    const json = JSON.stringify(saved);
    if (json === this.#latest) return;
    this.#latest = json;
    try {
      writeFileAtomic.sync(this.#file, json, { fsync: false });
    } catch (error) {
      this.#parts.log.write('warn', explain(error));
    }
  }

  get #file(): string {
    return join(this.#parts.session.home.dir, 'overview.json');
  }

  get #location(): string {
    return this.#parts.session.home.libraryLocation().location;
  }
}
