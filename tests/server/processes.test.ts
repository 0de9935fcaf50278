import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { realSources } from '../../src/common/sources.ts';
import { addWorkspace } from '../../src/server/access/accounts.ts';
import { startServer } from '../../src/server/http/server.ts';
import type { Commit, Receipt } from '../../src/shared/library.ts';
import { move } from '../../src/store/core/edits.ts';
import { openBucketStorage } from '../../src/store/s3/bucket-storage.ts';
import { add, asPhoto, Clock, commitOf, follow, outcomeOf, send } from '../library/steps.ts';
import { sha256 } from '../support/files.ts';
import { admit, LOOPBACK } from '../support/server.ts';
import { startServeProcess } from '../support/server-process.ts';
import { poolerSkipReason, startPooler } from '../support/server-services.ts';
import { connect, onPostgres, type Site, serve } from './stage.ts';

const WRITERS = 12;
const COMMITS = 240;

onPostgres((newSite, services) => {
  test('with one of two processes killed under load, nothing acknowledged is lost and a follower misses nothing', async () => {
    const site = await newSite();
    const servers = await Promise.all([startServeProcess(site.env), startServeProcess(site.env)]);
    onTestFinished(async () => void (await Promise.all(servers.map((server) => server.stop('SIGKILL')))));
    const storage = await site.open(realSources);
    onTestFinished(storage.close);
    await addWorkspace(storage, 'library', null);
    const { token } = await admit(storage, 'owner');
    const [doomed, survivor] = await Promise.all(servers.map(({ url }) => connect(url, token)));

    const acknowledged = new Map<string, Receipt>();
    let [begun, failovers, byDoomed] = [0, 0, 0];
    async function commit(name: string, request: Commit, first: typeof doomed) {
      const receipt = await send(first, name, request).catch(() => undefined);
      if (receipt && first === doomed && ++byDoomed === COMMITS / 6) servers[0].child.kill('SIGKILL');
      if (!receipt) failovers++;
      acknowledged.set(name, receipt ?? (await send(survivor, name, request)));
    }
    let writing = true;
    const writers = Array.from({ length: WRITERS }, async () => {
      while (begun < COMMITS) {
        const [name, first] = [`${begun}.jpg`, begun++ % 2 ? doomed : survivor];
        await commit(name, commitOf(asPhoto(name)), first);
      }
    });
    const written = Promise.all(writers).finally(() => {
      writing = false;
    });

    const seen: string[] = [];
    let { cursor, photos } = await survivor.changes(null);
    for (let turn = 0, last = false; !last; turn++) {
      seen.push(...photos.map(({ name }) => name));
      last = !writing;
      const page = await (turn % 2 ? doomed : survivor).changes(cursor).catch(() => survivor.changes(cursor));
      expect(page.reset).toBe(false);
      ({ cursor, photos } = page);
    }
    seen.push(...photos.map(({ name }) => name));
    await written;

    expect([(await servers[0].ended).signal, failovers > 0]).toEqual(['SIGKILL', true]);
    expect(seen.sort()).toEqual([...acknowledged.keys()].sort());
    for (const { name, versions } of (await follow(survivor)).photos) {
      expect(versions).toMatchObject([{ id: acknowledged.get(name).versionId, sha256: sha256(name) }]);
    }
    expect(await survivor.verify()).toMatchObject({ checked: COMMITS, damaged: [] });
  });

  test('a change that is slow to commit cannot be overtaken by a later one, so no cursor passes it', async () => {
    const site = await newSite();
    const { storage, workspace, open } = await serve(site);
    const library = await open();
    const [slow, quick] = [await add(library, 'slow'), await add(library, 'quick')];
    const { cursor } = await follow(library);
    const [published, release] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const held = storage.workspace(workspace, () => {
      published.resolve();
      return release.promise;
    });
    const first = move(held, slow.id, slow, { album: 'Trip', name: 'slow.jpg' });
    await published.promise;
    const second = library.move(quick.id, quick, { album: 'Trip', name: 'quick.jpg' });
    const waiting = "select 1 from pg_stat_activity where wait_event_type = 'Lock'";
    await expect
      .poll(async () => (await services().admin.query(waiting)).rowCount, { timeout: 60_000 })
      .toBe(1);
    const meanwhile = await library.changes(cursor);
    release.resolve();
    await Promise.all([first, second]);
    const names = (await library.changes(meanwhile.cursor)).photos.map(({ name }) => name);
    expect([meanwhile.photos, names]).toEqual([[], ['slow.jpg', 'quick.jpg']]);
  });

  test.skipIf(poolerSkipReason).for([
    ['session', 40],
    ['transaction', 2],
  ] as const)('two servers share a library through PgBouncer, pooling by %s', async ([mode, size]) => {
    const installation = await services().newInstallation();
    const { url, stop } = await startPooler(installation.databaseUrl, mode, size);
    onTestFinished(stop);
    const open = (sources) => openBucketStorage({ ...installation, databaseUrl: url, sources });
    const first = await serve({ open } as Site);
    const storage = await open(realSources);
    const second = await startServer(storage, LOOPBACK);
    onTestFinished(() => second.close().then(storage.close));
    const clients = [await first.open(), await connect(second.url, first.owner.token)];

    const names = Array.from({ length: 12 }, (_, index) => `${index}.jpg`);
    const photos = await Promise.all(names.map((name, index) => add(clients[index % 2], name, name)));
    for (const [index, { versionId }] of photos.entries())
      expect(await text(clients[(index + 1) % 2].read(versionId))).toBe(names[index]);

    const limit = "select current_setting('idle_in_transaction_session_timeout') as value";
    const { database } = storage;
    expect(await database.write(first.workspace.key, (sql) => sql.get(limit))).toEqual({ value: '1min' });
    expect(await database.read((sql) => sql.get(limit))).toEqual({ value: '1min' });
    // The pooler's next client may be another program.
    expect(await database.get(limit)).toEqual({ value: '0' });
  });

  test('statements stay prepared on a direct connection', async () => {
    const { storage } = await serve(await newSite());
    const prepared = await storage.database.read((sql) => sql.all('select name from pg_prepared_statements'));
    expect(prepared).not.toEqual([]);
  });

  test('a server outlives the loss of its database connections', async () => {
    const site = await newSite();
    const library = await (await serve(site)).open();
    const photo = await add(library, 'one');
    const cut = 'select pg_terminate_backend(pid, 60000) from pg_stat_activity where application_name = $1';
    expect((await services().admin.query(cut, [site.env.ALBUMEN_S3_BUCKET])).rowCount).toBeGreaterThan(0);
    expect((await follow(library)).photos).toEqual([photo]);
  });

  test("a database is refused with another's bucket, an empty one, wrong keys, or a newer schema", async () => {
    const [ours, theirs, unused] = [
      await services().newInstallation(),
      await services().newInstallation(),
      await services().newInstallation(),
    ];
    const open = (options: object) => openBucketStorage({ ...ours, ...options, sources: new Clock() });
    for (const installation of [ours, theirs]) {
      const storage = await open(installation);
      await addWorkspace(storage, 'library', null).finally(storage.close);
    }
    for (const { bucket } of [theirs, unused])
      await expect(open({ bucket })).rejects.toThrow('do not belong together');
    await expect(open({ databaseUrl: unused.databaseUrl })).rejects.toThrow('do not belong together');
    await expect(open({ bucket: { ...ours.bucket, name: 'absent' } })).rejects.toThrow('does not exist');
    await expect(open({ bucket: { ...ours.bucket, secretAccessKey: 'mistyped' } })).rejects.toThrow(
      'signature',
    );
    await services().admin.query(`update ${ours.bucket.name}.installation set migrations = 99`);
    expect(await outcomeOf(open({}))).toBe('newer-format');
  });
});
