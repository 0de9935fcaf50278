import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import type { Sources } from '../../src/common/sources.ts';
import { type Backstage, type Client, clientOf } from '../support/immich/account.ts';
import { IMMICH_URL, realAccount } from '../support/immich/real.ts';
import { GRANTED } from '../support/immich/server.ts';
import { SHAPES, standIn } from './connect.ts';

export type Server = 2 | 3 | 'real';

/** For tests that run unchanged on either: the real server if there is one, or else each shape of the stand-in. */
export const SERVERS: readonly Server[] = IMMICH_URL ? ['real'] : SHAPES;

/** One user's empty Immich. `key` is Albumen's, and the other calls are the person's. */
export type Account = { url: string; key: string } & Client & Backstage;

export async function accountOn(
  server: Server,
  optional: readonly string[],
  sources?: Sources,
): Promise<Account> {
  if (server === 'real') {
    const account = await realAccount([...GRANTED, ...optional]);
    onTestFinished(account.close);
    return account;
  }
  const { url, key, ownerKey, permissions, store } = await standIn(server, sources);
  permissions.push(...optional);
  return {
    url,
    key,
    ...clientOf(url, { 'x-api-key': ownerKey }),
    async settle() {
      for (const asset of store.unread) store.readMetadata(asset);
    },
    setQuota: async (quota) => void Object.assign(store, { quota }),
    turnOnStorageTemplate: async () => void Object.assign(store, { storageTemplate: true }),
    addExternal: async (name, bytes) => void store.add(name, bytes, { libraryId: randomUUID() }),
    async addBurst(count) {
      for (let number = 0; number < count; number++)
        store.add(`${number}.jpg`, `burst ${number}`, { takenAt: 0 });
    },
    async rewrite(id, change) {
      const asset = store.assets.get(id);
      const bytes = change(asset.bytes);
      asset.bytes = bytes && Buffer.from(bytes);
    },
    files: async () => store.own().flatMap(({ bytes }) => bytes ?? []),
    async backUp() {
      const assets = store.own().map((asset) => ({ ...asset }));
      return async () => {
        for (const asset of store.own()) if (!assets.some(({ id }) => id === asset.id)) store.purge(asset);
        for (const asset of assets) store.assets.set(asset.id, asset);
      };
    },
    timeline: async () => store.timeline().map(({ id }) => id),
  };
}

export async function emptyTrash(account: Account) {
  await account.call('POST', '/trash/empty');
  await account.settle();
}
