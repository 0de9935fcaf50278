import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { supplyReleased } from '../../scripts/setup/released.mjs';
import { testCli } from '../cli/fixtures.ts';
import { onPostgres } from '../server/stage.ts';
import { BIN, type Cli, expectRefusal } from '../support/cli.ts';
import { isLong } from '../support/extent.ts';
import { CAMERA, filesIn, hashesIn, hashesOf, sha256 } from '../support/files.ts';
import { type Fixture, homeOf, writeFixture } from './fixture.ts';
import { contentsOf, serving } from './served.ts';
import { killAt, stepsOf } from './steps.ts';

/** How many steps of an upgrade to kill it at. A number above that of its steps takes every one. */
const KILLS = Number(process.env.ALBUMEN_UPGRADE_KILLS ?? (isLong ? 4 : 2));
const TIMEOUT = 120_000 + KILLS * 20_000;

let released: string;
let fixture: Fixture;
beforeAll(async () => {
  released = supplyReleased();
  fixture = await writeFixture(released);
}, 600_000);
afterAll(() => fixture?.remove());
beforeEach(() => fixture.reset());

type Contents = Fixture['contents'];

const contentsIn = (folder: string, token = fixture.token) =>
  serving(BIN, { ALBUMEN_DATA: folder }, token, contentsOf);

/** Every record is as the release had it. The only new photo is the file that its home had rescued. */
function expectWhole(contents: Contents, { rescued = true } = {}) {
  expect(contents).toMatchObject(fixture.contents);
  const added = Object.values(contents.photos).filter(({ id }) => !(id in fixture.contents.photos));
  const versions = [{ state: 'current', sha256: sha256(fixture.rescued) }];
  expect(added).toMatchObject(rescued ? [{ album: 'Rescued', name: 'rescued.jpg', versions }] : []);
}

function expectBrowsable(folder: string) {
  const live = Object.values(fixture.homeState.photos).map((photo) => [`Camera/${photo.name}`, photo.sha256]);
  expect(hashesIn(join(folder, 'Albums'))).toEqual({
    ...Object.fromEntries(live),
    'Rescued/rescued.jpg': sha256(fixture.rescued),
  });
}

async function expectRestores(cli: Cli) {
  const { 'freed.jpg': freed, 'freed and trashed.jpg': trashed } = fixture.originals;
  const files = { 'freed.jpg': freed, 'freed and trashed.jpg': trashed };
  await cli.text('restore', ...Object.keys(files).map((name) => `${CAMERA}/${name}`));
  expect(hashesIn(join(fixture.phone, CAMERA))).toMatchObject(hashesOf(files));
}

/** A rebuilt database has no users. */
async function newToken(cli: Cli, ...storage: string[]): Promise<string> {
  await cli.text('server', ...storage, 'user', 'add', 'owner');
  await cli.text('server', ...storage, 'member', 'set', 'owner', 'owner');
  return (await cli.json('server', ...storage, 'token', 'add', 'owner', 'laptop')).token;
}

/** A rebuild counts the trash's time afresh, so nothing may expire sooner, and all else is the same. */
function expectRebuilt(rebuilt: Contents, before: Contents) {
  const expected = JSON.parse(JSON.stringify(before), (key, value) =>
    key === 'expires_at' && value !== null ? expect.toSatisfy((time) => time >= value) : value,
  );
  expect(rebuilt).toEqual(expected);
}

function loseDatabase(folder: string) {
  const own = join(folder, '.albumen');
  for (const name of readdirSync(own))
    if (name.endsWith('.db') || name.includes('.db-')) rmSync(join(own, name));
}

/** Spread evenly over the steps, counted from 1. */
function killPoints(steps: string[], count: number) {
  const points = Array.from({ length: count }, (_, index) =>
    Math.ceil(((index + 0.5) * steps.length) / count),
  );
  return [...new Set(points)];
}

test('the release wrote trash, history, a conflict, pins, quarantine and a rescued file', () => {
  const states = Object.values(fixture.contents.photos).map(({ name, versions }) => [
    name,
    versions.map(({ state, pins }) => (pins.length > 0 ? `${state}, pinned` : state)),
  ]);
  expect(Object.fromEntries(states)).toMatchObject({
    'freed.jpg': ['current, pinned'],
    'freed and trashed.jpg': ['trashed, pinned'],
    'edited.jpg': ['trashed', 'current', 'conflict'],
    'gone.jpg': ['trashed'],
    'purged.jpg': ['purged'],
  });
  const { held, leftOut } = fixture.homeState;
  expect(Object.values({ ...held, ...leftOut })).toMatchObject([
    { kind: 'altered-preview' },
    { kind: 'deleted' },
  ]);
  expect(Object.values(hashesIn(join(fixture.home, 'Rescued')))).toEqual([sha256(fixture.rescued)]);
});

test('a home, library and second copy upgrade whole, and the release then refuses them', async () => {
  const { today, library, copy, phone } = fixture;
  const onPhone = hashesIn(phone);
  // Commands that only read come first, and several at once.
  expect(await homeOf(today)).toMatchObject(fixture.homeState);
  expect(await today.json('apply')).toMatchObject({ total: 0, awaitingApproval: [] });
  expect(hashesIn(phone)).toEqual(onPhone);
  expect(filesIn(join(fixture.home, 'Rescued'))).toEqual([]);
  await today.text('server', 'backup', copy);
  expect(await today.json('copies', 'update')).toMatchObject([{ location: copy, complete: true }]);
  for (const folder of [library, copy]) {
    expectWhole(await contentsIn(folder));
    expectBrowsable(folder);
  }

  const old = await testCli({ bin: released, env: { ALBUMEN_LIBRARY: library } });
  expectRefusal(await old.run('photos'), 'newer');

  // The release linked this file to the only original.
  const browsable = join(library, 'Albums/Camera/freed.jpg');
  chmodSync(browsable, 0o644);
  writeFileSync(browsable, 'saved over');
  await expectRestores(today);
});

test('a second copy that the release made can be used as the library', async () => {
  const { copy, home, phone } = fixture;
  rmSync(fixture.library, { recursive: true });
  expectWhole(await contentsIn(copy), { rescued: false });
  await expectRestores(await testCli({ folder: phone, env: { ALBUMEN_HOME: home, ALBUMEN_LIBRARY: copy } }));
});

test('an upgraded library and copy that lose their databases are rebuilt the same', async () => {
  const { today, library, copy } = fixture;
  await today.text('apply');
  await today.text('server', 'backup', copy);
  const before = await contentsIn(library);
  expectWhole(before);
  for (const folder of [library, copy]) {
    loseDatabase(folder);
    const storage = folder === copy ? ['--data', copy] : [];
    expect(await today.json('library', 'rebuild', ...storage)).toMatchObject({
      named: 0,
      unnamed: 0,
      failed: [],
    });
    expectRebuilt(await contentsIn(folder, await newToken(today, ...storage)), before);
  }
  expect(await today.json('apply')).toMatchObject({ total: 0, awaitingApproval: [] });
  expectBrowsable(library);
  await expectRestores(today);
});

test('an upgrade that is killed is finished by the next run', { timeout: TIMEOUT }, async () => {
  const { today, library, phone } = fixture;
  const onPhone = hashesIn(phone);
  const steps = await stepsOf(today, ['apply']);
  const inMigrations = ['index.sqlite', 'library.db'].map((file) => steps.indexOf(`pragma ${file}`) + 1);
  expect(inMigrations).not.toContain(0);
  // Work in the background can shift the last steps from one run to the next.
  for (const step of new Set([...inMigrations, ...killPoints(steps.slice(0, -10), KILLS)])) {
    fixture.reset();
    try {
      expect(await killAt(today, ['apply'], step)).toBe(true);
      expect(await today.json('apply')).toMatchObject({ total: 0, awaitingApproval: [] });
      expect(await today.json('quarantine', 'list')).toMatchObject(Object.values(fixture.homeState.held));
      expectBrowsable(library);
      expect(hashesIn(phone)).toEqual(onPhone);
      expectWhole(await contentsIn(library));
      // What the log holds shows only once the database is gone.
      loseDatabase(library);
      const rebuilt = await today.json('library', 'rebuild');
      expect(rebuilt).toMatchObject({
        photos: Object.keys(fixture.homeState.photos).length + 1,
        named: 0,
        unnamed: 0,
      });
    } catch (cause) {
      throw new Error(`After a kill before step ${step}, ${steps[step - 1]}`, { cause });
    }
  }
});

test("a second copy's upgrade that is killed again and again is finished", { timeout: TIMEOUT }, async () => {
  const { today, copy } = fixture;
  const backup = ['server', 'backup', copy];
  await today.text('apply');
  let kills = 0;
  while (await killAt(today, backup, 1 + kills * Math.ceil(48 / KILLS))) kills++;
  expect(kills).toBeGreaterThan(2);
  expectWhole(await contentsIn(copy));
  expectBrowsable(copy);
});

onPostgres((newSite) => {
  test("the released server's data upgrades whole through kills, and is rebuilt from its bucket", async () => {
    const { env } = await newSite();
    const { token } = fixture;
    const [old, today] = [await testCli({ bin: released, env }), await testCli({ env })];
    await old.text('server', 'restore', fixture.library);
    const post = (type: string, body: string, method = 'POST') => ({
      method,
      headers: { 'content-type': type },
      body,
    });
    const commitOf = (text: string) =>
      post(
        'application/json',
        JSON.stringify({
          operation_id: text,
          destination: {
            kind: 'photo',
            album: 'Sent',
            name: `${text}.jpg`,
            taken_at: '2024-01-01T00:00:00',
            taken_offset: null,
          },
          ...{
            mtime: 1,
            width: null,
            height: null,
            source: 'curl',
            size: text.length,
            blocks: [sha256(text)],
          },
        }),
      );
    const written = await serving(released, env, token, async (ask) => {
      for (const text of ['committed', 'waiting'])
        await ask(`blocks/${sha256(text)}`, post('application/octet-stream', text, 'PUT'));
      const receipt = await (await ask('commits', commitOf('committed'))).json();
      return {
        receipt,
        contents: await contentsOf(ask),
        cursor: (await (await ask('changes')).json()).cursor,
      };
    });
    expect(Object.keys(written.contents.photos)).toHaveLength(
      Object.keys(fixture.contents.photos).length + 1,
    );

    let kills = 0;
    while (await killAt(today, ['server', 'status'], kills + 1)) kills++;
    expect(kills).toBeGreaterThan(2);
    const upgraded = await serving(BIN, env, token, async (ask) => {
      expect(await contentsOf(ask)).toMatchObject(written.contents);
      const since = await (await ask(`changes?cursor=${written.cursor}`)).json();
      expect(since).toMatchObject({ reset: false, photos: [] });
      expect(await (await ask('commits', commitOf('committed'))).json()).toMatchObject(written.receipt);
      await ask('commits', commitOf('waiting'));
      return contentsOf(ask);
    });
    expectRefusal(await old.run('server', 'status'), 'newer');

    const emptied = { ...env, ALBUMEN_DATABASE_URL: (await newSite()).env.ALBUMEN_DATABASE_URL };
    const operator = await testCli({ env: emptied });
    await operator.text('library', 'rebuild');
    expectRebuilt(await serving(BIN, emptied, await newToken(operator), contentsOf), upgraded);
  });
});
