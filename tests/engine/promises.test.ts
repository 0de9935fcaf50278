import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { openHome } from '../../src/main/service/home/home.ts';
import { CAMERA, hashesOf, sha256 } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { toyEdit } from '../support/toy-media.ts';
import { at, offloading, stepsOf } from './support/computer.ts';
import { backedUp, editOf, linked, offloaded, picture } from './support/toy.ts';
import { liveIn, trashedIn } from './support/world.ts';

const [original, edit, other, clip] = [picture(1), editOf(1), picture(3), picture(4)];
const FILES = { 'a.jpg': 'first', 'b.jpg': 'second' };

describe('a plan is a promise', () => {
  test('only what was accepted runs, and nothing that came after the review', async () => {
    const { computer, phone } = await linked(FILES);
    const plan = await computer.plan();
    phone.put('later.jpg', 'came later');
    expect((await computer.apply(plan, { accept: [plan.actions[0].id] })).jobs).toEqual({
      'upload a.jpg': 'copied',
    });
    expect(await liveIn(computer)).toEqual(hashesOf({ 'a.jpg': 'first' }));
    expect(await computer.steps()).toEqual(['upload b.jpg', 'upload later.jpg']);
  });

  test('an action that it did not show, or another phone, is refused', async () => {
    const { computer, newPhone } = await linked(FILES);
    const plan = await computer.plan();
    expect(() => computer.start(plan, { accept: [`trash:${at('a.jpg')}`] })).toThrow(
      'The plan has no action',
    );
    computer.phone = newPhone('SECOND', FILES);
    expect(() => computer.start(plan)).toThrow('another phone');
    expect(await computer.records()).toEqual([]);
  });

  const trashIt = async ({ computer }) => computer.engine.trash.put((await computer.photo('a.jpg')).id);

  test.each([
    {
      what: 'an upload whose file was edited',
      before: ({ phone }) => phone.put('new.jpg', 'as reviewed'),
      meanwhile: ({ phone }) => phone.put('new.jpg', 'as reworked', 'keep'),
      step: 'upload new.jpg',
      next: ['upload new.jpg'],
    },
    {
      what: 'a replacement whose file was edited again',
      before: ({ phone }) => phone.put('a.jpg', edit),
      meanwhile: ({ phone }) => phone.put('a.jpg', editOf(1, 2)),
      step: 'replace a.jpg',
      next: ['replace a.jpg'],
    },
    {
      what: 'a replacement whose photo was trashed',
      before: ({ phone }) => phone.put('a.jpg', edit),
      meanwhile: trashIt,
      step: 'replace a.jpg',
      next: ['upload a.jpg'],
    },
    {
      what: 'a trashing whose file came back',
      before: ({ phone }) => phone.delete(at('a.jpg')),
      meanwhile: ({ phone }) => phone.put('a.jpg', original),
      step: 'trash a.jpg',
      next: [],
    },
    {
      what: 'a trashing whose phone was locked',
      before: ({ phone }) => phone.delete(at('a.jpg')),
      meanwhile: ({ phone }) => Object.assign(phone, { locked: true }),
      step: 'trash a.jpg',
      next: [],
    },
    {
      what: 'a trashing whose photo another phone offloaded',
      before: ({ phone }) => phone.delete(at('a.jpg')),
      meanwhile: async ({ newPhone, newComputer }) =>
        (await newComputer({ phone: newPhone('SECOND', { 'a.jpg': original }) })).offload(CAMERA),
      step: 'trash a.jpg',
      next: [],
    },
    {
      what: 'a rename whose file moved on',
      before: ({ phone }) => phone.rename(at('a.jpg'), at('c.jpg')),
      meanwhile: ({ phone }) => phone.rename(at('c.jpg'), at('d.jpg')),
      step: 'rename c.jpg',
      next: ['rename d.jpg'],
    },
    {
      what: 'an offload whose photo was trashed',
      before: ({ computer }) => computer.link({ mode: 'move' }),
      meanwhile: trashIt,
      step: 'offload a.jpg',
      next: ['quarantine a.jpg'],
    },
    {
      what: 'a download whose name was taken',
      before: async ({ computer, newPhone, newComputer }) => {
        await computer.link({ mode: 'mirror' });
        await (await newComputer({ phone: newPhone('SECOND', { 'c.jpg': 'from another' }) })).sync();
      },
      meanwhile: ({ phone }) => phone.put('c.jpg', 'its own'),
      step: 'download c.jpg',
      next: ['download c (2).jpg', 'upload c.jpg'],
    },
  ])('$what since the review is skipped, and changes nothing', async ({ before, meanwhile, step, next }) => {
    const world = await backedUp({ 'a.jpg': original, 'b.png': 'png' });
    const { computer, phone, clock } = world;
    await before(world);
    const plan = await computer.plan();
    clock.time += 5000;
    await meanwhile(world);
    const state = async () => [phone.contents(), await computer.records()];
    const expected = await state();

    expect((await computer.apply(plan)).jobs).toEqual({ [step]: 'skipped' });
    expect(await state()).toEqual(expected);
    expect(await computer.steps()).toEqual(next);
  });
});

describe('the index is disposable', () => {
  test('without it, a phone that has changed in every way is only added and linked', async () => {
    const files = { 'same.jpg': 'same', 'gone.jpg': 'gone!', 'moved.jpg': 'moved!', 'edited.jpg': original };
    const { phone, newComputer } = await backedUp(files);
    phone.delete(at('gone.jpg'));
    phone.rename(at('moved.jpg'), at('renamed.jpg'));
    phone.put('edited.jpg', edit);
    const computer = await newComputer();

    expect(Object.keys((await computer.sync()).jobs).sort()).toEqual([
      'link renamed.jpg',
      'link same.jpg',
      'upload edited.jpg',
    ]);
    expect(Object.values(await liveIn(computer)).sort()).toEqual(
      [...Object.values(files), edit].map(sha256).sort(),
    );
    expect(await trashedIn(computer)).toEqual([]);
    expect(await computer.steps()).toEqual([]);
  });

  test('a preview copied to another phone is recognised there, pinned, and restored', async () => {
    const { phone, newPhone, newComputer } = await offloaded({ 'a.jpg': original });
    const second = newPhone('SECOND', { 'sent.jpg': phone.bytes('a.jpg') });
    const computer = await newComputer({ phone: second }, { mode: 'move' });
    expect((await computer.sync()).jobs).toEqual({ 'markPreview sent.jpg': 'updated' });
    const pinnedBy = async () =>
      (await computer.photo('a.jpg')).versions[0].pins.map(({ phoneId }) => phoneId).sort();
    expect(await pinnedBy()).toEqual(['FIRST', 'SECOND']);

    await computer.restore(CAMERA);
    expect(second.contents()).toEqual(hashesOf({ 'sent.jpg': original }));
    expect(await pinnedBy()).toEqual(['FIRST']);
  });

  test('one from a newer version is refused, and left as it is', () => {
    const dir = scratch();
    const file = join(dir, 'index.sqlite');
    openHome('write', dir).close();
    const sqlite = new Database(file);
    sqlite.pragma('user_version = 999');
    sqlite.close();
    const before = readFileSync(file);
    expect(() => openHome('write', dir)).toThrow('newer version');
    expect(readFileSync(file).equals(before)).toBe(true);
  });
});

describe('sync settles', () => {
  test.each(['backup', 'move', 'mirror'] as const)(
    'in %s mode, one apply after a busy day leaves only what awaits a person',
    async (mode) => {
      const files = { 'edited.jpg': original, 'v.mp4': clip, 'gone.png': 'gone', 'moved.png': 'moved' };
      const { computer, phone, newPhone, newComputer } = await backedUp(files);
      await computer.offload('v.mp4');
      await (await newComputer({ phone: newPhone('SECOND', { 'theirs.png': 'theirs' }) })).sync();
      await computer.link({ mode });
      phone.put('edited.jpg', edit);
      phone.delete(at('gone.png'));
      phone.rename(at('moved.png'), at('renamed.png'));
      phone.put('new.jpg', other);
      phone.put('twin.jpg', other);
      phone.put('poster copy.jpg', phone.bytes('v.mp4.jpg'));
      phone.put('poster edit.jpg', toyEdit(phone.bytes('v.mp4.jpg'), 1));

      const plan = await computer.plan();
      const accept = plan.actions.filter(({ needsApproval }) => !needsApproval).map(({ id }) => id);
      expect(await computer.apply(plan, { accept })).toMatchObject({ outcomes: { failed: { count: 0 } } });
      expect(await computer.steps()).toEqual(['replace edited.jpg', 'trash gone.png']);
    },
  );

  test('planning twice gives the same plan, and changes nothing', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': original, 'b.png': 'png' });
    phone.put('a.jpg', edit);
    phone.delete(at('b.png'));
    const state = async () => [phone.contents(), await computer.records()];
    const before = await state();
    const first = await computer.plan();
    await computer.plan(offloading(CAMERA));
    expect(stepsOf(first)).toEqual(['replace a.jpg', 'trash b.png']);
    expect((await computer.plan()).actions).toEqual(first.actions);
    expect(await state()).toEqual(before);
  });
});
