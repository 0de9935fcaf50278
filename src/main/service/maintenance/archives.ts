import { realpath } from 'node:fs/promises';
import { albumPath } from '../../../shared/album-path.ts';
import type { ArchiveEntry, Recovered, Scanned } from '../../../shared/archives.ts';
import { AlbumenError, explain } from '../../../shared/errors.ts';
import type { ArchiveDetails, ArchiveRow, ArchivesView } from '../../../shared/ipc/archives.ts';
import type { Archives } from '../../../store/archive/archives.ts';
import type { ScanOptions } from '../../../store/archive/scan.ts';
import type { RecoverOptions } from '../../sync/archives.ts';
import { requireFitForArchive } from '../home/overlaps.ts';
import { Part } from '../part.ts';

interface Scanning {
  done: number;
  total: number;
  stopping: AbortController;
}

/** How often the timeline is told of new photos during a scan. */
const SHOW_EVERY_MS = 2000;

/** Adding, scanning and removing archives. A scan may take hours, so other work goes on beside it. */
export class ArchiveAdmin extends Part {
  readonly #scans = new Map<string, Set<Scanning>>();
  readonly #last = new Map<string, Pick<ArchiveRow, 'found' | 'failure'>>();
  /** By id: when a person last stopped its scan. */
  readonly stoppedAt = new Map<string, number>();

  async list(): Promise<ArchivesView> {
    const engine = await this.parts.session.engine();
    let refusal: string | null = null;
    try {
      engine.archives.own();
    } catch (error) {
      refusal = explain(error);
    }
    const archives = ((await engine.library.archives?.states()) ?? []).map((state): ArchiveRow => {
      const [scan] = this.#scans.get(state.id) ?? [];
      const scanning = scan ? { done: scan.done, total: scan.total } : null;
      return { ...state, scanning, found: null, failure: null, ...this.#last.get(state.id) };
    });
    return { archives, refusal };
  }

  async details(which: string, limit?: number): Promise<ArchiveDetails> {
    const { archives } = await this.parts.session.engine();
    return {
      notCovered: archives.own().notCovered(which, limit),
      losses: await archives.losses(which, limit),
    };
  }

  /** Reads nothing yet. */
  async add(folder: string, album: string | null): Promise<ArchiveEntry> {
    const { session, events } = this.parts;
    const archives = await this.#own();
    const location = await realpath(folder).catch(() => folder);
    await requireFitForArchive(session.home, location);
    const entry = await archives.add(location, album === null ? null : albumPath(album));
    events.changed('archives');
    return entry;
  }

  async scan(which: string, options: ScanOptions = {}): Promise<Scanned> {
    const { events } = this.parts;
    const archives = await this.#own();
    const { id } = archives.find(which);
    const scan = { done: 0, total: 0, stopping: new AbortController() };
    const scans = this.#scans.get(id) ?? new Set();
    this.#scans.set(id, scans.add(scan));
    this.#last.delete(id);
    events.changed('archives');
    const signal = AbortSignal.any([scan.stopping.signal, ...(options.signal ? [options.signal] : [])]);
    let shownAt = 0;
    let hasChanged = true;
    try {
      const scanned = await archives.scan(id, {
        ...options,
        signal,
        onProgress(done, total) {
          Object.assign(scan, { done, total });
          options.onProgress?.(done, total);
          if (done === 0 || Date.now() - shownAt < SHOW_EVERY_MS) return;
          shownAt = Date.now();
          events.changed('photos');
        },
      });
      hasChanged = scanned.read.count + scanned.departed > 0;
      if (scanned.here) this.#last.set(id, { found: scanned, failure: null });
      return scanned;
    } catch (error) {
      if (!signal.aborted) this.#last.set(id, { found: null, failure: explain(error) });
      throw error;
    } finally {
      scans.delete(scan);
      if (hasChanged) events.libraryChanged();
      else events.changed('archives', 'safety');
    }
  }

  /** The list shows how it goes, and why it failed. Null if it did, or was under way already. */
  async scanInBackground(id: string, thorough = false): Promise<Scanned | null> {
    if (this.#scans.get(id)?.size) return null;
    return this.scan(id, { thorough }).catch((error: unknown) => {
      this.parts.log.write('warn', 'Scanning an archive:', explain(error));
      return null;
    });
  }

  stop(id: string): void {
    this.stoppedAt.set(id, Date.now());
    for (const { stopping } of this.#scans.get(id) ?? [])
      stopping.abort(new AlbumenError('transient', 'The scan was stopped in the window.', 'Run it again.'));
  }

  recover(which: string, options: RecoverOptions): Promise<Recovered[]> {
    return this.parts.session.modifyLibrary((engine) => engine.archives.recover(which, options));
  }

  forget(which: string): Promise<number> {
    return this.parts.session.modifyLibrary((engine) => engine.archives.own().forget(which));
  }

  remove(which: string): Promise<{ location: string; left: number }> {
    return this.parts.session.modifyLibrary(async (engine) => {
      const archives = engine.archives.own();
      const { id, location } = archives.find(which);
      this.stop(id);
      return { location, left: await archives.remove(id) };
    });
  }

  async #own(): Promise<Archives> {
    return (await this.parts.session.engine()).archives.own();
  }
}
