import type { PhoneSafety, Safety } from '../../../shared/ipc/photos.ts';
import type { Album } from '../../../shared/phone.ts';
import { albumsOf, headOf, type Photo } from '../../../shared/photo.ts';
import { type Catalogue, isSafe } from '../../sync/catalogue.ts';
import { previewNameOf } from '../../sync/names.ts';
import { folderOf } from '../../sync/paths.ts';
import { freedBy } from '../../sync/plan/offload.ts';
import type { App } from '../app.ts';
import { tally } from '../diff.ts';
import { rowOf } from '../gallery/gallery.ts';
import { filesOf, type Held, type Look } from './look.ts';

const NEWEST = 12;

/** Touches no phone, so it answers as quickly for one that is unplugged. */
export async function safetyOf(app: App): Promise<Safety> {
  const { home } = app;
  const engine = await app.engine();
  const photos = await app.gallery.photos();
  const catalogue = await engine.catalogue();
  const quarantine = await engine.quarantine.list();

  async function ofPhone(phoneId: string, links: Album[]): Promise<PhoneSafety> {
    const look = await app.looks.of(phoneId);
    const linked = new Set(links.map(({ path }) => path));
    const wanted = new Set(links.map(({ libraryAlbum }) => libraryAlbum));
    const files = filesOf(home.assets.of(phoneId), look).filter(({ path }) => linked.has(folderOf(path)));
    const inAlbums = photos.filter((photo) => albumsOf(photo).some((album) => wanted.has(album)));
    return {
      phoneId,
      syncedAt: home.activity.lastFinished(phoneId),
      held: quarantine.filter((item) => item.phoneId === phoneId).length,
      ...standing(files, inAlbums, catalogue, home.settings().previewEdge),
      ...coverage(linked, look),
    };
  }

  return {
    phones: await Promise.all(app.phones.list().phones.map(({ id, albums }) => ofPhone(id, albums))),
    library: {
      ...tally(photos.map(headOf)),
      verifiedAt: app.verifiedAt,
      damaged: photos.filter((photo) => headOf(photo).damaged).length,
      conflicts: (await engine.conflicts()).length,
      newest: photos.slice(0, NEWEST).map(rowOf),
    },
  };
}

function standing(
  files: Held[],
  photos: Photo[],
  catalogue: Catalogue,
  previewEdge: number,
): Pick<PhoneSafety, 'phoneOnly' | 'both' | 'libraryOnly' | 'previews' | 'orphaned' | 'freeable'> {
  function placeOf({ identity, preview }: Held): 'both' | 'phoneOnly' | 'previews' | 'orphaned' {
    const copy = identity === null ? undefined : catalogue.best(identity);
    if (copy && isSafe(copy)) return preview ? 'previews' : 'both';
    return preview ? 'orphaned' : 'phoneOnly';
  }
  const { both = [], phoneOnly = [], previews = [], orphaned = [] } = Object.groupBy(files, placeOf);
  const originals = new Set(files.filter((file) => !file.preview).map((file) => file.identity));
  return {
    phoneOnly: tally(phoneOnly),
    both: tally(both),
    libraryOnly: tally(photos.map(headOf).filter((head) => !head.damaged && !originals.has(head.sha256))),
    previews: previews.length,
    orphaned: orphaned.length,
    freeable: both
      .filter(({ path }) => previewNameOf(path))
      .reduce((sum, { size }) => sum + freedBy(size, previewEdge), 0),
  };
}

function coverage(
  linked: Set<string>,
  look: Look | undefined,
): Pick<PhoneSafety, 'checkedAt' | 'unlinked' | 'unchecked' | 'replacements' | 'deletions'> {
  const others = look?.albums.filter(({ path, count }) => count > 0 && !linked.has(path)) ?? [];
  return {
    checkedAt: look?.at ?? null,
    unlinked: {
      albums: others.length,
      count: others.reduce((sum, { count }) => sum + count, 0),
      size: tally(others).size,
    },
    unchecked: [...linked].filter((path) => !look?.checked.includes(path)),
    replacements: look?.replacements ?? 0,
    deletions: look?.deletions ?? 0,
  };
}
