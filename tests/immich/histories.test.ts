import { expect, test } from 'vitest';
import { seededRandom } from '../../scripts/samples/random.ts';
import { picture } from '../engine/support/toy.ts';
import { MTIME } from '../library/steps.ts';
import { CAMERA } from '../support/files.ts';
import type { Fault } from '../support/immich/server.ts';
import { refusal } from '../support/immich/shapes.ts';
import { decode, FULL_DETAIL, toyEdit } from '../support/toy-media.ts';
import { FREE, immichWorld, RESTORE } from './world.ts';

const SEEDS = Number(process.env.IMMICH_SEEDS ?? 6);
const EVENTS = 30;
const BEST = 'Pictures/Best';

test.for([...Array(SEEDS).keys()])('random history %i loses no original, and settles', async (seed) => {
  const { between, pick } = seededRandom(seed);
  // Requests race, so their faults draw on numbers of their own.
  const luck = seededRandom(`faults ${seed}`);
  const home = await immichWorld(seed % 2 ? 2 : 3, 3);
  const { immich, store, phone } = home;
  let computer: Awaited<ReturnType<typeof home.newComputer>> = home;
  let count = 10;
  phone.write(`${BEST}/4.jpg`, picture(4), MTIME);
  await computer.link(BEST, { mode: 'mirror' });

  const isOriginal = (bytes: Uint8Array) => decode(bytes)?.detail === FULL_DETAIL;
  const originals = () => phone.files().filter(({ bytes }) => isOriginal(bytes));
  const withAny = <T>(items: T[], act: (item: T) => unknown) => items.length > 0 && act(pick(items));
  const newPath = () => `${pick([CAMERA, BEST])}/${++count}.jpg`;
  const flaky: Fault = ({ route, body }) => {
    if (route === 'POST /assets' && luck.between(0, 1) < 0.15)
      body.assetData.bytes = body.assetData.bytes.subarray(0, 9);
    if (luck.between(0, 1) > 0.06) return undefined;
    return luck.pick([
      'lose the request',
      'lose the reply',
      refusal(503, 'Busy'),
      refusal(403, 'Missing required permission'),
    ] as const);
  };

  /** A window goes on asking while a run is under way. */
  async function run(request?: typeof FREE) {
    const before = originals();
    const asking = () => computer.engine.photos().catch(expectExplained);
    await Promise.all([computer.apply(request).catch(expectExplained), asking().then(asking).then(asking)]);
    for (const { path, bytes } of before.filter(({ path, sha256 }) => phone.file(path)?.sha256 !== sha256)) {
      expect(store.holding(bytes), path).toMatchObject({ bytes: Buffer.from(bytes), trashedAt: null });
    }
  }

  const events = [
    () => phone.write(newPath(), picture(count), MTIME),
    () => withAny(originals(), ({ path, bytes }) => phone.write(path, toyEdit(bytes, pick([0, 1, 2])))),
    () => withAny(originals(), ({ bytes }) => phone.write(newPath(), bytes, MTIME)),
    () => withAny(phone.files(), ({ path }) => phone.rename(path, newPath())),
    () => withAny(phone.files(), ({ path }) => phone.delete(path)),
    () => withAny(phone.files(), ({ bytes }) => store.holding(bytes) ?? store.add('app.jpg', bytes)),
    () =>
      withAny(store.own(), (asset) =>
        store.update(asset, { trashedAt: asset.trashedAt ? null : store.now() }),
      ),
    () => withAny(store.own(), (asset) => store.addAlbum(pick(['Wedding', 'Best']), [asset])),
    () => withAny([...store.albums.keys()], (id) => store.albums.delete(id)),
    () => store.emptyTrash(),
    async () => {
      computer = await (between(0, 1) < 0.5 ? computer.restart() : home.newComputer());
      await computer.link(BEST, { mode: 'mirror' });
    },
    ...[undefined, undefined, undefined, undefined, FREE, RESTORE].map((request) => async () => {
      immich.fault = pick([flaky, undefined]);
      await run(request);
      immich.fault = undefined;
    }),
  ];
  for (let step = 0; step < EVENTS; step++) await pick(events)();

  for (const _ of [1, 2]) {
    const { state, jobs } = await computer.apply();
    expect([state, Object.values(jobs).filter(({ outcome }) => outcome === 'failed')]).toEqual([
      'finished',
      [],
    ]);
  }
  const { actions, entries } = await computer.plan();
  expect(actions).toEqual([]);
  for (const { file } of entries.filter(({ state }) => state === 'uploaded')) {
    expect(store.holding(phone.file(file.path).bytes), file.path).toMatchObject({ trashedAt: null });
  }
  expect(immich.callsTo('DELETE /assets').filter(({ body }) => 'force' in body)).toEqual([]);
});

function expectExplained(error: Error) {
  if (error.name !== 'AlbumenError') throw error;
}
