import pLimit, { type LimitFunction } from 'p-limit';
import { coalesce } from '../../common/coalesce.ts';
import type { AlbumsMode } from '../../shared/albums-mode.ts';
import { hasCode } from '../../shared/errors.ts';
import type { ProtectionRoom } from '../../shared/library.ts';
import { headOf, isLive, type Photo, type Version } from '../../shared/photo.ts';
import { pageFrom } from '../core/feed.ts';
import { versionsOffPhones } from '../core/protection.ts';
import { read } from '../core/read.ts';
import type { Records } from '../core/stores.ts';
import { type Follower, present, type Workspace } from '../core/workspace.ts';
import type { DiskContent } from '../disk/disk-content.ts';
import type { Volume } from '../disk/volume.ts';
import { AlbumFiles, type Wanted } from './album-files.ts';
import type { AlbumFile, Ledger } from './ledger.ts';
import { isCorruption, LedgerFile } from './ledger-file.ts';
import { readMode, writeMode } from './mode.ts';
import { Protector } from './protector.ts';
import { StoredFiles } from './stored-files.ts';

interface Target {
  photoId: string;
  /** Null unless the photo is live. */
  wanted: Wanted | null;
  /** It gets no new file: bad bytes would keep the name from the good ones once it is mended. */
  damaged?: boolean;
  offPhones: Version[];
}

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
  #timer: NodeJS.Timeout | undefined;

  /** Applies every change made so far. */
  readonly catchUp = coalesce(() => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#follow(false);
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
      for (const photoId of ledger.takeRetries()) {
        const targets = await this.#workspace.metadata.read(async (records) => {
          const photo = await records.photo(photoId);
          return photo ? [await targetOf(records, present(photo, await records.policy()))] : [];
        });
        await this.#apply(ledger, targets, this.#mode(), true);
      }
    });
  }

  /** The path of a live photo's file, or null if the tree lacks it. */
  async fileOf(photoId: string): Promise<string | null> {
    await this.catchUp();
    const file = await this.#withLedger(async (ledger) => ledger.fileOf(photoId));
    return file ? this.#files.pathOf(file) : null;
  }

  /** Looks at every photo's file, puts back those that are gone, and protects all that are pending. */
  async repair(): Promise<void> {
    await this.#follow(true);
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

  async #follow(everything: boolean): Promise<void> {
    let cursor: string | null = null;
    for (let more: boolean | undefined = true; more; ) {
      more = await this.#withLedger(async (ledger) => {
        const mode = this.#mode();
        const from = everything ? cursor : ledger.cursor(mode);
        const { page, targets } = await this.#workspace.metadata.read(async (records) => {
          const page = await pageFrom(this.#workspace, records, from);
          return { page, targets: await Promise.all(page.photos.map((photo) => targetOf(records, photo))) };
        });
        await this.#apply(ledger, targets, mode, everything);
        cursor = page.cursor;
        if (!everything && cursor !== from) ledger.setCursor(cursor, mode);
        return page.more;
      });
    }
  }

  /** Undefined if it failed, which leaves the work to the next call. */
  #withLedger<T>(work: (ledger: Ledger) => Promise<T>): Promise<T | undefined> {
    return this.#ledger.use(work).catch(() => undefined);
  }

  async #apply(ledger: Ledger, targets: Target[], mode: AlbumsMode, inspect: boolean): Promise<void> {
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
    const create = async (wanted: Wanted): Promise<void> => {
      const mayLink = keepsLinks || !ledger.protection(wanted.versionId);
      ledger.add(await this.#files.create(wanted, { mayLink, isClaimed: ledger.isClaimed }));
      if (keepsLinks && ledger.protection(wanted.versionId))
        ledger.setProtected({ id: wanted.versionId, size: wanted.size }, false);
    };
    const withdrawn: AlbumFile[] = [];

    // Names are given up before any is taken, so that one photo can succeed another under the same name.
    await forEach(targets, async ({ photoId, wanted }) => {
      const file = ledger.fileOf(photoId);
      if (!file) return;
      const isNeedlessCopy = keepsLinks && ledger.protection(file.versionId)?.done;
      if (!wanted || !matches(file, wanted) || mode === 'off' || isNeedlessCopy)
        await this.#withdraw(file, wanted);
      else if (!inspect || (await this.#files.conditionOf(file)) !== 'gone') return;
      ledger.remove(photoId);
      withdrawn.push(file);
    });
    if (mode === 'off') return;
    // Namesakes take turns, or one would take the other's new file for its own.
    const turns = new Map<string, LimitFunction>();
    await forEach(targets, async ({ photoId, wanted, damaged }) => {
      if (!wanted || damaged || ledger.fileOf(photoId)) return;
      const key = `${wanted.album}/${wanted.name}`.toLowerCase();
      const turn = turns.get(key) ?? pLimit(1);
      turns.set(key, turn);
      await turn(create, wanted);
    });
    const namesakes = withdrawn.flatMap((file) =>
      ledger.isClaimed(file.path) ? [] : (ledger.numberedNamesakeOf(file) ?? []),
    );
    await forEach(namesakes, async (namesake) => {
      if ((await this.#files.conditionOf(namesake)) === 'written-to') return;
      await this.#withdraw(namesake, null);
      ledger.remove(namesake.photoId);
      await create(namesake);
    });
    if (hasPending) this.#protector.resume();
  }

  /** Lists the versions that must not be linked, and says whether there are any. */
  async #listUnprotected(ledger: Ledger, targets: Target[]): Promise<boolean> {
    // On a disk that can clone, that is any which an earlier release may have linked.
    const clones = (await this.#stored.method()) === 'clone';
    const versions = targets.flatMap(({ photoId, wanted, offPhones }) =>
      clones && wanted && ledger.fileOf(photoId)
        ? [...offPhones, { id: wanted.versionId, size: wanted.size }]
        : offPhones,
    );
    const unlisted = versions.filter(({ id }) => !ledger.protection(id));
    for (const version of unlisted) ledger.needsProtection(version);
    return unlisted.length > 0;
  }

  /** Removes the file only if it is the one that was put there, and its bytes are safe or purged. */
  async #withdraw(file: AlbumFile, successor: Wanted | null): Promise<void> {
    if (!file.owned) return;
    const condition = await this.#files.conditionOf(file);
    const healed = successor?.versionId === file.versionId && successor.object !== file.object;
    if (condition === 'written-to' && healed) await this.#files.setAside(file);
    if (condition === 'link' || (condition === 'copy' && (await this.#isRedundant(file)))) {
      await this.#files.remove(file);
    }
  }

  /** A copy whose stored file is damaged is the last good one. */
  async #isRedundant({ versionId }: AlbumFile): Promise<boolean> {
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

function matches(file: AlbumFile, wanted: Wanted): boolean {
  return file.object === wanted.object && file.album === wanted.album && file.name === wanted.name;
}

async function targetOf(records: Records, photo: Photo): Promise<Target> {
  const { id: photoId, album, name, versionId } = photo;
  const [first] = isLive(photo) ? await records.blocks(versionId) : [];
  const offPhones = versionsOffPhones(photo);
  if (!first) return { photoId, wanted: null, offPhones };
  const { sha256, size, mtime, damaged } = headOf(photo);
  const wanted = { photoId, album, name, versionId, object: first.object, sha256, size, mtime };
  return { photoId, wanted, damaged, offPhones };
}
