import type { PhoneSafety, Safety } from '../../../shared/ipc/photos.ts';
import { albumsOf, headOf } from '../../../shared/photo.ts';
import { type Catalogue, isSafe } from '../../sync/catalogue.ts';
import { previewNameOf } from '../../sync/names.ts';
import { folderOf } from '../../sync/paths.ts';
import { freedBy } from '../../sync/plan/offload.ts';
import { rowOf } from '../gallery/gallery.ts';
import { tally } from '../lists.ts';
import type { App } from '../service.ts';
import { filesOf, type Held, type Look } from './snapshot.ts';

const NEWEST = 12;

/** Touches no phone, so it answers as quickly for one that is unplugged. */
export async function safetyOf(app: App): Promise<Safety> {
  const { home } = app;
  const engine = await app.engine();
  const photos = await app.gallery.photos();
  const catalogue = await engine.catalogue();
  const quarantine = await engine.quarantine.list();

  const seen = await Promise.all(
    app.phones.list().phones.map(async ({ id: phoneId, albums }) => {
      const look = await app.looks.of(phoneId);
      return { phoneId, albums, look, files: filesOf(home.assets.of(phoneId), look) };
    }),
  );
  const onSomePhone = new Set(
    seen.flatMap(({ files }) => files.filter((file) => !file.preview).map((file) => file.identity)),
  );
  const libraryOnly = photos.filter(
    (photo) => !headOf(photo).damaged && !onSomePhone.has(headOf(photo).sha256),
  );

  function ofPhone({ phoneId, albums, look, files }: (typeof seen)[number]): PhoneSafety {
    const linked = new Set(albums.map(({ path }) => path));
    const wanted = new Set(albums.map(({ libraryAlbum }) => libraryAlbum));
    const inLinked = files.filter(({ path }) => linked.has(folderOf(path)));
    return {
      phoneId,
      syncedAt: home.activity.lastFinished(phoneId),
      held: quarantine.filter((item) => item.phoneId === phoneId).length,
      libraryOnly: tally(
        libraryOnly.filter((photo) => albumsOf(photo).some((album) => wanted.has(album))).map(headOf),
      ),
      ...standing(inLinked, catalogue, home.settings().previewEdge),
      ...coverage(linked, look),
    };
  }

  return {
    phones: seen.map(ofPhone),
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
  catalogue: Catalogue,
  previewEdge: number,
): Pick<PhoneSafety, 'phoneOnly' | 'both' | 'previews' | 'orphaned' | 'freeable'> {
  function placeOf({ identity, preview }: Held): 'both' | 'phoneOnly' | 'previews' | 'orphaned' {
    const copy = identity === null ? undefined : catalogue.best(identity);
    if (copy && isSafe(copy)) return preview ? 'previews' : 'both';
    return preview ? 'orphaned' : 'phoneOnly';
  }
  const { both = [], phoneOnly = [], previews = [], orphaned = [] } = Object.groupBy(files, placeOf);
  return {
    phoneOnly: tally(phoneOnly),
    both: tally(both),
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
    replacements: (linked.size > 0 && look?.replacements) || 0,
    deletions: (linked.size > 0 && look?.deletions) || 0,
  };
}
