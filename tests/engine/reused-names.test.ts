import { describe, expect, test } from 'vitest';
import { sha256 } from '../support/files.ts';
import { backedUp, picture } from './support/toy.ts';
import { liveIn, trashedIn } from './support/world.ts';

const [first, second] = [picture(1), picture(2)];
const stored = async (desk) => Object.values(await liveIn(desk)).sort();

describe('a different picture under an old name', () => {
  test.each(['backup', 'mirror'] as const)(
    'is a new photo, and the first stays, in %s mode',
    async (mode) => {
      const { desk, phone } = await backedUp({ 'a.jpg': first }, { mode });
      phone.put('a.jpg', second);
      const plan = await desk.plan();
      expect(plan.actions).toMatchObject([
        { kind: 'upload', needsApproval: false, reason: expect.stringContaining('A different picture') },
      ]);
      await desk.apply(plan);
      expect(await stored(desk)).toEqual([first, second].map(sha256).sort());
      expect(await trashedIn(desk)).toEqual([]);
      expect(await desk.steps()).toEqual([]);
    },
  );

  test('is uploaded though the index has it as a declined edit, compared with no relation', async () => {
    const { desk, phone } = await backedUp({ 'a.jpg': first });
    phone.put('a.jpg', second);
    await desk.plan();
    const comparison = JSON.stringify({ degraded: false, evidence: 'Fit.', against: sha256(first) });
    desk.index.sqlite.prepare('update hashes set comparison = ?').run(comparison);
    desk.index.sqlite.prepare('update assets set declined_sha256 = ?').run(sha256(second));
    expect(await desk.steps()).toEqual(['upload a.jpg']);
  });
});

test('a changed file that cannot be compared is not called an edit, and both are kept', async () => {
  const { desk, phone } = await backedUp({ 'a.dng': 'sensor data' });
  phone.put('a.dng', 'other sensor data');
  const plan = await desk.plan();
  expect(plan.actions).toMatchObject([
    { kind: 'upload', needsApproval: false, reason: expect.stringContaining('could not be compared') },
  ]);
  await desk.apply(plan);
  expect(await stored(desk)).toEqual(['sensor data', 'other sensor data'].map(sha256).sort());
});
