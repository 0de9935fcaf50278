// What a link becomes when a person makes or changes it.

import { z } from 'zod';
import { AlbumenError, misuse } from '../../shared/errors.ts';
import {
  defaultLink,
  EVERYTHING,
  type KeepRules,
  type Link,
  type NamedPhone,
  ONE_FOLDER,
} from '../../shared/phone.ts';
import { settingsSchema } from '../../shared/settings.ts';
import { PLAIN, problemIn } from '../../shared/validation.ts';
import type { Index } from '../db/index.ts';
import type { Asset } from '../db/schema.ts';
import { BY_PATH, inheritedNaming, isDated, parseNaming } from './album-names.ts';
import type { Context } from './context.ts';
import { Links, linksOf } from './links.ts';
import { folderOf, foldName, isWalked, isWithin, nameOf, normaliseGlob } from './paths.ts';
import type { Phone } from './phone.ts';

export type LinkContext = Pick<Context, 'index' | 'sources' | 'settings'>;

export type LinkOptions = Partial<
  KeepRules & Pick<Link, 'mode' | 'previews' | 'libraryAlbum' | 'subfolders' | 'exclude'>
>;

const linkSchema = z.object({
  libraryAlbum: z.string().min(1).max(1024),
  mode: z.enum(['backup', 'move', 'mirror']),
  previews: z.boolean().optional(),
  keepDays: settingsSchema.shape.keepDays,
  keepFavourites: z.boolean(),
  offloads: z.enum(['all', 'photos', 'videos']),
  subfolders: z.boolean(),
  exclude: z.array(
    z
      .string()
      .transform(normaliseGlob)
      .pipe(z.string().max(1024).regex(/[^/]/, 'A glob needs a name or a wildcard')),
  ),
});

export function folderName(phone: NamedPhone, path: string): string {
  return path === '.' ? phone.name : nameOf(path);
}

/** A folder's own link, or the one that it would start with, which carries on from any link above it. */
export function linkAt({ index, settings }: LinkContext, phone: NamedPhone, path: string): Link {
  const links = index.albums.of(phone.id);
  const own = links.find((link) => link.path === path);
  if (own) return own;
  const fresh = { phoneId: phone.id, path, ...defaultLink(settings()), ...ONE_FOLDER };
  const { albumsUnder } = index.choices.of(phone.id);
  const under = (album: string): string => (albumsUnder ? `${albumsUnder}/${album}` : album);
  if (path === EVERYTHING)
    return { ...fresh, ...BY_PATH, libraryAlbum: under(BY_PATH.libraryAlbum), subfolders: true };
  // A folder that was left out still takes its album's name from the link above it.
  const rules = links.filter(({ subfolders }) => subfolders);
  const above = rules.filter((link) => isWithin(path, link.path)).sort(nearestFirst)[0];
  if (!above)
    return { ...fresh, libraryAlbum: path === '.' ? albumsUnder || phone.name : under(nameOf(path)) };
  const mode = linksOf(index, phone).album(path)?.mode ?? 'backup';
  const { renames, formerly, ...inherited } = above;
  return {
    ...inherited,
    ...inheritedNaming(above, path, phone.name),
    path,
    mode,
    subfolders: false,
    modeFolders: mode === 'backup' ? [] : above.modeFolders.filter((folder) => isWithin(folder, path)),
  };
}

function nearestFirst(a: Link, b: Link): number {
  return Number(isWithin(b.path, a.path)) - Number(isWithin(a.path, b.path));
}

/** The link with these options, once they and the folder have been checked. */
export async function changedLink(
  context: LinkContext,
  phone: Phone,
  path: string,
  options: LinkOptions,
): Promise<Link> {
  const before = linkAt(context, phone.info, path);
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const parsed = linkSchema.safeParse({ ...before, ...Object.fromEntries(given) }, PLAIN);
  if (!parsed.success) throw misuse(problemIn(parsed.error), 'Correct it and link again.');
  const link = withNaming(context, phone.info, before, options.libraryAlbum);
  const { libraryAlbum, ...settings } = parsed.data;
  Object.assign(link, settings);
  if (options.previews && link.mode !== 'mirror') {
    throw misuse('Only a mirror brings previews to the phone.', 'Choose the mirror mode too.');
  }
  if (!link.previews || link.mode !== 'mirror') delete link.previews;
  refuseConflicts(link);

  const isNew = !context.index.albums.of(phone.info.id).some((each) => each.path === path);
  if (isNew && path !== EVERYTHING) await requireFolder(phone, link);
  if (!link.subfolders) return { ...link, modeFolders: [] };
  if (options.mode === undefined && before.subfolders) return link;
  const folders = await foldersUnder(phone, link, options.mode ?? 'backup');
  if (options.mode === undefined) return link;
  // A folder that is left out now is not chosen either.
  const links = withLink(context.index, phone.info, link);
  return {
    ...link,
    modeFolders: link.mode === 'backup' ? [] : folders.filter((folder) => links.of(folder) === link),
  };
}

/** If the link has sent anything under another name, that is remembered, so that it can be moved. */
function withNaming(
  { index }: LinkContext,
  phone: NamedPhone,
  before: Link,
  typed: string | undefined,
): Link {
  if (typed === undefined) return { ...before };
  const naming = parseNaming(typed, phone.name);
  const { libraryAlbum, template, renames, formerly = [], ...rest } = before;
  if (naming.libraryAlbum === libraryAlbum && naming.template === template) return { ...before };
  const hasSent = index.assets.foldersOf(phone.id).some((folder) => isWithin(folder, before.path));
  const former = { libraryAlbum, template, ...(renames && { renames }) };
  return { ...rest, ...naming, ...(hasSent && { formerly: [...formerly, former] }) };
}

function refuseConflicts(link: Link): void {
  const refuse = (cause: string, advice: string): never => {
    throw misuse(cause, advice);
  };
  if (link.path === EVERYTHING && !link.subfolders)
    refuse(
      'The link of the whole phone always covers its subfolders.',
      'Unlink it, and link single folders.',
    );
  if (link.subfolders && !isWalked(link.path)) {
    refuse(
      `${link.path} has a dot name or is private to apps, so its subfolders are not looked into.`,
      'Link each of them by itself.',
    );
  }
  if (link.mode === 'mirror' && isDated(link))
    refuse(
      'A mirror needs one album, not one for each date.',
      'Choose another mode, or a name with no date.',
    );
}

/** A mirror may be linked before its folder exists, as on a new phone. */
async function requireFolder(phone: Phone, { path, mode }: Link): Promise<void> {
  const listing = await phone.list(path);
  if (!listing.complete) throw misuse(`${path} cannot be linked.`, listing.reason);
  if (listing.exists || mode === 'mirror') return;
  throw misuse(`${phone.info.name} has no folder ${path}.`, 'Choose one from its list of albums.');
}

/** The folders with pictures that the link would cover now. Choosing more than `backup` needs them to be seen. */
async function foldersUnder(phone: Phone, { path }: Link, chosen: Link['mode']): Promise<string[]> {
  if (path === EVERYTHING && chosen === 'backup') return [];
  const { files, unlisted } = await phone.listAll();
  const failure = unlisted.find((each) => each.path === '.');
  if (failure) throw new AlbumenError('phone-unavailable', failure.reason, 'Nothing was linked.');
  const all = [...new Set(files.map((file) => folderOf(file.path)))];
  const under = all.filter((folder) => isWithin(folder, path));
  // The first release kept a link as it was typed. The phone opens it so, but lists it under its own spelling.
  const other = under.length === 0 && all.find((folder) => isWithin(foldName(folder), foldName(path)));
  if (!other) return under;
  const spelling = other.split('/', path.split('/').length).join('/');
  throw misuse(`${phone.info.name} spells ${path} as ${spelling}.`, 'Unlink it, and link it by that name.');
}

function withLink(index: Index, phone: NamedPhone, link: Link): Links {
  const others = index.albums.of(phone.id).filter(({ path }) => path !== link.path);
  const exclusions = index.coverage.exclusions(phone.id).filter(({ path }) => path !== link.path);
  return new Links([...others, link], exclusions, phone.name);
}

/** The restored originals that this link would cover, in folders that are linked and do not yet free space. */
export function restoredUnder(index: Index, phone: NamedPhone, link: Link): Asset[] {
  const [before, after] = [linksOf(index, phone), withLink(index, phone, link)];
  return index.assets.of(phone.id).filter(({ kept, path }) => {
    if (!kept || after.of(folderOf(path)) !== link) return false;
    const album = before.album(folderOf(path));
    return album !== undefined && album.mode !== 'move';
  });
}
