import { z } from 'zod';
import type { Exclusion } from '../../shared/coverage.ts';
import { AlbumenError } from '../../shared/errors.ts';
import {
  type Album,
  type AlbumSummary,
  defaultLink,
  type KeepRules,
  type Link,
  ONE_FOLDER,
  type PhoneInfo,
} from '../../shared/phone.ts';
import { settingsSchema } from '../../shared/settings.ts';
import type { KnownPhone } from '../db/schema.ts';
import type { Context } from './context.ts';
import { exclusionsFor } from './exclude.ts';
import { folderOf, nameOf, normalisePath } from './paths.ts';
import { hiddenTest, type Phone } from './phone.ts';

type AlbumsContext = Pick<Context, 'index' | 'sources' | 'settings'>;

export type LinkOptions = Partial<KeepRules & Pick<Album, 'mode' | 'libraryAlbum'>>;

/** Which folders of which phones are synced, and how. None of it needs the library. */
export interface Albums {
  phones(): KnownPhone[];
  /** Every folder that a gallery shows, and every linked one. */
  list(phone: Phone): Promise<AlbumSummary[]>;
  linked(phoneId: string): Link[];
  /** Links a folder, or changes the given options of its link. */
  link(phone: Phone, path: string, options: LinkOptions): Promise<Link>;
  /** Nothing leaves the phone or the library. */
  unlink(phoneId: string, path: string): void;
  exclusions(phoneId: string): Exclusion[];
  /** Leaves out files or folders: all of them, or if one is refused, none. */
  exclude(phone: Phone, paths: string[], subfolders?: boolean): Promise<Exclusion[]>;
  /** Undoes that. */
  include(phoneId: string, paths: string[]): void;
}

const linkSchema = z.object({
  libraryAlbum: z.string().min(1).max(255),
  mode: z.enum(['backup', 'move', 'mirror']),
  keepDays: settingsSchema.shape.keepDays,
  keepFavourites: z.boolean(),
  offloads: z.enum(['all', 'photos', 'videos']),
});

/** A folder's link, or the one it would start with. */
export function albumAt({ index, settings }: AlbumsContext, phone: PhoneInfo, path: string): Link {
  return (
    index.albums.of(phone.id).find((album) => album.path === path) ?? {
      phoneId: phone.id,
      path,
      libraryAlbum: folderName(phone, path),
      ...defaultLink(settings()),
      ...ONE_FOLDER,
    }
  );
}

function folderName(phone: PhoneInfo, path: string): string {
  return path === '.' ? phone.name : nameOf(path);
}

export function albumsOf(context: AlbumsContext): Albums {
  const { index, sources } = context;
  const remember = ({ info }: Phone): void => index.albums.putPhone({ ...info, lastSeenAt: sources.now() });

  return {
    phones: () => index.albums.phones(),
    linked: (phoneId) => index.albums.of(phoneId),

    async list(phone) {
      const listing = await phone.listAll();
      const folders = Map.groupBy(listing.files, (file) => folderOf(file.path));
      const isHidden = hiddenTest(listing);
      const shown = folders.keys().filter((path) => !isHidden(path));
      const links = new Map(index.albums.of(phone.info.id).map((album) => [album.path, album]));
      if (links.size > 0) remember(phone);
      return [...new Set([...shown, ...links.keys()])].sort().map((path) => {
        const files = folders.get(path) ?? [];
        const size = files.reduce((sum, file) => sum + file.size, 0);
        return {
          path,
          name: folderName(phone.info, path),
          count: files.length,
          size,
          link: links.get(path) ?? null,
        };
      });
    },

    async link(phone, typed, options) {
      const path = normalisePath(typed);
      const before = albumAt(context, phone.info, path);
      const given = Object.entries(options).filter(([, value]) => value !== undefined);
      const parsed = linkSchema.safeParse({ ...before, ...Object.fromEntries(given) });
      if (!parsed.success)
        throw new AlbumenError('misuse', z.prettifyError(parsed.error), 'Correct it and link again.');
      const album = { ...before, ...parsed.data };
      const isNew = !index.albums.of(phone.info.id).some((linked) => linked.path === path);
      if (isNew) await requireFolder(phone, album);
      index.transaction(() => {
        remember(phone);
        index.albums.put(album);
        const isLeftOut = index.coverage
          .exclusions(album.phoneId)
          .some((each) => each.path === path && each.kind === 'folder');
        if (isLeftOut) index.coverage.include(album.phoneId, path);
        if (album.mode !== 'move' || before.mode === 'move' || isNew) return;
        // Turning `move` on is asking again for the originals that were brought back.
        for (const asset of index.assets.of(album.phoneId)) {
          if (asset.kept && folderOf(asset.path) === path) index.assets.put({ ...asset, kept: false });
        }
      });
      return album;
    },

    unlink(phoneId, typed) {
      if (!index.albums.remove(phoneId, normalisePath(typed))) throw notLinked(typed);
    },

    exclusions: (phoneId) => index.coverage.exclusions(phoneId),

    async exclude(phone, paths, subfolders = false) {
      const exclusions = await exclusionsFor({ index, sources, phone }, paths, subfolders);
      index.transaction(() => {
        remember(phone);
        for (const exclusion of exclusions) index.coverage.exclude(exclusion);
      });
      return exclusions;
    },

    include(phoneId, paths) {
      index.transaction(() => {
        for (const path of new Set(paths.map(normalisePath))) {
          if (!index.coverage.include(phoneId, path))
            throw new AlbumenError(
              'misuse',
              `${path} is not on the list of what is left out.`,
              'Nothing was changed.',
            );
        }
      });
    },
  };
}

export function notLinked(path: string): AlbumenError {
  return new AlbumenError(
    'misuse',
    `${path} is not a linked album.`,
    'The list of albums shows which are linked.',
  );
}

/** A mirror may be linked before its folder exists, as on a new phone. */
async function requireFolder(phone: Phone, { path, mode }: Album): Promise<void> {
  const listing = await phone.list(path);
  if (!listing.complete) throw new AlbumenError('misuse', `${path} cannot be linked.`, listing.reason);
  if (listing.exists || mode === 'mirror') return;
  throw new AlbumenError(
    'misuse',
    `${phone.info.name} has no folder ${path}.`,
    'Choose one from its list of albums.',
  );
}
