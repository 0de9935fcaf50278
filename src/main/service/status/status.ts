import type { PhoneSafety, Safety } from '../../../shared/ipc/photos.ts';
import { albumsOf, headOf } from '../../../shared/photo.ts';
import { type Catalogue, isSafe } from '../../sync/catalogue.ts';
import { previewNameOf } from '../../sync/names.ts';
import { folderOf } from '../../sync/paths.ts';
import { freedBy } from '../../sync/plan/offload.ts';
import type { Gallery } from '../gallery/gallery.ts';
import { rowOf } from '../gallery/gallery.ts';
import type { Access } from '../home/lock.ts';
import { tally } from '../lists.ts';
import type { Log } from '../log.ts';
import type { Phones } from '../phones.ts';
import type { Session } from '../session.ts';
import { SafetyCache } from './safety-cache.ts';
import { filesOf, type KnownFile, type Snapshot } from './snapshot.ts';
import type { Snapshots } from './snapshots.ts';

const NEWEST = 12;

interface Parts {
  log: Log;
  session: Session;
  phones: Phones;
  gallery: Gallery;
  snapshots: Snapshots;
}

/** Where every original is. Touches no phone, so it answers as quickly for one that is unplugged. */
export class SafetyStatus {
  readonly #parts: Parts;
  readonly #access: Access;
  readonly #cache: SafetyCache;

  constructor(parts: Parts, access: Access) {
    this.#parts = parts;
    this.#access = access;
    this.#cache = new SafetyCache(parts);
  }

  async current(): Promise<Safety> {
    const safety = await safetyOf(this.#parts);
    if (this.#access === 'write') this.#cache.write(safety);
    return safety;
  }

  /** From the last launch, until `current` has answered. */
  cached(): Safety | null {
    return this.#cache.read();
  }
}

async function safetyOf({ session, phones, gallery, snapshots }: Parts): Promise<Safety> {
  const { home } = session;
  const engine = await session.engine();
  const photos = await gallery.photos();
  const catalogue = await engine.catalogue();
  const quarantine = await engine.quarantine.list();

  const seen = phones.list().phones.map(({ id: phoneId, albums }) => {
    const snapshot = snapshots.of(phoneId);
    return { phoneId, albums, snapshot, files: filesOf(home.assets.of(phoneId), snapshot) };
  });
  const onSomePhone = new Set(
    seen.flatMap(({ files }) => files.filter((file) => !file.preview).map((file) => file.identity)),
  );
  const libraryOnly = photos.filter(
    (photo) => !headOf(photo).damaged && !onSomePhone.has(headOf(photo).sha256),
  );

  function ofPhone({ phoneId, albums, snapshot, files }: (typeof seen)[number]): PhoneSafety {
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
      ...countByPlace(inLinked, catalogue, home.settings().previewEdge),
      ...coverage(linked, snapshot),
    };
  }

  return {
    phones: seen.map(ofPhone),
    library: {
      ...tally(photos.map(headOf)),
      verifiedAt: home.maintenanceTimes.read().verifiedAt ?? null,
      damaged: photos.filter((photo) => headOf(photo).damaged).length,
      conflicts: (await engine.conflicts()).length,
      newest: photos.slice(0, NEWEST).map(rowOf),
    },
  };
}

function countByPlace(
  files: KnownFile[],
  catalogue: Catalogue,
  previewEdge: number,
): Pick<PhoneSafety, 'phoneOnly' | 'both' | 'previews' | 'orphaned' | 'freeable'> {
  function placeOf({ identity, preview }: KnownFile): 'both' | 'phoneOnly' | 'previews' | 'orphaned' {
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
  snapshot: Snapshot | undefined,
): Pick<PhoneSafety, 'checkedAt' | 'unlinked' | 'unchecked' | 'replacements' | 'deletions'> {
  const others = snapshot?.albums.filter(({ path, count }) => count > 0 && !linked.has(path)) ?? [];
  return {
    checkedAt: snapshot?.at ?? null,
    unlinked: {
      albums: others.length,
      count: others.reduce((sum, { count }) => sum + count, 0),
      size: tally(others).size,
    },
    unchecked: [...linked].filter((path) => !snapshot?.checked.includes(path)),
    replacements: (linked.size > 0 && snapshot?.replacements) || 0,
    deletions: (linked.size > 0 && snapshot?.deletions) || 0,
  };
}
