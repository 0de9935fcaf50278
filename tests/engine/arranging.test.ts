import { describe, expect, test } from 'vitest';
import { entriesOf } from '../../src/shared/photo.ts';
import type { Computer } from './support/computer.ts';
import { backedUp } from './support/toy.ts';

const FILES = { 'a.jpg': 'first', 'b.jpg': 'second' };

const placesIn = async ({ engine }: Computer) =>
  (await engine.photos()).map((photo) =>
    entriesOf(photo)
      .map(({ album, name }) => `${album}/${name}`)
      .join(' + '),
  );

const treeOf = async ({ engine }: Computer) =>
  [...(await engine.arrange.tree()).values()].map(({ path, count }) => `${path} ${count}`);

async function withIds() {
  const world = await backedUp(FILES);
  const [a, b] = (await world.computer.engine.photos()).map(({ id }) => id);
  return { ...world, a, b, arrange: world.computer.engine.arrange };
}

describe('arranging the library', () => {
  test('photos are added, moved and taken out, and the phone has nothing to do about it', async () => {
    const { computer, arrange, a, b } = await withIds();
    expect(await arrange.add('2024/Trip/', [a, a, b])).toMatchObject({ album: '2024/Trip', changed: 2 });
    expect(await arrange.add('2024/Trip', [a])).toMatchObject({ changed: 0, unchanged: 1 });
    for (const changed of [1, 0]) expect(await arrange.move('2024/Best', [a])).toMatchObject({ changed });
    expect(await treeOf(computer)).toEqual(['2024 2', '2024/Best 1', '2024/Trip 2', 'Camera 1']);
    expect(await arrange.takeOut('2024', [a, b])).toMatchObject({
      changed: 1,
      failed: [{ id: a, reason: expect.stringContaining('no other album') }],
    });
    expect(await arrange.move('Kept', [a, b], '2024')).toMatchObject({
      changed: 1,
      failed: [{ id: b, reason: 'It is not in 2024.' }],
    });
    expect([await placesIn(computer), await computer.steps()]).toEqual([['Camera/b.jpg', 'Kept/a.jpg'], []]);
  });

  test('an unknown id or a bad path changes nothing, and a trashed photo stops no other', async () => {
    const { computer, arrange, a, b } = await withIds();
    await expect(arrange.move('Trip', [a, 'nobody'])).rejects.toThrow('no photo nobody');
    for (const path of ['../up', 'a/./b', '/', 'a/ /b', 'x'.repeat(1025)])
      await expect(arrange.move(path, [a]), path).rejects.toMatchObject({ code: 'misuse' });
    expect(await treeOf(computer)).toEqual(['Camera 2']);
    await computer.library.trash(a, (await computer.photo('a.jpg')).versionId, 'deleted');
    expect(await arrange.move('Trip', [a, b])).toMatchObject({ changed: 1, failed: [{ id: a }] });
  });

  test('an album is merged only when asked, and removed only if no photo needs it', async () => {
    const { computer, arrange, a } = await withIds();
    await arrange.create('Old/Empty');
    await arrange.add('Old', [a]);
    await expect(arrange.rename('Old', 'Camera')).rejects.toThrow('already has an album Camera');
    await expect(arrange.rename('Old', 'Old/Empty')).rejects.toThrow('into itself');
    await expect(arrange.remove('Camera')).rejects.toThrow('Camera is the only album of b.jpg.');
    expect(await treeOf(computer)).toEqual(['Camera 2', 'Old 1', 'Old/Empty 0']);
    await arrange.rename('Old', 'Camera', true);
    await arrange.add('Camera/Empty', [a]);
    expect(await placesIn(computer)).toEqual(['Camera/a.jpg + Camera/Empty/a.jpg', 'Camera/b.jpg']);
    await arrange.remove('Camera/Empty');
    expect(await treeOf(computer)).toEqual(['Camera 2']);
  });

  test('an empty album and every entry outlast a lost database, and a lost log', async () => {
    const { computer, store, arrange, a } = await withIds();
    await arrange.create('Empty');
    await arrange.add('Best', [a]);
    store.loseLog();
    await store.workspace.metadata.reconcile(true);
    await arrange.create('Later');
    store.replaceDatabase();
    expect(await treeOf(computer)).toEqual(['Best 1', 'Camera 2', 'Empty 0', 'Later 0']);
    expect((await store.openInNewProcess().changes(null)).albumChanges).toHaveLength(2);
  });
});
