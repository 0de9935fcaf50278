import { Readable } from 'node:stream';
import { Agent, type Dispatcher, request } from 'undici';
import type { z } from 'zod';
import type { Sources } from '../../../common/sources.ts';
import { AlbumenError, hasCode, misuse } from '../../../shared/errors.ts';
import { connectionFailure, isRefusal, NEW_KEY, refusalOf, refusedOnce, unknownAnswer } from './refusals.ts';

export interface Payload {
  type: string;
  length: number;
  bytes: AsyncIterable<Uint8Array>;
}

type Response = Dispatcher.ResponseData;

export interface Call {
  method: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  json?: unknown;
  payload?: Payload;
  /** For the routes that need no key, which are also asked of servers not yet known to be Immich. */
  keyless?: boolean;
  /** How many callers share it. Its failure counts once for each. */
  serves?: number;
}

/** Idle timeouts: a transfer may take any time as long as it keeps moving. */
const TIMEOUTS = { keyless: 15_000, call: 120_000, transfer: 600_000 };
/** A route that every valid key may call. */
export const OWN_KEY = '/api-keys/me';

const LONGEST_PAUSE = 30_000;
/** This many failures in a row count as an outage, which stops the run. */
const OUTAGE = 60;

/** One server's API. Redirects are never followed, so the key goes nowhere else. */
export class Http {
  /** With neither `/api` nor credentials. */
  readonly url: string;
  readonly #token: string;
  readonly #sources: Sources;
  readonly #agent = new Agent();
  #pause: Promise<void> | undefined;
  #failures = 0;

  constructor(url: string, token: string, sources: Sources) {
    const parsed = URL.parse(url);
    if (!parsed || !/^https?:$/.test(parsed.protocol)) {
      throw misuse('That is not a web address.', 'Give one such as http://192.168.1.10:2283.');
    }
    this.url = parsed.origin + parsed.pathname.replace(/(\/api)?\/*$/, '');
    this.#token = token.trim();
    this.#sources = sources;
  }

  async ask<T>(schema: z.ZodType<T>, call: Call): Promise<T> {
    const timeout = call.keyless ? TIMEOUTS.keyless : call.payload ? TIMEOUTS.transfer : TIMEOUTS.call;
    const response = await this.#send(call, timeout);
    const body = await this.#bodyOf(response);
    if (body === undefined && response.statusCode !== 204) throw refusalOf(200, undefined, undefined);
    const parsed = schema.safeParse(body);
    if (parsed.success) return parsed.data;
    throw unknownAnswer(call, parsed.error);
  }

  async *download(path: string): AsyncIterable<Uint8Array> {
    const response = await this.#send({ method: 'GET', path }, TIMEOUTS.transfer);
    try {
      if (isPage(response)) throw refusalOf(200, await this.#bodyOf(response), undefined);
      yield* response.body;
    } catch (error) {
      throw connectionFailure(this.url, error);
    }
  }

  /** The size of what `download` would give. Null if the answer does not say. */
  async sizeOf(path: string): Promise<number | null> {
    const response = await this.#send({ method: 'HEAD', path }, TIMEOUTS.call);
    await response.body.dump();
    const length = response.headers['content-length'];
    return length === undefined || isPage(response) ? null : Number(length);
  }

  close(): void {
    void this.#agent.destroy();
  }

  async #send(call: Call, timeout: number): Promise<Response> {
    try {
      const response = await this.#exchange(call, timeout).catch((error: unknown) =>
        this.#recheckKey(call, error),
      );
      this.#failures = 0;
      return response;
    } catch (cause) {
      if (!hasCode(cause, 'transient')) throw cause;
      this.#failures += call.serves ?? 1;
      if (this.#failures < OUTAGE) throw cause;
      throw new AlbumenError('library-unavailable', cause.message, cause.advice, { cause });
    }
  }

  /** A refused key stops the whole run, so a second request confirms a 401 first. */
  async #recheckKey({ path }: Call, error: unknown): Promise<never> {
    if (!isRefusal(error, 401) || path === OWN_KEY) throw error;
    await this.#bodyOf(await this.#exchange({ method: 'GET', path: OWN_KEY }, TIMEOUTS.call));
    throw refusedOnce();
  }

  async #exchange(call: Call, timeout: number): Promise<Response> {
    await this.#pause;
    const response = await this.#request(call, timeout);
    const { statusCode, headers } = response;
    if (statusCode >= 200 && statusCode < 300) return response;
    this.#applyRetryAfter(headers['retry-after']?.toString());
    throw refusalOf(statusCode, await this.#bodyOf(response), headers.location?.toString());
  }

  #request({ method, path, json, payload, keyless }: Call, timeout: number): Promise<Response> {
    const headers = {
      ...(!keyless && { 'x-api-key': this.#key() }),
      ...(json !== undefined && { 'content-type': 'application/json' }),
      ...(payload && { 'content-type': payload.type, 'content-length': String(payload.length) }),
      'user-agent': 'Albumen',
    };
    const body = payload ? Readable.from(payload.bytes, { objectMode: false }) : JSON.stringify(json);
    // Without `reset`, each HEAD would cost a connection.
    const options = { dispatcher: this.#agent, headersTimeout: timeout, bodyTimeout: timeout, reset: false };
    return request(`${this.url}/api${path}`, { ...options, method, headers, body }).catch((error: unknown) =>
      Promise.reject(connectionFailure(this.url, error)),
    );
  }

  #key(): string {
    if (/^[!-~]+$/.test(this.#token)) return this.#token;
    const cause = this.#token ? 'The API key holds characters that no key has.' : 'Immich needs an API key.';
    throw new AlbumenError('library-unavailable', cause, NEW_KEY);
  }

  /** Undefined for a body that is not JSON. */
  async #bodyOf(response: Response): Promise<unknown> {
    try {
      return await response.body.json();
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      throw connectionFailure(this.url, error);
    }
  }

  /** `Retry-After` is seconds or a date, and holds back every call. */
  #applyRetryAfter(retryAfter = ''): void {
    const wait = Number(retryAfter) * 1000 || Date.parse(retryAfter) - this.#sources.now();
    if (wait > 0) this.#pause = this.#sources.sleep(Math.min(wait, LONGEST_PAUSE));
  }
}

function isPage({ headers }: Response): boolean {
  return String(headers['content-type']).startsWith('text/html');
}
