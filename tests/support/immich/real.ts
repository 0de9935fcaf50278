// A real Immich, for the tests and the benchmark that can use one. It must run on this computer, and be one
// to throw away: they add users, change its settings and harm its files.

import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pMap from 'p-map';
import { type Backstage, clientOf } from './account.ts';

export const IMMICH_URL = process.env.IMMICH_URL?.replace(/\/+$/, '');

/** Not those that make thumbnails or videos, which may be paused. */
const QUEUES = ['metadataExtraction', 'sidecar', 'storageTemplateMigration', 'backgroundTask', 'library'];

/** A new user, with a key that has these permissions. `close` undoes what was changed for the whole server. */
export async function realAccount(permissions: string[]) {
  const url = IMMICH_URL;
  if (!process.env.IMMICH_ADMIN_KEY)
    throw new Error('With IMMICH_URL, set IMMICH_ADMIN_KEY to an administrator’s key with all permissions.');
  const admin = clientOf(url, { 'x-api-key': process.env.IMMICH_ADMIN_KEY });
  const login = { email: `${randomUUID()}@example.com`, password: randomUUID() };
  const user = await admin.call('POST', '/admin/users', { ...login, name: 'Test', notify: false });
  const { accessToken } = await clientOf(url, {}).call('POST', '/auth/login', login);
  const person = clientOf(url, { authorization: `Bearer ${accessToken}` });
  const { secret: key } = await person.call('POST', '/api-keys', { name: 'Albumen', permissions });
  const undoing: (() => unknown)[] = [];

  async function assets() {
    const pages = ['timeline', 'archive', 'hidden'].map((visibility) =>
      person.call('POST', '/search/metadata', { visibility, withDeleted: true, size: 1000 }),
    );
    return (await Promise.all(pages)).flatMap((page) => page.assets.items);
  }

  async function settle() {
    // One job queues the next, so a single look can fall between the two.
    for (let quiet = 0; quiet < 3; await setTimeout(40)) {
      const queues = await admin.call('GET', '/jobs');
      const isBusy = QUEUES.some(
        (name) => queues[name].jobCounts.active + queues[name].jobCounts.waiting > 0,
      );
      quiet = isBusy ? 0 : quiet + 1;
    }
  }

  const command = (queue: string, command: string) => admin.call('PUT', `/jobs/${queue}`, { command });

  const backstage: Backstage = {
    settle,
    setQuota: (quotaSizeInBytes) => admin.call('PUT', `/admin/users/${user.id}`, { quotaSizeInBytes }),
    async turnOnStorageTemplate() {
      const config = await admin.call('GET', '/system-config');
      undoing.push(() => admin.call('PUT', '/system-config', config));
      const storageTemplate = { ...config.storageTemplate, enabled: true };
      await admin.call('PUT', '/system-config', { ...config, storageTemplate });
    },
    async addExternal(name, bytes) {
      const folder = mkdtempSync(join(tmpdir(), 'albumen-external-'));
      undoing.push(() => rmSync(folder, { recursive: true }));
      writeFileSync(join(folder, name), bytes);
      const { id } = await admin.call('POST', '/libraries', { ownerId: user.id, importPaths: [folder] });
      await admin.call('POST', `/libraries/${id}/scan`);
      await settle();
    },
    async addBurst(count) {
      // Reading their metadata would take minutes, and change nothing.
      await command('metadataExtraction', 'pause');
      try {
        const add = (number: number) => person.upload(`${number}.jpg`, `burst ${number}`);
        await pMap(Array(count).keys(), add, { concurrency: 8 });
      } finally {
        await command('metadataExtraction', 'empty');
        await command('metadataExtraction', 'resume');
      }
    },
    async rewrite(id, change) {
      await settle();
      const { originalPath } = await person.asset(id);
      const bytes = change(readFileSync(originalPath));
      if (bytes) writeFileSync(originalPath, bytes);
      else rmSync(originalPath);
    },
    files: async () =>
      (await assets()).flatMap(({ originalPath: path }) => (existsSync(path) ? [readFileSync(path)] : [])),
    async backUp() {
      // Its database is not put back, which would take every user with it. The same state is made through the API.
      const wasTrashed = new Map((await assets()).map(({ id, isTrashed }) => [id, isTrashed]));
      return async () => {
        for (const { id, isTrashed } of await assets()) {
          if (!wasTrashed.has(id)) await person.call('DELETE', '/assets', { ids: [id], force: true });
          else if (wasTrashed.get(id) && !isTrashed) await person.trash(id);
        }
        await settle();
      };
    },
    async timeline() {
      const query = 'visibility=timeline&withStacked=true';
      const buckets = await person.call('GET', `/timeline/buckets?${query}`);
      const months = buckets.map(({ timeBucket }) =>
        person.call('GET', `/timeline/bucket?${query}&timeBucket=${timeBucket}`),
      );
      return (await Promise.all(months)).flatMap((month) => month.id);
    },
  };

  async function close() {
    for (const undo of undoing) await undo();
  }

  /** Forgets the metadata that Immich has yet to read. */
  const dropJobs = () => command('metadataExtraction', 'empty').then(settle);

  return { url, key: key as string, ...person, ...backstage, dropJobs, close };
}
