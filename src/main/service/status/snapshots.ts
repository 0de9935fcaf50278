import { hash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import writeFileAtomic from 'write-file-atomic';
import { explain } from '../../../shared/errors.ts';
import type { Plan } from '../../sync/engine.ts';
import type { PhoneAlbums } from '../albums.ts';
import type { Events } from '../events.ts';
import { readJson } from '../home/json-file.ts';
import type { Log } from '../log.ts';
import type { Session } from '../session.ts';
import { type Snapshot, type SnapshotInput, snapshotOf, snapshotSchema } from './snapshot.ts';

interface Parts {
  events: Events;
  log: Log;
  session: Session;
  albums: PhoneAlbums;
}

/** The latest snapshot of each phone, one file each. Like the index they are disposable. */
export class Snapshots {
  readonly #parts: Parts;
  readonly #latest = new Map<string, Snapshot | undefined>();
  readonly #oneAtATime = pLimit(1);

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  of(phoneId: string): Snapshot | undefined {
    if (!this.#latest.has(phoneId))
      this.#latest.set(phoneId, readJson(this.#fileOf(phoneId), snapshotSchema));
    return this.#latest.get(phoneId);
  }

  /** For a sync plan of every linked album, just made. The older snapshot is used until this one is ready. */
  record(plan: Plan, at: number): void {
    const { log, session } = this.#parts;
    const { home } = session;
    const linked = home.albums.linked(plan.phoneId).map(({ path }) => path);
    const input = { plan, at, linked, assets: home.assets.of(plan.phoneId) };
    this.#oneAtATime(() => this.#take(input)).catch((error: unknown) => log.write('warn', explain(error)));
  }

  async #take(input: Omit<SnapshotInput, 'copy' | 'albums'>): Promise<void> {
    const { phoneId } = input.plan;
    const { copy } = await this.#parts.session.engine();
    // The cable may come out between the plan and the listing of the other albums.
    const albums = await this.#parts.albums.list(phoneId).catch(() => this.of(phoneId)?.albums);
    const snapshot = snapshotOf({ ...input, copy, albums: albums ?? [] });
    if (!albums) snapshot.checked = [];
    const file = this.#fileOf(phoneId);
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFileAtomic(file, JSON.stringify(snapshot), { fsync: false });
    } finally {
      // After the write, so that quitting at once cannot lose what the home screen has shown.
      this.#latest.set(phoneId, snapshot);
      this.#parts.events.changed('safety');
    }
  }

  #fileOf(phoneId: string): string {
    return join(this.#parts.session.home.dir, 'looks', `${hash('sha256', phoneId)}.json`);
  }
}
