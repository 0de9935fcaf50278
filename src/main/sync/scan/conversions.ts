// A phone may convert a file as it hands it over MTP, so one file can have two contents: the one that ADB reads,
// and the one that MTP does. Neither is an edit of the other.

import { cameOverMtp, isMtp, isSameMoment } from '../../../shared/mtp.ts';
import { type Copy, headOf, isDeleted, isUnapproved, type Version } from '../../../shared/photo.ts';
import { hashKeyOf } from '../../db/hashes.ts';
import type { Asset, CachedHash } from '../../db/schema.ts';
import { originalAsset } from '../asset.ts';
import { type Catalogue, isSafe } from '../catalogue.ts';
import type { Context, PhoneContext } from '../context.ts';
import { sealedStampOf } from '../marking.ts';
import { nameOf } from '../paths.ts';
import type { IndexSnapshot, ScannedFile } from '../plan/snapshot.ts';
import { compareEdits } from './edits.ts';
import { takeFingerprints } from './fingerprints.ts';
import { isUnchangedSince } from './same-file.ts';

/** It came over MTP, and ADB has not found the same bytes on a phone. */
export function isUnconfirmed({ index }: Pick<Context, 'index'>, version: Version): boolean {
  return cameOverMtp(version) && !index.confirmations.has(version.sha256);
}

/** Over MTP a hash costs the whole file, so a stored file that ADB has hashed keeps that hash. Returns the rest. */
export function withoutAdbHash(
  context: PhoneContext,
  files: ScannedFile[],
  library: Catalogue,
): ScannedFile[] {
  const { index, phone } = context;
  if (!isMtp(phone.info) || files.length === 0) return files;
  const phoneId = hashKeyOf(phone.info);
  const paths = files.map(({ file }) => file.path);
  const [byAdb, byMtp] = [index.hashes.among(phone.info.id, paths), index.hashes.among(phoneId, paths)];
  return index.transaction(() =>
    files.filter((scanned) => {
      const { file, trusted } = scanned;
      const hash = byMtp.has(file.path) ? undefined : byAdb.get(file.path);
      if (!hash?.trusted || hash.size !== file.size || !isSameMoment(hash.mtime, file.mtime)) return true;
      const { sha256, marking, comparison } = hash;
      const copy = library.best(sha256);
      if (!marking && !(copy && isSafe(copy))) return true;
      scanned.fingerprint = { sha256, marking, comparison };
      index.hashes.put({ ...hash, ...file, phoneId, trusted });
      return false;
    }),
  );
}

/** Compares changed files with their originals, and tells conversions from edits. `gone` have left their paths. */
export async function compareChanged(
  context: PhoneContext,
  files: ScannedFile[],
  index: IndexSnapshot,
  library: Catalogue,
  gone: Asset[],
): Promise<void> {
  const { info } = context.phone;
  if (info.kind === 'folder') return compareEdits(context, files, index, library);
  const recorded = new Map(index.assets.map(({ path, identity }) => [path, identity]));
  const moved = movedFrom(
    context,
    gone,
    library,
    files.filter(({ file, waiting }) => !waiting && !recorded.has(file.path)),
  );
  await takeFingerprints(
    context,
    [...moved.keys()].filter(({ fingerprint }) => !fingerprint),
    () => false,
  );
  if (isMtp(info)) standForOriginals(context, files, index.assets, library);
  const unknown = files.filter(({ file, fingerprint }) => {
    if (!fingerprint || recorded.get(file.path) === fingerprint.sha256) return false;
    if (sealedStampOf(fingerprint.marking)) return false;
    const version = library.best(fingerprint.sha256)?.version;
    // A conversion that was deleted with its original must not be asked about a second time.
    return !version || (isMtp(info) && isDeleted(version) && cameOverMtp(version));
  });
  const unrecorded = unknown.filter(({ file }) => !recorded.has(file.path));
  const namesakes = namesakesOf(context, unrecorded, library);
  const assets = index.assets.concat(
    unrecorded.flatMap((scanned) => moved.get(scanned) ?? []),
    namesakes,
  );
  await compareEdits(context, files, { ...index, assets }, library);
  if (unknown.length === 0) return;

  const byPath = new Map(assets.map((asset) => [asset.path, asset]));
  const paths = isMtp(info) ? unknown.map(({ file }) => file.path) : [];
  const byAdb = context.index.hashes.among(info.id, paths);
  for (const scanned of unknown) {
    const { file, fingerprint } = scanned;
    if (!fingerprint || fingerprint.comparison?.relation === 'unrelated') continue;
    const asset = byPath.get(file.path);
    // An mtime alone is no sign, unless the pictures match too.
    if (asset && asset === moved.get(scanned) && fingerprint.comparison?.relation !== 'same') continue;
    const base = asset && library.best(asset.identity, asset.versionId);
    if (!isMtp(info)) {
      if (base && isOriginalOf(context, scanned, asset, base.version)) scanned.completes = base.version;
    } else if (mayBeConverted(context, scanned, { hash: byAdb.get(file.path), base, index, library })) {
      scanned.fingerprint = null;
      scanned.waiting = { code: 'may-be-converted' };
    }
  }
}

/** A conversion that the library has counts as its original, so that the index keeps one identity for the file. */
function standForOriginals(
  context: PhoneContext,
  files: ScannedFile[],
  assets: readonly Asset[],
  library: Catalogue,
): void {
  const identities = new Set(assets.map(({ identity }) => identity));
  const byPath = new Map(assets.map(({ path, identity }) => [path, identity]));
  for (const scanned of files) {
    const { file, fingerprint } = scanned;
    if (!fingerprint || byPath.get(file.path) === fingerprint.sha256) continue;
    const copy = library.best(fingerprint.sha256);
    if (!copy || !cameOverMtp(copy.version) || !isSafe(copy) || isUnapproved(copy.version)) continue;
    const byAdb = context.index.hashes.among(context.phone.info.id, [file.path]).get(file.path);
    const completions = copy.photo.versions.filter(
      (version) => copy.version.state === 'previous' && !cameOverMtp(version),
    );
    const original = [
      ...(byAdb && isSameMoment(byAdb.mtime, file.mtime) ? [byAdb] : []),
      ...completions,
    ].find(({ sha256 }) => {
      const stored = identities.has(sha256) && library.best(sha256);
      return stored && isSafe(stored);
    });
    if (original) scanned.fingerprint = { sha256: original.sha256, marking: null, comparison: null };
  }
}

/** For each new file, the record of one that has gone, had its mtime and came the other way: it may be the same file. */
function movedFrom(
  context: PhoneContext,
  gone: Asset[],
  library: Catalogue,
  files: ScannedFile[],
): Map<ScannedFile, Asset> {
  const moved = new Map<ScannedFile, Asset>();
  if (files.length === 0) return moved;
  const others = gone.flatMap((asset) => {
    const version = !asset.previewSha256 && library.best(asset.identity, asset.versionId)?.version;
    return version && cameTheOtherWay(context, version) ? { asset, mtime: version.mtime } : [];
  });
  const bySecond = Map.groupBy(others, ({ mtime }) => mtime % 60);
  for (const scanned of others.length > 0 ? files : []) {
    const { path, mtime } = scanned.file;
    const alike = bySecond.get(mtime % 60)?.filter((other) => isSameMoment(other.mtime, mtime)) ?? [];
    const found = alike.find(({ asset }) => nameOf(asset.path) === nameOf(path)) ?? alike[0];
    if (found) moved.set(scanned, { ...found.asset, path });
  }
  return moved;
}

function cameTheOtherWay(context: PhoneContext, version: Version): boolean {
  return isUnconfirmed(context, version) !== isMtp(context.phone.info);
}

/**
 * Records for files that the index does not know, where a photo of the same name and mtime came the other way:
 * through another computer, or before the index was lost.
 */
function namesakesOf(context: PhoneContext, files: ScannedFile[], library: Catalogue): Asset[] {
  if (files.length === 0) return [];
  const { info } = context.phone;
  const byName = Map.groupBy(files, ({ file }) => nameOf(file.path));
  const filesLike = (name: string, mtime: number): ScannedFile[] =>
    byName.get(name)?.filter(({ file }) => isSameMoment(file.mtime, mtime)) ?? [];
  const named = library.outlines({ names: new Set(byName.keys()), sizes: new Set(), paths: new Set() });
  if (!Iterator.from(named).some(({ name, mtime }) => filesLike(name, mtime).length > 0)) return [];
  const assets = new Map<string, Asset>();
  for (const photo of library.photos()) {
    const version = headOf(photo);
    if (!cameTheOtherWay(context, version)) continue;
    for (const { file } of filesLike(photo.name, version.mtime)) {
      if (!assets.has(file.path) || !isDeleted(version))
        assets.set(file.path, originalAsset(info.id, file.path, { photo, version }));
    }
  }
  return [...assets.values()];
}

/** Whether ADB reads a file that has not changed since MTP gave other bytes for it. */
function isOriginalOf(context: Context, scanned: ScannedFile, asset: Asset, received: Version): boolean {
  const { file, fingerprint } = scanned;
  if (asset.previewSha256 || asset.origin !== 'phone' || !isUnconfirmed(context, received)) return false;
  if (fingerprint?.comparison?.against !== received.sha256 || fingerprint.comparison.degraded) return false;
  const key = hashKeyOf({ id: asset.phoneId, kind: 'mtp' });
  const byMtp = context.index.hashes.among(key, [file.path]).get(file.path);
  const receivedAt = byMtp?.sha256 === received.sha256 ? byMtp.hashedAt : received.createdAt;
  return isUnchangedSince(file, receivedAt) || isSameMoment(file.mtime, received.mtime);
}

interface Known {
  /** What ADB last read at the file's path. */
  hash: CachedHash | undefined;
  base: Copy | undefined;
  index: IndexSnapshot;
  library: Catalogue;
}

/** Whether MTP gives new bytes for a file that has been dealt with, and shows no sign of a change since. */
function mayBeConverted(context: Context, { file, fingerprint }: ScannedFile, known: Known): boolean {
  const { hash, base, index, library } = known;
  const isOlder = (mtime: number, seenAt: number | null): boolean =>
    isSameMoment(file.mtime, mtime) || file.mtime * 1000 < (seenAt ?? 0);
  // Beside a damaged copy, even a conversion is worth storing.
  const isSettled = (copy: Copy | undefined): boolean => !!copy && (isSafe(copy) || isDeleted(copy.version));
  if (!hash) {
    if (!base || isUnconfirmed(context, base.version)) return false;
    return isSettled(base) && isOlder(base.version.mtime, base.version.createdAt);
  }
  if (hash.sha256 === fingerprint?.sha256 || !isOlder(hash.mtime, hash.hashedAt)) return false;
  const isHeld = index.holds.some(({ sha256 }) => sha256 === hash.sha256);
  return isHeld || hash.marking !== null || isSettled(library.best(hash.sha256));
}
