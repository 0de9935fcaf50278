import { expect } from 'vitest';
import { sha256 } from '../support/files.ts';
import { startServeProcessOf } from '../support/server-process.ts';

export type Ask = (path: string, init?: RequestInit) => Promise<Response>;

/** Runs that build's `albumen serve` while `use` asks it things, each of which must succeed. */
export async function serving<T>(
  bin: string,
  env: NodeJS.ProcessEnv,
  token: string,
  use: (ask: Ask) => Promise<T>,
) {
  const server = await startServeProcessOf(bin, env, '--log-level', 'error');
  const ask: Ask = async (path, init = {}) => {
    const headers = { authorization: `Bearer ${token}`, ...init.headers };
    const response = await fetch(`${server.url}/api/${path}`, { ...init, headers });
    if (response.status !== 200) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response;
  };
  return use(ask).finally(() => server.stop());
}

export const byId = <T extends { id: string }>(items: T[]) =>
  Object.fromEntries(items.map((item) => [item.id, item]));

/** All that a library says of itself. Every version that is not purged is downloaded and hashed. */
export async function contentsOf(ask: Ask) {
  const json = async (path: string) => (await ask(path)).json();
  const { photos, more } = await json('changes');
  expect(more).toBe(false);
  for (const version of photos.flatMap((photo) => photo.versions)) {
    if (version.state === 'purged') continue;
    const bytes = await (await ask(`versions/${version.id}/content`)).bytes();
    expect(sha256(bytes)).toBe(version.sha256);
  }
  const { id, name } = await json('library');
  return { id, name, retention: await json('trash/retention'), photos: byId(photos) };
}
