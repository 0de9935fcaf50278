import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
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
import { albumsOf, headOf, isLive, type Photo } from '../../../shared/photo.ts';
import type { Catalogue } from '../../sync/catalogue.ts';
import { pickRanges, tally } from '../lists.ts';
import { Part } from '../part.ts';

interface Sorted {
  id: string;
  catalogue: Catalogue;
  revision: number;
  photos: Photo[];
}

/** The library arranged for browsing. It is sorted once for each state of the library. */
export class Gallery extends Part {
  readonly #lists = new LRUCache<string, Photo[]>({ max: 16 });
  #sorted: Sorted | undefined;

  /** Live photos, newest first. */
  async photos(): Promise<Photo[]> {
    return (await this.#current()).photos;
  }

  async timeline(query: PhotoQuery): Promise<Timeline> {
    const { matching } = await import('./search.ts');
    const sorted = await this.#current();
    const listKey = JSON.stringify([sorted.id, query.search, query.kind, query.album]);
    const photos = this.#lists.get(listKey) ?? sorted.photos.filter(matching(query));
    this.#lists.set(listKey, photos);
    const months = [...Map.groupBy(photos, ({ takenAt }) => takenAt.slice(0, 7))];
    return {
      listKey,
      ...tally(photos.map(headOf)),
      months: months.map(([month, { length }]) => ({ month, count: length })),
    };
  }

  /** As it was shown, whatever has happened since. */
  list(listKey: string): Photo[] {
    const photos = this.#lists.get(listKey);
    if (photos) return photos;
    throw new AlbumenError('stale', 'This list of photos is out of date.', 'Open Photos again.');
  }

  async pick(chosen: ChosenPhotos): Promise<Photo[]> {
    if ('photoId' in chosen) return [await (await this.parts.session.engine()).photo(chosen.photoId)];
    return pickRanges(this.list(chosen.listKey), chosen.ranges);
  }

  async albums(): Promise<LibraryAlbum[]> {
    const albums = new Map<string, LibraryAlbum>();
    for (const photo of await this.photos()) {
      for (const name of albumsOf(photo)) {
        const album = albums.get(name) ?? { name, count: 0, size: 0, since: '', newest: rowOf(photo) };
        album.count++;
        album.size += headOf(photo).size;
        album.since = photo.takenAt;
        albums.set(name, album);
      }
    }
    const { compare } = new Intl.Collator('en', { numeric: true });
    return [...albums.values()].sort((a, b) => compare(a.name, b.name));
  }

  /** The albums that photos have their files in. */
  async albumNames(): Promise<string[]> {
    const photos = await (await this.parts.session.engine()).photos();
    return [...new Set(photos.map((photo) => photo.album))];
  }

  async details(photoId: string): Promise<PhotoDetails> {
    const engine = await this.parts.session.engine();
    const photo = await engine.photo(photoId);
    return { photo, inFolder: isLive(photo) && engine.library.fileOf !== undefined };
  }

  async fileOf(photoId: string): Promise<string> {
    const file = await (await this.parts.session.engine()).library.fileOf?.(photoId);
    if (file) return file;
    throw new AlbumenError('stale', 'This photo has no file in the Albums folder.', 'Export it instead.');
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

/** A burst is taken within one second, and its names count up. */
function newestFirst(a: Photo, b: Photo): number {
  if (a.takenAt !== b.takenAt) return a.takenAt < b.takenAt ? 1 : -1;
  return Number(a.name < b.name) - Number(a.name > b.name);
}

export function rowOf(photo: Photo): PhotoRow {
  const { id: photoId, name, takenAt, versionId } = photo;
  return { photoId, picture: versionPicture(versionId), name, takenAt, damaged: headOf(photo).damaged };
}
