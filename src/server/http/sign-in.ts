import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import type { Storage } from '../../store/storage.ts';
import { findGrant, type Grant, hashToken, Refusal, unknownToken } from '../access/grants.ts';
import { LIMITS } from '../protocol/limits.ts';

const MINUTE = 60_000;
const REMEMBERED = 100_000;

export function bearerOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

/**
 * Finds what a request's token may do. An address that keeps failing is refused without asking the
 * database, except for tokens that have worked before: a household shares its address.
 */
export function createSignIn({ database, sources }: Storage): (request: FastifyRequest) => Promise<Grant> {
  const failures = new LRUCache<string, { count: number; until: number }>({ max: REMEMBERED });
  const familiar = new LRUCache<string, true>({ max: REMEMBERED });

  function tallyOf(address: string): { count: number; until: number } {
    const tally = failures.get(address);
    return tally && tally.until > sources.now() ? tally : { count: 0, until: sources.now() + MINUTE };
  }

  return async (request) => {
    const token = bearerOf(request);
    if (token === undefined) throw unknownToken();
    const tokenHash = hashToken(token);
    const { ip } = request;
    if (!familiar.has(tokenHash) && tallyOf(ip).count >= LIMITS.failedSignInsPerMinute) {
      const message = 'Too many sign-ins from this address have failed.';
      throw new Refusal(429, 'library-unavailable', message, 'Check the token, and try again in a minute.');
    }
    const grant = await findGrant(database, tokenHash);
    if (grant) {
      familiar.set(tokenHash, true);
      return grant;
    }
    familiar.delete(tokenHash);
    const { count, until } = tallyOf(ip);
    failures.set(ip, { count: count + 1, until });
    throw unknownToken();
  };
}
