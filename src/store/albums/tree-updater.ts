import { posix } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { memoize } from '../../common/memoize.ts';
import { levelsOf } from '../../shared/album-path.ts';
import type { AlbumsMode } from '../../shared/albums-mode.ts';
import { hasCode } from '../../shared/errors.ts';
import { entriesOf, headOf, isLive, type Photo, type Version } from '../../shared/photo.ts';
import { versionsOffPhones } from '../core/protection.ts';
import { read } from '../core/read.ts';
import type { Records } from '../core/stores.ts';
import type { Workspace } from '../core/workspace.ts';
import type { AlbumFiles, Placing, Wanted } from './album-files.ts';
import type { AlbumFile, Ledger } from './ledger.ts';
import { isCorruption } from './ledger-file.ts';
import type { Protector } from './protector.ts';
import type { StoredFiles } from './stored-files.ts';

export interface Target {
  photoId: string;
  /** One for each of its albums, and none unless the photo is live. */
  wanted: Wanted[];
  /** It gets no new file: bad bytes would keep the name from the good ones once it is mended. */
  damaged?: boolean;
  offPhones: Version[];
}

/** Whether a file is looked at, and put back if it is gone. */
export type Inspects = (file: AlbumFile) => boolean;

const FILES_AT_ONCE = 64;

interface Parts {
  workspace: Workspace;
  files: AlbumFiles;
  stored: StoredFiles;
  protector: Protector;
  keepsLinks(mode: AlbumsMode): Promise<boolean>;
  /** A folder may have been removed as empty. */
  onPruned(): void;
}

/** Makes, moves and withdraws the files of some photos under `Albums/`, until they are as their records want. */
export class TreeUpdater {
  readonly #parts: Parts;
  readonly #limit = pLimit(FILES_AT_ONCE);

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async apply(ledger: Ledger, targets: Target[], mode: AlbumsMode, inspects?: Inspects): Promise<void> {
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
    const keepsLinks = await this.#parts.keepsLinks(mode);
    const hasPending = await this.#listUnprotected(ledger, targets);
    const withdrawn: AlbumFile[] = [];
    const forget = (file: AlbumFile): void => {
      ledger.remove(file);
      withdrawn.push(file);
    };
    const prune = async (): Promise<void> => {
      if (withdrawn.length > 0) this.#parts.onPruned();
      await this.#parts.files.prune(withdrawn.map(({ path }) => posix.dirname(path)));
    };
    const mayLink = ({ versionId }: Wanted): boolean => keepsLinks || !ledger.protection(versionId);
    const create = async (wanted: Wanted, spare?: AlbumFile): Promise<void> => {
      const placing: Placing = {
        mayLink: mayLink(wanted),
        isClaimed: ledger.isClaimed,
        foundAt: ledger.foundAt,
      };
      const file = spare ?? (placing.mayLink ? undefined : await this.#separateCopyOf(ledger, wanted));
      const made = await this.#parts.files.create(wanted, {
        ...placing,
        copy: file && { file, spare: !!spare },
      });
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
          if (inspects?.(file) && (await this.#parts.files.isGone(file))) forget(file);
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
        if (next && !isUnwanted && file.owned && (await this.#parts.files.conditionOf(file)) === 'copy') {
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
    const turnOf = memoize<string, LimitFunction>(() => pLimit(1));
    await forEach(targets, async ({ photoId, wanted, damaged }) => {
      for (const each of wanted) {
        const spare = spares.get(each);
        if (!spare && (damaged || ledger.filesOf(photoId).some(({ album }) => album === each.album)))
          continue;
        await turnOf(keyOf(each))(create, each, spare);
      }
    });
    const namesakes = withdrawn.flatMap((file) =>
      ledger.isClaimed(file.path) ? [] : (ledger.numberedNamesakeOf(file) ?? []),
    );
    await forEach(namesakes, async (namesake) => {
      if (['written-to', 'gone'].includes(await this.#parts.files.conditionOf(namesake))) return;
      await this.#withdraw(namesake);
      ledger.remove(namesake);
      await create(namesake);
    });
    if (spares.size > 0) await prune();
    if (hasPending) this.#parts.protector.resume();
  }

  /** The photo's file in another album, if that is whole and not the stored file. */
  async #separateCopyOf(ledger: Ledger, { photoId, object }: Wanted): Promise<AlbumFile | undefined> {
    const file = ledger.filesOf(photoId).find((each) => each.owned && each.object === object);
    return file && (await this.#parts.files.conditionOf(file)) === 'copy' ? file : undefined;
  }

  /** Lists the versions that must not be linked, and says whether there are any. */
  async #listUnprotected(ledger: Ledger, targets: Target[]): Promise<boolean> {
    // On a disk that can clone, that is any which an earlier release may have linked.
    const clones = (await this.#parts.stored.method()) === 'clone';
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
    const condition = await this.#parts.files.conditionOf(file);
    const healed = successor?.versionId === file.versionId && successor.object !== file.object;
    if (condition === 'written-to' && healed) await this.#parts.files.setAside(file);
    if (condition === 'link' || (condition === 'copy' && (await this.isRedundant(file)))) {
      await this.#parts.files.remove(file);
    }
  }

  /** A copy whose stored file is damaged is the last good one. */
  async isRedundant({ versionId }: Pick<AlbumFile, 'versionId'>): Promise<boolean> {
    try {
      for await (const _ of read(this.#parts.workspace, versionId));
      return true;
    } catch (error) {
      if (hasCode(error, 'damaged')) return false;
      // Purged, or else unknown to a database that was rolled back.
      if (hasCode(error, 'stale'))
        return !!(await this.#parts.workspace.metadata.read((all) => all.photoOf(versionId)));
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

export async function targetOf(records: Records, photo: Photo): Promise<Target> {
  const { id: photoId, versionId } = photo;
  const [first] = isLive(photo) ? await records.blocks(versionId) : [];
  const offPhones = versionsOffPhones(photo);
  if (!first) return { photoId, wanted: [], offPhones };
  const { sha256, size, mtime, damaged } = headOf(photo);
  const file = { photoId, versionId, object: first.object, sha256, size, mtime };
  return { photoId, wanted: entriesOf(photo).map((entry) => ({ ...file, ...entry })), damaged, offPhones };
}
