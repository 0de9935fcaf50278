import { hash } from 'node:crypto';
import { posix } from 'node:path';
import type { Phone } from '../../src/main/sync/phone.ts';
import type { PhoneFile } from '../../src/shared/phone.ts';
import type { MemoryPhone } from './memory-phone.ts';

export interface Quirks {
  /** Seconds by which its mtimes are off. */
  shift?: number;
  /** What it hands over in place of a file's bytes, if not those. */
  convert?(path: string, bytes: Uint8Array): Uint8Array | undefined;
  hides?(folder: string): boolean;
}

/** A phone in memory as MTP shows it: read only and with the mtime for a ctime. Calls go through `link`, which may fail. */
export function overMtp(phone: MemoryPhone, quirks: Quirks = {}, link: Phone = phone): Phone {
  const { shift = 7200, convert, hides } = quirks;
  const shows = ({ path }: { path: string }) => !hides?.(posix.dirname(path));
  const converted = (path: string) => phone.file(path) && convert?.(path, phone.file(path).bytes);
  const seen = ({ path, size, mtime }: PhoneFile): PhoneFile => ({
    path,
    size: converted(path)?.length ?? size,
    mtime: mtime + shift,
    ctime: mtime + shift,
  });
  const shown = <T extends { files: PhoneFile[] }>(listing: T): T => ({
    ...listing,
    files: listing.files.filter(shows).map(seen),
  });
  const gather = <T>(found: Map<string, T>, of: (bytes: Uint8Array) => T) =>
    new Map(
      [...found]
        .filter(([path]) => shows({ path }))
        .map(([path, value]) => [path, converted(path) ? of(converted(path)) : value]),
    );

  return {
    info: { ...phone.info, kind: 'mtp' },
    listAll: async (scope) => shown(await link.listAll(scope)),
    async list(folder) {
      const listing = await link.list(folder);
      return listing.complete ? { ...shown(listing), exists: listing.exists && !hides?.(folder) } : listing;
    },
    async *read(listed) {
      const file = phone.file(listed.path);
      const isSame =
        file && shows(file) && seen(file).size === listed.size && seen(file).mtime === listed.mtime;
      const bytes = converted(listed.path);
      for await (const chunk of link.read(isSame ? file : { ...listed, size: -1 })) if (!bytes) yield chunk;
      if (bytes) yield bytes;
    },
    peek: async (paths, length) =>
      gather(await link.peek(paths, length), (bytes) => bytes.subarray(0, length)),
    hash: async (paths, algorithm = 'sha256') =>
      gather(await link.hash(paths, algorithm), (bytes) => hash(algorithm, bytes)),
    spell: (folder) => link.spell(folder),
    freeSpace: (folder) => link.freeSpace(folder),
    favourites: async () => new Set(),
    close: () => link.close(),
  };
}
