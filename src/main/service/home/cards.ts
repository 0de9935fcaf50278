import { join } from 'node:path';
import { z } from 'zod';
import { readJson } from '../../../common/json.ts';
import type { PhoneInfo } from '../../../shared/phone.ts';
import type { Index } from '../../db/index.ts';
import { dirOf, folderInfo } from '../../phone/folder/identity.ts';
import type { Root } from '../../phone/folder/root.ts';
import { writeJson } from './json-file.ts';

/** For each folder, the volumes that have been seen there, in order. Not in the index, which may be rebuilt. */
const fileSchema = z.object({ format: z.literal(1), folders: z.record(z.string(), z.array(z.string())) });

/** Stands for a volume with no serial number, at a path where one with a number has been seen. */
const UNKNOWN = 'unknown';

/**
 * Tells apart the cards that are mounted at the same path at different times. The first keeps the id that the path alone gives.
 * With an index, a new card is remembered, and starts with the links of the last, in `backup` mode.
 */
export async function identifyCard(homeDir: string, root: Root, index?: Index): Promise<PhoneInfo> {
  const { dir } = root;
  // A bare mount point is no card, and nothing is concluded from its listing.
  if (await root.looksUnmounted()) return folderInfo(dir);
  const file = join(homeDir, 'volumes.json');
  const folders = readJson(file, fileSchema)?.folders ?? {};
  const seen = folders[dir] ?? [];
  if (seen.length === 0 && root.volume === null) return folderInfo(dir);

  const volume = root.volume ?? UNKNOWN;
  const isFirst = (seen[0] ?? volume) === volume;
  const info = folderInfo(dir, isFirst ? undefined : volume);
  if (index && !seen.includes(volume)) {
    if (!isFirst) inheritLinks(index, info, dir);
    writeJson(file, { format: 1, folders: { ...folders, [dir]: [...seen, volume] } });
  }
  return info;
}

/** Backing up only reads the card. Any other mode is a choice about one card. */
function inheritLinks({ albums, durably }: Index, info: PhoneInfo, dir: string): void {
  const last = albums.phones().find(({ id }) => dirOf(id) === dir && albums.of(id).length > 0);
  if (!last || albums.of(info.id).length > 0) return;
  durably(() => {
    albums.putPhone({ ...info, lastSeenAt: Date.now() });
    for (const album of albums.of(last.id)) albums.put({ ...album, phoneId: info.id, mode: 'backup' });
  });
}
