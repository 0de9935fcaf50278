import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { LinkOptions } from '../../../src/main/sync/albums.ts';
import type { Media } from '../../../src/media/media.ts';
import { openAt } from '../../library/disk.ts';
import { Clock } from '../../library/steps.ts';
import { CAMERA, type Files, LONG_AGO, sha256 } from '../../support/files.ts';
import { MemoryLibrary } from '../../support/memory-library.ts';
import { MemoryPhone } from '../../support/memory-phone.ts';
import { scratch } from '../../support/scratch.ts';
import { at, Computer, type ComputerParts, short } from './computer.ts';

export function createComputer(parts: Omit<ComputerParts, 'dir'> & Partial<ComputerParts>) {
  const computer = new Computer({ dir: scratch(), ...parts });
  onTestFinished(() => void computer.index.sqlite.close());
  return computer;
}

/** The hash of each live photo's bytes as storage gives them, by name. Namesakes get a `+` each. */
export async function liveIn(computer: Computer) {
  const live = {};
  for (const { album, name, versionId } of await computer.engine.photos()) {
    let key = album === 'Camera' ? name : `${album}/${name}`;
    while (key in live) key += '+';
    live[key] = sha256(await buffer(computer.library.read(versionId)));
  }
  return live;
}

export const trashedIn = async (computer: Computer) =>
  (await computer.engine.trash.list()).map(({ version }) => version.sha256).sort();

class TestPhone extends MemoryPhone {
  put(name: string, bytes: Uint8Array | string, mtime: number | 'keep' = LONG_AGO) {
    this.write(at(name), bytes, mtime);
  }

  bytes(name: string) {
    return Buffer.from(this.file(at(name)).bytes);
  }

  /** Every file's hash, hidden ones too, by name. */
  contents() {
    return Object.fromEntries(this.files().map(({ path, sha256 }) => [short(path), sha256]));
  }
}

/**
 * A phone in memory with its camera album linked, and a library in memory or in `folder`. A minute
 * passes before each plan, so the hash cache is trusted as it would be in daily use.
 */
async function linkedWith(media: Media, files: Files, options: LinkOptions & { folder?: string } = {}) {
  const { folder, ...link } = options;
  const clock = new Clock();
  const store = new MemoryLibrary(clock);
  const library = folder ? await openAt(folder, { sources: clock }) : store.open();
  const beforePlan = () => {
    clock.time += 60_000;
  };
  const newPhone = (id: string, files: Files = {}) => {
    const phone = new TestPhone(clock, { id });
    for (const [name, bytes] of Object.entries(files)) phone.put(name, bytes);
    return phone;
  };
  const phone = newPhone('FIRST', files);
  /** Another computer with an empty index, on the same phone and library unless told otherwise. */
  const newComputer = async (parts: Partial<ComputerParts> = {}, linkOptions: LinkOptions = link) => {
    const computer = createComputer({ phone, library, media, sources: clock, beforePlan, ...parts });
    await computer.link(linkOptions);
    return computer;
  };
  return { computer: await newComputer(), phone, store, clock, newPhone, newComputer };
}

/** Three places for a test to start from. */
export function worldsWith(media: Media) {
  const linked = (files: Files, options?: Parameters<typeof linkedWith>[2]) =>
    linkedWith(media, files, options);

  async function backedUp(...args: Parameters<typeof linked>) {
    const world = await linked(...args);
    await world.computer.sync();
    return world;
  }

  /** Backed up, with every file that has a preview swapped for it. */
  async function offloaded(...args: Parameters<typeof linked>) {
    const world = await backedUp(...args);
    await world.computer.offload(CAMERA);
    return world;
  }

  return { linked, backedUp, offloaded };
}
