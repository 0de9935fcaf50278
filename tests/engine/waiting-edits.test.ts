import { writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { onlyAdding, reviewByKind } from '../../src/main/service/reviews/answers.ts';
import { DAY } from '../../src/store/core/clock.ts';
import { passTime } from '../library/steps.ts';
import { hashesOf, sha256 } from '../support/files.ts';
import { type Computer, offloading } from './support/computer.ts';
import { failure, garbleUploads, onCommit } from './support/faults.ts';
import { backedUp, editOf, picture } from './support/toy.ts';
import { liveIn } from './support/world.ts';

const [original, edit, furtherEdit] = [picture(1), editOf(1), editOf(1, 2)];

async function edited(options = {}) {
  const world = await backedUp({ 'a.jpg': original });
  await world.computer.link(options);
  world.phone.put('a.jpg', edit);
  return world;
}

/** As the command line applies, with these options. */
async function apply(computer: Computer, answers = {}) {
  const plan = await computer.plan();
  return computer.apply(plan, reviewByKind(plan.actions, answers).review);
}

const statesOf = async (computer: Computer) =>
  (await computer.records())[0].versions.map(({ state }) => state);

function onReleasedServer(computer: Computer) {
  const { capabilities } = computer.library;
  Object.assign(computer.library, { capabilities: { ...capabilities, waitingEdits: null } });
  return () => Object.assign(computer.library, { capabilities });
}

describe('an edit that gets no answer', () => {
  test.each([
    ['apply', (actions) => reviewByKind(actions, {}).review],
    ['an automatic backup', onlyAdding],
  ])('is stored by %s, and approving it later sends nothing', async (_, review) => {
    const { computer } = await edited();
    const plan = await computer.plan();
    await computer.apply(plan, review(plan.actions));
    expect((await computer.photo('a.jpg')).versions).toMatchObject([
      { state: 'current', sha256: sha256(original) },
      { state: 'waiting', sha256: sha256(edit) },
    ]);

    const staging = vi.spyOn(computer.library, 'stage');
    expect((await apply(computer)).total).toBe(0);
    expect((await apply(computer, { approve: ['replace'] })).jobs).toEqual({ 'replace a.jpg': 'updated' });
    expect([await statesOf(computer), await computer.steps()]).toEqual([['trashed', 'current'], []]);
    expect(staging).not.toHaveBeenCalled();
  });

  test('is not offloaded until it is current', async () => {
    const { computer, phone } = await edited({ mode: 'move' });
    await apply(computer);
    await apply(computer);
    expect(await computer.steps(offloading('a.jpg'))).not.toContain('offload a.jpg');
    expect(phone.contents()).toEqual(hashesOf({ 'a.jpg': edit }));
    await apply(computer, { approve: ['replace'] });
    expect(await computer.steps()).toEqual(['offload a.jpg']);
  });

  test('outlives its file, an emptied trash and expiry, and can still be approved', async () => {
    const { computer, phone, clock } = await edited();
    phone.put('b.jpg', picture(2));
    await apply(computer);
    phone.delete('DCIM/Camera/a.jpg');
    expect((await computer.sync()).jobs).not.toHaveProperty(['trash a.jpg']);
    await expect(computer.engine.trash.put((await computer.photo('a.jpg')).id)).rejects.toThrow('only copy');
    await computer.engine.trash.empty(
      await computer.engine.trash.forecast(await computer.engine.trash.list()),
    );
    await computer.library.setRetention(1);
    await passTime(clock, computer.library, 5 * DAY);

    const [{ version }] = await computer.engine.edits();
    await computer.engine.answerEdit(version.id, 'replace');
    expect(await liveIn(computer)).toMatchObject(hashesOf({ 'a.jpg': edit }));
  });

  test('stays stored when the file is edited again, and the later edit replaces the original', async () => {
    const { computer, phone } = await edited();
    await apply(computer);
    phone.put('a.jpg', furtherEdit);
    await apply(computer);
    expect(await statesOf(computer)).toEqual(['current', 'waiting', 'waiting']);
    await apply(computer, { approve: ['replace'] });
    expect(await statesOf(computer)).toEqual(['trashed', 'waiting', 'current']);
  });

  test('is still a question, and no second upload, after the index is lost', async () => {
    const { computer, newComputer } = await edited();
    await apply(computer);
    expect((await (await newComputer()).plan()).actions).toMatchObject([{ kind: 'replace', stored: true }]);
  });

  test('is not taken for stored if it arrived garbled', async () => {
    const { computer } = await edited();
    garbleUploads(computer, { reported: true });
    expect((await apply(computer)).jobs).toEqual({ 'upload a.jpg': 'failed' });
    expect([await statesOf(computer), await computer.engine.edits()]).toEqual([['current', 'trashed'], []]);
  });
});

describe.each([
  ['at once', false],
  ['after it was stored', true],
])('an edit that is answered %s', (_, storedFirst) => {
  async function answered(answers) {
    const { computer } = await edited();
    if (storedFirst) await apply(computer);
    await apply(computer, answers);
    expect(await computer.steps()).toEqual([]);
    return computer;
  }

  test('with a decline is stored, and is asked about again once that is undone', async () => {
    const computer = await answered({ decline: ['replace'] });
    const [{ version }] = await computer.engine.edits();
    expect(version).toMatchObject({ state: 'declined', sha256: sha256(edit) });
    await computer.engine.answerEdit(version.id, 'reopen');
    expect(await computer.steps()).toEqual(['replace a.jpg']);
  });

  test('with keep both is a photo of its own', async () => {
    const computer = await answered({ keepBoth: true });
    expect(Object.values(await liveIn(computer)).sort()).toEqual([original, edit].map(sha256).sort());
    expect(await computer.engine.edits()).toEqual([]);
  });
});

test('a server without waiting versions is named as the reason, and stores a declined edit once updated', async () => {
  const { computer } = await edited();
  const update = onReleasedServer(computer);
  expect((await computer.plan()).actions[0].reason).toMatch(/not backed up until you answer.*Update Albumen/);
  await apply(computer);
  await apply(computer, { decline: ['replace'] });
  expect([await statesOf(computer), await computer.steps()]).toEqual([['current'], []]);

  update();
  await apply(computer);
  expect([await statesOf(computer), await computer.steps()]).toEqual([['current', 'declined'], []]);
});

test.each([
  ['with waiting versions', () => {}],
  ['on a server without them', onReleasedServer],
])('a power cut right after a replacement’s commit is settled by the next plan, %s', async (_, prepare) => {
  const { computer } = await edited();
  prepare(computer);
  const plan = await computer.plan();
  // The index is left with what it had at its last flush.
  const { sqlite, durably } = computer.index;
  let flushed = sqlite.serialize();
  vi.spyOn(computer.index, 'durably').mockImplementation((work) => {
    const result = durably.call(computer.index, work);
    flushed = sqlite.serialize();
    return result;
  });
  const cut = onCommit(computer, async (commit) => {
    await commit();
    throw failure('library-unavailable');
  });
  await computer.apply(plan);
  cut.mockRestore();
  sqlite.close();
  writeFileSync(sqlite.name, flushed);

  computer.restart();
  expect([await computer.steps(), await statesOf(computer)]).toEqual([[], ['trashed', 'current']]);
});
