import type { Exclusion } from '../../shared/coverage.ts';
import { type AlbumenError, misuse } from '../../shared/errors.ts';
import { type Album, type AlbumSummary, EVERYTHING, type Link, type NamedPhone } from '../../shared/phone.ts';
import type { KnownPhone } from '../db/schema.ts';
import { exclusionsFor } from './exclude.ts';
import {
  changedLink,
  folderName,
  type LinkContext,
  type LinkOptions,
  linkAt,
  restoredUnder,
} from './linking.ts';
import { knownAlbums, knownFolders, type Links, linksOf } from './links.ts';
import { folderOf, normaliseLinkPath, normalisePath } from './paths.ts';
import { hiddenTest, type Phone } from './phone.ts';
import { relinking } from './relinking.ts';
import { spellFolder } from './spelling.ts';

export type { LinkOptions };

/** Which folders of which phones are synced, and how. None of it needs the library. */
export interface Albums {
  phones(): KnownPhone[];
  /** Every folder that a gallery shows, and every linked one. */
  list(phone: Phone): Promise<AlbumSummary[]>;
  linked(phoneId: string): Link[];
  links(phone: NamedPhone): Links;
  /** The one path by which a folder is linked, in whatever capitals it is typed. */
  spell(phone: Phone, path: string): Promise<string>;
  /** A folder's own link, or the one that it would start with. */
  linkAt(phone: NamedPhone, path: string): Link;
  /** The folders that links cover, as far as they are known without the phone. */
  known(phoneId: string): Album[];
  /** Every folder that a link covers. The phone is listed only if some link covers subfolders. */
  covered(phone: Phone): Promise<Album[]>;
  /** How many restored originals would be freed again if this link were put in `move` mode. */
  restored(phone: NamedPhone, path: string, subfolders?: boolean): number;
  /** Links a folder or `EVERYTHING`, or changes the given options of its link. */
  link(phone: Phone, path: string, options: LinkOptions): Promise<Link>;
  /** Nothing leaves the phone or the library. */
  unlink(phoneId: string, path: string): void;
  exclusions(phoneId: string): Exclusion[];
  /** Leaves out files or folders: all of them, or if one is refused, none. */
  exclude(phone: Phone, paths: string[], subfolders?: boolean): Promise<Exclusion[]>;
  /** Undoes that. */
  include(phoneId: string, paths: string[]): void;
}

/** A folder as it is linked, or as it would be at first. */
export function albumAt(context: LinkContext, phone: NamedPhone, path: string): Album {
  return linksOf(context.index, phone).album(path) ?? linkAt(context, phone, path);
}

export function albumsOf(context: LinkContext): Albums {
  const { index, sources } = context;
  const remember = ({ info }: Phone): void => index.albums.putPhone({ ...info, lastSeenAt: sources.now() });

  async function list(phone: Phone): Promise<AlbumSummary[]> {
    const listing = await phone.listAll();
    const folders = Map.groupBy(listing.files, (file) => folderOf(file.path));
    const isHidden = hiddenTest(listing);
    const links = linksOf(index, phone.info);
    if (links.all.length > 0) remember(phone);
    const known = links.hasSubfolders ? knownFolders(index, phone.info.id) : [];
    const albums = new Map(links.albums([...folders.keys(), ...known]).map((album) => [album.path, album]));
    const shown = folders.keys().filter((path) => !isHidden(path));
    return [...new Set([...shown, ...albums.keys()])].sort().map((path) => {
      const files = folders.get(path) ?? [];
      const size = files.reduce((sum, file) => sum + file.size, 0);
      return {
        path,
        name: folderName(phone.info, path),
        count: files.length,
        size,
        link: albums.get(path) ?? null,
      };
    });
  }
  const spell = (phone: Phone, typed: string): Promise<string> =>
    spellFolder({ index, phone }, normaliseLinkPath(typed));

  return {
    phones: () => index.albums.phones(),
    linked: (phoneId) => index.albums.of(phoneId),
    links: (phone) => linksOf(index, phone),
    linkAt: (phone, path) => linkAt(context, phone, normaliseLinkPath(path)),
    list,
    known: (id) =>
      knownAlbums(index, { id, name: index.albums.phones().find((each) => each.id === id)?.name ?? id }),

    async covered(phone) {
      const links = linksOf(index, phone.info);
      return links.hasSubfolders ? (await list(phone)).flatMap(({ link }) => link ?? []) : links.albums();
    },

    restored(phone, path, subfolders) {
      const link = linkAt(context, phone, normaliseLinkPath(path));
      return restoredUnder(index, phone, { ...link, subfolders: subfolders ?? link.subfolders }).length;
    },

    spell,

    async link(phone, typed, options) {
      const link = await changedLink(context, phone, await spell(phone, typed), options);
      const { phoneId, path } = link;
      relinking(index, phoneId, () => {
        // Turning `move` on is asking again for the originals that were brought back.
        const restored = options.mode === 'move' ? restoredUnder(index, phone.info, link) : [];
        for (const asset of restored) index.assets.put({ ...asset, kept: false });
        remember(phone);
        index.albums.put(link);
        const { kind } = index.coverage.exclusions(phoneId).find((each) => each.path === path) ?? {};
        if (kind === 'folder' || (kind === 'tree' && options.subfolders))
          index.coverage.include(phoneId, path);
      });
      return link;
    },

    unlink(phoneId, typed) {
      const path = normaliseLinkPath(typed);
      if (relinking(index, phoneId, () => index.albums.remove(phoneId, path))) return;
      const link = linksOf(index, { id: phoneId, name: '' }).of(path);
      if (!link) throw notLinked(typed);
      const owner = link.path === EVERYTHING ? 'the whole phone' : link.path;
      throw misuse(
        `${path} has no link of its own: the link of ${owner} covers it.`,
        'Leave the folder out instead, or unlink that.',
      );
    },

    exclusions: (phoneId) => index.coverage.exclusions(phoneId),

    async exclude(phone, paths, subfolders = false) {
      const exclusions = await exclusionsFor({ index, sources, phone }, paths, subfolders);
      relinking(index, phone.info.id, () => {
        remember(phone);
        for (const exclusion of exclusions) index.coverage.exclude(exclusion);
      });
      return exclusions;
    },

    include(phoneId, paths) {
      index.transaction(() => {
        for (const path of new Set(paths.map(normalisePath))) {
          if (!index.coverage.include(phoneId, path))
            throw misuse(`${path} is not on the list of what is left out.`, 'Nothing was changed.');
        }
      });
    },
  };
}

export function notLinked(path: string): AlbumenError {
  return misuse(
    path === EVERYTHING ? 'The phone is not linked as a whole.' : `${path} is not a linked album.`,
    'The list of albums shows which are linked.',
  );
}
