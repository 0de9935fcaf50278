import prettyBytes from 'pretty-bytes';
import {
  type ArchiveState,
  type LostFile,
  type NotCovered,
  needsAttention,
  type ScanTally,
} from './archives.ts';
import { counted } from './reasons.ts';

export const WHY_NOT_COVERED: Record<NotCovered['reason'], string> = {
  'unreadable-folder': 'This folder cannot be read.',
  unmounted: 'Nothing is mounted on this folder.',
  loop: 'This folder leads back to one that it is in.',
  library: 'This folder is an Albumen library.',
  unreadable: 'It cannot be read.',
  'being-written': 'It changed while it was being read.',
  misnamed: 'Its name is not valid UTF-8.',
  altered: 'It may be damaged.',
  empty: 'It is empty.',
  preview: 'It is one of Albumen’s previews, not an original.',
  link: 'It is a link or a special file, and is not followed.',
  sidecar: 'It is a sidecar that has no photo beside it, or could not be read.',
  other: 'It is not a photo or a video.',
};

const FOLDERS: readonly string[] = ['unreadable-folder', 'unmounted', 'loop', 'library'];

export const REMOVAL =
  'Its files are not touched. Photos that only the archive has leave the library’s albums, and a phone that has one backs it up again. Second copies keep what they have.';

export const FORGETTING =
  'Photos that are no longer in the archive leave the library’s albums, unless the library has its own copy. A file that may be damaged is taken as it now is. Second copies keep what they have.';

export function standingOf(state: ArchiveState): 'Away' | 'Not fully read' | 'Needs a look' | 'Catalogued' {
  if (!state.here) return 'Away';
  if (!state.complete) return 'Not fully read';
  return needsAttention(state) ? 'Needs a look' : 'Catalogued';
}

export function holdingOf({ files }: ArchiveState): string {
  return `${counted(files.count, 'file')} catalogued, ${prettyBytes(files.size)}.`;
}

/** Null if everything in it is covered. */
export function notCoveredIn({ notCovered }: ArchiveState): string | null {
  let [files, folders] = [0, 0];
  for (const [reason, count] of Object.entries(notCovered)) {
    if (FOLDERS.includes(reason)) folders += count;
    else files += count;
  }
  const parts = [files > 0 && counted(files, 'file'), folders > 0 && counted(folders, 'folder')].filter(
    Boolean,
  );
  return parts.length > 0 ? `Not covered: ${parts.join(' and ')}.` : null;
}

/** Null if it has lost nothing. */
export function lossesIn({ vanished, altered }: Pick<ArchiveState, 'vanished' | 'altered'>): string | null {
  const sentences = [
    vanished > 0 && `${counted(vanished, 'file')} ${vanished === 1 ? 'has' : 'have'} vanished.`,
    altered > 0 && `${counted(altered, 'file')} may be damaged.`,
  ].filter(Boolean);
  return sentences.length > 0 ? sentences.join(' ') : null;
}

export function changesIn({ added, duplicates, moved, edited }: ScanTally): string {
  const parts = [
    added > 0 && counted(added, 'new photo'),
    duplicates > 0 && `${counted(duplicates, 'more file')} of known photos`,
    moved > 0 && `${moved.toLocaleString('en')} moved or renamed`,
    edited > 0 && `${edited.toLocaleString('en')} edited`,
  ].filter(Boolean);
  return parts.length > 0 ? `Found ${parts.join(', ')}.` : 'Found nothing new.';
}

export function wordLoss({ kind, keptIn }: LostFile): string {
  const what =
    kind === 'vanished' ? 'It has vanished.' : 'Possible damage: its bytes changed with no sign of an edit.';
  const places = keptIn.map(({ kind: place, location }) => {
    if (place === 'phone') return `on ${location}, when last seen`;
    return {
      library: 'in the library',
      copy: `in the second copy at ${location}`,
      archive: `at ${location}`,
    }[place];
  });
  return `${what} ${places.length > 0 ? `The original is ${places.join(', and ')}.` : 'No other copy is known.'}`;
}
