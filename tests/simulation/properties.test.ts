import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newAsset } from '../../src/main/sync/asset.ts';
import { isLong } from '../support/extent.ts';
import { toyEdit, toyPhoto, toyPreview, withoutStamp } from '../support/toy-media.ts';
import { checkEnding } from './ending.ts';
import { useApp } from './events/sync.ts';
import { generateHistory } from './history.ts';
import { checkShortcuts, useSlicesOf } from './shortcuts.ts';
import { simulate } from './simulate.ts';
import { chooseByName, FOLDERS, World } from './world.ts';

// Unlike a history, these three states need not have come from any sync: the index may say anything.

const PICTURES = 4;
const PATHS = FOLDERS.flatMap((folder) =>
  ['a.jpg', 'b.jpg', 'v.mp4', 'v.mp4.jpg'].map((name) => `${folder}/${name}`),
);
const picture = fc.nat(PICTURES - 1);
const path = fc.constantFrom(...PATHS);
const atPaths = (fields) =>
  fc.uniqueArray(fc.record({ path, picture, ...fields }), { selector: (each) => each.path, maxLength: 8 });
const mode = fc.constantFrom('backup', 'move', 'mirror');

const anyState = fc.record({
  phone: atPaths({
    form: fc.constantFrom('original', 'original', 'edit', 'preview', 'editedPreview', 'stripped'),
  }),
  index: atPaths({
    state: fc.constantFrom('local', 'uploaded', 'uploaded', 'preview', 'orphaned'),
    kept: fc.boolean(),
  }),
  library: fc.array(
    fc.record({
      path,
      fate: fc.constantFrom('live', 'live', 'live', 'trashed', 'purged', 'damaged', 'absent'),
      pinnedAt: fc.option(path, { freq: 2 }),
    }),
    { minLength: PICTURES, maxLength: PICTURES },
  ),
  modes: fc.tuple(mode, mode),
  order: fc.nat(1_000_000),
});

async function worldIn(state) {
  const world = new World();
  const { facts } = world.oracle;
  const library = world.library.open();
  const photos = [];
  for (const [number, { path, fate, pinnedAt }] of state.library.entries()) {
    const original = toyPhoto(number);
    const [album, name, hash] = [
      posix.basename(posix.dirname(path)),
      posix.basename(path),
      facts.add(original),
    ];
    const stamp = {
      library: library.id,
      album,
      photo: '',
      hash,
      name,
      mtime: 1,
      phone: 'A',
      mode: 'move',
      asset: path,
      origin: 'phone',
    };
    const preview = toyPreview(original, stamp);
    facts.addPreview(preview, hash);
    const previewSha256 = facts.add(preview);
    const forms = {
      original,
      edit: toyEdit(original, 1),
      preview,
      editedPreview: toyEdit(preview, 1),
      stripped: withoutStamp(preview),
    };
    photos.push({ forms, hash, previewSha256 });
    if (fate === 'absent') continue;

    const staged = await library.stage(Readable.from([original]), original.length);
    const destination = {
      kind: 'photo',
      album,
      name,
      takenAt: '2020-01-01T00:00:00',
      takenOffset: null,
    };
    const commit = {
      operationId: `set-up-${number}`,
      destination,
      mtime: 1,
      width: 1,
      height: 1,
      source: 'A',
    };
    const { photo, versionId } = await staged.commit(commit);
    await staged.release();
    const pin = { phoneId: 'A', path: pinnedAt, previewSha256, previewSize: preview.length };
    if (pinnedAt) await library.pin(versionId, pin, { live: true });
    if (fate === 'trashed' || fate === 'purged') await library.trash(photo.id, versionId, 'deleted');
    if (fate === 'purged') await library.purge([versionId]);
    if (fate !== 'damaged') continue;
    world.library.damage(versionId, 'altered');
    world.oracle.spoil(versionId, hash);
  }
  for (const { path, picture, form } of state.phone) {
    facts.add(photos[picture].forms[form]);
    world.phones[0].write(path, photos[picture].forms[form]);
  }
  for (const { path, picture, state: role, kept } of state.index) {
    const { hash, forms, previewSha256 } = photos[picture];
    const isPreview = role === 'preview' || role === 'orphaned';
    const asset = newAsset('A', path, hash, (isPreview ? forms.preview : forms.original).length);
    world.computers[0].index.assets.put({
      ...asset,
      state: role,
      kept,
      previewSha256: isPreview ? previewSha256 : null,
    });
  }
  world.modes[0] = state.modes;
  world.computers[0].linkAlbums();
  world.oracle.library.accept();
  world.oracle.phones[0].accept();
  world.now += 60_000;
  return world;
}

/** The runner keeps phases apart, so any order of a plan's actions is an allowed one. */
const inOrder = (order) => (plan) => {
  const actions = [];
  for (let left = plan.actions; left.length > 0; left = left.filter((each) => each !== actions.at(-1))) {
    actions.push(chooseByName(left, order, ({ id }) => id));
  }
  return { ...plan, actions };
};

/** States that once took a third round. */
const FOUND = JSON.parse(readFileSync(join(import.meta.dirname, 'unsettled-states.json'), 'utf8')).map(
  (state) => [state],
);

const RUNS = Number(process.env.PROPERTY_RUNS ?? (isLong ? 300 : 100));

async function withShortcutsChecked(work) {
  const passedOver = checkShortcuts();
  const sliced = useSlicesOf(2);
  await work();
  expect(sliced.fillings).toBeGreaterThan(0);
  expect(passedOver.originals).toBeGreaterThan(0);
  expect(passedOver.previews).toBeGreaterThan(0);
}

const holds = (check) =>
  withShortcutsChecked(() =>
    fc.assert(fc.asyncProperty(anyState, check), { seed: 1, numRuns: RUNS, examples: FOUND }),
  );

test('in any history, passing over unchanged files changes no plan', () =>
  withShortcutsChecked(async () => {
    for (let seed = 1; seed <= RUNS / 3; seed++) {
      expect(await simulate(generateHistory(seed)), `seed ${seed}`).toBeUndefined();
    }
  }));

test('from any state, actions in any order settle within two rounds', () =>
  holds(async (state) => {
    const world = await worldIn(state);
    await checkEnding(world, [0], inOrder(state.order));
    expect(world.oracle.facts.violations).toEqual([]);
  }));

test('from any state, approving all that is planned removes no last copy of an original', () =>
  holds(async (state) => {
    const world = await worldIn(state);
    const { facts, library, phones } = world.oracle;
    const copies = () =>
      new Set([
        ...phones[0].files.values(),
        ...library
          .versions()
          .filter((version) => library.isWhole(version))
          .map(({ sha256 }) => sha256),
      ]);
    const before = copies().difference(new Set(facts.previews.keys()));
    for (const type of ['sync', 'freeUp', 'sync', 'restore']) {
      const event = {
        type,
        phone: 0,
        computer: 0,
        pick: state.order,
        wait: 0,
        answer: 'approve',
        confirmsMissing: true,
      };
      await useApp(world, event, () => {}, inOrder(state.order));
      expect([...before.difference(copies())].map((digest) => facts.name(digest))).toEqual([]);
    }
    expect(facts.violations).toEqual([]);
  }));
