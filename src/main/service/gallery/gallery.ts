import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { parentOf } from '../../../shared/album-path.ts';
import { photosIn } from '../../../shared/arranging.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type {
  ChosenPhotos,
  LibraryAlbum,
  PhotoDetails,
  PhotoQuery,
  PhotoRow,
  Timeline,
} from '../../../shared/ipc/photos.ts';
import { versionPicture } from '../../../shared/ipc/pictures.ts';
import { headOf, isLive, type Photo } from '../../../shared/photo.ts';
import { type AlbumTree, albumTreeOf, newestFirst, type TreeNode } from '../../sync/album-tree.ts';
import type { Catalogue } from '../../sync/catalogue.ts';
import { pickRanges, tally } from '../lists.ts';
import { Part } from '../part.ts';
import { type Groups, groupsAmong, type Item, itemOf, itemsOf, photosOf } from './items.ts';

interface Sorted {
  id: string;
  catalogue: Catalogue;
  revision: number;
  photos: Photo[];
  tree?: AlbumTree;
  groups?: Groups;
}

/** The library arranged for browsing. It is sorted once for each state of the library. */
export class Gallery extends Part {
  readonly #lists = new LRUCache<string, Item[]>({ max: 16 });
  #sorted: Sorted | undefined;

  /** Live photos, newest first. */
  async photos(): Promise<Photo[]> {
    return (await this.#current()).photos;
  }

  async timeline(query: PhotoQuery): Promise<Timeline> {
    const { matching } = await import('./search.ts');
    const sorted = await this.#current();
    const listKey = JSON.stringify([sorted.id, query.search, query.locale, query.kind, query.album]);
    const all = (): Photo[] =>
      query.album === undefined ? sorted.photos : photosIn(sorted.photos, query.album);
    const photos = this.#lists.get(listKey) ?? itemsOf(all().filter(matching(query)), groupsOf(sorted));
    this.#lists.set(listKey, photos);
    const months = [...Map.groupBy(photos, ({ takenAt }) => takenAt.slice(0, 7))];
    return {
      listKey,
      size: tally(photos.flatMap((item) => [item, ...(item.companions ?? [])]).map(headOf)).size,
      count: photos.length,
      months: months.map(([month, { length }]) => ({ month, count: length })),
    };
  }

  /** As it was shown, whatever has happened since. */
  list(listKey: string): Item[] {
    const photos = this.#lists.get(listKey);
    if (photos) return photos;
    throw new AlbumenError('stale', 'This list of photos is out of date.', 'Open Photos again.');
  }

  /** Every photo of the chosen items, so that nothing is done to one half of a pair. */
  async pick(chosen: ChosenPhotos): Promise<Photo[]> {
    if ('listKey' in chosen) return pickRanges(this.list(chosen.listKey), chosen.ranges).flatMap(photosOf);
    if ('photoIds' in chosen) {
      const catalogue = await (await this.parts.session.engine()).catalogue();
      return chosen.photoIds.flatMap((id) => catalogue.photo(id) ?? []);
    }
    const photo = await (await this.parts.session.engine()).photo(chosen.photoId);
    return photosOf(itemOf(photo, groupsOf(await this.#current())));
  }

  /** The outermost albums, or else this one and those directly inside it. */
  async albums(album?: string): Promise<TreeNode[]> {
    const tree = await this.#tree();
    return [...tree.values()].filter(({ path }) => path === album || parentOf(path) === album);
  }

  async albumNames(): Promise<string[]> {
    return [...(await this.#tree()).keys()];
  }

  async details(photoId: string): Promise<PhotoDetails> {
    const engine = await this.parts.session.engine();
    const photo = await engine.photo(photoId);
    const sidecars = (await engine.catalogue()).sidecarsOf(photoId).filter(isLive);
    return { photo, sidecars, inFolder: isLive(photo) && engine.library.fileOf !== undefined };
  }

  async fileOf(photoId: string): Promise<string> {
    const file = await (await this.parts.session.engine()).library.fileOf?.(photoId);
    if (file) return file;
    throw new AlbumenError('stale', 'This photo has no file in the Albums folder.', 'Export it instead.');
  }

  async #tree(): Promise<AlbumTree> {
    const sorted = await this.#current();
    sorted.tree ??= albumTreeOf(sorted.catalogue);
    return sorted.tree;
  }

  async #current(): Promise<Sorted> {
    const catalogue = await (await this.parts.session.engine()).catalogue();
    const { revision } = catalogue;
    if (this.#sorted?.catalogue !== catalogue || this.#sorted.revision !== revision) {
      const photos = [...catalogue.photos()].filter(isLive).sort(newestFirst);
      this.#sorted = { id: randomUUID(), catalogue, revision, photos };
    }
    return this.#sorted;
  }
}

function groupsOf(sorted: Sorted): Groups {
  sorted.groups ??= groupsAmong(sorted.photos);
  return sorted.groups;
}

export function albumRowOf({ oldest, newest, ...album }: TreeNode): LibraryAlbum {
  return { ...album, since: oldest?.takenAt ?? null, newest: newest ? rowOf(newest) : null };
}

export function rowOf(photo: Item): PhotoRow {
  const { id: photoId, name, takenAt, versionId, companions } = photo;
  const damaged = photosOf(photo).some((each) => headOf(each).damaged);
  const row = { photoId, picture: versionPicture(versionId), name, takenAt, damaged };
  return companions ? { ...row, companions: companions.map(rowOf) } : row;
}
