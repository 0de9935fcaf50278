import pLimit from 'p-limit';
import type {
  ArchivedFile,
  ArchiveEntry,
  ArchiveState,
  ArchiveSurvey,
  Loss,
  NotCovered,
  Scanned,
} from '../../shared/archives.ts';
import { AlbumenError, explain, misuse } from '../../shared/errors.ts';
import { giveUp, giveUpTheRest } from './departures.ts';
import { ArchiveFiles } from './files.ts';
import { type Departure, pathOf } from './inventory.ts';
import { type Archive, knownArchives, type Parts } from './parts.ts';
import { emptyTally, type ScanOptions, scanArchive } from './scan.ts';

/** What any client can learn of a library's archives. */
export interface ArchiveView {
  /** As of their last scans, with a look at whether each is there. */
  states(): Promise<ArchiveState[]>;
  survey(): Promise<ArchiveSurvey>;
  /** For each of these contents, its files as they are now. */
  filesOf(sha256s: string[]): Promise<ArchivedFile[][]>;
}

/** The coarsest mtime, that of FAT. */
const SETTLING_MS = 2000;

/** A library's archives. They are changed one at a time. */
export class Archives extends ArchiveFiles implements ArchiveView {
  readonly #parts: Parts;
  readonly #settlingMs: number;
  readonly #inTurn = pLimit(1);
  readonly #closing = new AbortController();

  constructor(parts: Parts, settlingMs = SETTLING_MS) {
    super(parts);
    this.#parts = parts;
    this.#settlingMs = settlingMs;
  }

  entries(): ArchiveEntry[] {
    return this.#parts.list.read();
  }

  /** By its id or its folder. */
  find(which: string): ArchiveEntry {
    const entry = this.entries().find(({ id, location }) => id === which || location === which);
    if (entry) return entry;
    throw misuse(`There is no archive ${which}.`, 'Give one that the list of archives shows.');
  }

  states(): Promise<ArchiveState[]> {
    return Promise.all(this.entries().map((entry) => this.stateOf(entry)));
  }

  /** Lists it, and reads nothing yet. `location` is a real path that overlaps no other archive. */
  add(location: string, album: string | null): Promise<ArchiveEntry> {
    return this.#inTurn(async () => {
      const { list, disk, workspace } = this.#parts;
      const listed = list.read().find((entry) => entry.location === location);
      if (listed && (album === null || album === listed.album)) return listed;
      if (listed) {
        const advice = 'To give it another album, remove the archive and add it again.';
        throw misuse(`${location} is an archive already.`, advice);
      }
      const look = await disk.look(location);
      if (!look || look.isEmpty) {
        const message = `${location} ${look ? 'is empty' : 'is not a folder that can be read'}.`;
        throw misuse(message, 'Check its path, and that its disk is mounted.');
      }
      const entry = { id: workspace.sources.newId(), location, album };
      await list.write([...list.read(), entry]);
      return entry;
    });
  }

  /** One that is away is left as it was, and says so. */
  scan(which: string, options: ScanOptions = {}): Promise<Scanned> {
    return this.#inTurn(async () => {
      const entry = this.find(which);
      const signal = AbortSignal.any([this.#closing.signal, ...(options.signal ? [options.signal] : [])]);
      const tally = emptyTally();
      // A large video would otherwise be read to its end first.
      const stop = (): void => void this.#parts.disk.stop();
      signal.addEventListener('abort', stop);
      try {
        const scan = { tally, settlingMs: this.#settlingMs };
        const away = await scanArchive(this.#parts, entry, scan, { ...options, signal });
        return {
          ...(await this.stateOf(entry)),
          ...tally,
          ...(away && { here: false, problem: explain(away) }),
        };
      } catch (error) {
        throw signal.aborted ? signal.reason : error;
      } finally {
        signal.removeEventListener('abort', stop);
      }
    });
  }

  /** Folders first, and the files of other kinds last. */
  notCovered(which: string, limit?: number): NotCovered[] {
    const archive = this.#known(which);
    return archive ? this.#parts.inventory().notCovered(archive.key, limit) : [];
  }

  losses(which: string): Loss[] {
    return this.#losses(which).map((row) => ({ path: pathOf(row), kind: row.kind, sha256: row.sha256 }));
  }

  /** What it is known to hold. */
  contents(which: string): Set<string> {
    const archive = this.#known(which);
    const contents = new Set<string>();
    for (const rows of archive ? this.#parts.inventory().hashed(archive.key) : [])
      for (const { sha256 } of rows) contents.add(sha256);
    return contents;
  }

  /**
   * Takes the losses for intended, or only those of these contents. A photo that the library has no copy of leaves
   * it, and the next scan takes an altered file as it is. Resolves with the number of losses.
   */
  forget(which: string, only?: ReadonlySet<string>): Promise<number> {
    return this.#inTurn(async () => {
      const inventory = this.#parts.inventory();
      const losses = this.#losses(which).filter(({ sha256 }) => only?.has(sha256) ?? true);
      await giveUp(this.#parts, losses);
      inventory.transaction(() => {
        for (const loss of losses) {
          inventory.removeDeparture(loss);
          const file = inventory.file(loss);
          if (file?.skip === 'altered') inventory.putFile({ ...file, skip: null, due: 1 });
        }
      });
      return losses.length;
    });
  }

  /** Takes it off the list. Resolves with the number of photos that have left the library with it. */
  remove(which: string): Promise<number> {
    return this.#inTurn(async () => {
      const { list } = this.#parts;
      const { id } = this.find(which);
      const archive = this.#known(id);
      let withdrawn = 0;
      if (archive) {
        const inventory = this.#parts.inventory();
        // If this is cut short, a scan or another removal puts it right.
        inventory.beginScan(id, archive.identity);
        inventory.makeDue(archive.key);
        for (const files of inventory.hashed(archive.key))
          withdrawn += await giveUp(this.#parts, files, archive.key);
        withdrawn += await giveUp(this.#parts, inventory.departures(archive.key), archive.key);
        inventory.removeArchive(archive.key);
      }
      if (list.read().length === 1) withdrawn += await giveUpTheRest(this.#parts);
      await list.write(list.read().filter((entry) => entry.id !== id));
      return withdrawn;
    });
  }

  /** Stops a scan, and waits for it. */
  async close(): Promise<void> {
    this.#closing.abort(new AlbumenError('transient', 'The library closed during the scan.', 'Scan again.'));
    await this.#inTurn(() => this.#parts.disk.stop());
  }

  #known(which: string): Archive | undefined {
    const { id } = this.find(which);
    return [...knownArchives(this.#parts).values()].find((archive) => archive.id === id);
  }

  #losses(which: string): Departure[] {
    const archive = this.#known(which);
    return archive
      ? this.#parts
          .inventory()
          .departures(archive.key)
          .filter(({ isLoss }) => isLoss)
      : [];
  }
}
