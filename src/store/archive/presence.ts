// Albumen can leave no mark in an archive, so it is known by its top folder and by its files.

import { join } from 'node:path';
import type { ArchiveEntry } from '../../shared/archives.ts';
import { AlbumenError } from '../../shared/errors.ts';
import { ArchiveUnavailable } from '../core/workspace.ts';
import type { FolderLook } from './disk.ts';
import type { FileRow } from './inventory.ts';
import { type Archive, isWithin, locationOf, type Parts } from './parts.ts';
import type { Found } from './reading.ts';
import { walk } from './walk.ts';

const CONNECT = 'Connect or mount its disk, and try again.';

export function away(location: string, how: string, advice = CONNECT): AlbumenError {
  return new ArchiveUnavailable(`The archive ${location} is away: ${how}.`, advice);
}

export function isAsHashed(found: Found | undefined, row: Pick<FileRow, 'size' | 'mtime'>): boolean {
  return typeof found === 'object' && found.size === row.size && found.mtime === row.mtime;
}

/**
 * Its top folder, or else why it is away. With `thorough`, a folder that is not known at a glance is searched for
 * any catalogued content.
 */
export async function lookAt(
  parts: Parts,
  archive: Archive | ArchiveEntry,
  thorough = false,
): Promise<FolderLook | AlbumenError> {
  const { location } = archive;
  const look = await parts.disk.look(location);
  if (!look) return away(location, 'its folder is missing or cannot be read');
  if (look.isEmpty) return away(location, 'its folder is empty, as it is with nothing mounted there');
  if (!('key' in archive) || (look.identity !== null && look.identity === archive.identity)) return look;
  const samples = parts.inventory().samples(archive.key);
  const found = await parts.disk.stat(samples.map((row) => locationOf(archive, row)));
  if (samples.length === 0 || samples.some((row, at) => isAsHashed(found[at], row))) return look;
  if (thorough && (await hasKnownContent(parts, archive, look))) return look;
  const advice = thorough
    ? 'Connect the right disk. If this one is meant to take its place, remove the archive and add it again.'
    : 'Connect the right disk, or scan the archive if you have rearranged it.';
  return away(location, 'its folder does not hold the files that were catalogued', advice);
}

async function hasKnownContent(parts: Parts, archive: Archive, { device }: FolderLook): Promise<boolean> {
  const { disk } = parts;
  const inventory = parts.inventory();
  const sizes = inventory.hashedSizes(archive.key);
  for await (const visits of walk(disk, { location: archive.location, device }, new Map())) {
    for (const { folder, files } of visits) {
      for (const { name } of files?.filter(({ skip, size }) => skip === null && sizes.has(size)) ?? []) {
        const [examined] = await disk.examine([locationOf(archive, { folder, name })]);
        const known = typeof examined === 'object' ? inventory.filesWith(examined.sha256) : [];
        if (known.some((row) => row.archive === archive.key)) return true;
      }
    }
  }
  return false;
}

/** Says why the absence of a file in a folder would prove nothing just now, if that is so. */
export async function doubtsAbout(
  parts: Parts,
  archive: Archive,
): Promise<(folder: string) => AlbumenError | undefined> {
  const top = await lookAt(parts, archive);
  if (top instanceof AlbumenError) return () => top;
  const unmounted: string[] = [];
  for (const mount of parts.inventory().mounts(archive.key))
    if ((await parts.disk.look(join(archive.location, mount)))?.isEmpty) unmounted.push(mount);
  return (folder) => {
    const mount = unmounted.find((each) => isWithin(folder, each));
    return mount === undefined
      ? undefined
      : away(archive.location, `nothing is mounted on its folder ${mount}`);
  };
}
