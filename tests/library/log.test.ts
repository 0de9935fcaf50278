import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rebuildFolder } from '../../src/main/library/local/rebuild.ts';
import type { Library } from '../../src/main/sync/library.ts';
import { hasCode } from '../../src/shared/errors.ts';
import { DAY } from '../../src/store/core/clock.ts';
import { filesIn } from '../support/files.ts';
import { MemoryLibrary } from '../support/memory-library.ts';
import { scratch } from '../support/scratch.ts';
import { openAt } from './disk.ts';
import {
  add,
  asPhoto,
  Clock,
  commitOf,
  edit,
  follow,
  heal,
  latest,
  outcomeOf,
  PIN,
  passTime,
  send,
  stageBytes,
  textOf,
} from './steps.ts';

const STEPS = {
  add: (library, _photo, _version, n) => add(library, `photo ${n}`, `${n}.jpg`),
  edit: (library, photo, version, n) => edit(library, { ...photo, versionId: version.id }, `edit ${n}`),
  move: (library, photo, _version, n) =>
    library.move(photo.id, photo, { album: 'Trip\n"', name: `${n}.jpg` }),
  pin: (library, _photo, { id }) => library.pin(id, PIN, { live: false }),
  unpin: (library, _photo, { id }) => library.unpin(id, PIN),
  trash: (library, photo) => library.trash(photo.id, photo.versionId, 'deleted'),
  retire: (library, _photo, { id }) => library.retire(id, 'replaced'),
  promote: (library, photo, { id }) => library.promote(id, photo.versionId),
  separate: (library, _photo, { id }) => library.separate(id),
  purge: (library, _photo, { id }) => library.purge([id]),
  heal: async (library, _photo, { id }) => heal(library, id, await textOf(library, id)),
  retain: (library, _photo, _version, n) => library.setRetention(1000 + n),
};

const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(STEPS), 'edit'), fc.nat(999)), {
  maxLength: 25,
  size: 'max',
});

async function take(library: Library, some: [string, number][]) {
  for (const [name, n] of some) {
    const { photos } = await follow(library);
    const photo = photos[n % photos.length];
    const step = photo ? STEPS[name] : STEPS.add;
    await step(library, photo, photo?.versions[(n >> 3) % photo.versions.length], n).catch((error) => {
      if (!hasCode(error, 'stale', 'damaged')) throw error;
    });
  }
}

/** All that a client can learn of a library. */
async function stateOf(library: Library) {
  const photos = (await follow(library)).photos.toSorted((a, b) => a.id.localeCompare(b.id));
  const stored = photos.flatMap(({ versions }) => versions).filter(({ state }) => state !== 'purged');
  const bytes = await Promise.all(stored.map(({ id }) => textOf(library, id)));
  return { photos, bytes, retention: await library.retention() };
}

describe('a database that is behind its log', () => {
  test('ends as it was, whether it is older or empty, and under a running process or a new one', async () => {
    const property = fc.asyncProperty(
      steps,
      steps,
      fc.boolean(),
      fc.boolean(),
      async (early, late, isLost, isNew) => {
        const clock = new Clock();
        const memory = new MemoryLibrary(clock);
        await take(memory.open(), early);
        const older = memory.snapshot();
        await take(memory.open(), late);
        const before = await stateOf(memory.open());

        // The second time, the log also holds what the first catching up added.
        for (const _ of [1, 2]) {
          memory.replaceDatabase(isLost ? undefined : older);
          const library = isNew ? memory.openInNewProcess() : memory.open();
          expect(await stateOf(library)).toEqual(before);
          await passTime(clock, library, 2 * DAY);
          expect(await stateOf(library)).toEqual(before);
        }
      },
    );
    await fc.assert(property, { seed: 15, numRuns: 150 });
  });

  test('and has changed meanwhile keeps every version and pin of both histories', async () => {
    const property = fc.asyncProperty(steps, steps, steps, async (early, lost, meanwhile) => {
      const memory = new MemoryLibrary(new Clock());
      const keeping = (some) => some.filter(([name]) => !['purge', 'heal', 'unpin'].includes(name));
      await take(memory.open(), early);
      const older = memory.snapshot();
      await take(memory.open(), keeping(lost));
      const [one, { log, objects }] = [await stateOf(memory.open()), memory.snapshot()];
      memory.rollBack({ ...older, objects });
      await take(memory.openInNewProcess(), keeping(meanwhile));
      const [other, diverged] = [await stateOf(memory.openInNewProcess()), memory.snapshot()];
      diverged.tables.columns.set('logged', older.tables.columns.get('logged'));
      memory.rollBack({ ...diverged, log: [...log, ...diverged.log] });

      const merged = await stateOf(memory.openInNewProcess());
      const versionsOf = (...states) =>
        states.flatMap(({ photos }) => photos.flatMap(({ versions }) => versions));
      const ids = (versions) => new Set(versions.map(({ id }) => id));
      const pinned = (versions) => ids(versions.filter(({ pins }) => pins.length > 0));
      expect(ids(versionsOf(merged))).toEqual(ids(versionsOf(one, other)));
      expect(versionsOf(merged)).toHaveLength(ids(versionsOf(merged)).size);
      expect(pinned(versionsOf(merged))).toEqual(pinned(versionsOf(one, other)));
      for (const { versions, versionId } of merged.photos) {
        expect(versions.filter(({ id, state }) => state === 'current' && id !== versionId)).toEqual([]);
      }
    });
    await fc.assert(property, { seed: 15, numRuns: 150 });
  });

  test('voids the cursors that it had given out, and keeps the receipts', async () => {
    const memory = new MemoryLibrary();
    const older = memory.snapshot();
    const commit = commitOf(asPhoto());
    const receipt = await send(memory.open(), 'one', commit);
    const { cursor } = await follow(memory.open());
    memory.replaceDatabase(older);
    expect(await memory.open().changes(cursor)).toMatchObject({ reset: true, photos: [receipt.photo] });
    expect(await memory.open().receipt(commit.operationId)).toEqual(receipt);
  });

  test.for([
    ['its log', () => {}],
    ['no log', (memory: MemoryLibrary) => memory.loseLog()],
  ] as const)('with %s, keeps an original that it has only as staged', async ([, harm]) => {
    const clock = new Clock();
    const memory = new MemoryLibrary(clock);
    const staged = await stageBytes(memory.open(), 'one');
    const older = memory.snapshot();
    await staged.commit(commitOf(asPhoto()));
    memory.replaceDatabase(older);
    harm(memory);
    await passTime(clock, memory.openInNewProcess(), 3 * DAY);
    expect(memory.storedBytes().map(String)).toEqual(['one']);
  });

  test('does not expire what has since come back from the trash', async () => {
    const clock = new Clock();
    const memory = new MemoryLibrary(clock);
    const library = memory.open();
    const photo = await add(library, 'one');
    await library.setRetention(1);
    await library.trash(photo.id, photo.versionId, 'deleted');
    const older = memory.snapshot();
    await library.promote(photo.versionId, photo.versionId);
    memory.replaceDatabase(older);
    await passTime(clock, library, 5 * DAY);
    expect(await textOf(library, photo.versionId)).toBe('one');
  });
});

describe('a log that is behind its database', () => {
  test('fails the write that it could not take, and every later one until it has', async () => {
    const memory = new MemoryLibrary();
    const library = memory.open();
    const photo = await add(library, 'one');
    const pin = () => outcomeOf(library.pin(photo.versionId, PIN, { live: true }));
    memory.limitLog(0);
    expect([await pin(), await pin()]).toEqual(['library-full', 'library-full']);
    expect(await textOf(memory.openInNewProcess(), photo.versionId)).toBe('one');
    memory.limitLog(Infinity);
    expect(await pin()).toBe('succeeded');
    memory.replaceDatabase();
    expect((await latest(library, photo)).versions[0].pins).toEqual([PIN]);
  });

  test('is given what a process that died had not logged', async () => {
    const memory = new MemoryLibrary();
    const photo = await add(memory.open(), 'one');
    memory.limitLog(0);
    await outcomeOf(memory.open().pin(photo.versionId, PIN, { live: true }));
    memory.limitLog(Infinity);
    const before = await stateOf(memory.openInNewProcess());
    memory.replaceDatabase();
    expect(await stateOf(memory.openInNewProcess())).toEqual(before);
  });
});

describe('on disk', () => {
  async function closedLibrary() {
    const folder = scratch();
    const library = await openAt(folder);
    const history = fc.sample(fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.nat(999)), {
      seed: 15,
      numRuns: 80,
    });
    await take(library, history);
    const before = await stateOf(library);
    await library.close();
    const inside = (name: string) => join(folder, '.albumen', name);
    return { folder, id: library.id, before, inside, logs: () => filesIn(inside('log')) };
  }

  type Closed = Awaited<ReturnType<typeof closedLibrary>>;
  const alter = (path: string, change: (bytes: Buffer) => Uint8Array) =>
    writeFileSync(path, change(readFileSync(path)));

  test.for<[string, (library: Closed) => void]>([
    ['lost', ({ inside }) => rmSync(inside('library.db'))],
    ['zeroed', ({ inside }) => alter(inside('library.db'), (bytes) => bytes.fill(0))],
    [
      'cut short',
      ({ inside }) => alter(inside('library.db'), (bytes) => bytes.subarray(0, bytes.length / 2)),
    ],
    [
      'zeroed in one page',
      ({ inside }) => alter(inside('library.db'), (bytes) => bytes.fill(0, 8192, 12_288)),
    ],
    [
      'lost with its marker',
      ({ inside }) => {
        rmSync(inside('library.db'));
        writeFileSync(inside('library.json'), '{"form');
      },
    ],
    [
      'lost, and whose log ends in a torn line,',
      ({ inside, logs }) => {
        rmSync(inside('library.db'));
        for (const log of logs()) appendFileSync(log, '9999 1 {"photos":[\0\0\0');
      },
    ],
  ])('a database that is %s is rebuilt', async ([, harm]) => {
    const closed = await closedLibrary();
    harm(closed);
    expect(await rebuildFolder(closed.folder, null)).toMatchObject({ replaced: true, named: 0, unnamed: 0 });
    expect(await stateOf(await openAt(closed.folder, { expectedId: closed.id }))).toEqual(closed.before);
  });

  test.for<[string, (library: Closed) => void]>([
    ['lost', ({ inside }) => rmSync(inside('log'), { recursive: true })],
    [
      'altered',
      ({ logs }) => alter(logs()[0], (bytes) => Buffer.from(String(bytes).replaceAll('Camera', 'Kamera'))),
    ],
  ])('a log that is %s is made whole by a check of the library', async ([, harm]) => {
    const closed = await closedLibrary();
    await (await openAt(closed.folder)).close();
    harm(closed);
    const library = await openAt(closed.folder);
    await library.verify();
    await library.close();
    rmSync(closed.inside('library.db'));
    await rebuildFolder(closed.folder, closed.id);
    expect(await stateOf(await openAt(closed.folder))).toEqual(closed.before);
  });

  test('a new log begins in the file that its first changes go to', async () => {
    expect((await closedLibrary()).logs()).toHaveLength(1);
  });

  test('an older library copied over a newer one loses nothing', async () => {
    const { folder } = await closedLibrary();
    const older = scratch();
    cpSync(join(folder, '.albumen'), older, { recursive: true });
    const library = await openAt(folder);
    await add(library, 'later');
    const before = await stateOf(library);
    await library.close();
    cpSync(older, join(folder, '.albumen'), { recursive: true });
    expect(await stateOf(await openAt(folder))).toEqual(before);
  });
});
