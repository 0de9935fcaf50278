import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { AlbumenError, type ErrorCode } from '../../../shared/errors.ts';

export const NEW_KEY =
  'Make a key in Immich, under Account Settings, API Keys. Connect with it in Settings, or set ALBUMEN_TOKEN to it.';
const TRY_LATER = 'Check that Immich is running, and try again.';
const LONGEST_QUOTE = 200;

/** An answer other than success. */
export class Refusal extends AlbumenError {
  readonly status: number;
  /** False for the page of a proxy, which says nothing about any asset. */
  readonly fromImmich: boolean;

  constructor(status: number, fromImmich: boolean, [code, message, advice]: Wording) {
    super(code, message, advice);
    this.status = status;
    this.fromImmich = fromImmich;
  }
}

type Wording = [code: ErrorCode, message: string, advice: string];

/** Whether Immich itself gave one of these statuses. */
export function isRefusal(error: unknown, ...statuses: number[]): error is Refusal {
  return error instanceof Refusal && error.fromImmich && statuses.includes(error.status);
}

const errorBodySchema = z.object({
  message: z.union([z.string(), z.array(z.string())]),
  errors: z.array(z.object({ message: z.string() })).catch([]),
});

export function refusalOf(status: number, body: unknown, location: string | undefined): Refusal {
  const { data } = errorBodySchema.safeParse(body);
  const text = data && [data.message, data.errors.map(({ message }) => message)].flat().join('; ');
  return new Refusal(status, text !== undefined, wordingOf(status, text?.slice(0, LONGEST_QUOTE), location));
}

function wordingOf(status: number, text: string | undefined, location: string | undefined): Wording {
  const answer = `${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status === 413) {
    return [
      'file-unavailable',
      `It is larger than Immich, or a proxy in front of it, takes in one request (${answer}).`,
      'Raise the proxy’s upload limit, or connect to Immich by its address on your own network.',
    ];
  }
  if (status === 429)
    return ['transient', `Immich is getting too many requests (${answer}).`, 'Try again later.'];
  if (location) {
    const advice = 'Connect to the address that Immich itself answers at. The key was not sent on.';
    return ['transient', `The server redirects to ${location.split('?')[0]} (${answer}).`, advice];
  }
  if (text === undefined) {
    const advice = 'Check that Immich is running, and that the proxy lets /api through without a login.';
    return ['transient', `A proxy or another web page answered in place of Immich (${answer}).`, advice];
  }
  if (status >= 500) return ['transient', `Immich failed (${answer}: ${text}).`, TRY_LATER];
  if (status === 401)
    return ['library-unavailable', 'Immich does not accept the API key: it is wrong or revoked.', NEW_KEY];
  if (status === 403) {
    return [
      'library-unavailable',
      `Immich does not allow this key to do that (${text}).`,
      'Give the key that permission in Immich.',
    ];
  }
  return ['file-unavailable', `Immich refused it (${text}).`, 'Nothing was lost. Immich’s log may say more.'];
}

export function unknownAnswer(
  { method, path }: { method: string; path: string },
  cause?: unknown,
): AlbumenError {
  return new AlbumenError(
    'transient',
    `The answer to ${method} /api${path} is not one that Albumen knows from Immich.`,
    'Check the address, and that this version of Immich is supported.',
    { cause },
  );
}

/** Stops a change that would do harm unless another, which the key may not make, goes with it. */
export function needsPermission(cause: string, permission: string, byHand: string): AlbumenError {
  return new AlbumenError('stale', cause, `Give the API key the permission ${permission}, or ${byHand}.`);
}

export function refusedOnce(): AlbumenError {
  const cause =
    'Immich refused the API key for this request (401 Unauthorized), though the key is not revoked.';
  return new AlbumenError('transient', cause, 'Check that any proxy passes the x-api-key header on.');
}

/** A broken connection is retried. A connection that could not be made stops the run. */
const BROKEN =
  /^(ECONNRESET|EPIPE|ETIMEDOUT|ECONNABORTED|EAI_AGAIN|UND_ERR_(SOCKET|RES_CONTENT_LENGTH_MISMATCH))$/;
const SILENT = /^UND_ERR_(CONNECT|HEADERS|BODY)_TIMEOUT$/;

export function connectionFailure(url: string, cause: unknown): AlbumenError {
  if (cause instanceof AlbumenError) return cause;
  const { code = '', message } = cause as NodeJS.ErrnoException;
  if (SILENT.test(code))
    return new AlbumenError('transient', `${url} did not answer in time.`, TRY_LATER, { cause });
  return BROKEN.test(code)
    ? new AlbumenError('transient', `The connection to ${url} broke (${code}).`, TRY_LATER, { cause })
    : new AlbumenError('library-unavailable', `${url} cannot be reached (${message || code}).`, TRY_LATER, {
        cause,
      });
}
