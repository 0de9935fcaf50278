import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import type { z } from 'zod';
import type { Sources } from '../../../common/sources.ts';
import { AlbumenError, hasCode } from '../../../shared/errors.ts';
import {
  connectionFailure,
  isRefusal,
  NEW_KEY,
  refusalOf,
  refusedOnce,
  timeoutError,
  unknownAnswer,
} from './refusals.ts';

export interface Payload {
  type: string;
  length: number;
  bytes: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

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

/**
 * One server's API. Redirects are never followed, so the key goes nowhere else. Not undici, which would save
 * little: it hides the system's error codes, and has no single idle timeout for both directions.
 */
export class Http {
  /** With neither `/api` nor credentials. */
  readonly url: string;
  readonly #token: string;
  readonly #sources: Sources;
  readonly #scheme: typeof http | typeof https;
  readonly #agent: http.Agent;
  #pause: Promise<void> | undefined;
  #failures = 0;

  constructor(url: string, token: string, sources: Sources) {
    const parsed = URL.parse(url);
    if (!parsed || !/^https?:$/.test(parsed.protocol)) {
      throw new AlbumenError(
        'misuse',
        'That is not a web address.',
        'Give one such as http://192.168.1.10:2283.',
      );
    }
    this.url = parsed.origin + parsed.pathname.replace(/(\/api)?\/*$/, '');
    this.#token = token.trim();
    this.#sources = sources;
    this.#scheme = parsed.protocol === 'https:' ? https : http;
    // Idle connections are dropped before a server would, which it does after five seconds.
    this.#agent = new this.#scheme.Agent({ keepAlive: true, timeout: 4000 });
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
      if (response.headers['content-type']?.startsWith('text/html'))
        throw refusalOf(200, undefined, undefined);
      yield* response;
    } catch (error) {
      throw connectionFailure(this.url, error);
    } finally {
      response.destroy();
    }
  }

  /** The size of what `download` would give. Null if the answer does not say. */
  async sizeOf(path: string): Promise<number | null> {
    const { headers } = (await this.#send({ method: 'HEAD', path }, TIMEOUTS.call)).resume();
    const isFile = !headers['content-type']?.startsWith('text/html') && 'content-length' in headers;
    return isFile ? Number(headers['content-length']) : null;
  }

  close(): void {
    this.#agent.destroy();
  }

  async #send(call: Call, timeout: number): Promise<IncomingMessage> {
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

  async #exchange(call: Call, timeout: number): Promise<IncomingMessage> {
    await this.#pause;
    const response = await this.#request(call, timeout);
    const { statusCode = 0, headers } = response;
    if (statusCode >= 200 && statusCode < 300) return response;
    this.#applyRetryAfter(headers['retry-after']);
    throw refusalOf(statusCode, await this.#bodyOf(response), headers.location);
  }

  #request(call: Call, timeout: number): Promise<IncomingMessage> {
    const payload = call.json === undefined ? call.payload : jsonPayload(call.json);
    const headers = {
      ...(!call.keyless && { 'x-api-key': this.#key() }),
      ...(payload && { 'content-type': payload.type, 'content-length': payload.length }),
      'user-agent': 'Albumen',
    };
    const { promise, resolve, reject } = Promise.withResolvers<IncomingMessage>();
    const options = { method: call.method, headers, agent: this.#agent, timeout };
    const request = this.#scheme.request(`${this.url}/api${call.path}`, options, (response) => {
      // A refusal can come before the whole body has gone, and then the rest is not sent.
      response.once('close', () => request.writableEnded || request.destroy());
      resolve(response);
    });
    const body = Readable.from(payload?.bytes ?? [], { objectMode: false });
    request.setTimeout(timeout, () => request.destroy(timeoutError(this.url, timeout)));
    request.on('error', (error) => reject(connectionFailure(this.url, error)));
    request.once('close', () => body.destroy());
    body.once('error', (error) => request.destroy(error)).pipe(request);
    return promise;
  }

  #key(): string {
    if (/^[!-~]+$/.test(this.#token)) return this.#token;
    const cause = this.#token ? 'The API key holds characters that no key has.' : 'Immich needs an API key.';
    throw new AlbumenError('library-unavailable', cause, NEW_KEY);
  }

  /** Undefined for a body that is not JSON. */
  async #bodyOf(response: IncomingMessage): Promise<unknown> {
    try {
      return await json(response);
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

function jsonPayload(value: unknown): Payload {
  const bytes = Buffer.from(JSON.stringify(value));
  return { type: 'application/json', length: bytes.length, bytes: [bytes] };
}
