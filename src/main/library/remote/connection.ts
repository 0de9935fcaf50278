import { Agent, type Dispatcher } from 'undici';
import { codeOf } from '../../../common/system-errors.ts';
import { failure } from '../../../server/protocol/schemas.ts';
import { AlbumenError, causeOf, misuse } from '../../../shared/errors.ts';

export type Response = Dispatcher.ResponseData;

/** A server holds a request for at most 20 seconds, but a thumbnail or a cold disk can take longer. */
const SILENCE_MS = 120_000;
/** The connection was there and broke. Any other failure means that there is no server to talk to. */
const BROKEN =
  /^(ECONNRESET|EPIPE|ETIMEDOUT|UND_ERR_(SOCKET|HEADERS_TIMEOUT|BODY_TIMEOUT|RES_CONTENT_LENGTH_MISMATCH))$/;
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

/** HTTP to one server, with every failure explained. It follows no redirect, so a token goes nowhere else. */
export class Connection {
  /** With no slash at the end. */
  readonly url: string;
  readonly #origin: string;
  readonly #base: string;
  readonly #agent = new Agent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });

  constructor(address: string) {
    const url = URL.parse(address.trim());
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
      const advice =
        'Give it like https://photos.example.org or http://192.168.1.20:8470, with the token apart.';
      throw misuse('That is not the address of a server.', advice);
    }
    this.#origin = url.origin;
    this.#base = url.pathname.replace(/\/+$/, '');
    this.url = this.#origin + this.#base;
  }

  /** Resolves with any answer, whose body must then be read. */
  request(options: Omit<Dispatcher.RequestOptions, 'origin'>): Promise<Response> {
    return this.#agent
      .request({ ...options, origin: this.#origin, path: this.#base + options.path })
      .catch((error: unknown) => Promise.reject(this.explain(error)));
  }

  /** Undefined if the body is not JSON. */
  async json({ body }: Response): Promise<unknown> {
    return body.json().catch((error: unknown) => {
      if (!(error instanceof SyntaxError)) throw this.explain(error);
    });
  }

  /** What an answer of 300 or more means. */
  async refusal(response: Response): Promise<AlbumenError> {
    const { data } = failure.safeParse(await this.json(response));
    if (data) return new AlbumenError(data.code, data.message, data.advice);
    const { statusCode: status, headers } = response;
    if (status === 413) {
      const advice = 'Have it allow request bodies of at least 5 MiB.';
      return this.unavailable('is behind a proxy that refuses uploads', advice);
    }
    if (status >= 500 || status === 408 || status === 429) {
      return new AlbumenError('transient', `The server ${this.url} answered ${status}.`, 'Try again.');
    }
    if (headers.location) return this.unavailable(`has moved to ${headers.location}`, 'Check its address.');
    return this.notAlbumen();
  }

  explain(cause: unknown): AlbumenError {
    const code = codeOf(cause) ?? '';
    if (BROKEN.test(code)) {
      return new AlbumenError('transient', `The connection to ${this.url} broke.`, 'Try again.', { cause });
    }
    const advice = UNTRUSTED.test(code)
      ? 'Give it a valid certificate, or name the file of your own authority in NODE_EXTRA_CA_CERTS.'
      : 'Check the address, your network, and that the server is running.';
    return this.unavailable(`cannot be reached (${causeOf(cause) || code})`, advice, cause);
  }

  notAlbumen(): AlbumenError {
    return this.unavailable('does not answer as an Albumen server does', 'Check the address and the port.');
  }

  unavailable(why: string, advice: string, cause?: unknown): AlbumenError {
    return new AlbumenError('library-unavailable', `The server ${this.url} ${why}.`, advice, { cause });
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }
}
