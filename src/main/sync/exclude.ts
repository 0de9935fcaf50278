import type { Exclusion } from '../../shared/coverage.ts';
import { AlbumenError, misuse } from '../../shared/errors.ts';
import type { PhoneContext } from './context.ts';
import { folderOf, isWithin, normalisePath } from './paths.ts';
import { unlistedIn } from './scan/outside.ts';

type ExcludeContext = Pick<PhoneContext, 'index' | 'phone' | 'sources'>;

/** The exclusions for these files and folders. Refuses a path that names nothing, or a linked album. */
export async function exclusionsFor(
  context: ExcludeContext,
  typed: string[],
  subfolders: boolean,
): Promise<Exclusion[]> {
  const { index, phone, sources } = context;
  const paths = typed.map(normalisePath);
  const linked = new Set(index.albums.of(phone.info.id).map(({ path }) => path));
  const listing = await phone.listAll({ except: linked.difference(new Set(paths.map(folderOf))) });
  const unlisted = unlistedIn(context, listing);
  const failure = unlisted.find(({ path }) => path === '.');
  if (failure) throw new AlbumenError('phone-unavailable', failure.reason, 'Nothing was left out.');

  const files = new Map<string, { size?: number; mtime?: number }>([
    ...listing.unreadable.map(({ path }) => [path, {}] as const),
    ...listing.files.map((file) => [file.path, file] as const),
  ]);
  const folders = new Set([...files.keys().map(folderOf), ...unlisted.map(({ path }) => path)]);
  return paths.map((path) => {
    const { size = null, mtime = null } = files.get(path) ?? {};
    const exclusion = { phoneId: phone.info.id, path, size, mtime, createdAt: sources.now() };
    if (files.has(path)) return { ...exclusion, kind: 'file' };
    if (linked.has(path) && !subfolders)
      throw misuse(`${path} is a linked album.`, 'Unlink it first, or leave out single files.');
    const holdsSome = folders.values().some((folder) => isWithin(folder, path));
    if (subfolders ? holdsSome : folders.has(path))
      return { ...exclusion, kind: subfolders ? 'tree' : 'folder' };
    throw holdsSome
      ? misuse(`${path} has photos only in its subfolders.`, 'Leave out those, or it with its subfolders.')
      : misuse(
          `${phone.info.name} has no photo, video or folder of them at ${path}.`,
          'Choose from the list of what is not backed up.',
        );
  });
}
