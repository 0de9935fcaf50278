import { expect, test, vi } from 'vitest';
import { seededRandom } from '../../scripts/samples/random.ts';
import { CAMERA } from '../support/files.ts';
import { decode, toyMedia, toyPhoto } from '../support/toy-media.ts';
import { at, stepsOf } from './support/computer.ts';
import * as real from './support/real.ts';
import { backedUp, linked, picture } from './support/toy.ts';
import { worldsWith } from './support/world.ts';

const REVIEW = { goal: 'offload' as const, paths: [CAMERA], tryPreviews: true };
const estimateOf = ({ actions }) => actions.reduce((sum, { frees = 0 }) => sum + frees, 0);
const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, seed) => make(seed)));

test.each([640, 1024, 2048])(
  'at %i px the review offers what is then freed, within a tenth',
  async (edge) => {
    const files = {
      'large.jpg': await real.picture(1, { width: 2400, height: 1800 }),
      'small.jpg': await real.picture(2, { width: 320, height: 240 }),
      'cut.jpg': (await real.picture(3)).subarray(0, 40_000),
    };
    const { computer } = await real.linked(files);
    computer.settings.previewEdge = edge;
    const plan = await computer.plan(REVIEW);
    expect(plan.left.map(({ path }) => path)).toContain(at('cut.jpg'));
    const run = await computer.apply(plan);
    expect(run.outcomes.skipped.count).toBe(0);
    expect(run.freed).toBeGreaterThan(0);
    expect(Math.abs(estimateOf(plan) / run.freed - 1)).toBeLessThan(0.1);
  },
);

test('of many files a sample is read, and every one that may be too small', async () => {
  const { computer, phone } = await linked({
    ...many(60, (seed) => [`large ${seed}.jpg`, toyPhoto(seed, 50_000 + 500 * seed)]),
    ...many(40, (seed) => [`tiny ${seed}.jpg`, toyPhoto(100 + seed, 100 + seed)]),
  });
  const read = vi.spyOn(phone, 'read');
  const plan = await computer.plan(REVIEW);
  expect(read.mock.calls.filter(([{ path }]) => path.includes('large')).length).toBeLessThan(24);
  expect(plan.left.filter(({ because }) => because.code === 'already-small')).toHaveLength(40);
  const run = await computer.apply(plan);
  expect(run.outcomes.skipped.count).toBe(0);
  expect(Math.abs(estimateOf(plan) / run.freed - 1)).toBeLessThan(0.1);
});

test('small files past those that can be tried are left alone too, and one that is named is tried', async () => {
  const { computer } = await backedUp({
    'large.jpg': toyPhoto(1000, 50_000),
    ...many(300, (seed) => [`${seed}.jpg`, toyPhoto(seed, 100 + (seed % 40))]),
  });
  const plan = await computer.plan(REVIEW);
  expect(stepsOf(plan)).toEqual(['offload large.jpg']);
  const { path } = plan.left.find(({ because }) => because.code === 'likely-no-preview');
  const named = await computer.plan({ ...REVIEW, paths: [path] });
  expect(named.left).toMatchObject([{ because: { code: 'already-small' } }]);
});

test('where files of one size come out very differently, more are tried until the estimate is within a tenth', async () => {
  const random = seededRandom('estimates');
  const shares = Array.from({ length: 300 }, () => (random.between(0, 1) < 0.7 ? 1 : 0.2));
  const { linked } = worldsWith({
    ...toyMedia(),
    async preview(content) {
      const share = shares[decode(content).picture];
      return share === 1
        ? { made: false, reason: { code: 'already-small' } }
        : { made: true, bytes: new Uint8Array(Math.round(content.length * share)) };
    },
  });
  const sizeOf = (seed) => 10_000 + 10 * seed;
  const { computer } = await linked(many(300, (seed) => [`${seed}.jpg`, toyPhoto(seed, sizeOf(seed))]));
  const freed = shares.reduce((sum, share, seed) => sum + sizeOf(seed) * (1 - share), 0);
  expect(Math.abs(estimateOf(await computer.plan(REVIEW)) / freed - 1)).toBeLessThan(0.1);
});

test('a refusal that a review found outlasts a restart', async () => {
  const { computer } = await backedUp({ 'a.jpg': 'undecodable' });
  await computer.link({ mode: 'move' });
  expect(await computer.steps()).toEqual(['offload a.jpg']);
  expect(await computer.steps({ goal: 'sync', tryPreviews: true })).toEqual([]);
  computer.restart();
  expect(await computer.steps()).toEqual([]);
});

test('files that are named can be held to the keep rules', async () => {
  const { computer, phone } = await backedUp({ 'a.jpg': picture(1), 'b.jpg': picture(2) });
  phone.favouritePaths.add(at('a.jpg'));
  const request = { goal: 'offload' as const, paths: [at('a.jpg'), at('b.jpg')] };
  expect(await computer.steps(request)).toHaveLength(2);
  expect(await computer.steps({ ...request, keepRules: true })).toEqual(['offload b.jpg']);
});

test('what could be freed leaves out what the review would', async () => {
  const large = (seed) => toyPhoto(seed, 100_000);
  const { computer, phone, clock } = await linked({
    'old.jpg': large(1),
    'back.jpg': large(2),
    'bad.jpg': '?'.repeat(100_000),
  });
  phone.put('recent.jpg', large(3), Math.floor(clock.time / 1000) - 86_400);
  phone.put('Unlinked/copy.jpg', large(1));
  await computer.sync();
  await computer.offload('back.jpg', 'bad.jpg');
  await computer.restore('back.jpg');
  const plan = await computer.plan(REVIEW);
  expect(stepsOf(plan)).toEqual(['offload old.jpg']);
  const phones = [{ info: phone.info, use: (work) => work(phone) }];
  const status = await computer.engine.status({ phones, verifiedAt: null, unusedCopies: [] });
  expect(status.phones[0].freeable).toBe(estimateOf(plan));
});
