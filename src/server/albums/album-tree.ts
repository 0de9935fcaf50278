import pLimit from 'p-limit';
import { packagePath } from '../../common/package-path.ts';
import { hasCode } from '../../shared/errors.ts';
import { headOf, isLive, type Photo } from '../../shared/photo.ts';
import { coalesce } from '../coalesce.ts';
import { pageFrom } from '../core/feed.ts';
import { read } from '../core/read.ts';
import type { Records } from '../core/stores.ts';
import { type Follower, present, type Workspace } from '../core/workspace.ts';
import type { DiskContent } from '../disk/disk-content.ts';
import type { Volume } from '../disk/volume.ts';
import { Connection } from '../sqlite/connection.ts';
import { AlbumFiles, type Wanted } from './album-files.ts';
import { type Ledger, ledgerOn, type Shown } from './ledger.ts';

interface Target {
  photoId: string;
  /** Null unless the photo is live. */
  wanted: Wanted | null;
}

const FILES_AT_ONCE = 64;
/** How long new photos are gathered, so that a backup links them in batches. */
const GATHER_MS = 200;

/**
 * Keeps `Albums/` in step with the library by following its change feed, so whatever a crash cuts short
 * is simply done again. The ledger has a database of its own, whose lock keeps two processes apart
 * without holding up commits. The tree is only a view: no failure here fails a library call.
 */
export class AlbumTree implements Follower {
  readonly #workspace: Workspace;
  readonly #files: AlbumFiles;
  readonly #connection: Connection;
  readonly #limit = pLimit(FILES_AT_ONCE);
  #ledger: Ledger | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** Applies every change made so far. */
  readonly catchUp = coalesce(() => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#follow(false);
  });

  constructor(workspace: Workspace, volume: Volume, content: DiskContent) {
    const migrations = packagePath('src', 'server', 'albums', 'migrations');
    this.#workspace = workspace;
    this.#files = new AlbumFiles(volume, content);
    this.#connection = new Connection(volume.path('albums.db'), volume, { migrations, durable: false });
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
        await this.#apply(ledger, targets, true);
      }
    });
  }

  /** The path of a live photo's file, or null if the tree lacks it. */
  async fileOf(photoId: string): Promise<string | null> {
    await this.catchUp();
    const file = await this.#withLedger(async (ledger) => ledger.shown(photoId));
    return file ? this.#files.pathOf(file) : null;
  }

  /** Looks at every photo's file, and puts back those that are gone. */
  repair(): Promise<void> {
    return this.#follow(true);
  }

  async close(): Promise<void> {
    if (this.#timer) await this.catchUp();
    await this.#connection.close();
  }

  async #follow(everything: boolean): Promise<void> {
    let cursor: string | null = null;
    for (let more: boolean | undefined = true; more; ) {
      more = await this.#withLedger(async (ledger) => {
        const from = everything ? cursor : ledger.cursor();
        const { page, targets } = await this.#workspace.metadata.read(async (records) => {
          const page = await pageFrom(this.#workspace, records, from);
          return { page, targets: await Promise.all(page.photos.map((photo) => targetOf(records, photo))) };
        });
        await this.#apply(ledger, targets, everything);
        cursor = page.cursor;
        if (!everything && cursor !== from) ledger.setCursor(cursor);
        return page.more;
      });
    }
  }

  /** Undefined if it failed, which leaves the work to the next call. */
  #withLedger<T>(work: (ledger: Ledger) => Promise<T>): Promise<T | undefined> {
    return this.#connection
      .write(() => {
        this.#ledger ??= ledgerOn(this.#connection.db);
        return work(this.#ledger);
      })
      .catch(() => undefined);
  }

  async #apply(ledger: Ledger, targets: Target[], inspect: boolean): Promise<void> {
    const forEach = <Item extends { photoId: string }>(
      items: Item[],
      step: (item: Item) => Promise<void>,
    ): Promise<unknown> =>
      this.#limit.map(items, (item) => step(item).catch(() => ledger.retryLater(item.photoId)));
    const withdrawn: Shown[] = [];

    // Names are given up before any is taken, so that one photo can succeed another under the same name.
    await forEach(targets, async ({ photoId, wanted }) => {
      const file = ledger.shown(photoId);
      if (!file) return;
      if (!wanted || !shows(file, wanted)) await this.#withdraw(file, wanted);
      else if (!inspect || (await this.#files.conditionOf(file)) !== 'gone') return;
      ledger.remove(photoId);
      withdrawn.push(file);
    });
    await forEach(targets, async ({ photoId, wanted }) => {
      if (wanted && !ledger.shown(photoId)) ledger.add(await this.#files.show(wanted, ledger.isClaimed));
    });
    const heirs = withdrawn.flatMap((file) =>
      ledger.isClaimed(file.path) ? [] : (ledger.heirOf(file) ?? []),
    );
    await forEach(heirs, async (heir) => {
      if ((await this.#files.conditionOf(heir)) === 'written-to') return;
      await this.#withdraw(heir, null);
      ledger.remove(heir.photoId);
      ledger.add(await this.#files.show(heir, ledger.isClaimed));
    });
  }

  /** Removes the file only if it is the one that was put there, and its bytes are safe or purged. */
  async #withdraw(file: Shown, successor: Wanted | null): Promise<void> {
    if (!file.owned) return;
    const condition = await this.#files.conditionOf(file);
    const healed = successor?.versionId === file.versionId && successor.object !== file.object;
    if (condition === 'written-to' && healed) await this.#files.setAside(file);
    if (condition === 'link' || (condition === 'copy' && (await this.#isRedundant(file)))) {
      await this.#files.remove(file);
    }
  }

  /** A copy whose stored file is damaged is the last good one. */
  async #isRedundant({ versionId }: Shown): Promise<boolean> {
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

function shows(file: Shown, wanted: Wanted): boolean {
  return file.object === wanted.object && file.album === wanted.album && file.name === wanted.name;
}

async function targetOf(records: Records, photo: Photo): Promise<Target> {
  const { id: photoId, album, name, versionId } = photo;
  const [first] = isLive(photo) ? await records.blocks(versionId) : [];
  if (!first) return { photoId, wanted: null };
  const { sha256, size, mtime } = headOf(photo);
  return { photoId, wanted: { photoId, album, name, versionId, object: first.object, sha256, size, mtime } };
}
