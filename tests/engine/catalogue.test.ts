import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { openIndex } from '../../src/main/db/index.ts';
import { Catalogue } from '../../src/main/sync/catalogue.ts';

const ids = (prefix: string) => [1, 2, 3, 4].map((number) => prefix + number);
const [PHOTOS, VERSIONS, HASHES, PATHS] = ['photo', 'version', 'hash', 'path'].map(ids);

const pin = fc.record({
  phoneId: fc.constantFrom('A', 'B'),
  path: fc.constantFrom(...PATHS),
  previewSha256: fc.constantFrom(...HASHES),
  previewSize: fc.nat(9),
});
const version = fc.record({
  owner: fc.option(fc.constantFrom(...PHOTOS)),
  sha256: fc.constantFrom(...HASHES),
  state: fc.constantFrom('current', 'previous', 'conflict', 'trashed', 'purged'),
  damaged: fc.boolean(),
  size: fc.nat(9),
  createdAt: fc.nat(2),
  pins: fc.array(pin, { maxLength: 2 }),
});

function photoWith(id, versions) {
  const filled = versions.map((each) => ({ mtime: 1, ...each }));
  return { id, album: 'Camera', name: `${id}.jpg`, restores: 0, versions: filled };
}

/** Every photo, in any order. From one of these to the next, versions change, move and go. */
const library = fc
  .tuple(fc.shuffledSubarray(PHOTOS, { minLength: PHOTOS.length }), ...VERSIONS.map(() => version))
  .map(([order, ...drawn]) => {
    const versions = drawn.map((each, position) => ({ ...each, id: VERSIONS[position] }));
    return order.map((id) =>
      photoWith(
        id,
        versions.filter(({ owner }) => owner === id),
      ),
    );
  });

const asSet = (items, fields) => new Set([...items].map((item) => fields.map((field) => item[field]).join()));

const QUESTIONS = [
  ...PHOTOS.map((id) => (catalogue) => catalogue.photo(id)),
  ...VERSIONS.map((id) => (catalogue) => catalogue.copy(id)),
  ...HASHES.map((sha256) => (catalogue) => catalogue.best(sha256, VERSIONS[1])),
  ...PATHS.map((path) => (catalogue) => catalogue.pinsAt('A', path)),
  ...['conflict', 'trashed'].map((state) => (catalogue) => catalogue.inState(state)),
  (catalogue) => [...catalogue.photos()],
];
const SURVEYS = [
  (catalogue) => asSet(catalogue.outlines(), ['album', 'name', 'size', 'mtime']),
  (catalogue) => asSet(catalogue.pins(), ['phoneId', 'path', 'previewSha256', 'previewSize']),
];

test('a catalogue that reads the index answers as one in memory does, whatever is put in later', () => {
  const { libraries } = openIndex(':memory:');
  const check = (saved, later, elsewhere) => {
    libraries.follow('other', elsewhere, 'cursor', true);
    for (const [step, photos] of saved.entries()) libraries.follow('own', photos, 'cursor', step === 0);
    const inMemory = new Catalogue('own');
    for (const photo of saved.flat()) inMemory.put(photo);
    const unread = () => new Catalogue('own', libraries.followed('own').photos);
    for (const ask of [...QUESTIONS, ...SURVEYS]) expect(ask(unread())).toEqual(ask(inMemory));

    // A home that is only being read saves nothing of the feed.
    const ahead = unread();
    ahead.photo(PHOTOS[0]);
    for (const catalogue of [ahead, inMemory]) for (const photo of later) catalogue.put(photo);
    for (const ask of QUESTIONS) expect(ask(ahead)).toEqual(ask(inMemory));
  };
  fc.assert(fc.property(fc.array(library, { minLength: 1, maxLength: 3 }), library, library, check), {
    seed: 1,
    numRuns: 200,
  });
});

test('a few look-ups read only their photos, and very many read all at once', () => {
  const { libraries } = openIndex(':memory:');
  const names = Array.from({ length: 6000 }, (_, number) => String(number));
  const versionOf = (id) => ({ id, sha256: id, state: 'current', damaged: false, size: 1, pins: [] });
  const photos = names.map((id) => photoWith(id, [versionOf(id)]));
  libraries.follow('own', photos, 'cursor', true);
  const saved = libraries.followed('own').photos;
  const all = vi.spyOn(saved, 'all');
  const catalogue = new Catalogue('own', saved);
  const find = (hashes) => hashes.map((sha256) => catalogue.best(sha256).photo.id);

  expect(find(names.slice(0, 100))).toEqual(names.slice(0, 100));
  expect(all).not.toHaveBeenCalled();
  expect(find(names)).toEqual(names);
  expect(all).toHaveBeenCalledOnce();
});
