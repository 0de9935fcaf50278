import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { misuse } from '../../shared/errors.ts';
import { Refusal } from '../access/grants.ts';
import { COMMIT_WITH_BYTES, LIMITS } from '../protocol/limits.ts';
import { ROUTES, type Route, type RouteName } from '../protocol/routes.ts';

/** For every route that takes neither bytes nor a file's list of blocks. Room for the longest list or names. */
export const JSON_BODY_BYTES = 256 * 1024;

/** Room for the longest list, and for names that hold nothing but commas. */
const JSON_VALUES = LIMITS.listLength + 4 * LIMITS.nameLength;
const COMMIT_VALUES = JSON_VALUES + LIMITS.fileBytes / LIMITS.blockBytes;
const [COMMA, BRACKET, BRACE] = Buffer.from(',[{');

function routeOf({ routeOptions }: FastifyRequest): Route {
  return ROUTES[routeOptions.config.routeName as RouteName];
}

function limitOf(request: FastifyRequest): number {
  const { listsBlocks, longText, takes } = routeOf(request);
  return listsBlocks || longText || takes ? LIMITS.bodyBytes : JSON_BODY_BYTES;
}

function tooLarge(limit: number): Refusal {
  const advice = limit === LIMITS.bodyBytes ? 'Send the file block by block.' : 'See /api/openapi.json.';
  return new Refusal(413, 'misuse', `This request may hold at most ${limit} bytes.`, advice);
}

/** The most that the body can come to. Refuses one that is announced as too large. */
export function bodyBytesOf(request: FastifyRequest): number {
  const limit = limitOf(request);
  const { 'transfer-encoding': chunked, 'content-length': length = 0 } = request.headers;
  if (Number(length) > limit) throw tooLarge(limit);
  return chunked ? limit : Number(length);
}

/** Into one buffer: a list of the pieces would need twice the memory, and far more if they are tiny. */
async function readBody(request: FastifyRequest, stream: IncomingMessage): Promise<Buffer> {
  const body = Buffer.allocUnsafe(bodyBytesOf(request));
  let length = 0;
  await new Promise<void>((resolve, reject) => {
    stream.on('data', (piece: Buffer) => {
      if (length + piece.length > body.length) reject(tooLarge(body.length));
      else length += piece.copy(body, length);
    });
    finished(stream).then(resolve, () =>
      reject(new Refusal(400, 'transient', 'The request ended before its body did.', 'Send it again.')),
    );
  });
  return body.subarray(0, length);
}

/** Parsed and checked, a value takes hundreds of times the two bytes that can spell it, so they are counted first. */
function jsonText(request: FastifyRequest, json: Buffer): string {
  const limit = routeOf(request).listsBlocks ? COMMIT_VALUES : JSON_VALUES;
  let values = 0;
  for (let index = 0; index < json.length && values <= limit; index++) {
    const byte = json[index];
    if (byte === COMMA || byte === BRACKET || byte === BRACE) values++;
  }
  if (values <= limit) return json.toString();
  throw new Refusal(
    413,
    'misuse',
    `This request may hold at most ${limit} values.`,
    'See /api/openapi.json.',
  );
}

/** Sets `request.body` to the JSON, and `request.bytes` to whatever else came. */
export function addBodyParsers(app: FastifyInstance): void {
  const parseJson = app.getDefaultJsonParser('error', 'error');
  const add = (type: string, parse: (request: FastifyRequest, body: Buffer) => unknown): void =>
    void app.addContentTypeParser(type, async (request: FastifyRequest, stream: IncomingMessage) =>
      // An unknown route has admitted no body.
      request.is404 ? undefined : parse(request, await readBody(request, stream)),
    );

  app.removeAllContentTypeParsers();
  add('application/json', (request, body) => {
    const text = jsonText(request, body);
    return new Promise((resolve, reject) =>
      parseJson(request, text, (error, value) => (error ? reject(error) : resolve(value))),
    );
  });
  add('application/octet-stream', (request, body) => {
    request.bytes = body;
  });
  add(COMMIT_WITH_BYTES, (request, body) => {
    const lineEnd = body.indexOf('\n');
    request.bytes = body.subarray(lineEnd + 1);
    const text = jsonText(request, body.subarray(0, Math.max(lineEnd, 0)));
    try {
      return JSON.parse(text);
    } catch {
      throw misuse('The body does not begin with a line of JSON.', 'Put the commit first.');
    }
  });
}
