import { accessSync, constants, existsSync, readFileSync, type Stats, statfsSync, statSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { flushFolder } from '../../common/files.ts';
import { codeOf, ignoring } from '../../common/system-errors.ts';
import { AlbumenError, InUseElsewhere, NeedsRebuilding } from '../../shared/errors.ts';
import { libraryFull, libraryUnavailable, storageFailure } from './failures.ts';

/** Format 2 has the log, which an earlier version of Albumen would not keep. */
const FORMAT = 2;
const MiB = 1024 * 1024;

/** Left free so that the database's log can still grow, and record an emptying of the trash. */
function reserveOn(diskSize: number): number {
  return Math.min(Math.max(diskSize / 100, MiB), 80 * MiB);
}

const markerSchema = z.object({ format: z.int(), id: z.string().min(1) });

/** A library's folder, and the check that it is still the one that was opened. */
export class Volume {
  readonly folder: string;
  readonly database: string;
  readonly reserve: string;
  /** On a share: the file that says that this process has the folder open. */
  claim: string | undefined;
  readonly #marker: string;
  #format = 0;
  #held: { id: string; database: Stats; markerChangedAt: number } | undefined;

  constructor(folder: string) {
    this.folder = folder;
    this.database = this.path('library.db');
    this.reserve = this.path('reserve');
    this.#marker = this.path('library.json');
  }

  /** A path in the folder that Albumen keeps to itself. */
  path(...parts: string[]): string {
    return join(this.folder, '.albumen', ...parts);
  }

  /** The id of the library that is there now, or null if there is none. */
  readId(): string | null {
    let marker: unknown;
    try {
      marker = JSON.parse(readFileSync(this.#marker, 'utf8'));
    } catch (error) {
      if (!(error instanceof SyntaxError)) return ignoring('ENOENT', 'ENOTDIR')(error) ?? null;
    }
    this.#format = markerSchema.pick({ format: true }).safeParse(marker).data?.format ?? 0;
    if (this.#format > FORMAT) {
      throw new AlbumenError(
        'newer-format',
        `The library ${this.folder} was written by a newer version of Albumen.`,
        'Update Albumen to open it. Nothing was changed.',
      );
    }
    const id = markerSchema.safeParse(marker).data?.id;
    if (id === undefined) throw this.broken('library.json');
    return id;
  }

  /** As `readId`, but refuses anything but the library that is expected, if one is. */
  async requireId(expected: string | null): Promise<string | null> {
    const id = this.readId();
    if (expected === null || id === expected) return id;
    const hasItsLog = id === null && (await this.foldersIn('log')).includes(expected);
    throw hasItsLog ? this.broken('library.json') : this.missing();
  }

  /** Whether the marker, when last read, was absent or of an earlier format. */
  isOutdated(): boolean {
    return this.#format < FORMAT;
  }

  async foldersIn(name: string): Promise<string[]> {
    const entries = await readdir(this.path(name), { withFileTypes: true }).catch(
      ignoring('ENOENT', 'ENOTDIR'),
    );
    return (entries ?? []).filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  }

  /** Makes the folders of a new library, and every entry that leads to them durable. */
  async create(): Promise<void> {
    const topmost = await mkdir(this.path(), { recursive: true });
    if (topmost === undefined) return;
    for (let made = this.path(); made.length >= topmost.length; made = dirname(made)) {
      await flushFolder(dirname(made));
    }
  }

  async writeId(id: string): Promise<void> {
    await writeFileAtomic(this.#marker, `${JSON.stringify({ format: FORMAT, id })}\n`);
    await flushFolder(this.path());
  }

  /** From now on, the folder must hold this library and the very database file that is open. */
  hold(id: string): void {
    this.#held = { id, database: statSync(this.database), markerChangedAt: statSync(this.#marker).ctimeMs };
  }

  /** An open database goes on working when its folder is unmounted or removed, so this checks the paths. */
  assertPresent(): void {
    if (!this.isPresent()) throw this.missing();
  }

  /** SQLite opens a database that it cannot write to without saying so. */
  assertWritable(): void {
    for (const path of [this.path(), this.database]) accessSync(path, constants.W_OK);
  }

  assertRoom(size: number): void {
    const { blocks, bavail, bsize } = statfsSync(this.folder);
    // Some network disks report no size at all.
    if (blocks > 0 && bavail * bsize < size + reserveOn(blocks * bsize)) throw libraryFull(this.folder);
  }

  /** What to throw for an error met while using the folder. */
  explain(error: unknown): unknown {
    if (codeOf(error) === undefined) return error;
    return this.isPresent() ? storageFailure(this.folder, error) : this.missing();
  }

  /** The same for a promise's `catch`. */
  readonly rethrow = (error: unknown): never => {
    throw this.explain(error);
  };

  missing(): AlbumenError {
    if (this.#hasLostClaim() && existsSync(this.#marker))
      return libraryUnavailable(
        this.folder,
        'has been taken over by another computer',
        InUseElsewhere.ADVICE,
      );
    return libraryUnavailable(
      this.folder,
      'is missing, or the folder no longer holds the same library',
      'Connect or mount its disk, or choose the folder it was moved to, and try again.',
    );
  }

  broken(file: string): AlbumenError {
    return new NeedsRebuilding(
      `The library ${this.folder} has lost its file .albumen/${file}, or the file is damaged.`,
    );
  }

  #hasLostClaim(): boolean {
    return this.claim !== undefined && !existsSync(this.claim);
  }

  isPresent(): boolean {
    const held = this.#held;
    if (!held) return true;
    if (this.#hasLostClaim()) return false;
    try {
      const { dev, ino } = statSync(this.database);
      if (dev !== held.database.dev || ino !== held.database.ino) return false;
      const { ctimeMs } = statSync(this.#marker);
      if (ctimeMs !== held.markerChangedAt && this.readId() !== held.id) return false;
      held.markerChangedAt = ctimeMs;
      return true;
    } catch {
      return false;
    }
  }
}
