import { hash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import writeFileAtomic from 'write-file-atomic';
import { explain } from '../../../shared/errors.ts';
import type { Plan } from '../../sync/engine.ts';
import type { App } from '../service.ts';
import { type Look, lookOf, lookSchema, type Seen } from './snapshot.ts';

/** The latest look at each phone, one file each. Like the index they are disposable: no file, no look. */
export class Looks {
  readonly #app: App;
  readonly #latest = new Map<string, Promise<Look | undefined>>();
  readonly #inTurn = pLimit(1);

  constructor(app: App) {
    this.#app = app;
  }

  of(phoneId: string): Promise<Look | undefined> {
    const look =
      this.#latest.get(phoneId) ??
      readFile(this.#fileOf(phoneId), 'utf8')
        .then((text) => lookSchema.parse(JSON.parse(text)))
        .catch(() => undefined);
    this.#latest.set(phoneId, look);
    return look;
  }

  /** For a sync plan of every linked album, just made. The older look stands until this one is ready. */
  record(plan: Plan, at: number): void {
    const { home, log } = this.#app;
    const linked = home.albums.linked(plan.phoneId).map(({ path }) => path);
    const seen = { plan, at, linked, assets: home.assets.of(plan.phoneId) };
    this.#inTurn(() => this.#take(seen)).catch((error: unknown) => log.write('warn', explain(error)));
  }

  async #take(seen: Omit<Seen, 'copy' | 'albums'>): Promise<void> {
    const { phoneId } = seen.plan;
    const { copy } = await this.#app.engine();
    // The cable may come out between the plan and the listing of the other albums.
    const albums = await this.#app.phones.albums(phoneId).catch(async () => (await this.of(phoneId))?.albums);
    const look = lookOf({ ...seen, copy, albums: albums ?? [] });
    if (!albums) look.checked = [];
    const file = this.#fileOf(phoneId);
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFileAtomic(file, JSON.stringify(look), { fsync: false });
    } finally {
      // Only now, so that what Home has shown is not lost by quitting at once.
      this.#latest.set(phoneId, Promise.resolve(look));
      this.#app.changed('safety');
    }
  }

  #fileOf(phoneId: string): string {
    return join(this.#app.home.dir, 'looks', `${hash('sha256', phoneId)}.json`);
  }
}
