import type { Album, PhoneFile } from '../../../shared/phone.ts';
import { type Copy, isLive, nameIn } from '../../../shared/photo.ts';
import type { Difference, State } from '../../../shared/plan.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Action, Finding, RecordAction } from '../../db/action.ts';
import type { Asset, Hold } from '../../db/schema.ts';
import { baseAction } from '../action.ts';
import { albumFor } from '../album-names.ts';
import { folderOf } from '../paths.ts';
import type { Lookup } from './lookup.ts';
import type { Fingerprint } from './snapshot.ts';

/** One file of one album, as far as the scan knows it. */
export interface Subject {
  album: Album;
  file: PhoneFile;
  trusted: boolean;
  fingerprint: Fingerprint | null;
}

export interface Hashed extends Subject {
  fingerprint: Fingerprint;
}

/** What a file is, and the one action, if any, that brings the index and the library in line with it. */
export interface FileStatus {
  /** An `original` is safe in the library once the action has run. An `undecided` file awaits a person. */
  role: 'original' | 'preview' | 'undecided' | 'waiting';
  difference: Difference;
  state: State;
  copy?: Copy;
  /** The index's record once the action has run, where the file's content is known. */
  asset?: Asset;
  action?: Action;
  /** The existing hold that keeps it from being acted on. */
  hold?: Hold;
  note?: Reason;
}

export interface Classified extends Subject {
  status: FileStatus;
}

export function alreadyHeld(lookup: Lookup, hold: Hold): FileStatus {
  const note: Reason = hold.leftOut ? { code: 'left-out' } : { code: 'quarantined', evidence: hold.evidence };
  return { ...undecided(lookup, hold), hold, note };
}

/** What a held file can turn out to be, once more is known of it. */
const REVISABLE: Partial<Record<Finding['kind'], Finding['kind'][]>> = {
  'altered-preview': ['retagged-preview'],
  deleted: ['altered-preview', 'retagged-preview', 'degraded'],
};

export function held(
  lookup: Lookup,
  { file, fingerprint: { sha256 } }: Hashed,
  finding: Finding,
): FileStatus {
  const hold = lookup.holdOn(sha256);
  if (hold)
    return alreadyHeld(lookup, REVISABLE[hold.kind]?.includes(finding.kind) ? { ...hold, ...finding } : hold);
  const planned = baseAction('quarantine', file.path, file.size, finding.evidence);
  const action = { ...planned, file, sha256, finding, versionId: finding.versionId ?? undefined };
  return { ...undecided(lookup, finding), action, note: finding.evidence };
}

function undecided(lookup: Lookup, { kind, versionId }: Finding): FileStatus {
  const changed = kind === 'altered-preview' || kind === 'retagged-preview' || kind === 'degraded';
  const copy = changed ? lookup.library.copy(versionId) : undefined;
  return { role: 'undecided', difference: changed ? 'changed' : 'phone-only', state: 'local', copy };
}

export function recording(
  kind: RecordAction['kind'],
  file: PhoneFile,
  asset: Asset,
  reason: Reason,
): RecordAction {
  return {
    ...baseAction(kind, file.path, file.size, reason),
    file,
    asset,
    versionId: asset.versionId ?? undefined,
  };
}

interface Renaming {
  moved: Asset;
  asset: Asset;
  copy: Copy | undefined;
  /** The original's name, before and after. */
  names: [string, string];
}

/**
 * The file's own entry in the library follows it, if it still has the file’s old album and name. Where it has
 * not, or another file stands on it, the photo is only added to the new album.
 */
export function renaming(
  lookup: Lookup,
  subject: Subject,
  { moved, asset, copy, names }: Renaming,
): RecordAction {
  const oldFolder = folderOf(moved.path);
  const code = oldFolder === subject.album.path ? 'renamed' : 'moved';
  const action = recording('rename', subject.file, asset, { code, from: moved.path });
  const renamed = { ...action, from: moved.path };
  if (!copy || !isLive(copy.photo)) return renamed;
  const { photo } = copy;
  const { capabilities, manyAlbums } = lookup.snapshots;
  const oldAlbum = lookup.album(oldFolder)?.album;
  const from = { album: oldAlbum ? albumFor(oldAlbum, photo) : '', name: names[0] };
  const to = { album: albumFor(subject.album, photo), name: names[1] };
  const [oldName, nameThere] = [nameIn(photo, from.album), nameIn(photo, to.album)];
  const isOwn = capabilities.renames ? oldName === from.name : oldName !== undefined;
  if (from.album === to.album)
    return isOwn && capabilities.renames ? { ...renamed, move: { photoId: photo.id, from, to } } : renamed;
  if (isOwn && !(manyAlbums && lookup.standsIn(from.album, photo)))
    return { ...renamed, move: { photoId: photo.id, from, to: { ...to, name: nameThere ?? to.name } } };
  return manyAlbums && nameThere === undefined ? { ...renamed, join: { photoId: photo.id, ...to } } : renamed;
}
