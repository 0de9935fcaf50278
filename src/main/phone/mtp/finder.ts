import { folderOf, foldName, nameOf, pathIn } from '../../sync/paths.ts';
import { UNREADABLE } from '../failures.ts';
import { isTopFolder } from '../paths.ts';
import { BadAnswer, badAnswer, ROOT } from './codes.ts';
import { type Children, childrenOf, describe, type Entry } from './objects.ts';
import type { Session } from './session.ts';
import type { Volume } from './volumes.ts';

const SAME_NAME = 'The device lists two files or folders under this name.';
const NO_SIZE = 'It is over 4 GB, and the device does not tell its size.';

interface Folder {
  handle: number;
  entries: Map<string, Entry>;
  /** When its path was last seen to lead to its handle. */
  checked: { session: Session; at: number };
}

/** Each folder as it was last listed. It outlasts a session, and is checked before use. */
export type Remembered = Map<string, Folder>;

/** For so long, files that are read one after another share a check of the folders above them. */
const CHECKED_MS = 2000;

/** Turns paths into handles on one volume. What it has checked or listed, it does not ask again. */
export class Finder {
  readonly volume: Volume;
  readonly #session: Session;
  readonly #remembered: Remembered;
  readonly #folders = new Map<string, number | undefined>();
  readonly #listed = new Map<string, Children>();

  constructor(session: Session, volume: Volume, remembered: Remembered) {
    this.volume = volume;
    this.#session = session;
    this.#remembered = remembered;
  }

  /** Lists a folder afresh. Every entry's name is one segment of a path. */
  async list(folder: string, handle: number): Promise<Children> {
    const { entries, gap } = await childrenOf(this.#session, this.volume.storage, handle);
    const named = new Map<string, Entry>();
    for (const entry of entries) {
      const name = entry.name.toWellFormed().replace(/[/\0]|^\.{0,2}$/g, '\uFFFD');
      const twin = named.get(name);
      const sizeless = entry.size === null && !entry.isFolder;
      const problem = name !== entry.name ? UNREADABLE.name : twin ? SAME_NAME : entry.problem;
      const isFolder = entry.isFolder || twin?.isFolder === true;
      named.set(name, { ...entry, name, isFolder, problem: problem ?? (sizeless ? NO_SIZE : undefined) });
    }
    this.#remembered.set(folder, { handle, entries: named, checked: this.#now() });
    const children = { entries: [...named.values()], gap };
    this.#listed.set(folder, children);
    return children;
  }

  /** A folder's handle, or undefined if it is known not to exist. As on a phone, its capitals do not matter. */
  async folder(path: string): Promise<number | undefined> {
    if (isTopFolder(path)) return ROOT;
    if (!this.#folders.has(path)) {
      const entry = (await this.#entry(path)) ?? this.#namesake(path);
      if (entry?.problem) throw new BadAnswer(`${entry.name}: ${entry.problem.replace(/\.$/, '')}`);
      this.#folders.set(path, entry?.isFolder ? entry.handle : undefined);
    }
    return this.#folders.get(path);
  }

  /** As it is now, or undefined if it is known not to exist. */
  async file(path: string): Promise<Entry | undefined> {
    const folder = this.#remembered.get(folderOf(path));
    const isChecked =
      folder?.checked.session === this.#session && performance.now() - folder.checked.at < CHECKED_MS;
    return (isChecked && (await this.#recall(folder, nameOf(path)))) || this.#entry(path);
  }

  async #entry(path: string): Promise<Entry | undefined> {
    if (isTopFolder(path)) return undefined;
    const [folder, name] = [folderOf(path), nameOf(path)];
    const handle = await this.folder(folder);
    if (handle === undefined) return undefined;

    const before = this.#remembered.get(folder);
    if (before?.handle === handle) {
      before.checked = this.#now();
      const recalled = await this.#recall(before, name);
      if (recalled) return recalled;
    }
    const { gap } = this.#listed.get(folder) ?? (await this.list(folder, handle));
    const entry = this.#remembered.get(folder)?.entries.get(name);
    if (!entry && gap) throw gap;
    return entry;
  }

  /** The entry as it is now, if its handle still stands for it. */
  async #recall({ entries }: Folder, name: string): Promise<Entry | undefined> {
    const before = entries.get(name);
    if (!before || before.problem) return undefined;
    const now = await describe(this.#session, before.handle).catch(badAnswer);
    return !(now instanceof BadAnswer) && isSameObject(before, now) ? now : undefined;
  }

  #now(): Folder['checked'] {
    return { session: this.#session, at: performance.now() };
  }

  #namesake(path: string): Entry | undefined {
    const folder = folderOf(path);
    return this.#listed
      .get(folder)
      ?.entries.find(({ name }) => foldName(pathIn(folder, name)) === foldName(path));
  }
}

/** A handle may stand for another object in a later session, and follows one that is moved. */
export function isSameObject(a: Entry, b: Entry): boolean {
  return a.name === b.name && a.parent === b.parent && a.storage === b.storage;
}
