import type { Expected, PhoneFile, PhoneInfo } from '../../../shared/phone.ts';
import type {
  Algorithm,
  Listing,
  ListingScope,
  Placement,
  WholeListing,
  WritablePhone,
} from '../../sync/phone.ts';
import { checkPair, checkPlacement, checkTemporary } from '../paths.ts';
import { spell } from '../spell.ts';
import { foldersWith, listPackages } from './apps.ts';
import { hashFiles, peekFiles } from './contents.ts';
import { AdbDoctor } from './doctor/doctor.ts';
import { Gallery } from './gallery.ts';
import type { Identity } from './identity.ts';
import type { Link } from './link.ts';
import { Lister } from './lister.ts';
import { Placer } from './placer.ts';
import { Reader } from './reader.ts';
import { createShell, quote, type Shell } from './shell.ts';
import { absolute, checkExit, requireVolume } from './storage.ts';
import { flushScript } from './swap-scripts.ts';
import { listAll } from './walk.ts';

export class AdbPhone implements WritablePhone {
  readonly info: PhoneInfo;
  readonly doctor: AdbDoctor;
  readonly #identity: Identity;
  readonly #link: Link;
  readonly #shell: Shell;
  readonly #lister: Lister;
  readonly #gallery: Gallery;
  // Has its own connections, so that a push fed by a read cannot deadlock.
  readonly #reader: Reader;
  readonly #placer: Placer;

  constructor(link: Link, identity: Identity) {
    this.info = identity.info;
    this.#identity = identity;
    this.#link = link;
    this.#shell = createShell(link);
    this.#lister = new Lister(link, this.#shell, identity);
    this.#gallery = new Gallery(this.#shell, identity.sdk);
    this.#reader = new Reader(link);
    this.#placer = new Placer(link, this.#shell);
    this.doctor = new AdbDoctor({ phone: this, link, shell: this.#shell }, identity);
  }

  listAll(scope: ListingScope = {}): Promise<WholeListing> {
    return listAll(this.#shell, this.#identity, scope);
  }

  list(folder: string): Promise<Listing> {
    return this.#lister.list(folder);
  }

  spell(folder: string): Promise<string> {
    return spell(folder, (parent) => this.#lister.names(parent));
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

  favourites(): Promise<Set<string> | null> {
    return this.#gallery.favourites();
  }

  foldersWith(name: string, folders: string[]): Promise<Set<string>> {
    return foldersWith(this.#shell, name, folders);
  }

  packages(): Promise<string[]> {
    return listPackages(this.#shell);
  }

  async place(placement: Placement): Promise<void> {
    checkPlacement(placement);
    await this.#placer.place(placement);
  }

  async remove(file: Expected, kept: Expected): Promise<boolean> {
    checkPair(file, kept);
    return this.#placer.remove(file, kept);
  }

  async flush(folder: string): Promise<void> {
    await this.#run(flushScript(folder), folder);
  }

  async discard(temporaryPath: string): Promise<void> {
    checkTemporary(temporaryPath);
    await this.#run(
      `${requireVolume(temporaryPath)}\nrm -f ${quote(absolute(temporaryPath))}`,
      temporaryPath,
    );
  }

  announce(paths: string[], starred: string[] = []): Promise<void> {
    return this.#gallery.announce(paths, starred);
  }

  async close(): Promise<void> {
    this.#link.close();
  }

  async #run(script: string, path: string): Promise<string> {
    const result = await this.#shell(script);
    checkExit(result, path);
    return result.stdout;
  }
}
