import { createHash } from 'node:crypto';
import { hasCode } from '../../../shared/errors.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import { pathIn, volumeOf } from '../../sync/paths.ts';
import type { Algorithm, Listing, ListingScope, WholeListing } from '../../sync/phone.ts';
import { fileUnavailable, notReady, stale, UNLISTED } from '../failures.ts';
import { ListingBuilder } from '../gallery-rules.ts';
import { isSameFile } from '../paths.ts';
import { BadAnswer, badAnswer, RESPONSE, ROOT } from './codes.ts';
import type { Device } from './device.ts';
import { Finder, isSameObject, type Remembered } from './finder.ts';
import { describe, type Entry } from './objects.ts';
import type { Session, Sink } from './session.ts';
import type { Volume } from './volumes.ts';

const NO_VOLUME = 'The card or storage is not in the device.';
const CHANGED = 'The device was locked, or a card was changed, while it was being listed.';
const SET_TO_PTP = 'Set to PTP, the phone shows only DCIM and Pictures. Choose File transfer on it.';
const SHOWN_OVER_PTP = /^(DCIM|Pictures)(\/|$)/i;
const ENDLESS = 'The device lists this folder within itself, or too deep.';
const DEEPEST = 64;
const MOST_ENTRIES = 2_000_000;

/** A device's files by path. MTP has no ctime, so the mtime stands in for it. */
export class Files {
  readonly #device: Device;
  readonly #remembered: Remembered = new Map();
  /** As the session last told them, which spares each file a look at the storages. */
  readonly #volumes = new WeakMap<Session, Volume[]>();

  constructor(device: Device) {
    this.#device = device;
  }

  async list(folder: string): Promise<Listing> {
    const listed = await this.#entriesOf(folder);
    if (typeof listed === 'string') return { complete: false, reason: listed };
    const { now, entries } = listed;
    const listing: Listing = {
      complete: true,
      files: [],
      unreadable: [],
      now,
      exists: entries !== undefined,
    };
    for (const entry of entries ?? []) {
      const path = pathIn(folder, entry.name);
      if (entry.problem) listing.unreadable.push({ path, reason: entry.problem });
      else if (!entry.isFolder) listing.files.push(fileOf(path, entry));
    }
    return listing;
  }

  async names(folder: string): Promise<string[]> {
    const listed = await this.#entriesOf(folder);
    return typeof listed === 'string' ? [] : (listed.entries ?? []).map(({ name }) => name);
  }

  listAll(scope: ListingScope): Promise<WholeListing> {
    return this.#device.use(async (session) => {
      const builder = new ListingBuilder(scope, seconds());
      try {
        const volumes = await this.#look(session);
        for (const volume of volumes) {
          if (volume.top !== '.') builder.listing.cards.push(volume.top);
          await walk(new Finder(session, volume, this.#remembered), builder);
        }
        if (volumes.length === 0) builder.cannotList('.', UNLISTED.locked);
        else if (topsOf(await this.#look(session)) !== topsOf(volumes)) builder.cannotList('.', CHANGED);
        else if (this.#device.hidesFolders) builder.cannotList('.', SET_TO_PTP);
      } catch (error) {
        builder.cannotList('.', cannotList(error));
      }
      return builder.listing;
    });
  }

  read(file: PhoneFile, sink: Sink): Promise<void> {
    return this.#withFile(file.path, async (session, entry) => {
      if (!isSameFile(file, fileOf(file.path, entry))) throw stale(file.path);
      await fetchWhole(session, file.path, entry, sink);
    });
  }

  peek(path: string, length: number): Promise<Uint8Array | undefined> {
    return this.#ifReadable(path, async (session, entry) => {
      const chunks: Buffer[] = [];
      let wanted = length;
      const keep: Sink = (chunk) => {
        if (wanted > 0) chunks.push(chunk.subarray(0, wanted));
        wanted -= chunk.length;
      };
      // Some devices hang on a partial read that reaches the end of the file.
      if (length > 0 && length < (entry.size ?? 0) && session.supports('getPartialObject')) {
        const failure = await session
          .download('getPartialObject', [entry.handle, 0, length], length, keep)
          .catch(badAnswer);
        if (!failure) return Buffer.concat(chunks);
        [chunks.length, wanted] = [0, length];
      }
      await fetchWhole(session, path, entry, keep);
      return Buffer.concat(chunks);
    });
  }

  hash(path: string, algorithm: Algorithm): Promise<string | undefined> {
    return this.#ifReadable(path, async (session, entry) => {
      const hash = createHash(algorithm);
      await fetchWhole(session, path, entry, (chunk) => void hash.update(chunk));
      return hash.digest('hex');
    });
  }

  freeSpace(folder: string): Promise<number> {
    return this.#device.use(async (session) => {
      const volumes = await this.#look(session).catch((error: unknown) => {
        throw fileUnavailable(folder, badAnswer(error).message);
      });
      return requireVolume(volumes, folder).free;
    });
  }

  /** Rejects if the device is gone. */
  async ping(): Promise<void> {
    await this.#device.use((session) => this.#look(session).catch(badAnswer));
  }

  async #look(session: Session): Promise<Volume[]> {
    const volumes = await this.#device.volumes(session);
    this.#volumes.set(session, volumes);
    return volumes;
  }

  /** The entries, or none for a folder that does not exist, or why neither is known. */
  #entriesOf(folder: string): Promise<{ now: number; entries?: Entry[] } | string> {
    return this.#device.use(async (session) => {
      const now = seconds();
      try {
        const volumes = await this.#look(session);
        const volume = volumeFor(volumes, folder);
        if (!volume) return volumes.length === 0 ? UNLISTED.locked : NO_VOLUME;
        const isShown = SHOWN_OVER_PTP.test(folder.slice(volumeOf(folder).length).replace(/^\//, ''));
        if (this.#device.hidesFolders && !isShown) return SET_TO_PTP;
        const finder = new Finder(session, volume, this.#remembered);
        const handle = await finder.folder(folder);
        const children = handle === undefined ? undefined : await finder.list(folder, handle);
        if (children?.gap) throw children.gap;
        if (topsOf(await this.#look(session)) !== topsOf(volumes)) return CHANGED;
        return { now, entries: children?.entries };
      } catch (error) {
        return cannotList(error);
      }
    });
  }

  /** Rejects with `stale` if there is no such file, and with `file-unavailable` after a bad answer. */
  #withFile<Result>(
    path: string,
    work: (session: Session, entry: Entry) => Promise<Result>,
  ): Promise<Result> {
    return this.#device.use(async (session) => {
      try {
        const known = this.#volumes.get(session);
        const volumes = known && volumeFor(known, path) ? known : await this.#look(session);
        const entry = await new Finder(session, requireVolume(volumes, path), this.#remembered).file(path);
        if (entry?.problem) throw fileUnavailable(path, entry.problem.replace(/\.$/, ''));
        if (!entry || entry.isFolder || entry.size === null) throw stale(path);
        return await work(session, entry);
      } catch (error) {
        if (!(error instanceof BadAnswer) && !hasCode(error, 'stale')) throw error;
        // A phone that has locked, or lost its card, says only that it has no such file.
        const volumes = await this.#look(session).catch(badAnswer);
        if (!(volumes instanceof BadAnswer)) requireVolume(volumes, path);
        throw error instanceof BadAnswer ? fileUnavailable(path, error.message) : error;
      }
    });
  }

  async #ifReadable<Result>(
    path: string,
    work: (session: Session, entry: Entry) => Promise<Result>,
  ): Promise<Result | undefined> {
    try {
      return await this.#withFile(path, work);
    } catch (error) {
      if (hasCode(error, 'stale', 'file-unavailable')) return undefined;
      throw error;
    }
  }
}

/** The whole file. Rejects unless it is afterwards as it was before. */
async function fetchWhole(session: Session, path: string, entry: Entry, sink: Sink): Promise<void> {
  const failure = await session.download('getObject', [entry.handle], entry.size ?? 0, sink).catch(badAnswer);
  const after = await describe(session, entry.handle).catch((error: unknown) => {
    throw badAnswer(error).response === RESPONSE.invalidObjectHandle ? stale(path) : error;
  });
  if (!isSameObject(entry, after) || !isSameFile(fileOf(path, entry), fileOf(path, after))) throw stale(path);
  if (failure) throw failure;
}

async function walk(finder: Finder, builder: ListingBuilder): Promise<void> {
  const folders = [{ folder: finder.volume.top, handle: ROOT, depth: 0 }];
  const seen = new Set([0, ROOT]);
  let count = 0;
  for (const { folder, handle, depth } of folders) {
    const children = await finder.list(folder, handle).catch(badAnswer);
    const { entries, gap } = children instanceof BadAnswer ? { entries: [], gap: children } : children;
    if (gap) builder.cannotList(folder, cannotList(gap));
    count += entries.length;
    if (count > MOST_ENTRIES) throw new BadAnswer(`the device lists over ${MOST_ENTRIES} files`);
    for (const entry of entries) {
      const path = pathIn(folder, entry.name);
      if (!entry.isFolder) {
        if (builder.meets(path)) builder.add(path, entry.problem ?? fileOf(path, entry));
      } else if (builder.enters(path)) {
        const problem = entry.problem ?? (seen.has(entry.handle) || depth === DEEPEST ? ENDLESS : undefined);
        seen.add(entry.handle);
        if (problem) builder.cannotList(path, problem);
        else folders.push({ folder: path, handle: entry.handle, depth: depth + 1 });
      }
    }
  }
}

function fileOf(path: string, { size, mtime }: Entry): PhoneFile {
  return { path, size: size ?? 0, mtime, ctime: mtime };
}

function volumeFor(volumes: Volume[], path: string): Volume | undefined {
  return volumes.find(
    ({ top }) => top === (volumeOf(path).replace(/[^/]+$/, (card) => card.toUpperCase()) || '.'),
  );
}

function requireVolume(volumes: Volume[], path: string): Volume {
  const volume = volumeFor(volumes, path);
  if (volume) return volume;
  throw volumes.length === 0
    ? notReady('locked', { kind: 'mtp' })
    : fileUnavailable(path, 'its card is not in the device');
}

function topsOf(volumes: Volume[]): string {
  return volumes.map(({ storage, top }) => `${storage} ${top}`).join();
}

function cannotList(error: unknown): string {
  return `Not all of it could be listed: ${badAnswer(error).message}.`;
}

function seconds(): number {
  return Math.floor(Date.now() / 1000);
}
