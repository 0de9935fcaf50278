import { systemWords } from './system-words.ts';

export type ErrorCode =
  /** The request itself is wrong: an unknown id, a bad path, a value past a limit. */
  | 'misuse'
  /** Another process is writing to this home. */
  | 'busy'
  /** Stored by a later version of Albumen. */
  | 'newer-format'
  /** Unplugged, locked or not yet trusted. Ends a run. */
  | 'phone-unavailable'
  | 'phone-full'
  /** One file cannot be read or written. */
  | 'file-unavailable'
  /** What the caller expected is no longer so. Nothing was changed. */
  | 'stale'
  | 'name-taken'
  /** The phone is connected over MTP, which only reads. */
  | 'needs-debugging'
  /** Missing, unmounted, read-only, or not the library it was. Ends a run. */
  | 'library-unavailable'
  /** Ends a run. */
  | 'library-full'
  /** A second copy is missing, unreachable, full, or not the copy it was. */
  | 'copy-unavailable'
  /** The home's disk is full or gone, or its index is damaged. Ends a run. */
  | 'home-unavailable'
  /** A version's stored bytes are missing or altered. */
  | 'damaged'
  /** Worth another try: a lost reply, bytes garbled on the way. */
  | 'transient';

/** A failure a person can act on: `message` names the cause and `advice` the way forward. */
export class AlbumenError extends Error {
  override readonly name = 'AlbumenError';
  readonly code: ErrorCode;
  readonly advice: string;

  constructor(code: ErrorCode, message: string, advice: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.advice = advice;
  }
}

/** The library's database is lost or damaged, and its other files can make it anew. */
export class NeedsRebuilding extends AlbumenError {
  constructor(message: string, cause?: unknown) {
    const advice =
      'Run "albumen library rebuild" to make it anew from the library’s own files. Unless it is this computer’s library, add --data or the database options.';
    super('library-unavailable', message, advice, { cause });
  }
}

/** A library folder or a second copy that another computer has open, or had when it stopped. */
export class InUseElsewhere extends AlbumenError {
  static readonly ADVICE =
    'Only one computer at a time can use a folder on a share. For several, run an Albumen server.';

  constructor(folder: string, computer: string | null) {
    super(
      'library-unavailable',
      `The library ${folder} is in use on ${computer ? `the computer ${computer}` : 'another computer'}.`,
      `${InUseElsewhere.ADVICE} If that computer has crashed or is gone, run "albumen library take-over" with this folder.`,
    );
  }
}

/** The library is there, and does not let this key in. */
export class AccessRefused extends AlbumenError {
  constructor(message: string, advice: string) {
    super('library-unavailable', message, advice);
  }
}

export function misuse(message: string, advice: string, options?: ErrorOptions): AlbumenError {
  return new AlbumenError('misuse', message, advice, options);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is AlbumenError {
  return error instanceof AlbumenError && codes.includes(error.code);
}

/** For `catch`: turns Albumen's errors with these codes, or with any if none is given, into undefined. */
export function tolerating(...codes: ErrorCode[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof AlbumenError && (codes.length === 0 || codes.includes(error.code))) return undefined;
    throw error;
  };
}

/** What went wrong, and the way forward where one is known. */
export function wordsOf(error: unknown): [message: string, advice?: string] {
  if (error instanceof AlbumenError) return [error.message, error.advice];
  const [cause, advice] = systemWords(error) ?? [];
  if (cause !== undefined) {
    const { path } = error as { path?: string };
    return [`${path ?? 'A file or a connection'} cannot be used: ${cause}.`, advice];
  }
  if (error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError)
    return [`Albumen met a fault of its own (${error.message}).`, 'If it keeps happening, please report it.'];
  return [causeOf(error)];
}

export function explain(error: unknown): string {
  return wordsOf(error).join(' ');
}

/** Why something failed, as part of a sentence that has already named it. */
export function causeOf(error: unknown): string {
  if (error instanceof AlbumenError) return explain(error);
  return systemWords(error)?.[0] ?? (error instanceof Error ? error.message : String(error));
}
