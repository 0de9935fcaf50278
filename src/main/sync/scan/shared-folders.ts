import { foldersAbove, volumeOf } from '../paths.ts';
import type { Phone } from '../phone.ts';

/** Syncthing keeps it at the top of each folder that it shares. */
const SYNCTHING_MARKER = '.stfolder';

/** For each of these albums that Syncthing shares, the top of the share. */
export async function sharedFolders(phone: Phone, albums: string[]): Promise<Map<string, string>> {
  if (!phone.foldersWith || albums.length === 0) return new Map();
  const upwards = (album: string): string[] =>
    [album, ...foldersAbove(album)].filter(
      (folder) => folder !== '/' && volumeOf(folder) === volumeOf(album),
    );
  const marked = await phone.foldersWith(SYNCTHING_MARKER, [...new Set(albums.flatMap(upwards))]);
  return new Map(
    albums.flatMap((album) => {
      const top = upwards(album).find((folder) => marked.has(folder));
      return top === undefined ? [] : [[album, top]];
    }),
  );
}
