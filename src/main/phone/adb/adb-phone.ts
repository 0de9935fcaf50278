import { posix } from 'node:path';
import type { Expected, PhoneFile, PhoneInfo } from '../../../shared/phone.ts';
import { foldName } from '../../sync/paths.ts';
import type {
  Algorithm,
  Listing,
  ListingScope,
  Placement,
  WholeListing,
  WritablePhone,
} from '../../sync/phone.ts';
import { checkPair, checkPlacement, checkTemporary, isTopFolder } from '../paths.ts';
import { hashFiles, peekFiles } from './contents.ts';
import { Gallery } from './gallery.ts';
import type { Identity } from './identity.ts';
import type { Link } from './link.ts';
import { Lister } from './lister.ts';
import { Reader } from './reader.ts';
import { createShell, quote, type Shell, type ShellResult } from './shell.ts';
import { absolute, checkExit, EXIT, requireVolume, writeFailure } from './storage.ts';
import { flushScript, pairTag, placeScript, removeScript } from './swap-scripts.ts';
import { Refusal, send, stat } from './sync.ts';
import { SyncPool } from './sync-pool.ts';
import { listAll } from './walk.ts';

export class AdbPhone implements WritablePhone {
  readonly info: PhoneInfo;
  readonly #identity: Identity;
  readonly #link: Link;
  readonly #shell: Shell;
  readonly #lister: Lister;
  readonly #gallery: Gallery;
  // Has its own connections, so that a push fed by a read cannot deadlock.
  readonly #reader: Reader;
  readonly #pushes: SyncPool;
  /** The last queued script for each case-folded path or pair of paths. */
  readonly #swaps = new Map<string, Promise<unknown>>();

  constructor(link: Link, identity: Identity) {
    this.info = identity.info;
    this.#identity = identity;
    this.#link = link;
    this.#shell = createShell(link);
    this.#lister = new Lister(link, this.#shell, identity);
    this.#gallery = new Gallery(this.#shell, identity.sdk);
    this.#reader = new Reader(link);
    this.#pushes = new SyncPool(link);
  }

  listAll(scope: ListingScope = {}): Promise<WholeListing> {
    return listAll(this.#shell, this.#identity, scope);
  }

  list(folder: string): Promise<Listing> {
    return this.#lister.list(folder);
  }

  read(file: PhoneFile): AsyncIterable<Uint8Array> {
    return this.#reader.read(file);
  }

  peek(paths: string[], length: number): Promise<Map<string, Uint8Array>> {
    return peekFiles(this.#shell, paths, length);
  }

  hash(paths: string[], algorithm: Algorithm = 'sha256'): Promise<Map<string, string>> {
    return hashFiles(this.#shell, paths, algorithm);
  }

  async freeSpace(folder: string): Promise<number> {
    const script = `${requireVolume(folder)}
folder=${quote(absolute(folder))}
until [ -d "$folder/" ]; do folder=\${folder%/*}; done
stat -f -c '%a %S' "$folder/"`;
    const [blocks, blockSize] = (await this.#run(script, folder)).split(' ');
    return Number(blocks) * Number(blockSize);
  }

  favourites(): Promise<Set<string>> {
    return this.#gallery.favourites();
  }

  async place(placement: Placement): Promise<void> {
    checkPlacement(placement);
    const { path, replaces } = placement;
    const script = placeScript(placement, this.#identity.sdk);
    await this.#prepareFolder(path);
    await this.#push(placement);
    checkExit(await this.#runExclusively(foldName(path), script), path, replaces?.path);
    if (replaces) this.#gallery.moveFavourite(replaces.path, path);
  }

  async remove(file: Expected, kept: Expected): Promise<boolean> {
    checkPair(file, kept);
    const result = await this.#runExclusively(
      pairTag(file.path, kept.path),
      removeScript(file, kept, this.#identity.sdk),
    );
    if (result.code === EXIT.stale) return false;
    checkExit(result, file.path);
    return true;
  }

  async flush(folder: string): Promise<void> {
    await this.#run(flushScript(folder, this.#identity.sdk), folder);
  }

  async discard(temporaryPath: string): Promise<void> {
    checkTemporary(temporaryPath);
    await this.#run(
      `${requireVolume(temporaryPath)}\nrm -f ${quote(absolute(temporaryPath))}`,
      temporaryPath,
    );
  }

  announce(paths: string[]): Promise<void> {
    return this.#gallery.announce(paths);
  }

  async close(): Promise<void> {
    this.#link.close();
  }

  /** A push would create the folder by itself, even on an empty mount point. One that exists needs no shell. */
  async #prepareFolder(path: string): Promise<void> {
    const folder = posix.dirname(path);
    if (!isTopFolder(folder) && (await this.#pushes.use((wire) => stat(wire, absolute(folder))))) return;
    await this.#run(`${requireVolume(folder)}\nmkdir -p ${quote(absolute(folder))}`, path);
  }

  async #push({ path, temporaryPath, content }: Placement): Promise<void> {
    try {
      await this.#pushes.use((wire) => send(wire, absolute(temporaryPath), content));
    } catch (error) {
      // If the phone has gone, that is the error to report: the temporary file may remain.
      await this.#shell(`rm -f ${quote(absolute(temporaryPath))}`);
      throw error instanceof Refusal ? writeFailure(path, error.message) : error;
    }
  }

  /** Runs scripts with the same key one at a time, or two swaps could both find a name free. */
  async #runExclusively(key: string, script: string): Promise<ShellResult> {
    const swap = Promise.allSettled([this.#swaps.get(key)]).then(() => this.#shell(script));
    this.#swaps.set(key, swap);
    try {
      return await swap;
    } finally {
      if (this.#swaps.get(key) === swap) this.#swaps.delete(key);
    }
  }

  async #run(script: string, path: string): Promise<string> {
    const result = await this.#shell(script);
    checkExit(result, path);
    return result.stdout;
  }
}
