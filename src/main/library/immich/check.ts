import { ZodError } from 'zod';
import { realSources } from '../../../common/sources.ts';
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

/** Optional. Without them an edit that waits for approval shows beside its photo. */
export const STACK_PERMISSIONS = ['stack.create', 'stack.delete'];

export async function mayStack(api: Api): Promise<boolean> {
  const granted = await api.permissions();
  return granted.includes('all') || STACK_PERMISSIONS.every((permission) => granted.includes(permission));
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
  const http = new Http(url, token, realSources);
  try {
    const found = await withRetries(realSources, () => probe(http));
    if (!found) return null;
    const version = versionName(found);
    const unsupported = versionProblem(found);
    if (unsupported) return { version, problems: [unsupported], warnings: [] };
    const api = new Api(http, found);
    const [problems, hasTrash] = await withRetries(realSources, () =>
      Promise.all([keyProblems(api), api.hasTrash()]),
    );
    return { version, problems, warnings: hasTrash ? [] : [TRASH_DISABLED] };
  } finally {
    http.close();
  }
}

/** Sends no key. Rejects if nothing answers. */
export async function isImmich(url: string): Promise<boolean> {
  const http = new Http(url, '', realSources);
  try {
    return (await withRetries(realSources, () => probe(http))) !== null;
  } finally {
    http.close();
  }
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
