import { crc32 } from 'node:zlib';
import { type Index, openIndex } from '../../src/main/db/index.ts';
import { EVERYTHING, type Mode } from '../../src/shared/phone.ts';
import { MemoryCopy } from '../support/memory-copy.ts';
import { LIBRARY_DISK } from '../support/memory-copy-list.ts';
import { MemoryLibrary } from '../support/memory-library.ts';
import { type MemoryFile, MemoryPhone } from '../support/memory-phone.ts';
import type { Quirks } from '../support/mtp-view.ts';
import { toyMedia } from '../support/toy-media.ts';
import { MemoryAlbums } from './albums.ts';
import { Computer } from './computer.ts';
import type { Narrator } from './narrator.ts';
import { Oracle } from './oracle/oracle.ts';

export const LINKED = ['DCIM/Camera', 'Pictures'];
export const FOLDERS = [...LINKED, 'Download'];
export const HIDDEN = 'Chat/Sent';
/** A link's mode was chosen while the first three were there. */
export const SUBFOLDERS = [
  'DCIM/Camera/Raw',
  'Pictures/Trip',
  'Pictures/Trip/Day 1',
  'Pictures/Tour',
  'Pictures/Tour/Day 1',
];

/** Opening an index takes longer than a whole history, so two are emptied and used again. */
let indexes: Index[] | undefined;

/** Two phones and two computers on one library, with a clock and ids that replay. */
export class World {
  now = Date.UTC(2030, 0, 1);
  serial = 0;
  readonly sources = {
    now: () => this.now,
    sleep: async (milliseconds: number) => {
      this.now += milliseconds;
    },
    newId: () => `id${++this.serial}`,
  };
  readonly library = new MemoryLibrary(this.sources);
  readonly albums = new MemoryAlbums(this.library);
  readonly phones = ['A', 'B'].map((id) => new MemoryPhone(this.sources, { id, name: id }));
  /** By phone, then in the order of `LINKED`. */
  readonly modes: Mode[][] = [
    ['move', 'backup'],
    ['mirror', 'move'],
  ];
  /** Where a second copy can be kept. Two are on one disk, and one is on the library's. */
  readonly disks = ['first', 'second', 'first', LIBRARY_DISK].map(
    (device, index) => new MemoryCopy(`copy${index}`, this.sources, device),
  );
  /** By phone, while it is connected over MTP. */
  readonly overMtp: (Quirks | undefined)[] = [];
  /** Whether mirrors bring previews. */
  carriesPreviews = false;
  /** What the links cover beyond their own folders. */
  reach: 'nothing' | 'subfolders' | 'everything' = 'nothing';
  /** The folders that the links cover. */
  readonly linked = [...LINKED];
  readonly oracle = new Oracle(this.library, this.phones, this.linked, this.disks);
  readonly media = toyMedia((bytes, stamp) => this.oracle.facts.addPreview(bytes, stamp.hash));
  readonly computers: Computer[];
  /** How often each thing happened, to show what a run of the simulation reached. */
  readonly tally: Map<string, number>;
  /** Files that a shell is about to remove, having outlived its connection. */
  readonly pendingRemovals = new Set<MemoryFile>();
  backup = this.takeBackup();
  narrator: Narrator | undefined;

  constructor(tally = new Map<string, number>()) {
    this.tally = tally;
    indexes ??= [openIndex(':memory:'), openIndex(':memory:')];
    this.computers = indexes.map((index) => new Computer(this, index));
  }

  /** Where a person may be asked to confirm that files are gone: a whole link first. */
  get confirmable() {
    return this.reach === 'everything' ? [EVERYTHING, ...this.linked] : this.linked;
  }

  /** Over MTP, or with no quirks over ADB. */
  connect(phone: number, quirks?: Quirks) {
    this.overMtp[phone] = quirks;
    this.oracle.converts[phone] = quirks?.convert;
    this.narrator?.note(quirks ? `over MTP${quirks.convert ? ', which converts' : ''}` : 'over ADB');
  }

  takeBackup() {
    return { library: this.library.snapshot(), damaged: new Set(this.oracle.library.damaged) };
  }

  count(what: string) {
    this.tally.set(what, (this.tally.get(what) ?? 0) + 1);
  }
}

export function choose<T>(items: readonly T[], pick: number): T | undefined {
  return items[pick % items.length];
}

/** Makes the same choice whichever other items there are, so that a history shrinks well. */
export function chooseByName<T>(
  items: readonly T[],
  pick: number,
  nameOf: (item: T) => string,
): T | undefined {
  const rank = (item: T) => Math.imul(crc32(nameOf(item), pick), 0x9e3779b1 + 2 * pick);
  return items.reduce<T | undefined>(
    (best, item) => (best && rank(best) <= rank(item) ? best : item),
    undefined,
  );
}
