import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import type { CopySource, SecondCopy } from '../../src/main/sync/second-copy.ts';
import { AlbumenError } from '../../src/shared/errors.ts';
import { DAY } from '../../src/store/core/clock.ts';
import { BLOCK_SIZE } from '../../src/store/core/objects.ts';
import { add, Clock, edit, outcomeOf, patterned } from '../library/steps.ts';
import { sha256 } from '../support/files.ts';
import { MemoryCopy } from '../support/memory-copy.ts';
import { MemoryLibrary } from '../support/memory-library.ts';
import { servicesSkipReason } from '../support/server-services.ts';
import { updateTelling } from '../support/update-telling.ts';
import { bucketSites, type CopySite, copyAt, folderSite, serverSite } from './sites.ts';

type Subject = Omit<CopySite, 'address'> & { copy: SecondCopy };
type NewSubject = (library: CopySource, clock: Clock) => Promise<Subject>;

const at =
  (newSite: (clock: Clock) => Promise<CopySite>): NewSubject =>
  async (library, clock) => {
    const site = await newSite(clock);
    return { ...site, copy: await copyAt(site, library, { sources: clock }) };
  };

const inMemory: NewSubject = async (_library, clock) => {
  const copy = new MemoryCopy('one', clock);
  const setAway = async (away: boolean) => void Object.assign(copy, { away });
  return {
    copy,
    damage: async (hash, how) => copy.damage(hash, how),
    stored: async () => [...copy.contents()],
    takeAway: () => setAway(true).then(() => () => setAway(false)),
  };
};

const hashes = (...contents: (string | Uint8Array)[]) => new Set(contents.map((each) => sha256(each)));

function contract(newSubject: NewSubject) {
  async function setUp() {
    const clock = new Clock();
    const memory = new MemoryLibrary(clock);
    const library = memory.open();
    const subject = await newSubject(library, clock);
    const textOf = async (text: string) => String(await buffer(subject.copy.read(sha256(text))));
    return { ...subject, clock, memory, library, textOf };
  }

  test('takes every stored version once, says what it hashed, and gives each back by its hash', async () => {
    const { copy, library, textOf, stored } = await setUp();
    const large = patterned(2 * BLOCK_SIZE + 1);
    await edit(library, await add(library, 'first'), 'second');
    const trashed = await add(library, 'trashed', 'b.jpg');
    await library.trash(trashed.id, trashed.versionId, 'deleted');
    await add(library, '', 'empty.jpg');
    await add(library, large, 'large.mp4');
    const all = hashes('first', 'second', 'trashed', '', large);
    const [told, progress] = [[], []];

    const first = await copy.update(library, {
      onHashed: (each) => told.push(...each),
      onProgress: (...step) => progress.push(step),
    });
    expect(first).toMatchObject({ checked: 5, copied: 5, copiedSize: 18 + large.length, failed: [] });
    expect([new Set(told), await copy.holds(), new Set(await stored())]).toEqual(Array(3).fill(all));
    expect([progress.at(-1), copy.id === library.id]).toEqual([[4, 4], false]);
    expect(await copy.holds([sha256('first'), sha256('other'), 'sha1:x'])).toEqual(hashes('first'));
    expect([await textOf('first'), await textOf(''), await outcomeOf(textOf('other'))]).toEqual([
      'first',
      '',
      'damaged',
    ]);
    expect(sha256(await buffer(copy.read(sha256(large))))).toBe(sha256(large));

    expect(await updateTelling(copy, library)).toEqual({
      checked: 5,
      copied: 0,
      copiedSize: 0,
      hashed: [],
      failed: [],
    });
    const thorough = await updateTelling(copy, library, { thorough: true });
    expect([thorough.copied, new Set(thorough.hashed)]).toEqual([0, all]);
  });

  test('takes only the photos that are asked for', async () => {
    const { copy, library } = await setUp();
    const [one] = [await add(library, 'one'), await add(library, 'two')];
    expect(await copy.update(library, { photoIds: [one.id, 'unknown'] })).toMatchObject({
      copied: 1,
      failed: [],
    });
    const later = await add(library, 'later');
    await copy.update(library, { photoIds: [later.id] });
    expect(await copy.holds()).toEqual(hashes('one', 'later'));
  });

  test('notices a lost or shortened file at a look, an altered one at a read, and replaces them', async () => {
    const { copy, library, damage, textOf } = await setUp();
    const texts = ['missing', 'short', 'altered', 'unread', 'sound'];
    for (const text of texts) await add(library, text);
    await copy.update(library);
    for (const how of ['missing', 'short', 'altered'] as const) await damage(sha256(how), how);
    await damage(sha256('unread'), 'altered');

    expect(await copy.holds()).toEqual(hashes('altered', 'unread', 'sound'));
    expect(await outcomeOf(textOf('altered'))).toBe('damaged');
    expect(await copy.holds()).toEqual(hashes('unread', 'sound'));
    expect(new Set((await updateTelling(copy, library)).hashed)).toEqual(
      hashes('missing', 'short', 'altered'),
    );
    expect(await copy.update(library, { thorough: true })).toMatchObject({ copied: 1, failed: [] });
    expect(await Promise.all(texts.map(textOf))).toEqual(texts);
  });

  test("keeps its good bytes when the library's go bad, and names what it could not get", async () => {
    const { copy, library, memory, textOf } = await setUp();
    const kept = await add(library, 'kept');
    await copy.update(library);
    const [lost] = [await add(library, 'lost', 'lost.jpg'), await add(library, 'rest')];
    for (const { versionId } of [kept, lost]) memory.damage(versionId, 'altered');
    const { failed, hashed } = await updateTelling(copy, library, { thorough: true });
    expect(failed).toEqual([
      {
        photoId: lost.id,
        sha256: sha256('lost'),
        album: 'Camera',
        name: 'lost.jpg',
        reason: expect.stringContaining('altered'),
      },
    ]);
    expect([new Set(hashed), await copy.holds()]).toEqual(Array(2).fill(hashes('kept', 'rest')));
    expect(await textOf('kept')).toBe('kept');
  });

  test('keeps what the library has purged until it has seen 30 days pass', async () => {
    const { copy, library, clock, stored, textOf } = await setUp();
    const photo = await add(library, 'purged');
    await copy.update(library);
    await library.trash(photo.id, photo.versionId, 'deleted');
    await copy.update(library);
    const pass = async (days: number) => {
      clock.time += days * DAY;
      await copy.update(library);
    };
    // Time in the library's trash does not count.
    for (let day = 0; day < 10; day += 2) await pass(2);
    await library.purge([photo.versionId]);
    await copy.update(library);
    // Nor does a clock that jumps ahead and is put right.
    await pass(400);
    await pass(-400);
    for (let day = 0; day < 28; day += 2) await pass(2);
    await pass(1);
    expect(await textOf('purged')).toBe('purged');
    await pass(1);
    expect([await copy.holds(), await stored()]).toEqual([new Set(), []]);
  });

  test('is away while it is missing, begins nothing afresh, and works again when it is back', async () => {
    const { copy, library, takeAway, textOf } = await setUp();
    await add(library, 'one');
    await copy.update(library);
    await add(library, 'two');
    const bringBack = await takeAway();
    for (const call of [() => copy.holds(), () => copy.update(library), () => textOf('one')])
      expect(await outcomeOf(call())).toBe('copy-unavailable');
    await bringBack();
    expect([(await copy.update(library)).copied, await copy.holds()]).toEqual([1, hashes('one', 'two')]);
  });

  test('does not take the blame for a library that is away', async () => {
    const { copy, library } = await setUp();
    await add(library, 'one');
    let isAway = false;
    const gone = new AlbumenError('library-unavailable', 'The library is gone.', 'Find it.');
    const failing: CopySource = {
      ...library,
      changes: (cursor) => (isAway ? Promise.reject(gone) : library.changes(cursor)),
      read() {
        isAway = true;
        throw gone;
      },
    };
    await expect(copy.update(failing)).rejects.toBe(gone);
  });

  test('can be stopped, holds what it reported by then, and is taken up again', async () => {
    const { copy, library } = await setUp();
    // More than are ever under way at once.
    const count = 300;
    await Promise.all(Array.from({ length: count }, (_, index) => add(library, `${index}`, `${index}.jpg`)));
    const [stop, told] = [new AbortController(), []];
    const options = {
      signal: stop.signal,
      onProgress: () => stop.abort(),
      onHashed: (each) => told.push(...each),
    };
    await expect(copy.update(library, options)).rejects.toThrow('aborted');
    expect([await copy.holds(), told.length > 0, told.length < count]).toEqual([new Set(told), true, true]);
    expect(await copy.update(library)).toMatchObject({ checked: count, copied: count - told.length });
  });
}

describe('in memory', () => contract(inMemory));
describe('in a folder', () => contract(at(folderSite)));
describe('on a server', () => contract(at(serverSite)));
describe.skipIf(servicesSkipReason)('in a bucket', () => contract(at(bucketSites())));
