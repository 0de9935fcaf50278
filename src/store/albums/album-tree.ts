import { createReadStream } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { posix } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { coalesce } from '../../common/coalesce.ts';
import { holds } from '../../common/files.ts';
import { createdAlbums, everCreatedAlbums, levelsOf } from '../../shared/album-path.ts';
import type { AlbumsMode } from '../../shared/albums-mode.ts';
import { AlbumenError, explain, hasCode } from '../../shared/errors.ts';
import type { AlbumChange, ProtectionRoom } from '../../shared/library.ts';
import { entriesOf, headOf, isLive, type Photo, type Version } from '../../shared/photo.ts';
import { pageFrom } from '../core/feed.ts';
import { versionsOffPhones } from '../core/protection.ts';
import { read } from '../core/read.ts';
import type { Records } from '../core/stores.ts';
import { type Follower, present, type Workspace } from '../core/workspace.ts';
import type { DiskContent } from '../disk/disk-content.ts';
import type { Volume } from '../disk/volume.ts';
import { AlbumFiles, type Placing, type Wanted } from './album-files.ts';
import type { AlbumFile, FoundRow, Ledger } from './ledger.ts';
import { isCorruption, LedgerFile } from './ledger-file.ts';
import { lookAt } from './listing.ts';
import { readMode, writeMode } from './mode.ts';
import { Protector } from './protector.ts';
import { StoredFiles } from './stored-files.ts';
import { type Survey, survey } from './survey.ts';

interface Target {
  photoId: string;
  /** One for each of its albums, and none unless the photo is live. */
  wanted: Wanted[];
  /** It gets no new file: bad bytes would keep the name from the good ones once it is mended. */
  damaged?: boolean;
  offPhones: Version[];
}

/** Whether a file is looked at, and put back if it is gone. */
type Inspects = (file: AlbumFile) => boolean;

const FILES_AT_ONCE = 64;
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
  readonly #limit = pLimit(FILES_AT_ONCE);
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
        throw new AlbumenError('misuse', 'Saving this file could destroy the original.', advice);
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
        stored && (await this.#isRedundant(stored)) && (await holds(this.#files.pathOf({ path }), stored));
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
    return this.#protector.room().catch((error: unknown) => Promise.reject(this.#volume.explain(error)));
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
    await this.#apply(ledger, targets, this.#mode(), (file) => !ledger.foundAt(file.path));
  }

  #explained<T>(work: (ledger: Ledger) => Promise<T>): Promise<T> {
    return this.#ledger.use(work).catch((error: unknown) => Promise.reject(this.#volume.explain(error)));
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
        await this.#apply(ledger, targets, mode, inspects);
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

  async #apply(ledger: Ledger, targets: Target[], mode: AlbumsMode, inspects?: Inspects): Promise<void> {
    if (targets.length === 0) return;
    const forEach = async <Item extends { photoId: string }>(
      items: Item[],
      step: (item: Item) => Promise<void>,
    ): Promise<void> => {
      const failures = new Map<string, unknown>();
      await this.#limit.map(items, (item) => step(item).catch((error) => failures.set(item.photoId, error)));
      for (const [photoId, error] of failures) {
        if (isCorruption(error)) throw error;
        ledger.retryLater(photoId);
      }
    };
    const keepsLinks = await this.#keepsLinks(mode);
    const hasPending = await this.#listUnprotected(ledger, targets);
    const withdrawn: AlbumFile[] = [];
    const forget = (file: AlbumFile): void => {
      ledger.remove(file);
      withdrawn.push(file);
    };
    const prune = async (): Promise<void> => {
      if (withdrawn.length > 0) this.#albumChangesShown = undefined;
      await this.#files.prune(withdrawn.map(({ path }) => posix.dirname(path)));
    };
    const mayLink = ({ versionId }: Wanted): boolean => keepsLinks || !ledger.protection(versionId);
    const create = async (wanted: Wanted, spare?: AlbumFile): Promise<void> => {
      const placing: Placing = {
        mayLink: mayLink(wanted),
        isClaimed: ledger.isClaimed,
        foundAt: ledger.foundAt,
      };
      const file = spare ?? (placing.mayLink ? undefined : await this.#separateCopyOf(ledger, wanted));
      const made = await this.#files.create(wanted, { ...placing, copy: file && { file, spare: !!spare } });
      if (spare) {
        // It is still there if an equal file already had the new name.
        if (spare.path !== made.path) await this.#withdraw(spare);
        forget(spare);
      }
      ledger.add(made);
      ledger.removeFound(made.path);
      if (keepsLinks && ledger.protection(wanted.versionId))
        ledger.setProtected({ id: wanted.versionId, size: wanted.size }, false);
    };
    /** Separate copies that only change places, which takes neither room nor the time to write them again. */
    const spares = new Map<Wanted, AlbumFile>();

    // Names are given up before any is taken, so that one photo can succeed another under the same name.
    await forEach(targets, async ({ photoId, wanted }) => {
      const files = ledger.filesOf(photoId);
      for (const file of files) {
        const isUnwanted = mode === 'off' || (keepsLinks && ledger.protection(file.versionId)?.done);
        if (!isUnwanted && wanted.some((each) => matches(file, each))) {
          if (inspects?.(file) && (await this.#files.conditionOf(file)) === 'gone') forget(file);
          continue;
        }
        // An edit stays where it was saved when the original that it damaged is mended.
        const mended = wanted.find(
          (each) => each.versionId === file.versionId && matches({ ...file, object: each.object }, each),
        );
        const saved = mended && !isUnwanted && ledger.foundAt(file.path);
        if (saved && saved.held !== 'degraded' && saved.held !== 'stamped') {
          ledger.add({ ...file, object: mended.object });
          continue;
        }
        const next = wanted.find(
          (each) =>
            each.object === file.object &&
            !spares.has(each) &&
            files.every((other) => other === file || other.album !== each.album) &&
            keyOf(each) !== file.path.toLowerCase(),
        );
        if (next && !isUnwanted && file.owned && (await this.#files.conditionOf(file)) === 'copy') {
          spares.set(next, file);
          continue;
        }
        await this.#withdraw(file, wanted[0]);
        forget(file);
      }
    });
    await prune();
    if (mode === 'off') return;
    // Namesakes take turns, or one would take the other's new file for its own.
    const turns = new Map<string, LimitFunction>();
    await forEach(targets, async ({ photoId, wanted, damaged }) => {
      for (const each of wanted) {
        const spare = spares.get(each);
        if (!spare && (damaged || ledger.filesOf(photoId).some(({ album }) => album === each.album)))
          continue;
        const turn = turns.get(keyOf(each)) ?? pLimit(1);
        turns.set(keyOf(each), turn);
        await turn(create, each, spare);
      }
    });
    const namesakes = withdrawn.flatMap((file) =>
      ledger.isClaimed(file.path) ? [] : (ledger.numberedNamesakeOf(file) ?? []),
    );
    await forEach(namesakes, async (namesake) => {
      if (['written-to', 'gone'].includes(await this.#files.conditionOf(namesake))) return;
      await this.#withdraw(namesake);
      ledger.remove(namesake);
      await create(namesake);
    });
    if (spares.size > 0) await prune();
    if (hasPending) this.#protector.resume();
  }

  /** The photo's file in another album, if that is whole and not the stored file. */
  async #separateCopyOf(ledger: Ledger, { photoId, object }: Wanted): Promise<AlbumFile | undefined> {
    const file = ledger.filesOf(photoId).find((each) => each.owned && each.object === object);
    return file && (await this.#files.conditionOf(file)) === 'copy' ? file : undefined;
  }

  /** Lists the versions that must not be linked, and says whether there are any. */
  async #listUnprotected(ledger: Ledger, targets: Target[]): Promise<boolean> {
    // On a disk that can clone, that is any which an earlier release may have linked.
    const clones = (await this.#stored.method()) === 'clone';
    const versions = targets.flatMap(({ photoId, wanted: [wanted], offPhones }) =>
      clones && wanted && ledger.filesOf(photoId).length > 0
        ? [...offPhones, { id: wanted.versionId, size: wanted.size }]
        : offPhones,
    );
    const unlisted = versions.filter(({ id }) => !ledger.protection(id));
    for (const version of unlisted) ledger.needsProtection(version);
    return unlisted.length > 0;
  }

  /** Removes the file only if it is the one that was put there, and its bytes are safe or purged. */
  async #withdraw(file: AlbumFile, successor?: Wanted): Promise<void> {
    if (!file.owned) return;
    const condition = await this.#files.conditionOf(file);
    const healed = successor?.versionId === file.versionId && successor.object !== file.object;
    if (condition === 'written-to' && healed) await this.#files.setAside(file);
    if (condition === 'link' || (condition === 'copy' && (await this.#isRedundant(file)))) {
      await this.#files.remove(file);
    }
  }

  /** A copy whose stored file is damaged is the last good one. */
  async #isRedundant({ versionId }: Pick<AlbumFile, 'versionId'>): Promise<boolean> {
    try {
      for await (const _ of read(this.#workspace, versionId));
      return true;
    } catch (error) {
      if (hasCode(error, 'damaged')) return false;
      // Purged, or else unknown to a database that was rolled back.
      if (hasCode(error, 'stale'))
        return !!(await this.#workspace.metadata.read((all) => all.photoOf(versionId)));
      throw error;
    }
  }
}

function keyOf({ album, name }: Wanted): string {
  return `${album}/${name}`.toLowerCase();
}

function matches(file: AlbumFile, wanted: Wanted): boolean {
  // The first release showed `a/b` as one folder, `a_b`.
  const isNested = file.path.split('/').length === levelsOf(file.album).length + 1;
  return (
    isNested && file.object === wanted.object && file.album === wanted.album && file.name === wanted.name
  );
}

async function targetOf(records: Records, photo: Photo): Promise<Target> {
  const { id: photoId, versionId } = photo;
  const [first] = isLive(photo) ? await records.blocks(versionId) : [];
  const offPhones = versionsOffPhones(photo);
  if (!first) return { photoId, wanted: [], offPhones };
  const { sha256, size, mtime, damaged } = headOf(photo);
  const file = { photoId, versionId, object: first.object, sha256, size, mtime };
  return { photoId, wanted: entriesOf(photo).map((entry) => ({ ...file, ...entry })), damaged, offPhones };
}
