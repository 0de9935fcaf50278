import { describe, expect, test, vi } from 'vitest';
import { dispatcherOf } from '../../src/main/ipc/answer.ts';
import { KeyedList } from '../../src/main/service/decisions/keyed-list.ts';
import { restoreAll } from '../../src/main/service/decisions/trash.ts';
import { add, edit } from '../library/steps.ts';
import { serviceForTest } from './support/service.ts';

describe('an answer to a list', () => {
  const shown = (...items: string[]) => new KeyedList(items, (item) => item);
  const { listKey } = shown('a', 'b', 'c').view();
  const stale = expect.objectContaining({ code: 'stale' });

  test('reaches each selected row once, however the ranges overlap or overrun', () => {
    const ranges = [
      [2, 9],
      [0, 1],
      [2, 3],
      [2, 1],
    ];
    expect(shown('a', 'b', 'c').pick({ listKey, ranges })).toEqual(['a', 'c']);
  });

  test.each([
    ['a', 'c', 'b'],
    ['a', 'b'],
    ['new', 'a', 'b', 'c'],
  ])('is refused once the list is %s, %s…', (...items) => {
    expect(() => shown(...items).pick({ listKey, ranges: [[0, 1]] })).toThrow(stale);
  });

  test('follows a single row wherever it has moved, until it is gone', () => {
    const [{ key }] = shown('a', 'b').page({ offset: 1, limit: 1 }, () => ({})).items;
    expect(shown('b', 'c').pick({ key })).toEqual(['b']);
    expect(() => shown('a', 'c').pick({ key })).toThrow(stale);
  });
});

describe('the trash', () => {
  async function open() {
    const { service } = await serviceForTest();
    return { engine: await service.session.engine(), call: dispatcherOf(service) };
  }

  test('gives a photo back with its history, even past an item that cannot be restored', async () => {
    const { engine } = await open();
    const { photo } = await edit(engine.library, await add(engine.library, 'first', 'a.jpg'), 'second');
    const gone = await add(engine.library, 'gone', 'b.jpg');
    for (const { id } of [photo, gone]) await engine.trash.put(id);
    const seen = await engine.trash.list();
    await engine.library.purge([gone.versionId]);

    expect(await restoreAll(engine, seen)).toMatchObject({
      done: 2,
      failed: 1,
      problems: [{ name: 'b.jpg' }],
    });
    expect(await engine.photos()).toMatchObject([
      { id: photo.id, versions: [{ state: 'previous' }, { state: 'current' }] },
    ]);
  });

  test('is emptied of no more than the dialog showed as going', async () => {
    const { engine, call } = await open();
    await engine.trash.put((await add(engine.library, 'gone', 'a.jpg')).id);
    await add(engine.library, 'gone', 'b.jpg');
    const all = {
      search: '',
      chosen: { listKey: (await call('trash.view', { search: '' })).listKey, ranges: [[0, 1]] },
    };
    vi.spyOn(engine.library, 'borrow').mockRejectedValueOnce(new Error('EIO'));
    expect((await call('trash.forecast', all)).unchecked).toMatchObject({ count: 1, names: ['a.jpg'] });
    expect(await call('trash.empty', all)).toMatchObject({ purged: 0, unchecked: 1 });
    expect(await call('trash.empty', all)).toMatchObject({ purged: 1, unchecked: 0 });
  });

  test.each(['cafe (', ' отпуск  CAF\u00c9 (', 'Cafe\u0301 (1'])(
    'is searched for “%s” without regard to case or accents',
    async (search) => {
      const { engine, call } = await open();
      for (const name of ['Cafe\u0301 (1).jpg', 'Cafe.jpg']) {
        await engine.trash.put((await add(engine.library, name, name, 'Отпуск')).id);
      }
      expect((await call('trash.list', { search, offset: 0, limit: 10 })).items).toMatchObject([
        { name: expect.stringContaining('(1)') },
      ]);
    },
  );
});
