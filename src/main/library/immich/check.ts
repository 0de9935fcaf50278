import { ZodError } from 'zod';
import { realSources, type Sources } from '../../../common/sources.ts';
import { hasCode } from '../../../shared/errors.ts';
import { withRetries } from '../../sync/failures.ts';
import type { ServerVersion } from './answers.ts';
import { Api, serverVersion } from './api.ts';
import { Http } from './http.ts';
import { Refusal } from './refusals.ts';

export interface ImmichCheck {
  version: string;
  /** Each stops Albumen from using it. */
  problems: string[];
  warnings: string[];
}

/** Each required permission, with what it is needed for. */
export const PERMISSIONS = {
  'user.read': 'tell your photos from a partner’s',
  'asset.read': 'list photos',
  'asset.view': 'show photos',
  'asset.upload': 'back photos up',
  'asset.download': 'read originals back',
  'asset.copy': 'give an edit its original’s albums',
  'asset.delete': 'move photos to the trash and back',
  'album.read': 'list albums',
  'album.create': 'make albums',
  'albumAsset.create': 'add photos to albums',
  'albumAsset.delete': 'take photos out of albums',
} as const;

/** Without these, Albumen refuses the few changes that need them, and shows a photo's versions side by side. */
export const OPTIONAL_PERMISSIONS = [
  'asset.update',
  'stack.create',
  'stack.read',
  'stack.delete',
  'album.update',
  'album.delete',
] as const;

export type May = (permission: (typeof OPTIONAL_PERMISSIONS)[number]) => boolean;

export async function whatKeyMay(api: Api): Promise<May> {
  const granted = await api.permissions();
  return (permission) => granted.includes('all') || granted.includes(permission);
}

export function mayStack(may: May): boolean {
  return may('stack.create') && may('stack.delete');
}

export const TRASH_DISABLED =
  'Immich’s trash is disabled, so Albumen deletes nothing there: replaced and deleted photos stay.';

function versionName({ major, minor, patch }: ServerVersion): string {
  return `${major}.${minor}.${patch}`;
}

export function versionProblem(version: ServerVersion): string | undefined {
  if (version.major === 3 || (version.major === 2 && version.minor >= 2)) return undefined;
  return `Immich ${versionName(version)} is not supported: Albumen works with 2.2 to 3.x.`;
}

/** Null if the server is not Immich, and then the key is not sent. Rejects if nothing answers. */
export async function checkImmich(url: string, token: string): Promise<ImmichCheck | null> {
  const found = await findImmich(url, realSources);
  if (!found) return null;
  const http = new Http(found.url, token, realSources);
  try {
    const version = versionName(found.version);
    const unsupported = versionProblem(found.version);
    if (unsupported) return { version, problems: [unsupported], warnings: [] };
    const api = new Api(http, found.version);
    const [problems, hasTrash] = await withRetries(realSources, () =>
      Promise.all([keyProblems(api), api.hasTrash()]),
    );
    return { version, problems, warnings: hasTrash ? [] : [TRASH_DISABLED] };
  } finally {
    http.close();
  }
}

/**
 * Immich's own address, given that or the address of one of its pages. Null if the server is not Immich. Sends
 * no key. Rejects if nothing answers.
 */
export async function findImmich(
  url: string,
  sources: Sources = realSources,
): Promise<{ url: string; version: ServerVersion } | null> {
  const http = new Http(url, '', sources);
  const version = await withRetries(sources, () => probe(http)).finally(() => http.close());
  if (version) return { url: http.url, version };
  const { origin } = new URL(http.url);
  return origin === http.url ? null : findImmich(origin, sources);
}

async function probe(http: Http): Promise<ServerVersion | null> {
  try {
    return await serverVersion(http);
  } catch (error) {
    const otherServer = error instanceof Refusal && [200, 400, 401, 403, 404, 405].includes(error.status);
    if (otherServer || (error as Error).cause instanceof ZodError) return null;
    throw error;
  }
}

export async function keyProblems(api: Api): Promise<string[]> {
  try {
    const granted = await api.permissions();
    return Object.entries(PERMISSIONS)
      .filter(([permission]) => !granted.includes(permission) && !granted.includes('all'))
      .map(([permission, use]) => `The API key lacks the permission ${permission}, needed to ${use}.`);
  } catch (error) {
    if (hasCode(error, 'library-unavailable')) return [error.message];
    throw error;
  }
}
