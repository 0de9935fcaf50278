import prettyBytes from 'pretty-bytes';
import type { ProtectionRoom } from '../../../shared/library.ts';
import type { Copy } from '../../../shared/photo.ts';
import type { Left, Warning } from '../../../shared/plan.ts';
import type { Action } from '../../db/action.ts';
import { isReadable } from '../catalogue.ts';
import { isLastCopy } from '../decisions/trash.ts';
import { inConflict } from '../decisions/versions.ts';
import { nameOf } from '../paths.ts';
import { counted, someOf } from '../wording.ts';
import type { Lookup } from './lookup.ts';
import { NO_FFMPEG } from './offload.ts';
import type { Classified } from './status.ts';

const GETTING_FFMPEG =
  'Get it from ffmpeg.org, or with "brew install ffmpeg", "winget install ffmpeg" or "apt install ffmpeg".';

/** What a person should know, whatever the plan does. */
export function planWarnings(
  lookup: Lookup,
  classified: Classified[],
  left: Left[],
  awaiting: number,
): Warning[] {
  const warnings: Warning[] = [];
  for (const { album, unlisted } of lookup.snapshots.phone.albums) {
    if (unlisted === null) continue;
    const message = `${album.path} could not be read, so it is left as it is. ${unlisted}`;
    warnings.push({ kind: 'unlisted', album: album.path, message });
  }

  const previews = classified.filter(({ status }) => status.role === 'preview');
  const lost = previews.filter(({ status: { copy } }) => !copy || !isReadable(copy));
  if (lost.length > 0) {
    const message = `The library has no sound original for ${counted(lost.length, 'preview')} on this phone (${someOf(lost.map(({ file }) => nameOf(file.path)))}). Keep those previews, and open the library they were made for, or a backup of it.`;
    warnings.push({ kind: 'last-copy', message });
  }
  const lastCopies = new Set(lookup.library.inState('trashed').filter(({ version }) => isLastCopy(version)));
  for (const { copy } of previews.map(({ status }) => status)) {
    if (copy?.version.state === 'trashed') lastCopies.add(copy);
  }
  if (lastCopies.size > 0) {
    const message = `The library’s trash holds the last copy of ${counted(lastCopies.size, 'original')} (${someOf([...lastCopies].map(({ photo }) => photo.name))}): a phone has only the preview. ${deadline(lookup, [...lastCopies])}`;
    warnings.push({ kind: 'last-copy', message });
  }

  const { mendByHand, trash } = lookup.snapshots.capabilities;
  const unmended = classified.filter(
    ({ status }) => status.role === 'undecided' && status.copy?.version.damaged,
  );
  if (mendByHand && unmended.length > 0) {
    const message = `The library has lost or damaged its copy of ${counted(unmended.length, 'file')} on this phone (${someOf(unmended.map(({ file }) => nameOf(file.path)))}). ${mendByHand}`;
    warnings.push({ kind: 'damaged', message });
  }
  if (!trash) {
    const message =
      'The library’s trash is disabled. Albumen deletes nothing there, and what you delete there cannot be brought back.';
    warnings.push({ kind: 'no-trash', message });
  }

  if (awaiting > 0) {
    const message = `Quarantine holds ${counted(awaiting, 'file')} from this phone for you to decide on.`;
    warnings.push({ kind: 'quarantine', message });
  }
  const conflicts = inConflict(lookup.library).length;
  if (conflicts > 0) {
    const message = `Rival edits of ${counted(conflicts, 'photo')} are waiting for you to choose between them.`;
    warnings.push({ kind: 'conflict', message });
  }
  if (left.some(({ reason }) => reason === NO_FFMPEG)) {
    warnings.push({ kind: 'no-ffmpeg', message: `${NO_FFMPEG} ${GETTING_FFMPEG}` });
  }
  return warnings;
}

/** Where nothing can be pinned, the trash gives up even a last copy on its day. */
function deadline(lookup: Lookup, lastCopies: Copy[]): string {
  const first = lastCopies.reduce(
    (day, { version }) => Math.min(day, version.trash?.expiresAt ?? day),
    Infinity,
  );
  if (lookup.snapshots.capabilities.pins || first === Infinity) return 'Restore from the trash to be safe.';
  const day = new Date(first).toLocaleDateString('en-GB', { dateStyle: 'long' });
  return `Restore from the trash now: the library deletes ${lastCopies.length === 1 ? 'it' : 'the first'} for good on ${day}.`;
}

/** Says so if the library's disk cannot take the copies that keep originals apart from `Albums/`. */
export function protectionWarnings({ free, pending }: ProtectionRoom, actions: Action[]): Warning[] {
  const advice = 'Make room on that disk, or change the Albums folder setting.';
  const lacking = (needed: number): string =>
    `${prettyBytes(needed)} on the library’s disk, and ${prettyBytes(free)} can be used. ${advice}`;
  const stored = actions.filter(({ kind }) => kind === 'upload').reduce((sum, { size }) => sum + size, 0);
  const takes = actions.reduce((sum, action) => sum + (action.takes ?? 0), 0);
  const messages = [
    pending > free &&
      `Some originals that no phone holds would be lost by saving over them in the library’s Albums folder. Separate copies need ${lacking(pending)}`,
    takes > 0 &&
      stored + takes > free &&
      `Not all of this space can be freed: an original leaves the phone only once it has a separate copy in the library’s Albums folder. This needs up to ${lacking(stored + takes)}`,
  ];
  return messages.flatMap((message) => (message ? { kind: 'library-full', message } : []));
}

export function phoneAppWarnings(lookup: Lookup, actions: Action[]): Warning[] {
  const { phoneApp } = lookup.snapshots.capabilities;
  const albums = new Set(actions.filter(({ kind }) => kind === 'offload').map(({ album }) => album));
  if (!phoneApp || albums.size === 0) return [];
  const message = `${phoneApp} would upload the previews as new photos. If you use it, turn its backup off for ${someOf([...albums])} before you free space. Repair finds any that it has uploaded.`;
  return [{ kind: 'phone-app', message }];
}
