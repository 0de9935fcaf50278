import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { explain } from '../../../shared/errors.ts';
import { type Safety, safetySchema } from '../../../shared/ipc/photos.ts';
import { readJson } from '../home/json-file.ts';
import type { Log } from '../log.ts';
import type { Session } from '../session.ts';

const fileSchema = z.object({ format: z.literal(1), location: z.string(), safety: safetySchema });

interface Parts {
  log: Log;
  session: Session;
}

/** The home screen's latest figures, to show while the library opens. Nothing is decided on them. */
export class SafetyCache {
  readonly #parts: Parts;
  #latest: string | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Null once the library has answered, since current figures are then quick to get. */
  read(): Safety | null {
    if (this.#latest) return null;
    const saved = readJson(this.#file, fileSchema);
    return saved?.location === this.#location ? saved.safety : null;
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
