import { Minimatch } from 'minimatch';
import type { Exclusion } from '../../../shared/coverage.ts';
import { isSameMoment } from '../../../shared/mtp.ts';
import type { Link, PhoneFile } from '../../../shared/phone.ts';
import { folderOf, foldersAbove } from '../paths.ts';

/**
 * Says what a person has left out on one phone, by name or by a link's globs. Of a link and the exclusion of a
 * folder the nearer wins, and a folder's own link always does.
 */
export class Exclusions {
  readonly #byPath: Map<string, Exclusion>;
  readonly #links: Map<string, Link>;
  readonly #globs = new Map<Link, (path: string) => boolean>();
  readonly #byFolder = new Map<string, Link | 'left-out' | undefined>();

  constructor(exclusions: readonly Exclusion[], links: readonly Link[]) {
    this.#byPath = new Map(exclusions.map((exclusion) => [exclusion.path, exclusion]));
    this.#links = new Map(links.map((link) => [link.path, link]));
    for (const link of links) if (link.exclude.length > 0) this.#globs.set(link, globTest(link.exclude));
  }

  /** An unreadable file has only a path. */
  hasFile({ path, size, mtime }: Pick<PhoneFile, 'path'> & Partial<PhoneFile>): boolean {
    if (this.#byPath.size + this.#globs.size === 0) return false;
    const own = this.#byPath.get(path);
    const isAsOld = own?.mtime && mtime ? isSameMoment(own.mtime, mtime) : own?.mtime === (mtime ?? null);
    if (own?.kind === 'file' && own.size === (size ?? null) && isAsOld) return true;
    const nearest = this.nearest(folderOf(path));
    return nearest === 'left-out' || (nearest !== undefined && this.#globs.get(nearest)?.(path) === true);
  }

  hasFolder(folder: string): boolean {
    return this.nearest(folder) === 'left-out';
  }

  /** The link that decides for a folder, unless the folder is left out. */
  nearest(folder: string): Link | 'left-out' | undefined {
    if (!this.#byFolder.has(folder))
      this.#byFolder.set(folder, this.#links.get(folder) ?? this.#inherited(folder));
    return this.#byFolder.get(folder);
  }

  #inherited(folder: string): Link | 'left-out' | undefined {
    if (this.#byPath.get(folder)?.kind === 'folder') return 'left-out';
    const passed: string[] = [];
    for (const path of [folder, ...foldersAbove(folder)]) {
      if (this.#byPath.get(path)?.kind === 'tree') return 'left-out';
      const link = this.#links.get(path);
      if (link?.subfolders) return passed.some((each) => this.#globs.get(link)?.(each)) ? 'left-out' : link;
      passed.push(path);
    }
    return undefined;
  }
}

/** Whether the end of a path matches one of these globs, without regard to case. */
export function globTest(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const bare = glob.replace(/^\.?\/+|(\/+(\*\*)?)+$/g, '');
    return new Minimatch(`**/${bare}`, { dot: true, nocase: true, platform: 'linux' }).makeRe() || [];
  });
  return (path) => patterns.some((pattern) => pattern.test(path));
}
