import { createReadStream } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { posix } from 'node:path';
import { coalesce } from '../../common/coalesce.ts';
import { holds } from '../../common/files.ts';
import { createdAlbums, everCreatedAlbums } from '../../shared/album-path.ts';
import type { AlbumsMode } from '../../shared/albums-mode.ts';
import { AlbumenError, explain, misuse } from '../../shared/errors.ts';
import type { AlbumChange, ProtectionRoom } from '../../shared/library.ts';
import { pageFrom } from '../core/feed.ts';
import { type Follower, present, type Workspace } from '../core/workspace.ts';
import type { DiskContent } from '../disk/disk-content.ts';
import type { Volume } from '../disk/volume.ts';
import { AlbumFiles } from './album-files.ts';
import type { AlbumFile, FoundRow, Ledger } from './ledger.ts';
import { LedgerFile } from './ledger-file.ts';
import { lookAt } from './listing.ts';
import { readMode, writeMode } from './mode.ts';
import { Protector } from './protector.ts';
import { StoredFiles } from './stored-files.ts';
import { type Survey, survey } from './survey.ts';
import { type Inspects, TreeUpdater, targetOf } from './tree-updater.ts';

/** How long new photos are gathered, so that a backup links them in batches. */
const GATHER_MS = 200;

/**
 * Keeps `Albums/` in step with the library by following its change feed, so whatever a crash cuts short
 * is simply done again. The tree is only a view: no failure to show a photo fails a library call.
 */
export class AlbumTree implements Follower {
  readonly #workspace: Workspace;
  readonly #volume: Volume;
  readonly #stored: StoredFiles;
  readonly #files: AlbumFiles;
  readonly #ledger: LedgerFile;
  readonly #protector: Protector;
  readonly #updater: TreeUpdater;
  #isSecondCopy = false;
  /** How many changes to albums the folders reflect. Undefined once one may have been removed as empty. */
  #albumChangesShown: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** Applies every change made so far. */
  readonly catchUp = coalesce(() => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#follow();
  });

  constructor(workspace: Workspace, volume: Volume, content: DiskContent) {
    this.#workspace = workspace;
    this.#volume = volume;
    this.#stored = new StoredFiles(volume, content);
    this.#files = new AlbumFiles(volume, content, this.#stored);
    this.#ledger = new LedgerFile(volume);
    this.#protector = new Protector({
      workspace,
      volume,
      ledger: this.#ledger,
      stored: this.#stored,
      keepsLinks: () => this.#keepsLinks(this.#mode()),
    });
    this.#updater = new TreeUpdater({
      workspace,
      files: this.#files,
      stored: this.#stored,
      protector: this.#protector,
      keepsLinks: (mode) => this.#keepsLinks(mode),
      onPruned: () => {
        this.#albumChangesShown = undefined;
      },
    });
  }

  notify(): void {
    this.#timer ??= setTimeout(this.catchUp, GATHER_MS);
  }

  /** Catches up, and tries again whatever failed earlier. */
  async retry(): Promise<void> {
    await this.catchUp();
    await this.#withLedger(async (ledger) => {
      for (const photoId of ledger.takeRetries()) await this.#inspect(ledger, photoId);
    });
  }

  /** The path of one of a live photo's files, or null if the tree lacks it. */
  async fileOf(photoId: string): Promise<string | null> {
    await this.catchUp();
    const file = await this.#withLedger(async (ledger) => ledger.filesOf(photoId)[0]);
    return file ? this.#files.pathOf(file) : null;
  }

  /** The path of a live photo's file, made writable. Refuses unless the stored file is another one. */
  async fileToEdit(photoId: string): Promise<string> {
    await this.catchUp();
    return this.#explained(async (ledger) => {
      const isThere = (file: AlbumFile): boolean => lookAt(this.#files.pathOf(file)) !== undefined;
      if (!ledger.filesOf(photoId).some(isThere)) await this.#inspect(ledger, photoId);
      const file = ledger.filesOf(photoId).find(isThere);
      const advice = 'Set the Albums folder to “Protect originals” in Settings, or export the photo.';
      if (!file) throw new AlbumenError('stale', 'This photo has no file in the Albums folder.', advice);
      const path = this.#files.pathOf(file);
      if ((await this.#keepsLinks(this.#mode())) || (await this.#files.isLink(path, file)))
        throw misuse('Saving this file could destroy the original.', advice);
      // Some disks have no modes.
      await chmod(path, 0o644).catch(() => {});
      return path;
    });
  }

  /** What people have changed in the tree. */
  async survey({ thorough = false } = {}): Promise<Survey> {
    if (this.#mode() === 'off') return { files: [], moves: [], waiting: [] };
    await this.catchUp();
    const parts = { files: this.#files, ledger: this.#ledger, sources: this.#workspace.sources };
    return survey(parts, thorough).catch((error: unknown) => {
      const reason = `It could not be checked. ${explain(this.#volume.explain(error))}`;
      return { files: [], moves: [], waiting: [{ path: '', reason }] };
    });
  }

  async *read(path: string): AsyncIterable<Uint8Array> {
    yield* createReadStream(this.#files.pathOf({ path }));
  }

  note(path: string, sha256: string, patch: Partial<Pick<FoundRow, 'held' | 'storedAs'>>): Promise<void> {
    return this.#explained(async (ledger) => {
      const row = ledger.foundAt(path);
      if (row?.sha256 === sha256) ledger.putFound({ ...row, ...patch });
    });
  }

  /**
   * Takes a person's file away, and puts back that of the photo which belongs there, or of `photoId`. It is
   * removed only if it still has the bytes of `stored`, and those read back. Otherwise it is set aside.
   */
  clear(
    path: string,
    stored: Pick<AlbumFile, 'versionId' | 'sha256' | 'size'> | null,
    photoId?: string,
  ): Promise<void> {
    return this.#explained(async (ledger) => {
      const isSpare =
        stored &&
        (await this.#updater.isRedundant(stored)) &&
        (await holds(this.#files.pathOf({ path }), stored));
      if (isSpare) await this.#files.remove({ path });
      else await this.#files.setAside({ path, name: posix.basename(path) });
      ledger.removeFound(path);
      await this.#files.prune([posix.dirname(path)]);
      const shown = photoId ?? ledger.fileAt(path)?.photoId;
      if (shown) await this.#inspect(ledger, shown);
    });
  }

  /**
   * Looks at every photo's file, puts back those that are gone, and protects all that are pending. A file at one
   * of the paths `awaited` was saved over or moved, and is left for a person to review.
   */
  async repair(awaited: ReadonlySet<string> = new Set()): Promise<void> {
    await this.#follow((file) => !awaited.has(file.path));
    await this.#protector.finish();
  }

  protect(versionId: string): Promise<void> {
    return this.#protector.protect(versionId);
  }

  protectLater(versionIds: readonly string[]): Promise<void> {
    return this.#protector.protectLater(versionIds);
  }

  async protectionRoom(): Promise<ProtectionRoom | null> {
    if (this.#mode() === 'off') return null;
    return this.#protector.room().catch(this.#volume.rethrow);
  }

  /** From now until it is closed, works through the versions that are pending. */
  async protectInBackground(): Promise<void> {
    await this.retry();
    this.#protector.start();
  }

  async setMode(mode: AlbumsMode): Promise<void> {
    await writeMode(this.#volume, mode);
    this.#albumChangesShown = undefined;
    await this.protectInBackground();
  }

  /** The library that it is a copy of holds every original too, so none needs a file of its own here. */
  treatAsSecondCopy(): void {
    this.#isSecondCopy = true;
  }

  async close(): Promise<void> {
    if (this.#timer) await this.catchUp();
    await this.#protector.stop();
    await this.#ledger.close();
  }

  #mode(): AlbumsMode {
    const mode = readMode(this.#volume);
    return this.#isSecondCopy && mode === 'protected' ? 'links' : mode;
  }

  /** A clone costs nothing, so there is no reason to accept a link in its place. */
  async #keepsLinks(mode: AlbumsMode): Promise<boolean> {
    return mode === 'links' && (await this.#stored.method()) === 'link';
  }

  async #inspect(ledger: Ledger, photoId: string): Promise<void> {
    const targets = await this.#workspace.metadata.read(async (records) => {
      const photo = await records.photo(photoId);
      return photo ? [await targetOf(records, present(photo, await records.policy()))] : [];
    });
    await this.#updater.apply(ledger, targets, this.#mode(), (file) => !ledger.foundAt(file.path));
  }

  #explained<T>(work: (ledger: Ledger) => Promise<T>): Promise<T> {
    return this.#ledger.use(work).catch(this.#volume.rethrow);
  }

  async #follow(inspects?: Inspects): Promise<void> {
    const everything = inspects !== undefined;
    let cursor: string | null = null;
    for (let more: boolean | undefined = true; more; ) {
      more = await this.#withLedger(async (ledger) => {
        const mode = this.#mode();
        const from = everything ? cursor : ledger.cursor(mode);
        const { page, targets } = await this.#workspace.metadata.read(async (records) => {
          const page = await pageFrom(this.#workspace, records, from);
          return { page, targets: await Promise.all(page.photos.map((photo) => targetOf(records, photo))) };
        });
        await this.#updater.apply(ledger, targets, mode, inspects);
        if (page.albumChanges && page.cursor !== from)
          await this.#showAlbums(page.albumChanges, mode, everything);
        cursor = page.cursor;
        if (!everything && cursor !== from) ledger.setCursor(cursor, mode);
        return page.more;
      });
    }
  }

  async #showAlbums(changes: AlbumChange[], mode: AlbumsMode, inspect: boolean): Promise<void> {
    if (changes.length === this.#albumChangesShown && !inspect) return;
    const present = mode === 'off' ? [] : createdAlbums(changes);
    const former = everCreatedAlbums(changes).filter((album) => !present.includes(album));
    await this.#files.showAlbums(present, former);
    this.#albumChangesShown = changes.length;
  }

  /** Undefined if it failed, which leaves the work to the next call. */
  #withLedger<T>(work: (ledger: Ledger) => Promise<T>): Promise<T | undefined> {
    return this.#ledger.use(work).catch(() => undefined);
  }
}
