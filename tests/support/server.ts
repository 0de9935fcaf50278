import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { realSources, type Sources } from '../../src/common/sources.ts';
import { addToken, addUser, listUsers, setMember } from '../../src/server/access/accounts.ts';
import { startServer } from '../../src/server/http/server.ts';
import type { Role } from '../../src/shared/roles.ts';
import { openFolder } from '../../src/store/disk/folder-storage.ts';
import { DEFAULT_WORKSPACE } from '../../src/store/sql/workspaces.ts';
import type { Storage } from '../../src/store/storage.ts';

export const LOOPBACK = { host: '127.0.0.1', port: 0 };

/** Gives a user a role and a token for one more device. The user is named after the role unless told. */
export async function admit(
  storage: Storage,
  role: Role,
  { workspace = DEFAULT_WORKSPACE, user = String(role), device = 'laptop' } = {},
) {
  if (!(await listUsers(storage)).some(({ name }) => name === user)) await addUser(storage, user);
  await setMember(storage, { user, workspace, role });
  return addToken(storage, { user, workspace, device });
}

/** A server in this process, on SQLite and disk, with an owner's token. A folder of its own goes with it. */
export async function startTestServer(options: { folder?: string; sources?: Sources } = {}) {
  const folder = options.folder ?? mkdtempSync(join(tmpdir(), 'albumen-server-'));
  const storage = await openFolder(folder, { expectedId: null, sources: options.sources ?? realSources });
  const { token } = await admit(storage, 'owner');
  const server = await startServer(storage, LOOPBACK);
  return {
    url: server.url,
    token,
    id: storage.own.id,
    folder,
    storage,
    async close() {
      await server.close();
      await storage.close();
      if (!options.folder) rmSync(folder, { recursive: true, force: true });
    },
  };
}
