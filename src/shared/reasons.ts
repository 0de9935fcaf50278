// The wording of every reason, warning and refusal of a sync. Codes and their values are stored and
// published, so they stay. A sentence can be reworded freely.

import prettyBytes from 'pretty-bytes';
import { about, isFolder } from './about.ts';
import type { ErrorCode } from './errors.ts';
import type { Source, Unreached } from './good-bytes.ts';
import type { LeftBehind } from './library.ts';
import { formatNames } from './names.ts';
import { EVERYTHING } from './phone.ts';
import type { TrashReason } from './photo.ts';

type Named = { name: string };
type Restored = Named & { retagged?: boolean };
type Place = { album: string; name: string };
type Target = { target: number };
/** Empty for the phone's own storage. */
type OnVolume = { volume: string };
type Space = { needed: number; free: number };
/** The first few of `count` names. */
export type Some = { names: string[]; count: number };
type FailedStep = { step: string; text: string };
type Size = { width: number; height: number };
type Sizes = { size: Size; original: Size };
type Matched = Sizes & { match: keyof typeof MATCHES };
/** A file that needs a version. It has no path if it was found outside the linked albums. */
export type NeededBy = { path: string | undefined; preview: boolean; otherPhone: boolean };
type Wording = string | [message: string, advice: string];

const MORE_ROOM = 'For more, loosen the keep rules, link more folders, or remove other files.';

const NO_FFMPEG = 'Videos stay on the phone until ffmpeg is installed.';
const UPDATE_SERVER = 'Update Albumen on the server to have edits stored without approval.';
const LOCKED_FOLDER = 'the library’s locked folder, which Albumen cannot open';
const MATCHES = {
  whole: 'is the same picture',
  part: 'is a part of the same picture',
  featureless: 'looks the same',
};
const KEPT_AS = {
  version: 'as a waiting version',
  stacked: 'stacked under the photo, in no album',
  beside: 'beside the photo, in no album',
};

export const WHY_TRASHED: Record<TrashReason, string> = {
  deleted: 'It was deleted in the library.',
  vanished: 'Its file was deleted where it came from, and moving it to the trash was approved.',
  replaced: 'Another version took its place.',
  mismatched: 'It did not arrive intact, so the upload was discarded.',
  withdrawn: 'It was only in an archive, and is no longer there.',
  degraded: 'It was a degraded copy, and Repair put its original back.',
};

export const EARLIER_KEPT = 'An earlier version was kept in its place.';

export const SENTENCES = {
  // Planned actions
  'new': () => 'Looks new on the phone. It is checked as it is copied.',
  'new-in-album': ({ album }: { album: string }) => `Looks new on the phone. It goes to ${album}.`,
  'new-by-date': ({ album }: { album: string }) =>
    `Looks new on the phone. It goes to ${album}, by when it was taken.`,
  'in-external-library': () =>
    'An external library there has a file of this name and size. That does not count as a backup, so the photo will show twice.',
  'lost-from-library': () => 'The library does not have it any more.',
  heals: () => 'The library’s copy is damaged. This original puts it right.',
  'left-archive': () => 'Its file in the archive has gone or changed, so the library takes this one.',
  completes: () =>
    'The original of a file that the phone converted for file transfer. The converted one stays in its history.',
  'completes-separately': () =>
    'The original of a file that the phone converted for file transfer. That photo has changed since, so both are kept.',
  'name-reused': () => 'A different picture under a name used before. The library keeps both.',
  'not-comparable': () =>
    'It could not be compared with the file that had this name, so the library keeps both.',
  'earlier-unreadable': () =>
    'Changed on the phone. The library cannot give back the earlier file to compare it with.',
  'earlier-not-shown': () => 'Edited on the phone. The library no longer shows the earlier one.',
  'earlier-trashed': () => 'Edited on the phone. The earlier one is in the trash.',
  'earlier-needed': ({ path, preview, otherPhone }: Partial<NeededBy>) =>
    `Edited on the phone. ${path ?? 'Another file'} ${otherPhone ? 'on another phone or folder' : 'on the phone'} is ${preview ? 'a preview of' : 'still'} the earlier version, so the edit becomes a separate photo.`,
  'original-back': () => 'The original is back in place of its preview.',
  'edit-separate': () => 'An edit, kept beside its original as a photo of its own.',
  'edit-waiting': () => 'An edit, kept in the library until you decide. It replaces nothing yet.',
  'edit-declined': () =>
    'You chose to keep the old one. The library keeps the edit too, and it replaces nothing.',
  edited: editSentence,
  'already-stored': ({ album, name }: Place) => `Already in the library, as ${album}/${name}.`,
  'joins-album': ({ album, name }: Place) =>
    `Already in the library, as ${name}. It is added to ${album}, and not sent again.`,
  'in-archive': ({ album, name, joins }: Place & { joins: string | null }) =>
    `Already in an archive, as ${album}/${name}.${joins === null ? '' : ` It is added to ${joins}, and not copied.`}`,
  renamed: ({ from }: { from: string }) => `Renamed on the phone from ${from}.`,
  moved: ({ from }: { from: string }) => `Moved on the phone from ${from}.`,
  preview: ({ name }: Named) => `A preview of ${name}, whose original is in the library.`,
  'original-unknown': () => 'Only a preview is on the phone, and this library does not have its original.',
  'original-purged': () => 'Only a preview is on the phone, and its original was purged.',
  'original-locked': () => `Only a preview is on the phone, and its original is in ${LOCKED_FOLDER}.`,
  'original-damaged': () => 'Only a preview is on the phone, and the library’s original is damaged.',
  'original-trashed': () => 'Only a preview is on the phone, and its original is in the library’s trash.',
  'frees-space': ({ uploaded, poster }: { uploaded: boolean; poster: boolean }) =>
    `${uploaded ? 'Safe in the library' : 'Once it is in the library'}, it makes way for ${poster ? 'a poster' : 'a small preview'}.`,
  'frees-raw': ({ uploaded, twin }: { uploaded: boolean; twin: string }) =>
    `${uploaded ? 'Safe in the library' : 'Once it is in the library'}, it leaves no preview: ${twin} shows the same shot.`,
  'frees-if-needed': ({ target, leavesNothing }: Target & { leavesNothing?: boolean }) =>
    `${leavesNothing ? 'Removed, with only its JPEG left,' : 'Swapped'} only if the older ones leave less than ${prettyBytes(target)} free.`,
  'shared-by-syncthing': () =>
    'Syncthing would send its preview to your other devices, in place of the original.',
  'renamed-under-app': () => 'Its preview has another name, so the app that it belongs to would not find it.',
  restores: (file: Restored) => `${file.name} takes the place of its preview.${tagsSaved(file)}`,
  'removes-preview': (file: Restored) =>
    `${file.name} is already on the phone, so its preview is removed.${tagsSaved(file)}`,
  'restores-damaged': (file: Restored) =>
    `The library’s ${file.name} is damaged or missing. It comes back if it is whole somewhere else.${tagsSaved(file)}`,
  'restores-raw': ({ name }: Named) => `${name} left no preview, and returns to where it was.`,
  'restores-over-held': () => 'The original takes the place of a file in quarantine.',
  'saved-separately': ({ album, name }: Place) =>
    `${name} is in the library’s ${album}, as a photo of its own.`,
  'put-back': ({ folder }: { folder: string }) =>
    `Back to where it was${folder === '.' ? '' : `, in ${folder}`}.`,
  'not-on-phone': ({ album }: { album: string }) => `In the library’s ${album}, and not on this phone.`,
  'sends-preview': ({ album, orOriginal }: { album: string; orOriginal: boolean }) =>
    `In the library’s ${album}. The phone gets a preview${orOriginal ? ', or the small original if that gives none' : ''}.`,
  'sends-small-original': ({ album }: { album: string }) =>
    `In the library’s ${album}. It has no preview and is small, so it goes as it is.`,
  'sent-preview': ({ name }: Named) => `A preview of ${name}, which stays in the library.`,
  'saved-in-albums': () =>
    'Edited on the computer. The version that it replaces stays in the photo’s history.',
  'updates-mirror': () =>
    'The library’s current version takes the place of this one, which the library has too.',
  deleted: () => 'Deleted on the phone. The library’s copy can go to the trash too.',
  'deleted-from-album': (albums: Some) =>
    `Deleted on the phone. The library’s copy can leave ${listed(albums)}, and stay in its other albums.`,

  // Files that are left alone
  'being-written': () => 'It is still being written.',
  'upload-unconfirmed': () => 'The library has not yet confirmed its upload.',
  'in-bin': () => 'It is in the phone’s own bin.',
  'being-saved': () => 'The app that is saving it has not finished.',
  hidden: () => 'It is a hidden file.',
  sidecar: ({ name }: { name: string }) => `A sidecar, which is kept with ${name}.`,
  'sidecar-alone': () => 'It is a sidecar with no photo beside it.',
  'sidecar-waits': () => 'It is a sidecar, and its photo is not in the library.',
  'sidecar-not-kept': () => 'It is a sidecar, and Albumen cannot keep those in this library.',
  'sidecars-not-kept': ({ count }: Some) =>
    `Albumen cannot keep XMP and AAE sidecars in this library, so ${counted(count, 'sidecar')} ${count === 1 ? 'is' : 'are'} not backed up. A library folder or an up-to-date Albumen server keeps them.`,
  'not-media': () => 'It is not a photo or a video.',
  unreadable: () => 'It cannot be read.',
  'changed-while-checked': () => 'It changed, or could not be read, while it was being checked.',
  'may-be-converted': () =>
    'Over file transfer it differs from its backup, and does not look edited. The phone may be converting it. USB debugging can tell.',
  'swap-open': () => 'Its swap was interrupted, and is settled once USB debugging is on.',
  'not-found': () => 'It is not on the phone.',
  'newer-in-library': () => 'The library shows another version of this photo.',
  'not-compared': () => 'It has changed, and could not be compared with its original.',
  declined: () => 'You chose to keep the old one. The library keeps this edit too.',
  'declined-not-stored': () => `This edit is not backed up: you chose to keep the old one. ${UPDATE_SERVER}`,
  'awaits-approval': () => 'It was edited, and the edit awaits your approval.',
  'needs-mending': ({ advice }: { advice: string }) =>
    `Not backed up: the library’s copy is missing or damaged. ${advice}`,
  'left-out': () => 'Not backed up: you chose to leave it out.',
  'left-album': () => 'No longer in this album on the phone.',
  'in-trash': () => 'It is in the library’s trash.',
  'copy-damaged': () => 'The library’s copy is damaged.',
  'already-on-phone': () => 'It is already in this album, as the original or a preview.',
  'original-unavailable': () => 'The library cannot give back its original.',
  'original-name-taken': ({ name }: Named) => `Another file has its original’s name, ${name}.`,
  'kind-has-no-preview': () => 'Only JPEG, HEIC, PNG, WebP, raw and video files have previews.',
  'screenshots-not-chosen': () => 'PNG and WebP files stay until you choose to free screenshots in Settings.',
  'raws-not-chosen': () => 'Raw files stay until you choose to free them in Settings.',
  'raw-name-taken': ({ name }: Named) =>
    `Another file has the name of the raw file ${name}, so that cannot come back.`,
  'raw-freed': () => 'Freed, with only its JPEG left. It can be brought back.',
  'name-has-no-preview': () =>
    'Galleries pass over a file with this name, so an app may rely on it. Give it its usual extension to free it.',
  'kept-restored': () => 'You brought this original back, so it is kept.',
  'kept-favourite': () => 'Favourites are kept.',
  'kept-maybe-favourite': () => 'Favourites are kept, and the phone did not say whether this is one.',
  'already-preview': () => 'It is already a preview.',
  'upload-open': () => 'Its upload has not finished.',
  'other-version-shown': () => 'The library shows another version of this photo.',
  'name-too-long': () => 'Its name is too long to add .jpg to.',
  'kept-kind': ({ offloads }: { offloads: string }) => `Only ${offloads} are freed in this album.`,
  'kept-recent': ({ days }: { days: number }) => `It is from the last ${counted(days, 'day')}.`,
  'preview-name-taken': ({ name }: Named) => `Another file has its preview’s name, ${name}.`,
  'no-ffmpeg': () => NO_FFMPEG,
  'room-without': ({ target }: Target) => `It need not go for ${prettyBytes(target)} to be free.`,
  'kept-mirrored': () => 'The mirror brought it from the library.',
  'room-reached': () => 'There was enough free space by then, so it stays.',
  'room-unknown': ({ volume }: OnVolume) =>
    `The free space ${onVolume(volume)} could not be read, so no more is swapped to make room there.`,
  'room-out-of-reach': ({ volume, target, reachable }: OnVolume & Target & { reachable: number }) =>
    `${prettyBytes(target)} of free space is out of reach ${onVolume(volume)}: with every original swapped that may be, about ${prettyBytes(reachable)} is free. ${MORE_ROOM}`,
  'room-missed': ({ volume, target, free }: OnVolume & Target & { free: number }) =>
    `${prettyBytes(free)} is free ${onVolume(volume)}, which is ${prettyBytes(target - free)} short of ${prettyBytes(target)}. Free up space again to see if more can go. ${MORE_ROOM}`,
  'kept-for-copies': () => 'It stays until enough second copies can take its original.',

  // Why a file gets no preview
  'too-much-metadata': () => 'It has more metadata than a preview can hold.',
  'format-has-no-preview': () => 'It is not in the format that its extension says, so it gets no preview.',
  transparent: () => 'It has transparent parts, which a preview would fill in.',
  animated: () => 'It is animated, and a preview would show only one frame.',
  'too-long-for-jpeg': () => 'It is longer than a JPEG can be, and scaling it down would blur its text.',
  'raw-has-no-jpeg': () => 'The camera put no JPEG inside this raw file to make a preview from.',
  'raw-jpeg-tiny': ({ size }: { size: Size }) =>
    `The JPEG inside this raw file is only ${size.width} × ${size.height} pixels, too small for a preview.`,
  photosphere: () => 'It is a 360° photo, which a preview would flatten.',
  'several-pictures': () => 'It holds several pictures, and a preview would show only one.',
  cmyk: () => 'It is in print colours (CMYK), which a preview would change.',
  hdr: () => 'It is in HDR colours, which a preview would wash out.',
  empty: () => 'It is empty.',
  'cut-short': () => 'Its end is missing, so it is damaged.',
  immersive: () => 'It is a 3D or 360° file, which a preview would flatten.',
  'already-small': () => 'It is already small: a preview would save little space.',
  'likely-no-preview': () =>
    'Files like it gave no preview that saves space. Free it by itself to have it tried.',
  'metadata-lost': () => 'Its preview did not keep its date and details.',
  undecodable: () => 'It could not be decoded, so it may be damaged.',
  'too-long': () => 'It is so long that a preview would be too narrow to read.',
  'too-many-pixels': ({ limit }: { limit: number }) =>
    `It has more than ${limit / 1e6} megapixels, too many to decode.`,
  'too-many-bytes': ({ limit }: { limit: number }) =>
    `It is larger than ${limit / 1e6} MB, too large to decode.`,
  'install-ffmpeg': ({ command }: { command: string }) =>
    `Videos stay until ffmpeg is installed. Install it (for example with “${command}”), then start Albumen again.`,

  // How a changed file compares with its original
  'decoder-failed': () => 'The decoder failed on these two files, so the new one may be damaged.',
  'copy-empty': () => 'The new file is empty.',
  'copy-cut-short': () => 'The end of the new file is missing.',
  'copy-is-start': () => 'The new file is only the start of the original.',
  'nothing-found': () =>
    'The pictures could not be compared, and nothing suggests that the new one is damaged.',
  'copy-is-video': () => 'The new file is a video.',
  'copy-unopenable': () => 'The new file is cut short or damaged: it cannot be opened, and the original can.',
  'copy-redated': () => 'It is the same picture, with another date.',
  'copy-overcompressed': () =>
    'It is compressed so hard that it has lost much of the detail the original has.',
  'same-time-only': () => 'It has the original’s capture time, but the pictures could not be matched.',
  'copy-not-video': () => 'The original is a video, and the new file is not.',
  'video-cut-short': () => 'The new video is cut short or damaged, and the original is not.',
  'video-unmatched': () => 'What it shows was not found in the original.',
  'other-time': () => 'It was taken at another time.',
  'wider-view': () => 'It shows the same scene, and things beyond the original’s edges.',
  'too-plain': () => 'Both are too plain to tell apart.',
  'less-detail': ({ match, percent, ...sizes }: Matched & { percent: number }) =>
    `It ${MATCHES[match]}, with about ${percent}% of the pixels${match === 'part' ? ' for that part' : ''}: ${compared(sizes)}.`,
  'same-detail': ({ match, ...sizes }: Matched) =>
    `It ${MATCHES[match]}, with about as much detail: ${compared(sizes)}.`,
  'sizes-only': (sizes: Sizes) => `It is ${compared(sizes)}.`,
  'picture-unmatched': ({ size }: { size: Size }) =>
    `It is ${pixels(size)}, and nothing in it matches the original.`,

  // Quarantine
  quarantined: ({ evidence }: { evidence: { code: string } }): string =>
    `In quarantine. ${sentenceOf(evidence as Reason)}`,
  'preview-replaced': () =>
    'A small preview was here, and this file is neither that preview nor its original. It is most likely the preview, edited or saved again.',
  'checksum-mismatch': () =>
    'What the library stored does not have this file’s checksum, so the upload was discarded. The file on the phone is untouched.',
  'foreign-preview': ({ name }: Named) =>
    `This is a small preview of ${name}, made for another library. This library does not have its original.`,
  'altered-preview': ({ name }: Partial<Named>) =>
    `This file is stamped as a preview${name === undefined ? '' : ` of ${name}`}, and was changed afterwards. It does not have the original’s detail.`,
  'stray-preview': ({ album, name }: Place) =>
    `It has the picture of ${album}/${name}, which was freed, with far less detail. It is most likely that photo’s preview, saved again without its stamp.`,
  repaired: ({ album, name }: Place) =>
    `Repair found this file to be a degraded copy, and took it out of the library. Its original is most likely ${album}/${name}.`,
  'retagged-preview': ({ name }: Named) =>
    `Only the details of this preview of ${name} were changed, such as its rating or tags. Its picture is exactly as Albumen made it.`,
  'deleted-in-library': ({
    album,
    name,
    purged,
    trashed,
  }: Place & { purged: boolean; trashed: TrashReason }) =>
    `The library’s copy of this file, ${album}/${name}, ${purged ? 'has been emptied from the trash' : 'is in the trash'}. ${WHY_TRASHED[trashed]}`,
  'locked-in-library': () => [
    `This file is in ${LOCKED_FOLDER}, so it does not count as backed up.`,
    'Take it out of that folder, or leave it out.',
  ],
  'type-refused': ({ extension }: { extension: string }) => [
    `The library does not take .${extension} files, so this one is not backed up.`,
    'Keep a copy elsewhere and leave it out, or give it a type that the library takes and try again.',
  ],
  'part-of-motion-photo': () => [
    'The library has this video only as part of a motion photo, and takes no second copy.',
    'Keep a copy elsewhere, and leave it out.',
  ],

  // How jobs ended
  'edit-in-conflict': () =>
    'The library has changed to another version since. Both are kept, for you to choose between.',
  'edit-current': () => 'The edit is now the photo’s current version.',
  'edit-in-history': () => 'The edit is in the photo’s history: another version has been made current since.',
  'left-twin': ({ name, twin }: Named & { twin: string }) =>
    `${name} has left the phone, and ${twin} stays. The original is in the library.`,
  offloaded: ({ name }: Named) => `${name} is now a preview. The original is in the library.`,
  restored: ({ name, rescuedAs }: Named & { rescuedAs?: string }) =>
    `${name} is back on the phone.${rescued(rescuedAs)}`,
  'restored-elsewhere': (file: Named & { from: Source; mended: boolean; rescuedAs?: string }) =>
    `${file.name} is back on the phone, from ${sourceName(file.from)}. The library’s file was damaged or missing, and ${file.mended ? 'is mended' : 'could not be mended'}.${rescued(file.rescuedAs)}`,
  'removed-from-album': () =>
    'Deleted on the phone. Another album holds the library’s copy, so it has left only this one.',
  trashed: () => 'Deleted on the phone. The library’s copy is now in the trash.',
  'preview-not-uploaded': ({ name }: Named) => `It is a preview of ${name}, and previews are never uploaded.`,
  'changed-after-upload': () => 'It reached the library, and has been changed there since.',
  'not-read-back': () =>
    'It is in the library, but could not be read back. Nothing relies on it until it has been.',
  'upload-not-done': () => 'It is not confirmed in the library, so it stays as it is.',
  cancelled: () => 'Cancelled.',
  'link-ended': () => 'It was unlinked or left out after the run had stopped.',
  'link-changed': () => 'It went back to review when its album’s settings changed.',
  superseded: () => 'It went back to review when a later run began.',

  // Refusals, each with its advice
  'plan-changed': () => stale('Things have changed since it was reviewed.'),
  'file-changed': () => stale('The file has changed since it was reviewed.'),
  'read-differently': () => stale('The file read differently a second time.'),
  'edit-lost': () => stale('The library’s copy of the edit has been deleted or damaged since the review.'),
  'edit-changed': () => stale('The edit has been changed in the library since the review.'),
  'edit-answered': () => stale('The edit has been answered since the review.'),
  'preview-changed': () => stale('The preview or its original has changed since the review.'),
  'twin-unconfirmed': () => stale('Its JPEG is not in the library as it was reviewed.'),
  'twin-other-shot': () => stale('The JPEG with its name was taken at another time.'),
  'twin-changed': () => stale('It or its JPEG has changed since the review.'),
  'photo-changed': () => stale('The photo has changed in the library since the review.'),
  'original-unconfirmed': () => stale('It is no longer a confirmed original.'),
  'copy-not-live': () => stale('Its copy in the library is no longer live.'),
  'photo-deleted': () => stale('The photo has been deleted in the library since the review.'),
  'original-pinned': () => stale('A preview has come to stand on the original since the review.'),
  'edit-declined-since': () => stale('The edit has been declined since the review.'),
  'last-album': () => stale('No other album holds the photo any more.'),
  'copy-damaged-since': () => stale('The library has a damaged copy of it.'),
  'pair-changed': () => stale('The photo has changed since it was found.'),
  'original-mismatch': () => stale('The original does not match its checksum.'),
  'received-changed': () => stale('The photo has changed in the library since it was looked at.'),
  'source-changed': () => stale('The file has changed since it was looked at.'),
  'read-back-failed': ({ advice }: { advice: string | null }) => [
    'The library’s copy is missing or damaged, so the original stays on the phone.',
    advice ?? 'The next backup repairs the library from it.',
  ],
  'archive-read-failed': () => [
    'Its file in the archive has gone or changed, so the original stays where it is.',
    'The next backup copies it to the library.',
  ],
  'too-few-copies': ({ asked, places }: { asked: number; places: number }) => [
    `No space is freed: an original must first be in ${asked} places, and ${places === 1 ? 'the library is the only one that counts' : `only ${places} count`}.`,
    'Add a second copy on another disk, or ask for fewer places in Settings.',
  ],
  'copies-away': ({ locations, onDisks }: { locations: string[]; onDisks: boolean }) => [
    `No space is freed while the second copy at ${locations.join(', and the one at ')} ${locations.length > 1 ? 'are' : 'is'} away.`,
    onDisks
      ? `Plug in ${locations.length > 1 ? 'their disks' : 'its disk'}, and try again.`
      : 'The list of second copies says why.',
  ],
  'copy-failed': ({ text, advice }: { text: string; advice: string }) => [
    `${text} So the original stays on the phone.`,
    advice,
  ],
  'copy-read-back-failed': ({ location }: { location: string }) => [
    `The second copy at ${location} does not give the original back whole, so it stays on the phone.`,
    'Update that copy. If it happens again, its disk may be failing.',
  ],
  'no-room-for-preview': ({ needed }: { needed: number }) => [
    'The phone is too full to take a preview, which must be there before its original can go.',
    `Delete about ${prettyBytes(needed)} on it, such as part of an app’s cache, and try again. Each swap then makes room for the next.`,
  ],
  'test-failed': ({ step, text }: FailedStep) => [
    `The phone failed its test at “${step}”, so the original stays. ${text}`,
    'Restart the phone and try again. For a bug report, use “Test this phone” or "albumen doctor".',
  ],
  'test-failed-before': ({ step, text }: FailedStep) =>
    `The phone failed its last test at “${step}”. ${text} It is tested again first, and no space is freed unless it passes.`,
  'test-first': ({ updated }: { updated: boolean }) =>
    `${updated ? 'The phone’s system has been updated. ' : ''}Albumen first tests the phone, on generated files in a folder of its own. No space is freed unless it passes.`,
  'favourites-unknown': ({ kept, swaps }: { kept: number; swaps: boolean }) =>
    [
      'The phone’s gallery did not say which photos are favourites.',
      ...(kept > 0 ? [`That keeps ${counted(kept, 'original')} on the phone.`] : []),
      ...(swaps ? ['A favourite that is swapped now may lose its star.'] : []),
      `Restart the phone and try again${kept > 0 ? ', or turn off “Keep favourites” for the album' : ''}.`,
    ].join(' '),
  'gallery-not-told': ({ count }: { count: number }) =>
    `The phone’s gallery could not be told of ${counted(count, 'changed file')}, and may not show ${count === 1 ? 'it' : 'them'} yet. Albumen tries again at each sync.`,
  'phone-full': ({ needed, free }: Space) => [
    `There is not enough free space on the phone: ${prettyBytes(needed)} is needed and ${prettyBytes(free)} can be used.`,
    'Make room on the phone, or choose fewer files.',
  ],

  // Warnings
  'not-covered': ({ files, ...folders }: Some & { files: number }) =>
    `Not backed up: ${counted(files, 'file')} outside the linked albums, in ${listed(folders)}. Link each folder, or leave it out.`,
  'preview-passed-over': () =>
    'It is a preview that is hidden by its name, or was saved as a photo of its own. Rename or remove it.',
  'not-restored': (some: Some) => `The restore fails for ${listed(some)}.`,
  'not-looked-into': (folders: Some) =>
    `Albumen could not look into ${listed(folders)}, so photos there may not be backed up.`,
  'album-unreadable': ({ album, text }: { album: string; text: string }) =>
    `${album} could not be read, so it is left as it is. ${text}`,
  'many-missing': ({ album, missing, of }: { album: string; missing: number; of: number }) =>
    `${album === EVERYTHING ? 'The phone' : album} has lost ${missing} of its ${counted(of, 'file')}. Nothing is offered for the trash until you confirm that they were deleted on purpose.`,
  'originals-lost': (previews: Some) =>
    `The library has no sound original for ${counted(previews.count, 'preview')} on this phone (${listed(previews)}). Keep those previews, and open the library they were made for, or a backup of it.`,
  'originals-locked': (previews: Some) =>
    `The ${previews.count === 1 ? 'original' : 'originals'} of ${counted(previews.count, 'preview')} on this phone (${listed(previews)}) ${previews.count === 1 ? 'is' : 'are'} in ${LOCKED_FOLDER}. Nothing there can be checked or restored until you take it out.`,
  'files-external': (files: Some) =>
    `An external library already shows ${counted(files.count, 'file')} of the same name and size (${listed(files)}). Albumen cannot rely on those, so it uploads its own, and each will show twice. Leave them out if you do not want that.`,
  'edits-leave-behind': (files: Some) =>
    `Replacing ${listed(files)} leaves named faces, or a crop or rotation made in the library, with the earlier version.`,
  'last-copies-trashed': lastCopiesSentence,
  'originals-damaged': (previews: Some) =>
    `The library has no sound original for ${counted(previews.count, 'preview')} on this phone (${listed(previews)}). Keep those previews. Repair mends whatever is whole somewhere else.`,
  'copies-damaged': (files: Some & { advice: string }) =>
    `The library has lost or damaged its copy of ${counted(files.count, 'file')} on this phone (${listed(files)}). ${files.advice}`,
  'needs-debugging': debuggingSentence,
  'no-trash': () =>
    'The library’s trash is disabled. Albumen deletes nothing there, and what you delete there cannot be brought back.',
  'files-in-quarantine': ({ count }: { count: number }) =>
    `Quarantine holds ${counted(count, 'file')} from this phone for you to decide on.`,
  conflicts: ({ count }: { count: number }) =>
    `Rival edits of ${counted(count, 'photo')} are waiting for you to choose between them.`,
  'get-ffmpeg': () =>
    `${NO_FFMPEG} Get it from ffmpeg.org, or with "brew install ffmpeg", "winget install ffmpeg" or "apt install ffmpeg".`,
  'no-room-to-protect': (space: Space) =>
    `Some originals that no phone holds would be lost by saving over them in the library’s Albums folder. Separate copies need ${lacking(space)}`,
  'no-room-to-offload': (space: Space) =>
    `Not all of this space can be freed: an original leaves the phone only once it has a separate copy in the library’s Albums folder. This needs up to ${lacking(space)}`,
  'phone-app': (albums: Some & { app: string }) =>
    `${albums.app} would upload the previews as new photos. If you use it, turn its backup off for ${listed(albums)} before you free space. Repair finds any that it has uploaded.`,
  'syncthing-shares': ({ names, count, files }: Some & { files: number }) =>
    `Syncthing shares ${listed({ names: names.map((name) => (name === '.' ? 'everything on the phone' : name)), count })}, and would replace the originals on your other devices with previews. So freeing ${counted(files, 'file')} needs your approval. Stop sharing first.`,
  'apps-own-files': ({ renamed, ...packages }: Some & { renamed: number }) =>
    `Files under Android/media belong to ${packages.count > 1 ? 'apps' : 'an app'} (${listed(packages)}), which will have only the previews to show or send on.${renamed > 0 ? ` A video or HEIC gets another name, and no longer opens in its chat. So freeing ${counted(renamed, 'file')} needs your approval.` : ''}`,
  'backup-apps': ({ apps }: { apps: string[] }) =>
    `This phone has ${formatNames(apps)}, which may upload the previews as new photos. If you use ${apps.length > 1 ? 'their' : 'its'} backup, turn it off for these albums before you free space.`,

  // Mending
  mended: ({ from }: { from: Source }) => `Mended from ${sourceName(from)}, and read back.`,
  'whole-again': () => 'It was read back, and is whole again.',
  'no-good-bytes': ({ unreached, advice }: { unreached: Unreached[]; advice: string | null }) => [
    unreached.length > 0
      ? `The library’s file is damaged or missing. It may be whole ${unreached.map(unreachedName).join(', or ')}.`
      : 'The library’s file is damaged or missing, and no whole copy was found.',
    advice ??
      (unreached.length > 0
        ? 'Connect that, and try again.'
        : 'If you have the original, connect the phone or add the folder that holds it, and try again.'),
  ],
  'mend-by-hand': ({ from, advice }: { from: Source; advice: string }) => [
    `It is whole in ${sourceName(from)}, but Albumen cannot mend this library.`,
    advice,
  ],
  'mend-unwritable': ({ from, text }: { from: Source; text: string }) =>
    `It is whole in ${sourceName(from)}, but the library cannot be written to. ${text}`,
  'mend-failed': ({ from, text }: { from: Source | null; text: string }) => [
    `Mending it${from ? ` from ${sourceName(from)}` : ''} failed. ${text}`,
    'Try again.',
  ],

  // Recovering what an archive has lost
  recovered: ({ from }: { from: Source }) => `Copied from ${sourceName(from)}, and read back.`,
  'copied-from-archive': () => 'Copied from the archive, and read back.',
  'library-has-it': () => 'The library has its own copy.',
  'not-recovered': ({ unreached }: { unreached: Unreached[] }) =>
    unreached.length > 0
      ? [`It may be whole ${unreached.map(unreachedName).join(', or ')}.`, 'Connect that, and try again.']
      : ['No whole copy was found.', 'If you have one, put it back in the archive and scan again.'],

  // Worded elsewhere: by an error, by a phone, or by a release that stored sentences
  error: ({ text }: { error: ErrorCode | null; text: string }) => text,
  other: ({ text }: { text: string }) => text,
} satisfies Record<string, (values: never) => Wording>;

export type Code = keyof typeof SENTENCES;

/** A code with the values that its sentence needs. */
export type Reason = { [C in Code]: { code: C } & ValuesOf<(typeof SENTENCES)[C]> }[Code];
type ValuesOf<Word> = Word extends (values: infer Values) => unknown ? Values : never;

/** The sentence, followed by its advice if it has any. */
export function wordingOf(reason: Reason): string[] {
  const word = SENTENCES[reason.code] as (values: Reason) => Wording;
  return [word(reason)].flat();
}

/** For a field that the first release filled with a sentence. */
export function reasonOf(stored: Reason | string): Reason {
  return typeof stored === 'string' ? { code: 'other', text: stored } : stored;
}

/** Adds the sentence that a person reads. */
export function worded<T extends { because: Reason }>(item: T, phoneId?: string): T & { reason: string } {
  return { ...item, reason: sentenceOf(item.because, phoneId) };
}

export function someOf(names: string[]): Some {
  return { names: names.slice(0, 3), count: names.length };
}

/** With `phoneId`, as it is said of that phone or folder. */
export function sentenceOf(reason: Reason, phoneId?: string): string {
  const sentence = wordingOf(reason).join(' ');
  return phoneId !== undefined && isFolder(phoneId) ? about(phoneId, sentence, textsIn(reason)) : sentence;
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** `1 photo`, `2,000 photos`. Formatting is slow, and a small number needs none. */
export function counted(count: number, noun: string): string {
  return `${count < 1000 ? count : count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

function listed({ names, count }: Some): string {
  return formatNames(names, count);
}

function tagsSaved({ retagged }: Restored): string {
  return retagged
    ? ' The original lacks the preview’s new rating or tags, so the preview is first saved in the library’s album Rescued.'
    : '';
}

function rescued(as: string | undefined): string {
  return as ? ` The file that was there is in the library, as ${as}.` : '';
}

function sourceName({ kind, location, phoneName }: Source): string {
  if (kind === 'phone') return `${location} on ${phoneName}`;
  return `${{ library: 'the library’s identical ', albums: '', archive: '', copy: 'the second copy at ' }[kind]}${location}`;
}

function unreachedName({ kind, name }: Unreached): string {
  if (kind === 'phone') return `on ${name}, which is not connected or cannot be read`;
  if (kind === 'archive') return 'in an archive that is away';
  if (kind === 'copy') return `in the second copy at ${name}, which is away`;
  return `in the Albums folder of ${name}, which cannot be read`;
}

function onVolume(volume: string): string {
  return volume ? `on the card ${volume}` : 'on the phone';
}

function pixels({ width, height }: Size): string {
  return `${width} × ${height}`;
}

function compared({ size, original }: Sizes): string {
  return `${pixels(size)}, against the original's ${pixels(original)}`;
}

function stale(message: string): Wording {
  return [message, 'Nothing was changed. Review it again.'];
}

function lacking({ needed, free }: Space): string {
  return `${prettyBytes(needed)} on the library’s disk, and ${prettyBytes(free)} can be used. Make room on that disk, or change the Albums folder setting.`;
}

function editSentence(edit: {
  conflicts: boolean;
  stored: boolean;
  /** Null where the library cannot keep an edit waiting. */
  keptAs: keyof typeof KEPT_AS | null;
  hasTrash: boolean;
  leftBehind?: LeftBehind;
}): string {
  const fate = edit.hasTrash
    ? 'sends the earlier version to the trash'
    : 'leaves the earlier version beside it, as the library has no trash';
  const until = edit.keptAs
    ? `${edit.stored ? 'Stored' : 'Stored when you apply,'} ${KEPT_AS[edit.keptAs]}.`
    : `It is not backed up until you answer. ${UPDATE_SERVER}`;
  return edit.conflicts
    ? `Edited on the phone, and the library has changed to another version since. ${until} Approving makes a conflict, for you to settle.`
    : `Edited on the phone. ${until} Approving ${fate}.${edit.leftBehind ? ` ${leftBehindSentence(edit.leftBehind)}` : ''}`;
}

export function leftBehindSentence({ faces, edits }: LeftBehind): string {
  const lost = [
    ...(faces.length > 0
      ? [`the named ${faces.length === 1 ? 'face' : 'faces'} of ${listed(someOf(faces))}`]
      : []),
    ...(edits ? ['the crop or rotation made in the library'] : []),
  ];
  return `The edit does not get ${lost.join(', nor ')}.`;
}

function debuggingSentence(waits: {
  moves: Some;
  mirrors: Some;
  keepFree: number | null;
  swaps: number;
}): string {
  const { moves, mirrors, keepFree, swaps } = waits;
  const folders = ({ names, count }: Some): string =>
    listed({ names: names.map((name) => (name === EVERYTHING ? 'all folders' : name)), count });
  const tasks = [
    moves.count > 0 && `freeing space in ${folders(moves)}`,
    mirrors.count > 0 && `mirroring to ${folders(mirrors)}`,
    keepFree && `keeping ${prettyBytes(keepFree)} free`,
    swaps > 0 && `settling ${counted(swaps, 'interrupted swap')}`,
  ];
  return `Over file transfer the phone is only backed up. This waits for USB debugging: ${tasks.filter(Boolean).join('; ')}.`;
}

function lastCopiesSentence({ expiresAt, ...originals }: Some & { expiresAt: number | null }): string {
  const advice =
    expiresAt === null
      ? 'Restore from the trash to be safe.'
      : `Restore from the trash now: the library deletes ${originals.count === 1 ? 'it' : 'the first'} for good on ${new Date(expiresAt).toLocaleDateString('en-GB', { dateStyle: 'long' })}.`;
  return `The library’s trash holds the last copy of ${counted(originals.count, 'original')} (${listed(originals)}): a phone has only the preview. ${advice}`;
}
