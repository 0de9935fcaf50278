import type { Exclusion } from '../../../shared/coverage.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import { folderOf, isWithin } from '../paths.ts';

/** Says what a person has left out on one phone. A link outranks the exclusion of a folder. */
export class Exclusions {
  readonly #byPath: Map<string, Exclusion>;
  readonly #trees: string[];
  readonly #linked: Set<string>;

  constructor(exclusions: readonly Exclusion[], linked: readonly { path: string }[]) {
    this.#byPath = new Map(exclusions.map((exclusion) => [exclusion.path, exclusion]));
    this.#trees = exclusions.filter(({ kind }) => kind === 'tree').map(({ path }) => path);
    this.#linked = new Set(linked.map(({ path }) => path));
  }

  /** An unreadable file has only a path. */
  hasFile({ path, size, mtime }: Pick<PhoneFile, 'path'> & Partial<PhoneFile>): boolean {
    if (this.#byPath.size === 0) return false;
    const own = this.#byPath.get(path);
    if (own?.kind === 'file' && own.size === (size ?? null) && own.mtime === (mtime ?? null)) return true;
    return this.hasFolder(folderOf(path));
  }

  hasFolder(folder: string): boolean {
    if (this.#linked.has(folder)) return false;
    return this.#byPath.get(folder)?.kind === 'folder' || this.#trees.some((tree) => isWithin(folder, tree));
  }
}
