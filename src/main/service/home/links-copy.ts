// Links cannot be recovered by scanning, so a copy is kept outside the index in case that is damaged.
// The library's notes hold the same profiles, but the index is rebuilt whether or not the library is there.

import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { readJson } from '../../../common/json.ts';
import type { Index } from '../../db/index.ts';
import { linkFields, profileIn, profileSchema, takeProfile } from '../../sync/profiles/profile.ts';
import { writeJson } from './json-file.ts';

const linksSchema = z.object({
  format: z.literal(1),
  phones: z.array(profileSchema.omit({ links: true })),
  albums: z.array(linkFields.omit({ mode: true, modeFolders: true }).extend({ phoneId: z.string() })),
  locations: z.array(z.object({ location: z.string(), libraryId: z.string() })),
});

export type Links = z.infer<typeof linksSchema>;

export const LINKS_FILE = 'links.json';

export function linksIn(index: Index): Links {
  const { albums, libraries } = index;
  const known = albums.phones().sort((a, b) => a.id.localeCompare(b.id));
  const phones = known.map((phone) => profileIn(index, phone));
  const linked = known.flatMap(({ id }) => albums.of(id));
  return linksSchema.parse({ format: 1, phones, albums: linked, locations: libraries.locations() });
}

/** By phone id, for a command that does not open the home. */
export function givenNames(homeDir: string): Map<string, string | null> {
  return new Map(readLinks(join(homeDir, LINKS_FILE))?.phones.map(({ id, givenName }) => [id, givenName]));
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
export function restoreLinks(index: Index, links: Links): void {
  const { albums, libraries, durably } = index;
  durably(() => {
    for (const phone of links.phones) takeProfile(index, phone, { ...phone, links: [] }, Date.now());
    for (const album of links.albums) albums.put({ ...album, mode: 'backup', modeFolders: [] });
    for (const { location, libraryId } of links.locations) libraries.putLocation(location, libraryId);
  });
}
