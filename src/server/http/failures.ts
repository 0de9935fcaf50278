import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { AlbumenError, hasCode } from '../../shared/errors.ts';
import { Resend } from '../../store/core/loose-blocks.ts';
import { ArchiveUnavailable, Unknown } from '../../store/core/workspace.ts';
import { Refusal } from '../access/grants.ts';
import { Busy } from './admission.ts';

const TELL_OPERATOR = 'Try again, and if it goes on, tell whoever runs the server: its log has the cause.';

function withStatus(status: number, { code, message, advice }: AlbumenError): Refusal {
  return new Refusal(status, code, message, advice);
}

/** What the caller is told. Trouble with storage is not passed on, as it names the server's own paths. */
function answerTo(error: FastifyError | AlbumenError): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof Unknown) return withStatus(404, error);
  if (error instanceof ArchiveUnavailable) return new Refusal(409, 'stale', error.message, error.advice);
  if (error instanceof Resend) return withStatus(422, error);
  if (error instanceof AlbumenError) return answerToKnown(error);
  const { statusCode = 500 } = error;
  if (statusCode < 500)
    return new Refusal(statusCode, 'misuse', `${error.message}.`, 'See /api/openapi.json.');
  return new Refusal(500, 'transient', 'The server met an error.', TELL_OPERATOR);
}

function answerToKnown(error: AlbumenError): Refusal {
  switch (error.code) {
    case 'misuse':
      return withStatus(400, error);
    case 'file-unavailable':
      return new Refusal(413, 'misuse', error.message, error.advice);
    case 'stale':
      return withStatus(409, error);
    case 'damaged':
      return withStatus(500, error);
    case 'library-full':
      return new Refusal(507, error.code, "The server's storage is full.", 'Tell whoever runs the server.');
    default: {
      const code = hasCode(error, 'transient') ? 'transient' : 'library-unavailable';
      return new Refusal(503, code, 'The server cannot use its storage just now.', TELL_OPERATOR);
    }
  }
}

export function sendFailure(
  error: FastifyError | AlbumenError,
  request: FastifyRequest,
  reply: FastifyReply,
): void {
  const { status, code, message, advice } = answerTo(error);
  if (status >= 500 && !(error instanceof Refusal)) request.log.error({ err: error }, 'request failed');
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (status === 429) reply.header('retry-after', 60);
  if (error instanceof Busy) reply.header('retry-after', 1);
  reply.status(status).type('application/json').send({ code, message, advice });
}
