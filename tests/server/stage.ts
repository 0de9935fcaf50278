import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
} from '@aws-sdk/client-s3';
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest';
import type { Sources } from '../../src/common/sources.ts';
import { openRemoteLibrary } from '../../src/main/library/remote/remote-library.ts';
import { addWorkspace } from '../../src/server/access/accounts.ts';
import { type ServerOptions, startServer } from '../../src/server/http/server.ts';
import type { DiskContent } from '../../src/store/disk/disk-content.ts';
import { openFolder } from '../../src/store/disk/folder-storage.ts';
import { openBucketStorage } from '../../src/store/s3/bucket-storage.ts';
import { LOG_ROOT } from '../../src/store/s3/s3-log.ts';
import { DEFAULT_WORKSPACE, findWorkspace, type NewWorkspace } from '../../src/store/sql/workspaces.ts';
import type { Storage, StoredWorkspace } from '../../src/store/storage.ts';
import { writeInPlace } from '../library/disk.ts';
import { Clock } from '../library/steps.ts';
import { type Damage, spoil } from '../support/memory-library.ts';
import { scratch } from '../support/scratch.ts';
import { admit, LOOPBACK } from '../support/server.ts';
import {
  environmentOf,
  type Services,
  servicesSkipReason,
  startServices,
} from '../support/server-services.ts';

/** An empty place for a server's data, with a way to its objects behind the server's back. */
export interface Site {
  env: NodeJS.ProcessEnv;
  open(sources: Sources, first?: NewWorkspace): Promise<Storage>;
  get(workspace: StoredWorkspace, object: string): Promise<Uint8Array>;
  /** Removes it, given no bytes. */
  set(workspace: StoredWorkspace, object: string, bytes: Uint8Array | undefined): Promise<unknown>;
  loseLog(): Promise<unknown>;
}

export type NewSite = () => Promise<Site>;

export const folderSite: NewSite = async () => {
  const folder = join(scratch(), 'data');
  const pathOf = ({ content }: StoredWorkspace, object: string) => (content as DiskContent).pathOf(object);
  return {
    env: { ALBUMEN_DATA: folder },
    open: (sources, first) => openFolder(folder, { expectedId: null, sources, first }),
    get: async (workspace, object) => readFileSync(pathOf(workspace, object)),
    set: async (workspace, object, bytes) =>
      bytes ? writeInPlace(pathOf(workspace, object), bytes) : rmSync(pathOf(workspace, object)),
    loseLog: async () => rmSync(join(folder, '.albumen', 'log'), { recursive: true }),
  };
};

/** Runs the suite with real PostgreSQL and MinIO, which it starts. */
export function onPostgres(suite: (newSite: NewSite, services: () => Services) => void) {
  describe.skipIf(servicesSkipReason)('on PostgreSQL and S3', () => {
    let services: Services;
    beforeAll(async () => {
      services = await startServices();
    });
    afterAll(() => services?.stop());
    const newSite: NewSite = async () => {
      const installation = await services.newInstallation();
      const at = ({ id }: StoredWorkspace, object: string) => ({
        Bucket: installation.bucket.name,
        Key: `${id}/${object}`,
      });
      return {
        env: environmentOf(installation),
        open: (sources) => openBucketStorage({ ...installation, sources }),
        get: async (...place) =>
          (await services.s3.send(new GetObjectCommand(at(...place)))).Body.transformToByteArray(),
        set: (workspace, object, Body) =>
          Body
            ? services.s3.send(new PutObjectCommand({ ...at(workspace, object), Body }))
            : services.s3.send(new DeleteObjectCommand(at(workspace, object))),
        async loseLog() {
          const Bucket = installation.bucket.name;
          for await (const page of paginateListObjectsV2(
            { client: services.s3 },
            { Bucket, Prefix: LOG_ROOT },
          )) {
            for (const { Key } of page.Contents)
              await services.s3.send(new DeleteObjectCommand({ Bucket, Key }));
          }
        },
      };
    };
    suite(newSite, () => services);
  });
}

export function onBothStorages(suite: (newSite: NewSite) => void) {
  describe('on SQLite and disk', () => suite(folderSite));
  onPostgres(suite);
}

/** A client that is closed when the test ends. It does not pause between retries. */
export async function connect(url: string, token: string, expectedId: string | null = null) {
  const library = await openRemoteLibrary({
    url,
    token,
    expectedId,
    stateDir: scratch(),
    sources: new Clock(),
  });
  onTestFinished(() => library.close());
  return library;
}

export type Stage = Awaited<ReturnType<typeof serve>>;

/** A server in this process until the test ends, with the workspace `library` and its owner's token. */
export async function serve(
  site: Site,
  { clock = new Clock(), ...options }: Partial<ServerOptions> & { clock?: Clock } = {},
) {
  const storage = await site.open(clock);
  const row =
    (await findWorkspace(storage.database, 'name', DEFAULT_WORKSPACE)) ??
    (await addWorkspace(storage, DEFAULT_WORKSPACE, null));
  const workspace = storage.workspace(row);
  const owner = await admit(storage, 'owner');
  const server = await startServer(storage, { ...LOOPBACK, ...options });
  onTestFinished(() => server.close().then(storage.close));
  const objects = async () => (await Array.fromAsync(workspace.content.list())).flat();
  return {
    url: server.url,
    server,
    storage,
    workspace,
    clock,
    owner,
    objects,
    open: (token = owner.token) => connect(server.url, token),
    async damage(versionId: string, how: Damage) {
      const [{ object }] = await workspace.metadata.read((records) => records.blocks(versionId));
      await site.set(workspace, object, spoil(await site.get(workspace, object), how));
    },
    /** Asks as any HTTP client might. */
    async ask(
      method: string,
      path: string,
      { token = owner.token, json = undefined, body = undefined, headers = {} } = {},
    ) {
      const type = json ? 'application/json' : body && 'application/octet-stream';
      const response = await fetch(server.url + path, {
        method,
        headers: {
          ...(token && { authorization: `Bearer ${token}` }),
          ...(type && { 'content-type': type }),
          ...headers,
        },
        body: json ? JSON.stringify(json) : body,
      });
      const bytes = Buffer.from(await response.arrayBuffer());
      const isJson = response.headers.get('content-type')?.includes('json');
      return {
        status: response.status,
        headers: response.headers,
        bytes,
        json: isJson ? JSON.parse(String(bytes)) : undefined,
      };
    },
  };
}
