import { crc32 } from 'node:zlib';
import type { AlbumChange } from '../../shared/library.ts';
import type { Change, Operation, PhotoRecord, WorkspaceSettings } from '../core/records.ts';
import type { LogStore, Records } from '../core/stores.ts';

/** All that the database holds about a photo. */
export interface LoggedPhoto {
  readonly photo: PhotoRecord;
  /** For each version that has bytes: their object, and the hash of each block. */
  readonly manifests: Readonly<Record<string, { object: string; blocks: string[] }>>;
  readonly operations: readonly Operation[];
}

/** Whole photos, as they stood after one change. */
export interface Entry extends Change {
  /** The first position of the transaction that it records. */
  readonly first: number;
  readonly settings: WorkspaceSettings;
  readonly photos: readonly LoggedPhoto[];
  readonly albumChanges?: readonly AlbumChange[];
}

/** A position in a name, padded so that names sort as positions do. */
export function sortable(position: number): string {
  return String(position).padStart(15, '0');
}

async function describe(records: Records, photo: PhotoRecord): Promise<LoggedPhoto> {
  const manifests: Record<string, { object: string; blocks: string[] }> = {};
  const operations: Operation[] = [];
  for (const { id } of photo.versions) {
    const blocks = await records.blocks(id);
    if (blocks[0]) manifests[id] = { object: blocks[0].object, blocks: blocks.map(({ sha256 }) => sha256) };
    operations.push(...(await records.operationsOf(id)));
  }
  return { photo, manifests, operations };
}

/** The entry for these photos as a line: `<position> <CRC-32 of the JSON> <JSON>`. */
export async function lineOf(
  records: Records,
  { first, position, mark }: Pick<Entry, 'first' | 'position' | 'mark'>,
  changed: readonly { photo: PhotoRecord }[],
  albums: readonly { change: AlbumChange }[],
): Promise<string> {
  const photos: LoggedPhoto[] = [];
  for (const { photo } of changed) photos.push(await describe(records, photo));
  const entry: Entry = { first, position, mark, settings: await records.settings(), photos };
  const albumChanges = albums.map(({ change }) => change);
  const json = JSON.stringify(albums.length > 0 ? { ...entry, albumChanges } : entry);
  return `${position} ${crc32(json)} ${json}\n`;
}

/** The entries at or after a position, in batches and in no order. A torn or altered line is passed over. */
export async function* entriesFrom(log: LogStore, from: number): AsyncIterable<Entry[]> {
  for await (const text of log.read(from)) {
    const entries: Entry[] = [];
    for (const line of text.split('\n')) {
      const [prefix, position, checksum] = /^(\d+) (\d+) /.exec(line) ?? [];
      if (prefix === undefined || Number(position) < from) continue;
      const json = line.slice(prefix.length);
      if (crc32(json) === Number(checksum)) entries.push(JSON.parse(json));
    }
    if (entries.length > 0) yield entries;
  }
}

/** The name of the log's workspace. Undefined if it has no entry. */
export async function loggedName(log: LogStore): Promise<string | undefined> {
  for await (const [entry] of entriesFrom(log, 0)) return entry?.settings.name;
  return undefined;
}
