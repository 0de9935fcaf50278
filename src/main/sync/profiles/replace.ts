// A new phone takes over from an old one. Only what is seen on it is handed over: the rest was never there.

import { hash } from 'node:crypto';
import pMap from 'p-map';
import { AlbumenError, misuse } from '../../../shared/errors.ts';
import { isMtp } from '../../../shared/mtp.ts';
import { shotOf } from '../../../shared/pairs.ts';
import type { PhoneFile } from '../../../shared/phone.ts';
import type { Handover } from '../../../shared/profile.ts';
import type { Asset } from '../../db/schema.ts';
import type { PhoneContext } from '../context.ts';
import { isEmptyPin } from '../empty-pins.ts';
import { withRetries } from '../failures.ts';
import { isJpeg } from '../names.ts';
import { nameOf, volumeOf } from '../paths.ts';
import { forgetPhone, knownPhone, type Pinned, pinsByPhone } from '../pins.ts';
import type { ScannedFile } from '../plan/snapshot.ts';
import { takeFingerprints } from '../scan/fingerprints.ts';
import { listEveryFile } from '../scan/previews.ts';
import { savedProfiles } from './in-library.ts';
import { type Profile, profileIn, takeProfile } from './profile.ts';

const AT_ONCE = 16;

interface Survey {
  handover: Handover;
  profile: Profile | undefined;
  /** The old phone's pins, as the new one is to have them. */
  pins: Pinned[];
  byPath: Map<string, ScannedFile>;
  byContent: Map<string | undefined, ScannedFile>;
}

export async function forecastHandover(context: PhoneContext, oldId: string): Promise<Handover> {
  return (await survey(context, oldId)).handover;
}

/** Pins for the new phone come first, and the old one is forgotten last, so that it can be done again. */
export async function replacePhone(context: PhoneContext, oldId: string, key: string): Promise<Handover> {
  const { index, library, phone, sources } = context;
  const found = await survey(context, oldId);
  const { handover, profile, pins } = found;
  if (handover.key !== key) {
    const cause = 'The previews that came across are no longer as they were shown.';
    throw new AlbumenError('stale', cause, 'Nothing was changed. Start again.');
  }
  const pinAgain = ({ version, pin }: Pinned): Promise<void> =>
    withRetries(sources, () => library.pin(version.id, pin, { live: false }));
  await pMap(pins, pinAgain, { concurrency: AT_ONCE });
  index.durably(() => {
    index.albums.putPhone({ ...phone.info, lastSeenAt: sources.now() });
    if (profile) takeProfile(index, phone.info, profile, sources.now());
    handOverHistory(context, oldId, found);
  });
  await forgetPhone(context, oldId);
  return handover;
}

async function survey(context: PhoneContext, oldId: string): Promise<Survey> {
  const { phone } = context;
  const phoneId = phone.info.id;
  if (oldId === phoneId) {
    const cause = `${phone.info.name} cannot replace itself.`;
    throw misuse(cause, 'Connect the new phone, and name the old one.');
  }
  const old = await knownPhone(context, oldId);
  const oldPins =
    (await pinsByPhone(context)).get(oldId)?.filter(({ version }) => version.state !== 'purged') ?? [];
  const { files, unreadable, unlisted, cards } = await listEveryFile(context);
  const failure = unlisted.find(({ path }) => path === '.');
  if (failure) throw new AlbumenError('phone-unavailable', failure.reason, 'Nothing was changed.');

  const sizes = new Set(oldPins.map(({ pin }) => pin.previewSize));
  const paths = new Set(oldPins.map(({ pin }) => pin.path));
  const previews = new Set(oldPins.map(({ pin }) => pin.previewSha256));
  const alike = files.filter(
    ({ file, fingerprint }) => !fingerprint && (sizes.has(file.size) || paths.has(file.path)),
  );
  await takeFingerprints(context, alike, (sha256) => previews.has(sha256));
  const byPath = new Map(files.map((scanned) => [scanned.file.path, scanned]));
  const byContent = new Map(files.map((scanned) => [scanned.fingerprint?.sha256, scanned]));
  const unread = new Set(unreadable.map(({ path }) => path));
  const shots = new Set(byPath.keys().filter(isJpeg).map(shotOf));

  const pins: Pinned[] = [];
  const missing: Pinned[] = [];
  for (const pinned of oldPins) {
    const { pin, version } = pinned;
    const there = byPath.get(pin.path);
    const content = there?.fingerprint?.sha256;
    const path = content === pin.previewSha256 ? pin.path : byContent.get(pin.previewSha256)?.file.path;
    if (path === undefined && content === version.sha256) continue;
    // A transfer may recompress a preview. The pin in its place sends that to quarantine.
    const hasTwin = isEmptyPin(pin) && shots.has(shotOf(pin.path));
    if (path === undefined && !there && !hasTwin && !unread.has(pin.path)) missing.push(pinned);
    else pins.push({ ...pinned, pin: { ...pin, phoneId, path: path ?? pin.path } });
  }
  const spared = new Set(pins.map(({ version }) => version.id));
  const lastCopies = missing.filter(
    ({ version: { id, state, pins } }) =>
      state === 'trashed' && !spared.has(id) && pins.every((pin) => pin.phoneId === oldId),
  );

  const whole = await profileOf(context, oldId);
  const isHere = ({ path }: { path: string }): boolean =>
    volumeOf(path) === '' || cards.includes(volumeOf(path));
  const profile = whole && {
    ...whole,
    links: whole.links.filter(isHere),
    // A file that was left out is known by its mtime, which the transfer has reset.
    exclusions: whole.exclusions.map((each) => {
      const file = byPath.get(each.path)?.file;
      return each.kind === 'file' && file?.size === each.size ? { ...each, mtime: file.mtime } : each;
    }),
  };
  const ids = [missing, lastCopies].map((some) => some.map(({ version }) => version.id).sort());
  const handover: Handover = {
    key: hash('sha256', JSON.stringify([oldId, phoneId, ids])),
    old,
    links: profile?.links.length ?? 0,
    droppedLinks: whole?.links.filter((link) => !isHere(link)).map(({ path }) => path) ?? [],
    pinned: pins.length,
    missing: missing.length,
    lastCopies: lastCopies.map(({ photo }) => photo.name),
    unlisted: unlisted.map(({ path }) => path),
    needsConsent: lastCopies.length > 0 || (missing.length > 0 && (unlisted.length > 0 || isMtp(phone.info))),
  };
  return { handover, profile, pins, byPath, byContent };
}

/** This computer's, or on a new computer the library's. */
async function profileOf(context: PhoneContext, phoneId: string): Promise<Profile | undefined> {
  const known = context.index.albums.phones().find(({ id }) => id === phoneId);
  const own = known && profileIn(context.index, known);
  if (own && own.links.length > 0) return own;
  return (await savedProfiles(context)).find(({ profile }) => profile.id === phoneId)?.profile ?? own;
}

function handOverHistory({ index, phone, sources }: PhoneContext, oldId: string, found: Survey): void {
  const { byPath, byContent } = found;
  const phoneId = phone.info.id;
  const traceOf = ({ path, size }: Pick<PhoneFile, 'path' | 'size'>): string => `${size} ${nameOf(path)}`;
  const byTrace = new Map(byPath.values().map((scanned) => [traceOf(scanned.file), scanned]));
  const assets = index.assets.of(oldId);
  const oldPaths = new Set(assets.map(({ path }) => path));
  const movedTo = (asset: Asset): ScannedFile | undefined => {
    const scanned = asset.previewSha256 ? byContent.get(asset.previewSha256) : byTrace.get(traceOf(asset));
    return scanned && !oldPaths.has(scanned.file.path) ? scanned : undefined;
  };
  for (const asset of assets) {
    const file = (byPath.get(asset.path) ?? movedTo(asset))?.file;
    if (!file || index.assets.at(phoneId, file.path)) continue;
    // Another file is judged against the record, but the original was never here, so its loss offers no deletion.
    const origin = file.size === asset.size ? asset.origin : 'download';
    index.assets.put({ ...asset, phoneId, path: file.path, origin, missingConfirmed: false });
  }
  // A mirror brings what did not come across, and not what a person had deleted.
  const held = new Set(assets.map(({ identity }) => identity));
  for (const identity of index.assets.deletionsOf(oldId).difference(held))
    index.assets.forget({ phoneId, path: '', identity });

  const holds = index.quarantine.all();
  const own = new Set(holds.flatMap((hold) => (hold.phoneId === phoneId ? hold.sha256 : [])));
  for (const hold of holds) {
    const file = byPath.get(hold.file.path)?.file;
    if (hold.phoneId === oldId && file?.size === hold.file.size && !own.has(hold.sha256))
      index.quarantine.put({ ...hold, id: sources.newId(), phoneId, file });
  }
  index.jobs.skipOpen(oldId, { code: 'superseded' });
  index.choices.moveRuns(oldId, phoneId);
}
