import { onTestFinished } from 'vitest';
import type { Sources } from '../../src/common/sources.ts';
import { type ImmichOptions, openImmichLibrary } from '../../src/main/library/immich/immich-library.ts';
import { type Immich, startImmich } from '../support/immich/server.ts';

export const SHAPES = [2, 3] as const;

/** A stand-in that stops when the test ends. */
export async function standIn(version: 2 | 3, sources?: Sources) {
  const immich = await startImmich({ version, now: sources?.now });
  onTestFinished(() => immich.close());
  return immich;
}

/** A library that is closed when the test ends. */
export async function connect(
  immich: Pick<Immich, 'url' | 'key'>,
  options: Pick<ImmichOptions, 'stateDir'> & Partial<ImmichOptions>,
) {
  const library = await openImmichLibrary({
    url: immich.url,
    token: immich.key,
    expectedId: null,
    ...options,
  });
  onTestFinished(() => library.close());
  return library;
}
