import { AlbumenError } from '../../shared/errors.ts';
import { adviceFor, type Circumstances, type Unready } from '../../shared/phone-advice.ts';

/** Why an entry in a listing is unreadable. */
export const UNREADABLE = {
  name: 'Its name is not valid text. Rename it where it is.',
  kind: 'It is a link or another special file.',
  denied: 'Reading it is not allowed.',
} as const;

/** Why a listing of the whole phone could not look into a folder. */
export const UNLISTED = {
  locked: 'The phone is locked.',
  denied: 'The phone does not let this folder be read.',
  failed: 'The phone could not list all of its files.',
} as const;

/** With nothing plugged in. Windows lets only its own driver use MTP. */
export function idleState(platform = process.platform): 'no-phone' | 'debugging-needed' {
  return platform === 'win32' ? 'debugging-needed' : 'no-phone';
}

export function notReady(state: Unready, circumstances?: Circumstances): AlbumenError {
  const { title, steps } = adviceFor(state, circumstances);
  return new AlbumenError('phone-unavailable', `${title}.`, steps.join(' '));
}

export function disconnected(cause?: unknown): AlbumenError {
  return new AlbumenError(
    'phone-unavailable',
    'The phone was disconnected or stopped answering.',
    'Plug it in again, unlock it and try again.',
    { cause },
  );
}

export function stale(path: string): AlbumenError {
  return new AlbumenError(
    'stale',
    `${path} has changed or is gone.`,
    'It was left alone. Review the album again.',
  );
}

export function nameTaken(path: string): AlbumenError {
  return new AlbumenError(
    'name-taken',
    `Another file already has the name ${path}.`,
    'Rename or move that file, then try again.',
  );
}

export function phoneFull(path: string): AlbumenError {
  return new AlbumenError(
    'phone-full',
    `There is no room for ${path}.`,
    'Free some space there and try again.',
  );
}

export function garbled(path: string): AlbumenError {
  return new AlbumenError(
    'transient',
    `${path} did not arrive intact.`,
    'Nothing was replaced. Try again, with another cable if it keeps happening.',
  );
}

export function fileUnavailable(path: string, detail: string): AlbumenError {
  return new AlbumenError(
    'file-unavailable',
    `${path} could not be read or written (${detail.trim()}).`,
    'Check that its storage is in place and that the file opens there, then try again.',
  );
}

export function galleryFailed(detail: string): AlbumenError {
  return new AlbumenError(
    'file-unavailable',
    `The phone’s gallery did not take the change (${detail.trim().split('\n')[0] || 'no answer'}).`,
    'Restart the phone, then try again.',
  );
}
