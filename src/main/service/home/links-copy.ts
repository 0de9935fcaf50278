// Links cannot be recovered by scanning, so a copy is kept outside the index in case that is damaged.

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Index } from '../../db/index.ts';
import { readJson, writeJson } from './json-file.ts';

const linksSchema = z.object({
  format: z.literal(1),
  phones: z.array(z.object({ id: z.string(), name: z.string(), kind: z.enum(['adb', 'folder']) })),
  albums: z.array(
    z.object({
      phoneId: z.string(),
      path: z.string(),
      libraryAlbum: z.string(),
      keepDays: z.int(),
      keepFavourites: z.boolean(),
      offloads: z.enum(['all', 'photos', 'videos']),
      subfolders: z.boolean().default(false),
      exclude: z.array(z.string()).default([]),
      template: z.boolean().default(false),
    }),
  ),
  locations: z.array(z.object({ location: z.string(), libraryId: z.string() })),
});

export type Links = z.infer<typeof linksSchema>;

export function linksIn({ albums, libraries }: Index): Links {
  const phones = albums.phones().sort((a, b) => a.id.localeCompare(b.id));
  const linked = phones.flatMap(({ id }) => albums.of(id));
  return linksSchema.parse({ format: 1, phones, albums: linked, locations: libraries.locations() });
}

export function readLinks(file: string): Links | undefined {
  return readJson(file, linksSchema);
}

/** Never throws: on a full disk, or beside a damaged index, the last copy stays. */
export function copyLinks(index: Index, file: string): void {
  try {
    const links = linksIn(index);
    if (!isDeepStrictEqual(links, readLinks(file))) writeJson(file, links);
  } catch {}
}

/** In `backup` mode: without history, `move` would offload restored originals, and `mirror` fetch deleted ones. */
export function restoreLinks({ albums, libraries, durably }: Index, links: Links): void {
  durably(() => {
    for (const phone of links.phones) albums.putPhone({ ...phone, lastSeenAt: Date.now() });
    for (const album of links.albums) albums.put({ ...album, mode: 'backup', modeFolders: [] });
    for (const { location, libraryId } of links.locations) libraries.putLocation(location, libraryId);
  });
}
