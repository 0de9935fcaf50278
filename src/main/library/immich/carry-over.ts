// What an asset takes over from the one that it succeeds as a photo's head.

import { isoSeconds } from '../../../media/capture-time.ts';
import { AlbumenError } from '../../../shared/errors.ts';
import type { LeftBehind } from '../../../shared/library.ts';
import type { PhotoRecord, VersionRecord } from '../../../store/core/records.ts';
import { stale, versionOf } from '../../../store/core/workspace.ts';
import { addToAlbum, albumsWith } from './albums.ts';
import type { Asset } from './answers.ts';
import { hasBeenRead, isDated } from './records.ts';
import { isRefusal } from './refusals.ts';
import type { Session } from './session.ts';

/** Something that a person may have given a photo in Immich, which keeps it in a sidecar. */
interface Detail {
  name: string;
  isOn(asset: Asset): boolean;
  /** The file would hold one of these, if the detail came from there. */
  traces: (string | Buffer)[];
}

/** Between the looks at an asset whose metadata Immich has yet to read. */
const PAUSES = [100, 200, 400, 800, 1500, 3000, 4000, 5000];
const LIST = new Intl.ListFormat('en-GB');

/** Immich copies neither: both belong to places in the old picture. */
export async function leftBehind({ api }: Session, versionId: string): Promise<LeftBehind | null> {
  const { people = [], isEdited = false } = (await api.asset(versionId)) ?? {};
  const faces = people.filter((name) => name !== '');
  return faces.length > 0 || isEdited ? { faces, edits: isEdited } : null;
}

/** Gives `heir` the albums, favourite and details of the photo's head. Rejects unless the details are read back. */
export async function carryOver(session: Session, photo: PhotoRecord, heir: VersionRecord): Promise<void> {
  const { api, sources } = session;
  const head = versionOf(photo, photo.versionId);
  if (head.state === 'purged') return addToAlbum(session, photo.album, heir.id);
  const fetch = async (id: string): Promise<Asset> =>
    (await api.asset(id)) ?? Promise.reject(stale(`A version of ${photo.name} has left Immich.`));
  let [old, asset] = await Promise.all([fetch(head.id), fetch(heir.id)]);
  const isSameDate = head.takenAt === heir.takenAt;
  const details = await givenInImmich(session, old, head, asset, isSameDate);

  // Immich reads metadata and moves files in the background, and either can undo a copy that comes too soon.
  const missing = (): Detail[] => details.filter(({ isOn }) => !hasBeenRead(asset) || !isOn(asset));
  for (const pause of PAUSES) {
    if (missing().length === 0) break;
    if (hasBeenRead(asset)) await api.copy(old.id, heir.id, true).catch(ignoreFailedCopy);
    await sources.sleep(pause);
    asset = await fetch(heir.id);
  }
  if (missing().length > 0) {
    throw new AlbumenError(
      'stale',
      `Immich has not given the new version of ${photo.name} the ${LIST.format(missing().map(({ name }) => name))} of the old one, so nothing was replaced.`,
      'Try again once Immich’s jobs have finished, or enter that on the new one in Immich first.',
    );
  }
  // A place or a zone is not read back, since the file may have given it. The sidecar's date would override a new one.
  const hasMore = Boolean(old.exifInfo?.latitude ?? (isSameDate && old.exifInfo?.timeZone));
  await api.copy(old.id, heir.id, details.length === 0 && hasMore);
  await albumsWith(session, heir.id);
}

/** It fails while the old asset's sidecar is being moved. The read-back decides. */
function ignoreFailedCopy(error: unknown): void {
  if (!isRefusal(error, 500)) throw error;
}

/** The details that `heir` lacks, less those from the old file itself, which an edit is free to change. */
async function givenInImmich(
  session: Session,
  old: Asset,
  version: VersionRecord,
  heir: Asset,
  isSameDate: boolean,
): Promise<Detail[]> {
  const { description, rating } = old.exifInfo ?? {};
  const details: Detail[] = (old.tags ?? []).map((tag) => ({
    name: `tag “${tag}”`,
    isOn: ({ tags = [] }) => tags.includes(tag),
    traces: [tag],
  }));
  if (description) {
    const isOn = ({ exifInfo }: Asset): boolean => exifInfo?.description === description;
    details.push({ name: 'description', isOn, traces: [description] });
  }
  if (rating) {
    const traces = [`Rating="${rating}"`, `Rating='${rating}'`, `Rating>${rating}<`];
    details.push({ name: 'rating', isOn: ({ exifInfo }) => exifInfo?.rating === rating, traces });
  }
  const row = session.db.asset(old.id);
  const date = { name: 'date', isOn: (asset: Asset) => isDated(asset, version), traces: tracesOfDate(old) };
  const lacking = details.filter(({ isOn }) => !isOn(heir));
  // Of another app's upload, only the file can tell. A date that is set in Immich has a zone.
  if (!row?.sentHere && !isSameDate && old.exifInfo?.timeZone) lacking.push(date);
  const given = await notInFile(session, old.id, lacking);
  return row?.sentHere && row.redated ? [...given, date] : given;
}

/** As EXIF, XMP and QuickTime write it. */
function tracesOfDate({ localDateTime, fileCreatedAt }: Asset): Detail['traces'] {
  const written = isoSeconds(localDateTime);
  const seconds = Buffer.alloc(4);
  seconds.writeUInt32BE(Math.floor((fileCreatedAt - Date.UTC(1904, 0)) / 1000) >>> 0);
  return [written, written.replaceAll('-', ':').replace('T', ' '), seconds];
}

/** All of them, if the file is lost. */
async function notInFile({ api }: Session, assetId: string, details: Detail[]): Promise<Detail[]> {
  if (details.length === 0) return details;
  const overlap = Math.max(...details.flatMap(({ traces }) => traces.map((each) => Buffer.byteLength(each))));
  let [unseen, window] = [details, Buffer.alloc(0)];
  try {
    for await (const chunk of api.original(assetId)) {
      window = Buffer.concat([window.subarray(-overlap), chunk]);
      unseen = unseen.filter(({ traces }) => !traces.some((trace) => window.includes(trace)));
      if (unseen.length === 0) break;
    }
  } catch (error) {
    if (!isRefusal(error, 404, 500)) throw error;
  }
  return unseen;
}
