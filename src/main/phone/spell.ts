import { folderOf, foldName, nameOf, pathIn } from '../sync/paths.ts';
import { checkPath, isTopFolder } from './paths.ts';

/** `Phone.spell`, given the names in any folder. An exact match comes first, as storage may tell case apart. */
export async function spell(folder: string, namesIn: (folder: string) => Promise<string[]>): Promise<string> {
  checkPath(folder);
  // Android names a card in capitals.
  if (isTopFolder(folder)) return folder.replace(/[^/]+$/, (card) => card.toUpperCase());
  const parent = await spell(folderOf(folder), namesIn);
  const typed = nameOf(folder);
  const names = (await namesIn(parent)).filter((name) => foldName(name) === foldName(typed));
  return pathIn(parent, names.includes(typed) ? typed : (names[0] ?? typed));
}
