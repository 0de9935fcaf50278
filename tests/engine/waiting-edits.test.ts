import { writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { onlyAdding, reviewByKind } from '../../src/main/service/reviews/answers.ts';
import { DAY } from '../../src/store/core/clock.ts';
import { passTime } from '../library/steps.ts';
import { hashesOf, sha256 } from '../support/files.ts';
import { type Desk, offloading } from './support/desk.ts';
import { failure, garbleUploads, onCommit } from './support/faults.ts';
import { backedUp, editOf, picture } from './support/toy.ts';
import { liveIn } from './support/world.ts';

const [original, edit, furtherEdit] = [picture(1), editOf(1), editOf(1, 2)];

async function edited(options = {}) {
  const world = await backedUp({ 'a.jpg': original });
  await world.desk.link(options);
  world.phone.put('a.jpg', edit);
  return world;
}

/** As the command line applies, with these options. */
async function apply(desk: Desk, answers = {}) {
  const plan = await desk.plan();
  return desk.apply(plan, reviewByKind(plan.actions, answers).review);
}

const statesOf = async (desk: Desk) => (await desk.records())[0].versions.map(({ state }) => state);

function onReleasedServer(desk: Desk) {
  const { capabilities } = desk.library;
  Object.assign(desk.library, { capabilities: { ...capabilities, waitingEdits: null } });
  return () => Object.assign(desk.library, { capabilities });
}

describe('an edit that gets no answer', () => {
  test.each([
    ['apply', (actions) => reviewByKind(actions, {}).review],
    ['an automatic backup', onlyAdding],
  ])('is stored by %s, and approving it later sends nothing', async (_, review) => {
    const { desk } = await edited();
    const plan = await desk.plan();
    await desk.apply(plan, review(plan.actions));
    expect((await desk.photo('a.jpg')).versions).toMatchObject([
      { state: 'current', sha256: sha256(original) },
      { state: 'waiting', sha256: sha256(edit) },
    ]);

    const staging = vi.spyOn(desk.library, 'stage');
    expect((await apply(desk)).total).toBe(0);
    expect((await apply(desk, { approve: ['replace'] })).jobs).toEqual({ 'replace a.jpg': 'updated' });
    expect([await statesOf(desk), await desk.steps()]).toEqual([['trashed', 'current'], []]);
    expect(staging).not.toHaveBeenCalled();
  });

  test('is not offloaded until it is current', async () => {
    const { desk, phone } = await edited({ mode: 'move' });
    await apply(desk);
    await apply(desk);
    expect(await desk.steps(offloading('a.jpg'))).not.toContain('offload a.jpg');
    expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': edit }));
    await apply(desk, { approve: ['replace'] });
    expect(await desk.steps()).toEqual(['offload a.jpg']);
  });

  test('outlives its file, an emptied trash and expiry, and can still be approved', async () => {
    const { desk, phone, clock } = await edited();
    phone.put('b.jpg', picture(2));
    await apply(desk);
    phone.delete('DCIM/Camera/a.jpg');
    expect((await desk.sync()).jobs).not.toHaveProperty(['trash a.jpg']);
    await expect(desk.engine.trash.put((await desk.photo('a.jpg')).id)).rejects.toThrow('only copy');
    await desk.engine.trash.empty(await desk.engine.trash.forecast(await desk.engine.trash.list()));
    await desk.library.setRetention(1);
    await passTime(clock, desk.library, 5 * DAY);

    const [{ version }] = await desk.engine.edits();
    await desk.engine.answerEdit(version.id, 'replace');
    expect(await liveIn(desk)).toMatchObject(hashesOf({ 'a.jpg': edit }));
  });

  test('stays stored when the file is edited again, and the later edit replaces the original', async () => {
    const { desk, phone } = await edited();
    await apply(desk);
    phone.put('a.jpg', furtherEdit);
    await apply(desk);
    expect(await statesOf(desk)).toEqual(['current', 'waiting', 'waiting']);
    await apply(desk, { approve: ['replace'] });
    expect(await statesOf(desk)).toEqual(['trashed', 'waiting', 'current']);
  });

  test('is still a question, and no second upload, after the index is lost', async () => {
    const { desk, newComputer } = await edited();
    await apply(desk);
    expect((await (await newComputer()).plan()).actions).toMatchObject([{ kind: 'replace', stored: true }]);
  });

  test('is not taken for stored if it arrived garbled', async () => {
    const { desk } = await edited();
    garbleUploads(desk, { reported: true });
    expect((await apply(desk)).jobs).toEqual({ 'upload a.jpg': 'failed' });
    expect([await statesOf(desk), await desk.engine.edits()]).toEqual([['current', 'trashed'], []]);
  });
});

describe.each([
  ['at once', false],
  ['after it was stored', true],
])('an edit that is answered %s', (_, storedFirst) => {
  async function answered(answers) {
    const { desk } = await edited();
    if (storedFirst) await apply(desk);
    await apply(desk, answers);
    expect(await desk.steps()).toEqual([]);
    return desk;
  }

  test('with a decline is stored, and is asked about again once that is undone', async () => {
    const desk = await answered({ decline: ['replace'] });
    const [{ version }] = await desk.engine.edits();
    expect(version).toMatchObject({ state: 'declined', sha256: sha256(edit) });
    await desk.engine.answerEdit(version.id, 'reopen');
    expect(await desk.steps()).toEqual(['replace a.jpg']);
  });

  test('with keep both is a photo of its own', async () => {
    const desk = await answered({ keepBoth: true });
    expect(Object.values(await liveIn(desk)).sort()).toEqual([original, edit].map(sha256).sort());
    expect(await desk.engine.edits()).toEqual([]);
  });
});

test('a server without waiting versions is named as the reason, and stores a declined edit once updated', async () => {
  const { desk } = await edited();
  const update = onReleasedServer(desk);
  expect((await desk.plan()).actions[0].reason).toMatch(/not backed up until you answer.*Update Albumen/);
  await apply(desk);
  await apply(desk, { decline: ['replace'] });
  expect([await statesOf(desk), await desk.steps()]).toEqual([['current'], []]);

  update();
  await apply(desk);
  expect([await statesOf(desk), await desk.steps()]).toEqual([['current', 'declined'], []]);
});

test.each([
  ['with waiting versions', () => {}],
  ['on a server without them', onReleasedServer],
])('a power cut right after a replacement’s commit is settled by the next plan, %s', async (_, prepare) => {
  const { desk } = await edited();
  prepare(desk);
  const plan = await desk.plan();
  // The index is left with what it had at its last flush.
  const { sqlite, durably } = desk.index;
  let flushed = sqlite.serialize();
  vi.spyOn(desk.index, 'durably').mockImplementation((work) => {
    const result = durably.call(desk.index, work);
    flushed = sqlite.serialize();
    return result;
  });
  const cut = onCommit(desk, async (commit) => {
    await commit();
    throw failure('library-unavailable');
  });
  await desk.apply(plan);
  cut.mockRestore();
  sqlite.close();
  writeFileSync(sqlite.name, flushed);

  desk.restart();
  expect([await desk.steps(), await statesOf(desk)]).toEqual([[], ['trashed', 'current']]);
});
