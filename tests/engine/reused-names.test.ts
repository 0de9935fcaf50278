import { describe, expect, test } from 'vitest';
import { sha256 } from '../support/files.ts';
import { backedUp, picture } from './support/toy.ts';
import { liveIn, trashedIn } from './support/world.ts';

const [first, second] = [picture(1), picture(2)];
const stored = async (computer) => Object.values(await liveIn(computer)).sort();

describe('a different picture under an old name', () => {
  test.each(['backup', 'mirror'] as const)(
    'is a new photo, and the first stays, in %s mode',
    async (mode) => {
      const { computer, phone } = await backedUp({ 'a.jpg': first }, { mode });
      phone.put('a.jpg', second);
      const plan = await computer.plan();
      expect(plan.actions).toMatchObject([
        { kind: 'upload', needsApproval: false, reason: expect.stringContaining('A different picture') },
      ]);
      await computer.apply(plan);
      expect(await stored(computer)).toEqual([first, second].map(sha256).sort());
      expect(await trashedIn(computer)).toEqual([]);
      expect(await computer.steps()).toEqual([]);
    },
  );

  test('is uploaded though the index has it as a declined edit, compared with no relation', async () => {
    const { computer, phone } = await backedUp({ 'a.jpg': first });
    phone.put('a.jpg', second);
    await computer.plan();
    const comparison = JSON.stringify({ degraded: false, evidence: 'Fit.', against: sha256(first) });
    computer.index.sqlite.prepare('update hashes set comparison = ?').run(comparison);
    computer.index.sqlite.prepare('update assets set declined_sha256 = ?').run(sha256(second));
    expect(await computer.steps()).toEqual(['upload a.jpg']);
  });
});

test('a changed file that cannot be compared is not called an edit, and both are kept', async () => {
  const { computer, phone } = await backedUp({ 'a.dng': 'sensor data' });
  phone.put('a.dng', 'other sensor data');
  const plan = await computer.plan();
  expect(plan.actions).toMatchObject([
    { kind: 'upload', needsApproval: false, reason: expect.stringContaining('could not be compared') },
  ]);
  await computer.apply(plan);
  expect(await stored(computer)).toEqual(['sensor data', 'other sensor data'].map(sha256).sort());
});
