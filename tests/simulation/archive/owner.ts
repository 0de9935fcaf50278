import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LONG_AGO, writeAt } from '../../support/files.ts';
import { toyEdit, toyPhoto } from '../../support/toy-media.ts';

export const OWNER_EVENTS = {
  add: 3,
  edit: 3,
  rot: 1.5,
  move: 3,
  moveFolder: 1,
  duplicate: 2,
  swap: 1,
  delete: 3,
  unmount: 1.5,
  mountAnother: 0.5,
  mount: 5,
};

export type OwnerEvent = keyof typeof OWNER_EVENTS;

const FOLDERS = ['2015', '2015/Day 1', 'Camera', 'Отпуск'];

/** The person whose archive it is, who does as they like in it. */
export class Owner {
  readonly dir: string;
  /** What the archive holds, mounted or not. */
  readonly files = new Map<string, { bytes: Buffer; mtime: number }>();
  isMounted = true;
  #serial = 0;

  constructor(parent: string, pictures: Buffer[]) {
    this.dir = join(parent, 'Photos');
    for (const [at, bytes] of pictures.entries()) this.#write(this.#newPath(at), bytes);
  }

  /** Where its files are just now. */
  get disk() {
    return this.isMounted ? this.dir : `${this.dir}.away`;
  }

  act(event: OwnerEvent, pick: number) {
    const paths = [...this.files.keys()];
    const [path, other] = [paths[pick % paths.length], paths[(pick >> 4) % paths.length]];
    const file = this.files.get(path);
    if (event === 'add') this.#write(this.#newPath(pick), toyPhoto(1000 + this.#serial, 2000));
    else if (event === 'mount') this.#mount();
    else if (event === 'unmount' || event === 'mountAnother') this.#unmount(event === 'mountAnother');
    else if (!file) return;
    else if (event === 'edit') this.#write(path, toyEdit(file.bytes, ++this.#serial));
    else if (event === 'rot') this.#write(path, toyEdit(file.bytes, ++this.#serial), file.mtime);
    else if (event === 'duplicate') this.#write(this.#newPath(pick >> 4), file.bytes, file.mtime);
    else if (event === 'move') this.#move(path, this.#newPath(pick >> 4));
    else if (event === 'moveFolder') this.#moveFolder(path.split('/')[0]);
    else if (event === 'swap' && path !== other) this.#swap(path, other);
    // An archive with nothing left of what it had is another archive.
    else if (event === 'delete' && paths.length > 1) {
      rmSync(join(this.disk, path));
      this.files.delete(path);
    }
  }

  #newPath(pick: number) {
    return `${FOLDERS[pick % FOLDERS.length]}/IMG_${++this.#serial}.jpg`;
  }

  #write(path: string, bytes: Buffer, mtime = LONG_AGO + ++this.#serial) {
    writeAt(this.disk, path, bytes, mtime);
    this.files.set(path, { bytes, mtime });
  }

  #move(from: string, to: string) {
    mkdirSync(dirname(join(this.disk, to)), { recursive: true });
    renameSync(join(this.disk, from), join(this.disk, to));
    this.files.set(to, this.files.get(from));
    this.files.delete(from);
  }

  #swap(one: string, other: string) {
    this.#move(one, 'swapping');
    this.#move(other, one);
    this.#move('swapping', other);
  }

  #moveFolder(folder: string) {
    const to = `Sorted ${++this.#serial}`;
    renameSync(join(this.disk, folder), join(this.disk, to));
    for (const [path, file] of [...this.files].filter(([each]) => each.startsWith(`${folder}/`))) {
      this.files.delete(path);
      this.files.set(to + path.slice(folder.length), file);
    }
  }

  /** The other disk has the same names, and other pictures. */
  #unmount(mountsAnother: boolean) {
    if (!this.isMounted) return;
    renameSync(this.dir, `${this.dir}.away`);
    this.isMounted = false;
    mkdirSync(this.dir);
    if (mountsAnother)
      for (const path of this.files.keys())
        writeAt(this.dir, path, toyPhoto(9000 + ++this.#serial), LONG_AGO);
  }

  #mount() {
    if (this.isMounted) return;
    rmSync(this.dir, { recursive: true });
    renameSync(`${this.dir}.away`, this.dir);
    this.isMounted = true;
  }
}
