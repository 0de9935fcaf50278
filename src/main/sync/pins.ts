// How pins end, other than by a restore. A pin that stays too long loses nothing, so any doubt keeps it.

import pMap from 'p-map';
import { misuse } from '../../shared/errors.ts';
import type { PhoneRecord } from '../../shared/phone.ts';
import type { Copy, Pin } from '../../shared/photo.ts';
import type { Hold } from '../db/schema.ts';
import { tryUnpin } from './apply/unpin.ts';
import { type Catalogue, isSafe, pinOf } from './catalogue.ts';
import type { Context, PhoneContext } from './context.ts';
import { withRetries } from './failures.ts';
import { retaggedKey, stampOf } from './marking.ts';
import { folderOf, volumeOf } from './paths.ts';
import { contentsOf } from './plan/lookup.ts';
import type { Outside, PhoneSnapshot, ScannedFile } from './plan/snapshot.ts';
import { emptyNotesOn, savedProfiles } from './profiles/in-library.ts';
import { takeFingerprints } from './scan/fingerprints.ts';
import { unlistedIn } from './scan/outside.ts';

const AT_ONCE = 16;

export interface Pinned extends Copy {
  pin: Pin;
}

/** Ends the pins whose previews are nowhere on the phone. `library` is from before the phone was listed. */
export async function endVanishedPins(
  context: PhoneContext,
  library: Catalogue,
  { albums, outside, overMtp }: PhoneSnapshot,
): Promise<void> {
  const { index, phone } = context;
  const phoneId = phone.info.id;
  const isComplete = outside?.unlisted.length === 0 && albums.every(({ unlisted }) => unlisted === null);
  if (overMtp || !isComplete || index.journal.of(phoneId).length > 0) return;
  const unseen = index.coverage
    .unseenPins(library.libraryId, phoneId)
    .flatMap(({ versionId, previewSha256 }) => {
      const copy = library.copy(versionId);
      const pin = pinOf(copy, phoneId, previewSha256);
      return copy && pin ? { ...copy, pin } : [];
    });
  if (unseen.length === 0) return;
  if (unseen.some(({ pin }) => isOnAbsentCard(pin, outside))) return;

  // Hashed through the cache, so that previews which stay in some other folder are read only once.
  const sizes = new Set(unseen.map(({ pin }) => pin.previewSize));
  const alike = outside.files.filter(({ file, fingerprint }) => !fingerprint && sizes.has(file.size));
  await takeFingerprints(context, alike, () => false);
  const holds = index.quarantine.all().filter((hold) => hold.phoneId === phoneId);
  const linked = albums.flatMap(({ files }) => files);
  const present = new Set(linked.map(({ file }) => file.path));
  const hasTrace = traceFinder(library, linked.concat(outside.files), holds);
  // Whatever has taken the preview's place has yet to be judged, and may be about to go to quarantine.
  const isUnjudged = ({ pin }: Pinned): boolean =>
    present.has(pin.path) && index.assets.at(phoneId, pin.path)?.previewSha256 === pin.previewSha256;
  const suspects = unseen.filter((pinned) => !hasTrace(pinned) && !isUnjudged(pinned));
  if (suspects.length === 0) return;

  for (const { version, pin } of await foundNowhere(context, suspects)) {
    if (!(await tryUnpin(context, { versionId: version.id, phoneId, previewSha256: pin.previewSha256 })))
      return;
  }
}

function isOnAbsentCard({ path }: Pin, { cards }: Pick<Outside, 'cards'>): boolean {
  return volumeOf(path) !== '' && !cards.includes(volumeOf(path));
}

/** Whether some file is the preview, or may be what has become of it, or may be about to be swapped for it. */
function traceFinder(library: Catalogue, files: ScannedFile[], holds: Hold[]): (pinned: Pinned) => boolean {
  const contents = new Set<string>();
  const stamped = new Set<string | undefined>();
  const inFolders = new Set<string>();
  const byPath = new Map(files.map((scanned) => [scanned.file.path, scanned]));
  for (const scanned of files) {
    const { file, fingerprint } = scanned;
    if (!fingerprint) continue;
    const { sha256 } = fingerprint;
    contents.add(sha256);
    inFolders.add(`${folderOf(file.path)}/${sha256}`);
    stamped.add(contentsOf(scanned)[1]);
  }
  const held = new Set(holds.filter(({ sha256 }) => contents.has(sha256)).map(({ versionId }) => versionId));
  const isOwnPhoto = ({ fingerprint }: ScannedFile): boolean => {
    const copy = fingerprint && library.best(stampOf(fingerprint.marking)?.hash ?? fingerprint.sha256);
    return !!copy && isSafe(copy);
  };
  return ({ pin, version }) => {
    const successor = byPath.get(pin.path);
    return (
      contents.has(pin.previewSha256) ||
      stamped.has(version.sha256) ||
      held.has(version.id) ||
      // An offload pins before it swaps, perhaps from another computer.
      inFolders.has(`${folderOf(pin.path)}/${version.sha256}`) ||
      (successor !== undefined && !isOwnPhoto(successor))
    );
  };
}

/**
 * A second look, at every file: a preview can come back from the gallery's bin or a dot folder, and one that
 * was moved during the first listing may have been missed by it.
 */
async function foundNowhere(context: PhoneContext, suspects: Pinned[]): Promise<Pinned[]> {
  const listing = await context.phone.listAll({ everything: true });
  if (unlistedIn(context, listing).length > 0) return [];
  if (suspects.some(({ pin }) => isOnAbsentCard(pin, listing))) return [];
  // An unreadable file has no size to tell it by, and every preview is a JPEG.
  if (listing.unreadable.some(({ path }) => /\.jpe?g$/i.test(path))) return [];
  const { quarantine } = context.index;
  const held = Map.groupBy([...quarantine.all(), ...quarantine.all('kept')], ({ versionId }) => versionId);
  // A preview that was changed, as by a rating, is known only by its hold until it has a pin of its own.
  const formsOf = ({ pin, version }: Pinned): { size: number; sha256: string }[] => [
    { size: pin.previewSize, sha256: pin.previewSha256 },
    ...(held.get(version.id) ?? []).map(({ file, sha256 }) => ({ size: file.size, sha256 })),
  ];
  const sizes = new Set(suspects.flatMap(formsOf).map(({ size }) => size));
  const alike = listing.files.filter(({ size }) => sizes.has(size));
  const hashes = await context.phone.hash(alike.map(({ path }) => path));
  const present = new Set(hashes.values().flatMap((sha256) => [sha256, retaggedKey(sha256)]));
  const unread = new Set(alike.filter(({ path }) => !hashes.has(path)).map(({ size }) => size));
  return suspects.filter((pinned) =>
    formsOf(pinned).every(({ size, sha256 }) => !present.has(sha256) && !unread.has(size)),
  );
}

export function pinsOf(copy: Copy): Pinned[] {
  return copy.version.pins.map((pin) => ({ ...copy, pin }));
}

export async function endPins({ library, sources }: Context, pins: Pinned[]): Promise<void> {
  const end = ({ version, pin: { phoneId, previewSha256 } }: Pinned): Promise<void> =>
    withRetries(sources, () => library.unpin(version.id, { phoneId, previewSha256 }));
  await pMap(pins, end, { concurrency: AT_ONCE });
}

export async function pinsByPhone({ follower }: Context): Promise<Map<string, Pinned[]>> {
  return Map.groupBy((await follower.refresh()).copies().flatMap(pinsOf), ({ pin }) => pin.phoneId);
}

/** The phones that this computer remembers, then those that only the library's notes or pins name. */
export async function knownPhones(context: Context): Promise<PhoneRecord[]> {
  const pins = await pinsByPhone(context);
  const seen = new Map(context.index.albums.phones().map((phone) => [phone.id, phone]));
  const saved = Map.groupBy(await savedProfiles(context), ({ profile }) => profile.id);
  return [...new Set([...seen.keys(), ...saved.keys(), ...pins.keys()])].map((id) => {
    const own = pins.get(id) ?? [];
    return {
      id,
      name: seen.get(id)?.name ?? saved.get(id)?.[0]?.profile.name ?? id,
      lastSeenAt: seen.get(id)?.lastSeenAt ?? null,
      previews: own.length,
      lastCopies: own.filter(({ version }) => version.state === 'trashed').map(({ photo }) => photo.name),
    };
  });
}

export async function knownPhone(context: Context, phoneId: string): Promise<PhoneRecord> {
  const known = (await knownPhones(context)).find(({ id }) => id === phoneId);
  if (known) return known;
  throw misuse(`No phone has the id ${phoneId}.`, 'Choose one from the list of known phones.');
}

/** The index goes last, so that a phone whose pins could not all be ended can be forgotten again. */
export async function forgetPhone(context: Context, phoneId: string): Promise<void> {
  const { index, follower } = context;
  await endPins(context, (await pinsByPhone(context)).get(phoneId) ?? []);
  await follower.refresh();
  // A note that stays, in a full library, only keeps the phone on the list.
  await emptyNotesOn(context, phoneId).catch(() => {});
  index.transaction(() => {
    index.jobs.skipOpen(phoneId, { code: 'superseded' });
    index.albums.removePhone(phoneId);
  });
}
