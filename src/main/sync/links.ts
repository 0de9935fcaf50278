import type { Exclusion } from '../../shared/coverage.ts';
import { type Album, EVERYTHING, type Link, type NamedPhone } from '../../shared/phone.ts';
import type { Index } from '../db/index.ts';
import { targetOf } from './album-names.ts';
import { folderOf, isWalked } from './paths.ts';
import { Exclusions } from './plan/exclusions.ts';

/** One phone's links, applied to its folders. The nearest link wins. */
export class Links {
  readonly all: readonly Link[];
  readonly exclusions: Exclusions;
  /** Some link covers subfolders, so only a listing can say which folders are linked. */
  readonly hasSubfolders: boolean;
  readonly #phoneName: string;
  readonly #modeFolders: Map<Link, Set<string>>;

  constructor(links: readonly Link[], exclusions: readonly Exclusion[], phoneName: string) {
    this.all = links;
    this.exclusions = new Exclusions(exclusions, links);
    this.hasSubfolders = links.some(({ subfolders }) => subfolders);
    this.#phoneName = phoneName;
    this.#modeFolders = new Map(links.map((link) => [link, new Set(link.modeFolders)]));
  }

  /** The link that covers a folder. Only its own covers one that no listing of the whole phone enters. */
  of(folder: string): Link | undefined {
    const link = this.exclusions.nearest(folder);
    return typeof link === 'object' && (link.path === folder || isWalked(folder)) ? link : undefined;
  }

  album(folder: string): Album | undefined {
    const link = folder === EVERYTHING ? undefined : this.of(folder);
    if (!link) return undefined;
    const { phoneId, keepDays, keepFavourites, offloads } = link;
    const isChosen = link.path === folder || this.#modeFolders.get(link)?.has(folder);
    return {
      phoneId,
      path: folder,
      ...targetOf(link, folder, this.#phoneName),
      mode: isChosen ? link.mode : 'backup',
      ...(isChosen && link.previews && { previews: true }),
      keepDays,
      keepFavourites,
      offloads,
      ...(link.subfolders && { rule: link.path }),
    };
  }

  /** By path: each folder with a link of its own, and those of `folders` that a link covers. */
  albums(folders: Iterable<string> = []): Album[] {
    const paths = new Set([...this.all.map(({ path }) => path), ...folders]);
    return [...paths].sort().flatMap((path) => this.album(path) ?? []);
  }
}

export function linksOf(index: Index, { id, name }: NamedPhone): Links {
  return new Links(index.albums.of(id), index.coverage.exclusions(id), name);
}

/** The folders in which the index knows a file. They stay albums when they vanish, so that it is noticed. */
export function knownFolders(index: Index, phoneId: string): string[] {
  const held = index.quarantine.all().filter((hold) => hold.phoneId === phoneId);
  return [...index.assets.foldersOf(phoneId), ...held.map(({ file }) => folderOf(file.path))];
}

/** A phone's albums as far as they are known without it. */
export function knownAlbums(index: Index, phone: NamedPhone): Album[] {
  const links = linksOf(index, phone);
  return links.albums(links.hasSubfolders ? knownFolders(index, phone.id) : []);
}
