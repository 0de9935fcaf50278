import type { z } from 'zod';
import type { Sources } from '../../../common/sources.ts';
import { COMMIT_WITH_BYTES, PROTOCOL } from '../../../server/protocol/limits.ts';
import {
  ABOUT_PATH,
  about,
  hasBody,
  type Output,
  PATH_FIELD,
  ROUTES,
  type Route,
  type RouteName,
} from '../../../server/protocol/routes.ts';
import { fromWire, parseRequest, toWire } from '../../../server/protocol/wire.ts';
import { AlbumenError, hasCode, misuse } from '../../../shared/errors.ts';
import { withRetries } from '../../sync/failures.ts';
import { Connection, type Response } from './connection.ts';

export interface ServerAccess {
  url: string;
  token: string;
}

type Given<Name extends RouteName> = z.input<(typeof ROUTES)[Name]['input']>;

/** The version of the protocol that answers there, or null if that is no Albumen server. */
export async function protocolAt(connection: Connection): Promise<number | null> {
  const response = await connection.request({ method: 'GET', path: ABOUT_PATH });
  if (response.statusCode >= 500 || response.headers.location) throw await connection.refusal(response);
  return about.safeParse(await connection.json(response)).data?.protocol ?? null;
}

/** Calls a server's routes with one device's token. */
export class Client {
  readonly connection: Connection;
  readonly #authorization: string;
  readonly #sources: Sources;

  constructor({ url, token }: ServerAccess, sources: Sources) {
    if (!/^[\x21-\x7e]{1,200}$/.test(token.trim())) {
      const advice = 'Give the one that "albumen server token add" printed. It begins with alb_.';
      throw misuse('The token is missing, or is not a token.', advice);
    }
    this.connection = new Connection(url);
    this.#authorization = `Bearer ${token.trim()}`;
    this.#sources = sources;
  }

  /** Checks that this is an Albumen server before sending it the token. */
  async signIn(): Promise<Output<'library'>> {
    const protocol = await this.#retryOrStopRun(() => protocolAt(this.connection));
    if (protocol === null) throw this.connection.notAlbumen();
    if (protocol !== PROTOCOL) {
      const older = protocol > PROTOCOL ? 'on this computer' : 'on the server';
      const message = `The server ${this.connection.url} runs another version of Albumen.`;
      throw new AlbumenError('newer-format', message, `Update Albumen ${older}.`);
    }
    return this.call('library', {});
  }

  /** Every route is safe to repeat, so a lost reply is asked for again. */
  call<Name extends RouteName>(name: Name, input: Given<Name>): Promise<Output<Name>> {
    return this.#retryOrStopRun(() => this.callOnce(name, input));
  }

  async callOnce<Name extends RouteName>(
    name: Name,
    input: Given<Name>,
    bytes?: Uint8Array,
  ): Promise<Output<Name>> {
    for (;;) {
      const response = await this.send(name, input, { bytes });
      const body = await this.connection.json(response);
      if (response.statusCode === 202) continue;
      const { success, data } = (ROUTES[name].output as z.ZodType).safeParse(fromWire(body));
      if (!success) throw this.connection.notAlbumen();
      return data as Output<Name>;
    }
  }

  /** Resolves with a success, whose body must then be read. */
  async send<Name extends RouteName>(
    name: Name,
    input: Given<Name>,
    { bytes, range }: { bytes?: Uint8Array; range?: string } = {},
  ): Promise<Response> {
    const route: Route = ROUTES[name];
    const fields = toWire(parseRequest(route.input, input)) as Record<string, string>;
    const path = route.path.replace(PATH_FIELD, (_, field: string) => {
      const value = String(fields[field]);
      delete fields[field];
      return encodeURIComponent(value.toWellFormed());
    });
    const payload = hasBody(route) ? payloadOf(route, JSON.stringify(fields), bytes) : undefined;
    const query = Object.entries(payload ? {} : fields).filter(([, value]) => value !== undefined);
    const response = await this.connection.request({
      method: route.method,
      path: query.length > 0 ? `${path}?${new URLSearchParams(query)}` : path,
      headers: { authorization: this.#authorization, 'content-type': payload?.type, range },
      body: payload?.body,
    });
    if (response.statusCode >= 300) throw await this.connection.refusal(response);
    return response;
  }

  retrying<T>(work: () => Promise<T>): Promise<T> {
    return withRetries(this.#sources, work);
  }

  /** A failure that outlasts the retries would recur for every file, so it stops the run. */
  #retryOrStopRun<T>(work: () => Promise<T>): Promise<T> {
    return this.retrying(work).catch((cause: unknown) => {
      if (!hasCode(cause, 'transient')) throw cause;
      throw new AlbumenError('library-unavailable', cause.message, cause.advice, { cause });
    });
  }
}

function payloadOf(
  route: Route,
  json: string,
  bytes?: Uint8Array,
): { type: string; body: string | Uint8Array } {
  if (!bytes) return { type: 'application/json', body: json };
  if (route.takes) return { type: route.takes, body: bytes };
  return { type: COMMIT_WITH_BYTES, body: Buffer.concat([Buffer.from(`${json}\n`), bytes]) };
}
