import type { Album, PhoneFile } from '../../../shared/phone.ts';
import { entriesOf } from '../../../shared/photo.ts';
import type { Sought } from '../../db/photos.ts';
import type { Capabilities } from '../capabilities.ts';
import type { Catalogue } from '../catalogue.ts';
import { previewNameOf } from '../names.ts';
import { once } from '../once.ts';
import { nameOf } from '../paths.ts';
import type { IndexSnapshot } from '../plan/snapshot.ts';

export interface Resemblance {
  /** False for a file that can be nothing known, and so need not be hashed before it is pulled. */
  resembles(album: Album, file: PhoneFile): boolean;
  /** Neither the index nor the library knows any file. */
  isEmpty: boolean;
  /** False for a size that nothing known has. */
  hasSize(size: number): boolean;
  /** Whether these are the bytes of a preview that Albumen made. */
  isRegistered(sha256: string): boolean;
}

/** Answers for these `files` alone, so that only the library's records that are like them need be read. */
export function resemblance(
  phoneId: string,
  files: PhoneFile[],
  index: IndexSnapshot,
  library: Catalogue,
  can: Capabilities,
): Resemblance {
  const sizes = new Set<number>();
  const paths = new Set<string>();
  const places = new Set<string>();
  /** With no pins to say where previews are, the name or the mtime that each keeps does, in any album. */
  const traces = new Set<string | number | null | undefined>();
  const previews = new Set<string | null>();
  for (const { size, path } of [...index.assets, ...index.holds.map((hold) => hold.file)]) {
    sizes.add(size);
    paths.add(path);
  }
  for (const asset of index.assets) previews.add(asset.previewSha256);
  const isBare = library.isEmpty();
  const isEmpty = isBare && sizes.size === 0;
  // No index finds the traces.
  const sought = can.pins && !isBare ? soughtFor(files) : undefined;
  for (const outline of library.outlines(sought)) {
    sizes.add(outline.size);
    for (const { album, name } of entriesOf(outline)) {
      const previewName = previewNameOf(name);
      places.add(`${album}/${name}`);
      if (previewName && previewName !== name) places.add(`${album}/${previewName}`);
      if (!can.pins) traces.add(previewName).add(outline.mtime);
    }
  }
  for (const pin of library.pins(sought)) {
    sizes.add(pin.previewSize);
    previews.add(pin.previewSha256);
    if (pin.phoneId === phoneId) paths.add(pin.path);
  }
  const names = once(() => new Set(places.values().map(nameOf)));
  return {
    resembles: (album, { size, path, mtime }) =>
      sizes.has(size) ||
      paths.has(path) ||
      traces.has(nameOf(path)) ||
      traces.has(mtime) ||
      (album.dated ? names().has(nameOf(path)) : places.has(`${album.libraryAlbum}/${nameOf(path)}`)),
    isEmpty,
    hasSize: (size) => sizes.has(size),
    isRegistered: (sha256) => previews.has(sha256),
  };
}

function soughtFor(files: PhoneFile[]): Sought {
  const names = files.map(({ path }) => nameOf(path));
  return {
    sizes: new Set(files.map(({ size }) => size)),
    // A preview may have its original's name with an extension added.
    names: new Set(names.concat(names.map((name) => name.slice(0, name.lastIndexOf('.'))))),
    paths: new Set(files.map(({ path }) => path)),
  };
}
