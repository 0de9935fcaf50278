import { hash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { explain } from '../../../shared/errors.ts';
import type { Plan } from '../../sync/engine.ts';
import type { App } from '../app.ts';
import { type Look, lookOf, lookSchema } from './look.ts';

/** The latest look at each phone, one file each. Like the index they are disposable: no file, no look. */
export class Looks {
  readonly #app: App;
  readonly #latest = new Map<string, Promise<Look | undefined>>();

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

  /** For a sync plan of every linked album, just made. If it fails, the older look stands with its date. */
  record(plan: Plan, at: number): void {
    const before = this.of(plan.phoneId);
    this.#latest.set(
      plan.phoneId,
      this.#take(plan, at).catch(() => before),
    );
    this.#app.changed('safety');
  }

  async #take(plan: Plan, at: number): Promise<Look> {
    const { home, phones } = this.#app;
    const { phoneId } = plan;
    const linked = home.albums.linked(phoneId).map(({ path }) => path);
    const now = { plan, at, linked, assets: home.assets.of(phoneId) };
    const { copy } = await this.#app.engine();
    const look = lookOf({ ...now, copy, albums: await phones.albums(phoneId) });
    await this.#save(phoneId, look).catch((error) => this.#app.log.write('warn', explain(error)));
    return look;
  }

  async #save(phoneId: string, look: Look): Promise<void> {
    const file = this.#fileOf(phoneId);
    await mkdir(dirname(file), { recursive: true });
    await writeFileAtomic(file, JSON.stringify(look), { fsync: false });
  }

  #fileOf(phoneId: string): string {
    return join(this.#app.home.dir, 'looks', `${hash('sha256', phoneId)}.json`);
  }
}
