import { buffer } from 'node:stream/consumers';
import { describe, expect, test, vi } from 'vitest';
import { BUILD } from '../../src/common/build.ts';
import { baseAction } from '../../src/main/sync/action.ts';
import { Catalogue } from '../../src/main/sync/catalogue.ts';
import { createEngine } from '../../src/main/sync/create-engine.ts';
import { walkAhead } from '../../src/main/sync/scan/walk.ts';
import { AlbumenError } from '../../src/shared/errors.ts';
import { checkShortcuts, useSlicesOf } from '../simulation/shortcuts.ts';
import { CAMERA, sha256 } from '../support/files.ts';
import { at } from './support/computer.ts';
import { backedUp, picture } from './support/toy.ts';

const NAMES = { originals: 'original.jpg', previews: 'preview.jpg' };
const ANOTHER = sha256('another');

const setting =
  (table: string, change: string) =>
  ({ computer }, name: string) =>
    computer.index.sqlite.prepare(`update ${table} set ${change} where path = ?`).run(at(name));

const running =
  (statements: string) =>
  ({ computer }) =>
    computer.index.sqlite.exec(statements);

const inLibrary = (change) => async (world, name: string) => {
  const photo = await world.computer.photo(name);
  await change(world.computer.library, photo, world);
};

const EITHER = {
  'its file is touched': ({ phone }, name: string) => phone.put(name, phone.bytes(name)),
  'its hash is not trusted': setting('hashes', 'trusted = 0'),
  'its hash is of other bytes': setting('hashes', `sha256 = '${ANOTHER}'`),
  'its hash has a comparison': setting('hashes', `comparison = '{"degraded":false,"against":"${ANOTHER}"}'`),
  'it was confirmed as missing': setting('assets', 'missing_confirmed = 1'),
  'its asset is in another state': setting('assets', `state = 'orphaned'`),
  'its asset has another count of restores': setting('assets', 'restores = 1'),
  'its asset names the version of another photo': setting(
    'assets',
    `version_id = (select version_id from assets where path = '${at('bystander.jpg')}')`,
  ),
  'an upload of it is unconfirmed': ({ computer: { index, library }, phone }, name: string) => {
    const upload = baseAction('upload', at(name), 1, { code: 'new' });
    index.jobs.setSent(index.jobs.add({ id: 'run', phoneId: phone.info.id }, 'job', upload), ANOTHER);
    library.receipt = () => Promise.reject(new AlbumenError('transient', 'No reply.', 'Try again.'));
  },
  'a job is added for it': ({ computer: { index }, phone }, name: string) =>
    index.jobs.add(
      { id: 'run', phoneId: phone.info.id },
      'job',
      baseAction('link', at(name), 1, { code: 'new' }),
    ),
  'a duplicate of it appears': ({ phone }, name: string) => phone.put('twin.jpg', phone.bytes(name)),
  'a keep rule changes': ({ computer }) => computer.link({ keepDays: 5 }),
  'a setting changes': ({ computer }) => {
    computer.settings.previewEdge++;
  },
  'another build judged it': running(
    `update unchanged_inputs set inputs = replace(inputs, '${BUILD}', 'other')`,
  ),
  'a migration has dropped a trigger': running('drop trigger "unchanged: update assets"'),
  'a table that no trigger knows is written to': async (world) => {
    running('create table later (value)')(world);
    await world.computer.plan();
    running('insert into later values (1)')(world);
  },
  'its photo is trashed': inLibrary((library, { id, versionId }) => library.trash(id, versionId, 'deleted')),
  'its photo is damaged': inLibrary(async (library, { versionId }, { store }) => {
    store.damage(versionId, 'altered');
    await expect(buffer(library.read(versionId))).rejects.toMatchObject({ code: 'damaged' });
  }),
};

const DISTURBANCES = {
  originals: {
    ...EITHER,
    'it is marked': setting('hashes', `marking = '"garbled"'`),
    'its asset names a preview': setting('assets', `preview_sha256 = '${ANOTHER}'`),
    'its album frees space': ({ computer }) => computer.link({ mode: 'move' }),
    'a preview is pinned at its path': inLibrary((library, { versionId, name }, { phone }) => {
      const pin = { phoneId: phone.info.id, path: at(name), previewSha256: ANOTHER, previewSize: 1 };
      return library.pin(versionId, pin, { live: true });
    }),
  },
  previews: {
    ...EITHER,
    'its seal is broken': setting('hashes', `marking = json_set(marking, '$.sealed', json('false'))`),
    'its stamp names other content': setting(
      'hashes',
      `marking = json_set(marking, '$.stamp.hash', '${ANOTHER}')`,
    ),
    'its asset names another preview': setting('assets', `preview_sha256 = '${ANOTHER}'`),
    'its pin is lost': inLibrary((library, { versions: [{ id, pins }] }) => library.unpin(id, pins[0])),
  },
};

describe.each(Object.keys(NAMES))('among %s, an unchanged file is classified again', (kind) => {
  test.each(Object.entries(DISTURBANCES[kind]))('when %s', async (_, disturb) => {
    const world = await backedUp({ [NAMES[kind]]: picture(1), 'bystander.jpg': picture(2) });
    const { computer, phone } = world;
    if (kind === 'previews') await computer.offload(NAMES.previews);
    await computer.plan();
    // A file that waits is never unchanged, which leaves only the one under test to count.
    phone.put('bystander.jpg', picture(2));
    phone.unreadable.add(at('bystander.jpg'));
    const passedOver = checkShortcuts();
    await computer.plan();
    expect(passedOver[kind]).toBe(1);

    await disturb(world, NAMES[kind]);
    await computer.plan();
    expect(passedOver[kind]).toBe(1);
  });
});

describe.each(Object.keys(NAMES))('among %s, slices change no plan', (kind) => {
  test.each(Object.entries(DISTURBANCES[kind]))('when %s', async (_, disturb) => {
    const world = await backedUp({ [NAMES[kind]]: picture(1), 'bystander.jpg': picture(2) });
    const { computer } = world;
    if (kind === 'previews') await computer.offload(NAMES.previews);
    await disturb(world, NAMES[kind]);
    running('delete from unchanged_inputs')(world);
    useSlicesOf(1);
    checkShortcuts();
    await computer.plan();
    await computer.plan();
  });
});

/** Two originals and a preview, which a plan has found settled. */
async function settled(options = {}) {
  const world = await backedUp({ 'a.jpg': picture(1), 'b.jpg': picture(2), 'c.jpg': picture(3) });
  await world.computer.link(options);
  await world.computer.offload('c.jpg');
  await world.computer.plan();
  return world;
}

test.each(['backup', 'mirror'])(
  'in %s mode, a new file and its backup cost no look at the others',
  async (mode) => {
    const { computer, phone } = await settled({ mode });
    computer.restart();
    phone.put('new.jpg', picture(4));
    const readAll = vi.spyOn(Catalogue.prototype, 'readAll');
    const assetsOf = vi.spyOn(computer.index.assets, 'of');
    const plan = await computer.plan();
    expect(plan.entries.map(({ state }) => state)).toEqual(['uploaded', 'uploaded', 'preview', 'local']);
    expect([readAll.mock.calls, assetsOf.mock.calls]).toEqual([[], []]);

    await computer.apply(plan);
    const passedOver = checkShortcuts();
    await computer.plan();
    expect(passedOver).toEqual({ originals: 2, previews: 1 });
  },
);

test.each(['backup', 'mirror'])(
  'in %s mode, an empty cache is filled with no look at all the records',
  async (mode) => {
    const { computer } = await settled({ mode });
    computer.settings.previewEdge++;
    computer.restart();
    useSlicesOf(2);
    const readAll = vi.spyOn(Catalogue.prototype, 'readAll');
    const [assetsOf, hashesOf] = [
      vi.spyOn(computer.index.assets, 'of'),
      vi.spyOn(computer.index.hashes, 'of'),
    ];
    const plan = await computer.plan();
    expect(plan.entries.map(({ state }) => state)).toEqual(['uploaded', 'uploaded', 'preview']);
    expect([readAll, assetsOf, hashesOf].flatMap(({ mock }) => mock.calls)).toEqual([]);
  },
);

test.each([
  ['recorded', ({ computer }) => computer.sync(), 3],
  ['only hashed', ({ computer }) => computer.plan(), 1],
  [
    'recorded and gone',
    async ({ computer, phone }) => {
      await computer.sync();
      phone.delete(at('z.jpg'));
    },
    1,
  ],
  [
    'recorded and no longer trusted',
    async (world) => {
      await world.computer.sync();
      setting('hashes', 'trusted = 0')(world, 'z.jpg');
    },
    1,
  ],
])('a file settles only with its duplicate in another slice, which is %s', async (_, prepare, originals) => {
  const world = await settled();
  world.phone.put('z.jpg', world.phone.bytes('a.jpg'));
  await prepare(world);
  world.computer.settings.previewEdge++;
  useSlicesOf(1);
  const passedOver = checkShortcuts();
  await world.computer.plan();
  expect(passedOver).toEqual({ originals, previews: 1 });
});

test.each([
  [{ theme: 'dark', notifications: false, guideSeen: true, keepDays: 7 }, 2],
  [{ freeScreenshots: true }, 0],
  [{ addedLater: true }, 0],
])('after the settings %o, %i originals are passed over', async (changes, originals) => {
  const { computer } = await settled();
  Object.assign(computer.settings, changes);
  const passedOver = checkShortcuts();
  await computer.plan();
  expect(passedOver.originals).toBe(originals);
});

test('emptying the cache of one phone leaves that of another', async () => {
  const world = await settled();
  const { computer, phone } = world;
  running(`
    insert into unchanged_inputs values ('other', 'inputs');
    insert into unchanged_files
    select 'other', path, size, mtime, ctime, sha256, identity, photo_id, version_id from unchanged_files`)(
    world,
  );
  const { unchanged } = computer.index;
  unchanged.open(phone.info.id, 'other inputs');
  expect([unchanged.count(phone.info.id), unchanged.count('other')]).toEqual([0, 3]);
});

test('an offload passes over previews, and a restore over originals', async () => {
  const { computer } = await settled();
  const passedOver = checkShortcuts();
  await computer.plan({ goal: 'offload', paths: [CAMERA] });
  expect(passedOver).toEqual({ originals: 0, previews: 1 });
  await computer.plan({ goal: 'restore', paths: [CAMERA] });
  expect(passedOver).toEqual({ originals: 2, previews: 1 });
});

test('the second look that a run takes passes over them too', async () => {
  const { computer, phone } = await settled();
  phone.put('twin.jpg', phone.bytes('a.jpg'));
  const plan = await computer.plan();
  const passedOver = checkShortcuts();
  await computer.apply(plan);
  expect(passedOver).toEqual({ originals: 1, previews: 1 });
});

test('a photo that is trashed during the scan is not passed over', async () => {
  const { computer, phone } = await settled({ mode: 'move', keepDays: 30_000 });
  const { id, versionId } = await computer.photo('c.jpg');
  vi.spyOn(phone, 'favourites').mockImplementationOnce(async () => {
    await computer.library.trash(id, versionId, 'deleted');
    return new Set();
  });
  expect((await computer.plan()).actions.map(({ kind }) => kind)).toEqual(['markOrphaned']);
});

test('a verdict is not kept if its asset was written to during the scan', async () => {
  const world = await settled({ mode: 'move', keepDays: 30_000 });
  const { computer, phone } = world;
  setting('assets', 'size = size')(world, 'c.jpg');
  vi.spyOn(phone, 'favourites').mockImplementationOnce(async () => {
    setting('assets', `state = 'orphaned'`)(world, 'c.jpg');
    return new Set();
  });
  expect((await computer.plan()).actions).toEqual([]);
  expect((await computer.plan()).actions.map(({ kind }) => kind)).toEqual(['markPreview']);
});

test('nor if anything else that the planner was given has changed meanwhile', async () => {
  const world = await settled({ mode: 'move', keepDays: 30_000 });
  const { computer, phone } = world;
  setting('assets', 'size = size')(world, 'c.jpg');
  vi.spyOn(phone, 'favourites').mockImplementationOnce(async () => {
    running(
      `insert into deletions (phone_id, identity) select phone_id, identity from assets where state = 'preview'`,
    )(world);
    return new Set();
  });
  const passedOver = checkShortcuts();
  for (const previews of [0, 0, 1]) {
    await computer.plan();
    expect(passedOver.previews).toBe(previews);
  }
});

test('a process that follows the library without saving it sees what has changed there', async () => {
  const { computer, phone, clock } = await settled();
  const { index, library, settings, copyList, phoneTests } = computer;
  const { id, versionId } = await computer.photo('c.jpg');
  await library.trash(id, versionId, 'deleted');
  const parts = { index, library, media: computer.engine.media, sources: clock, settings: () => settings };
  const reader = createEngine({ ...parts, copyList, phoneTests }, { ...index.libraries, follow: () => {} });
  const { actions } = await reader.plan(phone, { goal: 'sync' });
  expect(actions.map(({ kind }) => kind)).toEqual(['markOrphaned']);
});

describe('a listing that began before its plan', () => {
  async function listedAhead() {
    const world = await settled();
    const { computer, phone } = world;
    const listings = vi.spyOn(phone, 'listAll');
    const headStart = walkAhead(computer.index, phone);
    await vi.waitUntil(() => listings.mock.settledResults.length > 0, { interval: 1 });
    const kinds = async () =>
      (await computer.engine.plan(phone, { goal: 'sync' }, headStart)).actions.map(({ kind }) => kind);
    return { ...world, listings, kinds };
  }

  test('serves that plan, and no other', async () => {
    const { listings, kinds } = await listedAhead();
    expect(await kinds()).toEqual([]);
    expect(listings).toHaveBeenCalledTimes(1);
    await kinds();
    expect(listings).toHaveBeenCalledTimes(2);
  });

  test('is made again if another computer has swapped a file meanwhile', async () => {
    const { newComputer, kinds } = await listedAhead();
    const other = await newComputer();
    await other.sync();
    await other.offload('a.jpg');
    expect(await kinds()).toEqual(['markPreview']);
  });
});
