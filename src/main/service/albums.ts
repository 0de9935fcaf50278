import { PromiseCache } from '../../common/promise-cache.ts';
import type { AlbumRow, LinkOptions, LinkView } from '../../shared/ipc/phones.ts';
import { mediaKindOf } from '../../shared/media-kind.ts';
import { distinctNames } from '../../shared/names.ts';
import type { AlbumSummary, Mode, NamedPhone, PhoneFile } from '../../shared/phone.ts';
import { albumsOf } from '../../shared/photo.ts';
import { folderOf } from '../sync/paths.ts';
import type { Gallery } from './gallery/gallery.ts';
import { type Core, Part } from './part.ts';
import type { Phones } from './phones.ts';
import type { Pictures } from './pictures/pictures.ts';
import type { Plans } from './plans.ts';

type Needs = { phones: Phones; plans: Plans; pictures: Pictures; gallery: Gallery };

/** Each phone's folders and their links. Its media is listed once, until it changes. */
export class PhoneAlbums extends Part<Needs> {
  readonly #albums = new PromiseCache<AlbumSummary[]>();
  readonly #covers = new PromiseCache<Map<string, PhoneFile>>();

  constructor(parts: Core & Needs) {
    super(parts);
    parts.events.on('phoneChanged', (phoneId) => {
      void this.#albums.forget(phoneId);
      void this.#covers.forget(phoneId);
    });
  }

  /** Linked albums first. */
  async list(phoneId: string): Promise<AlbumRow[]> {
    const { session, phones } = this.parts;
    const { albums } = session.home;
    const found = await this.#albums.get(phoneId, () => phones.use(phoneId, (phone) => albums.list(phone)));
    const links = albums.links(this.#info(phoneId));
    const labels = distinctNames(found.map(({ path }) => path));
    return found
      .map((album) => ({
        ...album,
        label: album.path === '.' ? album.name : (labels.get(album.path) ?? album.name),
        link: links.album(album.path) ?? null,
        leftOut: links.exclusions.hasFolder(album.path),
      }))
      .filter((album) => album.link || album.count > 0)
      .sort((a, b) => Number(!a.link) - Number(!b.link) || b.count - a.count);
  }

  modeOf(phoneId: string, folder: string): Mode | null {
    return this.parts.session.home.albums.links(this.#info(phoneId)).album(folder)?.mode ?? null;
  }

  linkAt(phoneId: string, path: string): LinkView {
    const { albums } = this.parts.session.home;
    const info = this.#info(phoneId);
    const link = albums.linkAt(info, path);
    return { link, coveredBy: albums.links(info).of(link.path)?.path ?? null };
  }

  restored(phoneId: string, path: string, subfolders: boolean): number {
    return this.parts.session.home.albums.restored(this.#info(phoneId), path, subfolders);
  }

  async cover(phoneId: string, album: string): Promise<{ picture: string; name: string } | null> {
    const { phones, pictures } = this.parts;
    const list = (): Promise<PhoneFile[]> =>
      phones.use(phoneId, async (phone) => (await phone.listAll()).files);
    const file = (await this.#covers.get(phoneId, () => list().then(coversOf))).get(album);
    const picture = file && pictures.sources.idOf(phoneId, file);
    return picture ? { picture, name: file.path } : null;
  }

  /** The library's albums that the phone has no link to, each with the folder that its mirror would get. */
  async mirrorable(phoneId: string): Promise<{ name: string; folder: string }[]> {
    // A mirror takes no subalbums, so an album that holds only those would bring nothing.
    const filled = new Set((await (await this.parts.session.engine()).photos()).flatMap(albumsOf));
    const names = (await this.parts.gallery.albumNames()).filter((name) => filled.has(name));
    const links = (await this.list(phoneId)).flatMap(({ link }) => link ?? []);
    return names
      .map((name) => ({ name, folder: mirrorFolder(name) }))
      .filter(({ name, folder }) =>
        links.every((link) => link.libraryAlbum !== name && link.path !== folder),
      );
  }

  async link(phoneId: string, album: string, options: Partial<LinkOptions>): Promise<void> {
    const { events, session, activeRuns, phones } = this.parts;
    activeRuns.assertIdle(phoneId);
    const { path, subfolders } = await phones.use(phoneId, (phone) =>
      session.home.albums.link(phone, album, options),
    );
    // Subfolders may be hidden ones, and a mirror may be linked to a folder that the phone does not have yet.
    if (subfolders || !(await this.list(phoneId)).some((known) => known.path === path))
      events.emit('phoneChanged', phoneId);
    this.#replan(phoneId);
  }

  unlink(phoneId: string, album: string): void {
    this.parts.activeRuns.assertIdle(phoneId);
    const { subfolders } = this.linkAt(phoneId, album).link;
    this.parts.session.home.albums.unlink(phoneId, album);
    if (subfolders) this.parts.events.emit('phoneChanged', phoneId);
    this.#replan(phoneId);
  }

  async exclude(phoneId: string, paths: string[]): Promise<void> {
    const { session, activeRuns, phones } = this.parts;
    activeRuns.assertIdle(phoneId);
    await phones.use(phoneId, (phone) => session.home.albums.exclude(phone, paths));
    this.#replan(phoneId);
  }

  include(phoneId: string, paths: string[]): void {
    this.parts.activeRuns.assertIdle(phoneId);
    this.parts.session.home.albums.include(phoneId, paths);
    this.#replan(phoneId);
  }

  #info(phoneId: string): NamedPhone {
    return this.parts.phones.list().phones.find(({ id }) => id === phoneId) ?? { id: phoneId, name: phoneId };
  }

  #replan(phoneId: string): void {
    this.parts.plans.forget(phoneId);
    this.parts.events.changed();
  }
}

/** Each folder's newest photo, or failing that its newest video. */
function coversOf(files: PhoneFile[]): Map<string, PhoneFile> {
  const rank = (file: PhoneFile): number => Number(file.size > 0 && mediaKindOf(file.path) === 'photo');
  const covers = new Map<string, PhoneFile>();
  for (const file of files) {
    const folder = folderOf(file.path);
    const cover = covers.get(folder);
    if (!cover || (rank(file) - rank(cover) || file.mtime - cover.mtime) > 0) covers.set(folder, file);
  }
  return covers;
}

function mirrorFolder(libraryAlbum: string): string {
  if (libraryAlbum === 'Camera') return 'DCIM/Camera';
  // Android refuses some characters in a name, and its gallery hides one that starts with a dot.
  return `Pictures/${libraryAlbum.replace(/["*/:<>?\\|]|^\./g, '_')}`;
}
