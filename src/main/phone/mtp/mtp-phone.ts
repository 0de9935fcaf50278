import type { PhoneFile, PhoneInfo } from '../../../shared/phone.ts';
import type { Algorithm, Listing, ListingScope, Phone, WholeListing } from '../../sync/phone.ts';
import { checkPath } from '../paths.ts';
import { spell } from '../spell.ts';
import type { Host } from './host.ts';
import type { Link } from './process.ts';

/** A phone or camera over MTP or PTP. It can only be read, and hashing a file means fetching it. */
export class MtpPhone implements Phone {
  readonly info: PhoneInfo;
  readonly #link: Link;
  readonly #device: string;

  constructor(link: Link, { device, info }: Awaited<ReturnType<Host['open']>>) {
    this.info = info;
    this.#link = link;
    this.#device = device;
  }

  listAll(scope: ListingScope = {}): Promise<WholeListing> {
    return this.#link.call((host) => host.listAll(this.#device, scope));
  }

  async list(folder: string): Promise<Listing> {
    checkPath(folder);
    return this.#link.call((host) => host.list(this.#device, folder));
  }

  spell(folder: string): Promise<string> {
    return spell(folder, (parent) => this.#link.call((host) => host.names(this.#device, parent)));
  }

  read({ path, size, mtime, ctime }: PhoneFile): AsyncIterable<Uint8Array> {
    return this.#link.transfers.receive(async (transfer) => {
      checkPath(path);
      await this.#link.call((host) => host.read(this.#device, { path, size, mtime, ctime }, transfer));
    });
  }

  peek(paths: string[], length: number): Promise<Map<string, Uint8Array>> {
    return this.#each(paths, (host, path) => host.peek(this.#device, path, length));
  }

  hash(paths: string[], algorithm: Algorithm = 'sha256'): Promise<Map<string, string>> {
    return this.#each(paths, (host, path) => host.hash(this.#device, path, algorithm));
  }

  async freeSpace(folder: string): Promise<number> {
    checkPath(folder);
    return this.#link.call((host) => host.freeSpace(this.#device, folder));
  }

  async favourites(): Promise<Set<string>> {
    await this.#link.call((host) => host.ping(this.#device));
    return new Set();
  }

  close(): Promise<void> {
    return this.#link.close();
  }

  /** A file at a time, so that other requests get their turn. */
  async #each<Value>(
    paths: string[],
    request: (host: Host, path: string) => Promise<Value | undefined>,
  ): Promise<Map<string, Value>> {
    paths.forEach(checkPath);
    const values = new Map<string, Value>();
    for (const path of paths) {
      const value = await this.#link.call((host) => request(host, path));
      if (value !== undefined) values.set(path, value);
    }
    return values;
  }
}
