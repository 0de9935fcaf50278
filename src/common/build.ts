import { randomUUID } from 'node:crypto';

/** A hash of the source, which the bundler fills in. */
declare const SOURCE_HASH: string | undefined;

/** The same only for the same code. Unbundled source may be edited between starts, so each counts as a build. */
export const BUILD: string = typeof SOURCE_HASH === 'string' ? SOURCE_HASH : randomUUID();
