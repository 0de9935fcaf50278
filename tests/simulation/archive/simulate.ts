import { deepStrictEqual, ok } from 'node:assert';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { seededRandom } from '../../../scripts/samples/random.ts';
import { AlbumenError } from '../../../src/shared/errors.ts';
import { Computer, offloading, restoring } from '../../engine/support/computer.ts';
import { Clock } from '../../library/steps.ts';
import { CAMERA, hashesIn, LONG_AGO, sha256 } from '../../support/files.ts';
import { MemoryCopy } from '../../support/memory-copy.ts';
import { MemoryLibrary } from '../../support/memory-library.ts';
import { MemoryPhone } from '../../support/memory-phone.ts';
import { withArchives } from '../../support/toy-archives.ts';
import { toyMedia, toyPhoto } from '../../support/toy-media.ts';
import { OWNER_EVENTS, Owner } from './owner.ts';

const APP_EVENTS = {
  scan: 8,
  verify: 1,
  sync: 6,
  free: 6,
  restore: 2,
  status: 3,
  copyToPhone: 4,
  updateCopy: 2,
  recover: 1,
  forget: 1.5,
  removeAndAdd: 0.7,
  loseInventory: 0.7,
  trashAndPurge: 0.7,
};

const EVENTS = 30;

/**
 * Plays one seeded history on the real engine, core and archives. The owner acts between events, and at any look
 * at the archive or step on the phone within one. Rejects at the first violation.
 */
export async function simulateArchive(seed: number, tally = new Map<string, number>()) {
  const scratch = mkdtempSync(join(tmpdir(), 'albumen-archive-'));
  const random = seededRandom(`archive ${seed}`);
  const below = (limit: number) => Math.floor(random.between(0, limit));
  const { weighted } = random;
  const count = (what: string) => tally.set(what, (tally.get(what) ?? 0) + 1);

  const clock = new Clock();
  const store = new MemoryLibrary(clock);
  const pictures = Array.from({ length: 8 }, (_, at) => toyPhoto(at, 2000));
  const owner = new Owner(scratch, pictures.slice(0, 6));
  const phone = new MemoryPhone(clock, { id: 'P' });
  /** By path: the original that the phone was given. */
  const given = new Map<string, string>();
  const give = (bytes: Buffer) => {
    const path = `${CAMERA}/${given.size}.jpg`;
    phone.write(path, bytes, LONG_AGO);
    given.set(path, sha256(bytes));
  };
  pictures.slice(3).forEach(give);

  /** Moments that pass before the owner next acts, or the scan is cut short. */
  let [untilOwner, untilCut] = [-1, -1];
  const violations: string[] = [];
  const lost = () => {
    const stored = new Set(
      store.records().flatMap(({ versions }) => versions.map(({ id }) => sha256(store.bytesOf(id) ?? ''))),
    );
    return [...given].filter(
      ([path, original]) => phone.file(path)?.sha256 !== original && !stored.has(original),
    );
  };
  function moment(call: string) {
    for (const [path] of lost())
      violations.push(`The original of ${path} left the phone, and the library has not stored it.`);
    if (untilOwner-- === 0) {
      count(`owner acts at ${call}`);
      owner.act(weighted(OWNER_EVENTS), below(10_000));
      untilOwner = below(12);
    }
    if (untilCut-- === 0) throw new AlbumenError('transient', 'The scan was cut short.', 'Scan again.');
  }
  phone.beforeStep = (step) => moment(`phone ${step.split(':')[0]}`);
  const { library, archives, loseInventory, close } = withArchives(store, moment);
  const beforePlan = () => {
    clock.time += 60_000;
  };
  const computer = new Computer({
    phone,
    library,
    media: toyMedia(),
    sources: clock,
    dir: scratch,
    beforePlan,
  });
  const { engine } = computer;
  const copy = new MemoryCopy('copy', clock);
  const { dir } = owner;
  const status = () =>
    engine.status({ phones: [{ info: phone.info, use: (work) => work(phone) }], verifiedAt: null });

  async function run(request?) {
    for (const [job, outcome] of Object.entries((await computer.sync(request)).jobs))
      count(`${job.split(' ')[0]} ${outcome}`);
  }

  async function scan(thorough: boolean) {
    const wasAway = !owner.isMounted && untilOwner < 0 && readdirSync(dir).length === 0;
    const before = store.records();
    if (below(5) === 0) untilCut = below(12);
    const scanned = await archives.scan(dir, { thorough });
    for (const field of ['moved', 'edited', 'vanished', 'altered']) if (scanned[field] > 0) count(field);
    if (!scanned.here) count('away');
    if (wasAway)
      deepStrictEqual(store.records(), before, 'A scan of an archive that was away changed the library.');
  }

  /** Silent damage keeps a file's size and mtime, and only a read can show it. */
  async function checkStatus() {
    untilOwner = -1;
    const { safe } = await status();
    count(safe ? 'safe' : 'not safe');
    if (!safe || hasRotted) return;
    const held = new Set(
      [...store.storedBytes(), ...[...owner.files.values()].map(({ bytes }) => bytes)].map(sha256),
    );
    for (const [path, original] of given)
      ok(held.has(original), `It is called safe, and ${path} is only on the phone.`);
  }

  let hasRotted = false;
  const act = owner.act.bind(owner);
  owner.act = (event, pick) => {
    hasRotted ||= event === 'rot';
    act(event, pick);
  };

  const events: Record<keyof typeof APP_EVENTS, () => unknown> = {
    scan: () => scan(false),
    verify: () => scan(true),
    sync: () => run(),
    free: () => run(offloading(CAMERA)),
    restore: () => run(restoring(CAMERA)),
    status: checkStatus,
    copyToPhone: () => give([...owner.files.values()][below(owner.files.size)].bytes),
    updateCopy: () => engine.copies.update(copy.id),
    async recover() {
      for (const { recovered } of await engine.archives.recover(dir, { phones: [phone] }))
        count(recovered ? 'recovered' : 'not recovered');
    },
    forget: () => archives.forget(dir),
    async removeAndAdd() {
      untilOwner = -1;
      owner.act('mount', 0);
      await archives.remove(dir);
      await archives.add(dir, null);
    },
    loseInventory,
    async trashAndPurge() {
      const onPhone = new Set(given.values());
      const others = (await engine.photos()).filter(({ versions }) =>
        versions.every((each) => !onPhone.has(each.sha256)),
      );
      const photo = others[below(others.length)];
      if (!photo) return;
      await engine.trash.put(photo.id);
      await library.purge(photo.versions.map(({ id }) => id));
      await library.cleanUp();
      for (const version of photo.versions) deleted.add(version.sha256);
    },
  };
  const deleted = new Set<string>();

  try {
    await computer.link({ keepDays: 0 });
    computer.copyList.disks.push(copy);
    await engine.copies.add(copy.location);
    await archives.add(dir, null);
    await archives.scan(dir);
    for (let step = 0; step < EVENTS; step++) {
      [untilOwner, untilCut] = [-1, -1];
      if (below(2) === 0) owner.act(weighted(OWNER_EVENTS), below(10_000));
      if (below(2) === 0) untilOwner = below(10);
      const event = weighted(APP_EVENTS);
      await Promise.try(events[event]).catch((error) => {
        if (!(error instanceof AlbumenError)) throw error;
        count(`${event} refused`);
      });
      [untilOwner, untilCut] = [-1, -1];
      moment('end');
      deepStrictEqual(violations, []);
    }

    // With the owner at rest, the library follows the archive exactly.
    owner.act('mount', 0);
    const expected = Object.fromEntries([...owner.files].map(([path, { bytes }]) => [path, sha256(bytes)]));
    if (!(await archives.scan(dir, { thorough: true })).here) await events.removeAndAdd();
    await archives.forget(dir);
    await archives.scan(dir);
    deepStrictEqual(hashesIn(dir), expected, 'The archive was written to.');
    const whole = store
      .records()
      .flatMap(({ versions }) => versions.filter(({ state, damaged }) => state !== 'purged' && !damaged));
    for (const [path, content] of Object.entries(expected))
      ok(
        deleted.has(content) || whole.some((version) => version.sha256 === content),
        `${path} is not catalogued.`,
      );
    for (const version of whole.filter(({ archived }) => archived))
      ok(Object.values(expected).includes(version.sha256), `${version.id} is taken to be in the archive.`);

    // And then the archive is gone for good.
    await run();
    owner.act('unmount', 0);
    await run(restoring(CAMERA));
    for (const [path, original] of given)
      deepStrictEqual(phone.file(path)?.sha256, original, `${path} did not come back.`);
  } finally {
    computer.index.sqlite.close();
    close();
    rmSync(scratch, { recursive: true });
  }
}
