import { hash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { readJson } from '../../../common/json.ts';
import { explain } from '../../../shared/errors.ts';
import { type Look, lookSchema } from '../../sync/status/look.ts';
import { Part } from '../part.ts';

/** The latest look at each phone, one file each. Like the index they are disposable. */
export class Looks extends Part {
  readonly #latest = new Map<string, Look | undefined>();

  of(phoneId: string): Look | undefined {
    if (!this.#latest.has(phoneId)) this.#latest.set(phoneId, readJson(this.#fileOf(phoneId), lookSchema));
    return this.#latest.get(phoneId);
  }

  save(phoneId: string, look: Look): void {
    this.#latest.set(phoneId, look);
    const file = this.#fileOf(phoneId);
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileAtomic.sync(file, JSON.stringify(look), { fsync: false });
    } catch (error) {
      this.parts.log.write('warn', explain(error));
    }
  }

  #fileOf(phoneId: string): string {
    return join(this.parts.session.home.dir, 'looks', `${hash('sha256', phoneId)}.json`);
  }
}
