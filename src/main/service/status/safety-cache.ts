import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { readJson } from '../../../common/json.ts';
import { explain } from '../../../shared/errors.ts';
import type { Figures } from '../../../shared/status.ts';
import { Part } from '../part.ts';

const [number, time] = [z.number(), z.number().nullable()];
const tally = z.object({ count: number, size: number });
const phone = z.object({
  id: z.string(),
  name: z.string(),
  checkedAt: time,
  syncedAt: time,
  complete: z.boolean(),
  phoneOnly: tally,
  both: tally,
  libraryOnly: tally,
  previews: number,
  freeable: number,
});
const fileSchema = z.object({
  format: z.literal(2),
  library: tally.extend({ location: z.string(), verifiedAt: time }),
  location: z.string(),
  phones: z.array(phone),
});

/** Home asks every few seconds, and the file is not rewritten for that. */
const MINUTE = 60_000;

/** The home screen's latest figures, to show while the library opens. Nothing is decided on them. */
export class SafetyCache extends Part {
  #latest: string | undefined;

  /** Null once the library has answered, since current figures are then quick to get. */
  read(): Figures | null {
    if (this.#latest) return null;
    const saved = readJson(this.#file, fileSchema);
    if (saved?.location !== this.#location) return null;
    const phones = saved.phones.map((each) => ({ ...each, current: false, actions: 0 }));
    return { library: saved.library, phones };
  }

  write({ library, phones }: Figures): void {
    const saved = { format: 2, location: this.#location, library, phones };
    const json = JSON.stringify(saved);
    const toTheMinute = JSON.stringify(saved, (key, value) =>
      key === 'checkedAt' ? Math.floor(value / MINUTE) : value,
    );
    if (toTheMinute === this.#latest) return;
    this.#latest = toTheMinute;
    try {
      writeFileAtomic.sync(this.#file, json, { fsync: false });
    } catch (error) {
      this.parts.log.write('warn', explain(error));
    }
  }

  get #file(): string {
    return join(this.parts.session.home.dir, 'overview.json');
  }

  get #location(): string {
    return this.parts.session.home.libraryLocation().location;
  }
}
