import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { storagePrograms } from '../../scripts/setup/storage.mjs';
import { addWorkspace } from '../../src/server/access/accounts.ts';
import { cleanUpWorkspace } from '../../src/server/maintenance.ts';
import { DAY } from '../../src/store/core/clock.ts';
import { listWorkspaces } from '../../src/store/sql/workspaces.ts';
import { testCli } from '../cli/fixtures.ts';
import { add, Clock, edit, follow, PIN, textOf } from '../library/steps.ts';
import { expectRefusal } from '../support/cli.ts';
import { admit } from '../support/server.ts';
import { folderSite, onPostgres, type Site, type Stage, serve } from './stage.ts';

const photosOf = async (library) =>
  (await follow(library)).photos.toSorted((a, b) => a.id.localeCompare(b.id));

/** History, a pin and something in the trash, and a second workspace. */
async function fill({ open, storage }: Stage) {
  const library = await open();
  const { photo } = await edit(library, await add(library, 'one'), 'edited');
  await library.pin(photo.versionId, PIN, { live: true });
  const unwanted = await add(library, 'two', 'b.jpg');
  await library.trash(unwanted.id, unwanted.versionId, 'deleted');
  await library.setRetention(90);
  await addWorkspace(storage, 'second', null);
  await add(await open((await admit(storage, 'owner', { workspace: 'second' })).token), 'three');
  return { library, photo, before: await photosOf(library) };
}

async function expectRebuild(site: Site, loseDatabase: () => Promise<unknown>) {
  const { library, photo, before } = await fill(await serve(site));
  await loseDatabase();
  const cli = await testCli({ env: site.env });
  expectRefusal(await cli.run('server', 'status'), 'Run "albumen library rebuild"');
  expect(await cli.json('library', 'rebuild')).toEqual({
    replaced: true,
    photos: 2,
    named: 0,
    unnamed: 0,
    failed: [],
  });

  const { open, storage } = await serve(site);
  const rebuilt = await open();
  expect([rebuilt.id, await photosOf(rebuilt), await rebuilt.retention()]).toEqual([library.id, before, 90]);
  expect(await textOf(rebuilt, photo.versionId)).toBe('edited');
  const workspaces = await storage.database.read(listWorkspaces);
  expect(Object.fromEntries(workspaces.map(({ name, used }) => [name, used]))).toEqual({
    library: 12,
    second: 5,
  });
}

test('every workspace of a folder is rebuilt', async () => {
  const site = await folderSite();
  await expectRebuild(site, async () => rmSync(join(site.env.ALBUMEN_DATA, '.albumen', 'library.db')));
});

onPostgres((newSite, services) => {
  test('every workspace of a bucket is rebuilt into an empty database', async () => {
    const site = await newSite();
    const schema = site.env.ALBUMEN_S3_BUCKET;
    await expectRebuild(site, () =>
      services().admin.query(`drop schema ${schema} cascade; create schema ${schema}`),
    );
  });

  test('a database restored from an older dump catches up, under the running server too', async () => {
    const site = await newSite();
    const stage = await serve(site);
    const [url] = site.env.ALBUMEN_DATABASE_URL.split('?');
    const run = (program: string, args: string[], input?: Buffer) =>
      execFileSync(join(storagePrograms, program), ['--dbname', url, ...args], { input });
    await add(await stage.open(), 'earlier', 'earlier.jpg');
    const dump = run('pg_dump', ['--format=custom', '--schema', site.env.ALBUMEN_S3_BUCKET]);
    const { library, photo, before } = await fill(stage);

    run('pg_restore', ['--clean'], dump);
    expect(await photosOf(library)).toEqual(before);

    run('pg_restore', ['--clean'], dump);
    const clock = new Clock();
    const storage = await site.open(clock);
    onTestFinished(() => storage.close());
    clock.time += 3 * DAY;
    for (const row of await storage.database.read(listWorkspaces))
      await cleanUpWorkspace(storage, storage.workspace(row), 365);
    expect(await storage.database.read(listWorkspaces)).toMatchObject([
      { used: 19 },
      { name: 'second', used: 5 },
    ]);
    expect(await textOf(library, photo.versionId)).toBe('edited');
  });
});
