import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { passTime } from '../library/steps.ts';
import { CAMERA, hashesOf, sha256 } from '../support/files.ts';
import { describeOnRig } from '../support/on-rig.ts';
import { RIG_CARD } from '../support/rig.ts';
import { at } from './support/computer.ts';
import { linkedRig } from './support/real.ts';
import { backedUp, picture } from './support/toy.ts';
import { liveIn, trashedIn } from './support/world.ts';

const FILES = { 'a.jpg': 'first', 'b.jpg': 'second' };
const many = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.jpg`, `photo ${n}`]));

describe('a vanished original', () => {
  test('goes to the trash when approved, and stays restored once it is restored', async () => {
    const { computer, phone, newComputer } = await backedUp(FILES);
    const there = await newComputer();
    await there.sync();
    const { id } = await computer.photo('a.jpg');
    phone.delete(at('a.jpg'));
    const earlier = await there.plan();
    expect((await computer.sync()).jobs).toEqual({ 'trash a.jpg': 'updated' });
    expect(await trashedIn(computer)).toEqual([sha256('first')]);

    await computer.engine.trash.restore(id);
    expect((await there.apply(earlier)).jobs).toEqual({ 'trash a.jpg': 'skipped' });
    expect([await computer.steps(), await there.steps()]).toEqual([[], []]);
    expect(await liveIn(computer)).toEqual(hashesOf(FILES));
  });

  test('is not offered while a twin, or another phone’s file, stands on its photo', async () => {
    const { computer, phone, newPhone } = await backedUp({ ...FILES, 'twin.jpg': 'first', 'c.jpg': 'stays' });
    computer.phone = newPhone('SECOND', { 'b.jpg': 'second' });
    await computer.link();
    await computer.sync();
    computer.phone = phone;
    for (const name of Object.keys(FILES)) phone.delete(at(name));
    expect(await computer.steps()).toEqual([]);
  });

  test.each([
    ['moved', 'DCIM/Trip/b.jpg', {}, true],
    ['gone too, with a twin elsewhere', 'Download/b.jpg', { 'DCIM/Trip/twin.jpg': 'second' }, true],
    ['renamed', 'c.jpg', {}, false],
  ])(
    'whose album’s only other file is %s is classified alike by the review and the run',
    async (_, to, twin, held) => {
      const { computer, phone } = await backedUp({ ...FILES, ...twin, 'DCIM/Trip/z.jpg': 'stays put' });
      await computer.link({}, 'DCIM/Trip');
      await computer.sync();
      phone.delete(at('a.jpg'));
      phone.rename(at('b.jpg'), at(to));

      expect(await computer.warnings()).toEqual(held ? ['mass-disappearance'] : []);
      if (held) await computer.engine.confirmMissing(phone, CAMERA);
      expect((await computer.sync()).jobs).toMatchObject({ 'trash a.jpg': 'updated' });
    },
  );

  test.each([
    { total: 3, lost: 3, held: true },
    { total: 83, lost: 21, held: true },
    { total: 84, lost: 21, held: false },
    { total: 21, lost: 20, held: false },
  ])('among $lost of $total is held until confirmed: $held', async ({ total, lost, held }) => {
    const { computer, phone } = await backedUp(many(total));
    for (const name of Object.keys(many(lost))) phone.delete(at(name));
    const plan = await computer.plan();
    expect(plan.actions).toHaveLength(held ? 0 : lost);
    expect(plan.warnings).toMatchObject(held ? [{ kind: 'mass-disappearance' }] : []);
    await computer.engine.confirmMissing(phone, CAMERA);
    expect(await computer.steps()).toHaveLength(lost);
  });
});

describe('a photo deleted in the library', () => {
  async function purged() {
    const world = await backedUp(FILES);
    const { trash } = world.computer.engine;
    await trash.put((await world.computer.photo('a.jpg')).id);
    expect(await trash.empty(await trash.forecast(await trash.list()))).toMatchObject({
      purged: 1,
      spared: 0,
    });
    return world;
  }

  test('and purged is asked about once, never uploaded again, and stays on the phone', async () => {
    const { computer, phone, newComputer } = await purged();
    expect((await computer.sync()).jobs).toEqual({ 'quarantine a.jpg': 'updated' });
    expect(await computer.steps()).toEqual([]);
    const [held] = await computer.engine.quarantine.list();
    await computer.engine.quarantine.resolve(held.id, 'leave');

    phone.rename(at('a.jpg'), at('renamed.jpg'));
    computer.restart();
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [] });
    await (await newComputer()).sync();
    expect(await liveIn(computer)).toEqual(hashesOf({ 'b.jpg': 'second' }));
    expect(phone.contents()).toEqual(hashesOf({ 'renamed.jpg': 'first', 'b.jpg': 'second' }));
  });

  test('and restored there needs no decision any more', async () => {
    const { computer } = await backedUp(FILES);
    const { id } = await computer.photo('a.jpg');
    await computer.engine.trash.put(id);
    await computer.sync();
    await computer.engine.trash.restore(id);
    expect(await computer.engine.quarantine.list()).toEqual([]);
    expect(await computer.plan()).toMatchObject({ actions: [], warnings: [] });
  });

  test('outlives emptying and expiry while a phone has only its preview, which can still be restored', async () => {
    const original = picture(1);
    const { computer, phone, clock } = await backedUp(
      { 'a.jpg': original, 'b.png': 'png' },
      { mode: 'move' },
    );
    const { trash } = computer.engine;
    for (const { id } of await computer.engine.photos()) await trash.put(id);
    expect(await trash.empty(await trash.forecast(await trash.list()))).toMatchObject({
      purged: 1,
      spared: 1,
    });
    await computer.library.setRetention(1);
    await passTime(clock, computer.library, 3 * 86_400_000);
    expect(await trash.lastCopies()).toMatchObject([{ photo: { name: 'a.jpg' } }]);

    await computer.restore('a.jpg');
    expect(phone.contents()['a.jpg']).toBe(sha256(original));
  });
});

describeOnRig('a phone that suddenly lists nothing', () => {
  test('plans no deletion when locked, when its folder is unreadable or when its card is ejected', async () => {
    const card = `${RIG_CARD}/DCIM`;
    const { computer, rig } = await linkedRig({ ...FILES, [`${card}/c.jpg`]: 'card' }, { cardSize: 1 << 20 });
    await computer.link({}, card);
    await computer.sync();
    async function expectUnlisted(...albums) {
      expect(await computer.plan()).toMatchObject({
        actions: [],
        warnings: albums.map((album) => ({ kind: 'unlisted', album })),
      });
      for (const album of albums)
        await expect(computer.engine.confirmMissing(computer.phone, album)).rejects.toThrow('cannot be read');
    }

    chmodSync(rig.hostPath(CAMERA), 0);
    await expectUnlisted(CAMERA);
    chmodSync(rig.hostPath(CAMERA), 0o755);

    await rig.ejectCard();
    await expectUnlisted(card);

    rig.setProps({ 'sys.user.0.ce_available': 'false' });
    await expectUnlisted(card, CAMERA);
    expect(await computer.engine.photos()).toHaveLength(3);
  });
});
