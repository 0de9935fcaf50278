import type { CopyEntry, CopyList } from '../../src/main/sync/copies/copy-list.ts';
import type { MemoryCopy } from './memory-copy.ts';

export const LIBRARY_DISK = 'the library’s disk';

/** A home's list of second copies, with the disks that could be chosen for one. It outlives any index. */
export class MemoryCopyList implements CopyList {
  readonly writable = true;
  readonly disks: MemoryCopy[];
  #entries: CopyEntry[] = [];

  constructor(disks: MemoryCopy[] = []) {
    this.disks = disks;
  }

  entries(): CopyEntry[] {
    return this.#entries;
  }

  put(entry: CopyEntry, replaces: string): void {
    const index = this.#entries.findIndex(({ id }) => id === replaces);
    this.#entries = index < 0 ? [...this.#entries, entry] : this.#entries.with(index, entry);
  }

  remove({ id }: CopyEntry): void {
    this.#entries = this.#entries.filter((entry) => entry.id !== id);
  }

  open({ location }: CopyEntry): Promise<MemoryCopy> {
    return this.begin(location);
  }

  async begin(location: string): Promise<MemoryCopy> {
    const copy = this.disks.find((each) => each.location === location);
    if (!copy) throw new Error(`The test has no disk at ${location}`);
    await copy.holds([]);
    return copy;
  }

  deviceOf(): string {
    return LIBRARY_DISK;
  }
}
