import type { Album, PhoneFile } from '../../../shared/phone.ts';
import { albumsOf, type Copy, isLive, nameIn } from '../../../shared/photo.ts';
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

export function held(
  lookup: Lookup,
  { file, fingerprint: { sha256 } }: Hashed,
  finding: Finding,
): FileStatus {
  const hold = lookup.holdOn(sha256);
  if (hold) return alreadyHeld(lookup, hold);
  const planned = baseAction('quarantine', file.path, file.size, finding.evidence);
  const action = { ...planned, file, sha256, finding, versionId: finding.versionId ?? undefined };
  return { ...undecided(lookup, finding), action, note: finding.evidence };
}

function undecided(lookup: Lookup, { kind, versionId }: Finding): FileStatus {
  const changed = kind === 'altered-preview' || kind === 'degraded';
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

/** The photo is moved in the library too, but only if it still has the file’s old album and name. */
export function renaming(
  lookup: Lookup,
  subject: Subject,
  { moved, asset, copy, names }: Renaming,
): RecordAction {
  const oldFolder = folderOf(moved.path);
  const code = oldFolder === subject.album.path ? 'renamed' : 'moved';
  const action = recording('rename', subject.file, asset, { code, from: moved.path });
  const albumOf = (album: Album | undefined): string => (album && copy ? albumFor(album, copy.photo) : '');
  const from = { album: albumOf(lookup.album(oldFolder)?.album), name: names[0] };
  const to = { album: albumOf(subject.album), name: names[1] };
  const follows =
    copy &&
    isLive(copy.photo) &&
    albumsOf(copy.photo).includes(from.album) &&
    (lookup.snapshots.capabilities.renames
      ? nameIn(copy.photo, from.album) === from.name
      : from.album !== to.album);
  return { ...action, from: moved.path, move: follows ? { photoId: copy.photo.id, from, to } : undefined };
}
