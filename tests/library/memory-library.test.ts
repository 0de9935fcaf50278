import { expect, test } from 'vitest';
import { sha256 } from '../support/files.ts';
import { MemoryLibrary } from '../support/memory-library.ts';
import { libraryContract } from './contract/library-contract.ts';
import { add, Clock, edit, follow, outcomeOf } from './steps.ts';

libraryContract((sources) => {
  const memory = new MemoryLibrary(sources);
  return {
    open: async () => memory.open(),
    damage: async ({ id }, how) => memory.damage(id, how),
    stored: async () => memory.storedBytes().map(sha256),
    async backUp() {
      const snapshot = memory.snapshot();
      return async () => memory.rollBack(snapshot);
    },
  };
});

test('a library at its capacity is full, and records nothing more', async () => {
  const memory = new MemoryLibrary();
  const library = memory.open();
  memory.setCapacity(5);
  const photo = await add(library, 'one');
  expect(await outcomeOf(add(library, 'two'))).toBe('library-full');
  expect([(await follow(library)).photos, memory.used]).toEqual([[photo], 3]);
});

test('the same sources give the same history', async () => {
  const history = async () => {
    let count = 0;
    const library = new MemoryLibrary({ ...new Clock(), newId: () => `id${count++}` }).open();
    await Promise.all(['one', 'two'].map(async (bytes) => edit(library, await add(library, bytes), 'edit')));
    return follow(library);
  };
  expect(await history()).toEqual(await history());
});
