import { batches } from '../../common/batches.ts';
import { isDeleted } from '../../shared/photo.ts';
import type { ArchivedVersion, PhotoRecord } from '../core/records.ts';
import { setDamaged } from '../core/rules.ts';
import { publish, requirePhotoOf, transact } from '../core/workspace.ts';
import type { Scan } from './catalogue.ts';
import type { Departure, HashedRow } from './inventory.ts';
import { type Archive, knownArchives, type Parts } from './parts.ts';
import { archivedVersions, holdersOf, placeOf, withdraw, without } from './photos.ts';

const AT_ONCE = 250;

/** The photo as it is with this file gone, and the others as they are. */
function rearranged(
  archives: Map<number, Archive>,
  photo: PhotoRecord,
  gone: Departure | HashedRow,
  remaining: HashedRow[],
): PhotoRecord {
  const places = (rows: (Departure | HashedRow)[]): ReturnType<typeof placeOf>[] =>
    rows.flatMap((row) => {
      const archive = archives.get(row.archive);
      return archive ? placeOf(archive, row) : [];
    });
  const [from] = places([gone]);
  return from ? without(photo, from, places(remaining)) : photo;
}

/**
 * Once every file has been hashed, says what became of each content that left a path. One that is nowhere now
 * is only marked, so that a phone or a second copy can give it back. Nothing is deleted.
 */
export async function settleDepartures(scan: Scan): Promise<void> {
  const { workspace, archive, tally, appeared } = scan;
  const inventory = scan.inventory();
  const archives = knownArchives(scan);
  const filesWith = (sha256: string): HashedRow[] =>
    inventory.filesWith(sha256).filter((row) => archives.has(row.archive));
  for (const batch of batches(inventory.departures(archive.key), AT_ONCE)) {
    const losses = await workspace.metadata.write(async (transaction) => {
      const lost = new Map<Departure, Departure['kind']>();
      for (const departure of batch) {
        const remaining = filesWith(departure.sha256);
        const isAltered = departure.kind === 'altered' && inventory.file(departure)?.skip === 'altered';
        const holders = await holdersOf(transaction, departure.sha256);
        const isShown = holders.some(
          ({ version }) => version.state === 'current' || version.state === 'conflict',
        );
        if (isAltered) lost.set(departure, 'altered');
        else if (isShown && remaining.length === 0) lost.set(departure, 'vanished');
        for (const { version } of holders.filter((each) => each.version.state !== 'purged')) {
          const before = await requirePhotoOf(transaction, version.id);
          let photo = before;
          if (remaining.length === 0 && version.archived) photo = setDamaged(photo, version.id, true);
          if (remaining.length > 0 && !isAltered && version.state === 'current')
            photo = rearranged(archives, photo, departure, remaining);
          if (photo !== before) await publish(workspace, transaction, photo);
        }
      }
      return lost;
    });
    workspace.follower?.notify();
    inventory.transaction(() => {
      for (const departure of batch) {
        const kind = losses.get(departure);
        if (kind) inventory.putDeparture({ ...departure, kind, isLoss: 1 });
        else inventory.removeDeparture(departure);
        if (!departure.isLoss) tally.departed++;
        const arrived = appeared.get(departure.sha256) ?? 0;
        if (kind || departure.isLoss || arrived === 0) continue;
        appeared.set(departure.sha256, arrived - 1);
        tally.duplicates--;
        tally.moved++;
      }
    });
  }
}

/**
 * After a scan that was cut short, or with a new inventory, the library may know of files that the inventory never
 * had. Those that no archive has now have departed too.
 */
export async function findStrays(scan: Scan): Promise<void> {
  const { workspace, archive, list } = scan;
  const inventory = scan.inventory();
  const others = [...knownArchives(scan).values()].filter(
    ({ id, complete }) => id !== archive.id && complete,
  );
  if (others.length < list.read().length - 1) return;
  const departed = new Set(
    [archive, ...others].flatMap(({ key }) => inventory.departures(key)).map(({ sha256 }) => sha256),
  );
  const all = async function* (): AsyncIterable<ArchivedVersion> {
    for (const damaged of [false, true]) yield* archivedVersions(workspace, damaged);
  };
  for await (const { id, sha256 } of all()) {
    if (departed.has(sha256) || inventory.filesWith(sha256).length > 0) continue;
    const { album, name } = await workspace.metadata.read((records) => requirePhotoOf(records, id));
    const prefix = archive.album === null ? '' : `${archive.album}/`;
    const folder = album.startsWith(prefix) ? album.slice(prefix.length) : album;
    inventory.putDeparture({ archive: archive.key, folder, name, sha256, kind: 'vanished', isLoss: 0 });
  }
}

/**
 * Withdraws each photo that stood on these files alone. One that the library has stored stays as it is. `leaving` is the
 * key of an archive whose other files do not count either. Resolves with the number of photos withdrawn.
 */
export async function giveUp(
  parts: Parts,
  files: (Departure | HashedRow)[],
  leaving?: number,
): Promise<number> {
  const { workspace } = parts;
  const archives = knownArchives(parts);
  let withdrawn = 0;
  for (const batch of batches(files, AT_ONCE)) {
    await transact(workspace, async (transaction) => {
      for (const file of batch) {
        const remaining = parts
          .inventory()
          .filesWith(file.sha256)
          .filter((row) => row.archive !== leaving && archives.has(row.archive));
        for (const { version } of await holdersOf(transaction, file.sha256)) {
          if (version.state === 'purged' || !version.archived) continue;
          const before = await requirePhotoOf(transaction, version.id);
          let photo = before;
          if (remaining.length === 0) {
            // The files that it was edited from are gone too.
            const earlier = before.versions.filter(
              (each) => each.archived && each.damaged && each.state === 'previous',
            );
            for (const { id } of [...earlier, version]) photo = withdraw(photo, id, workspace.sources.now());
            if (version.state === 'current' && photo.versions.every(isDeleted)) withdrawn++;
          } else if (version.state === 'current') photo = rearranged(archives, photo, file, remaining);
          if (photo !== before) await publish(workspace, transaction, photo);
        }
      }
    });
  }
  return withdrawn;
}

/** With the last archive go any photos that the inventory had lost track of. */
export async function giveUpTheRest(parts: Parts): Promise<number> {
  const rest: Departure[] = [];
  for (const damaged of [false, true])
    for await (const { sha256 } of archivedVersions(parts.workspace, damaged))
      rest.push({ archive: 0, folder: '', name: '', sha256, kind: 'vanished', isLoss: 1 });
  return giveUp(parts, rest);
}
