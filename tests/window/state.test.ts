import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { PictureCache } from '../../src/main/service/pictures/cache.ts';
import { Draft } from '../../src/main/service/reviews/ticks.ts';
import { countOf, includes, spanning, toggled } from '../../src/renderer/lib/ranges.ts';

const action = (id, kind, more = {}) => ({
  id,
  kind,
  album: 'A',
  path: id,
  reason: '',
  needsApproval: false,
  size: 10,
  ...more,
});
const upload = action('upload', 'upload');
const offload = action('offload', 'offload', { dependsOn: 'upload', frees: 8 });
const replace = action('replace', 'replace', { needsApproval: true });
const afterReplace = action('after', 'offload', { dependsOn: 'replace', frees: 8 });
const trash = action('trash', 'trash', { needsApproval: true });
const ACTIONS = [upload, replace, trash, offload, afterReplace];

test('approvals, and what depends on them, start unticked; only the trash is declined by that', () => {
  expect(new Draft(ACTIONS).review()).toEqual({
    accept: ['upload', 'offload'],
    decline: ['trash'],
    store: [],
  });
});

test('an edit that the library lacks is stored when unticked, and counted once either way', () => {
  const [unstored, stored] = [false, true].map((each) => ({ ...replace, id: String(each), stored: each }));
  const draft = new Draft([unstored, stored]);
  expect([draft.review().store, draft.groups()]).toMatchObject([[unstored.id], [{ stores: 1, copies: 10 }]]);
  draft.tick([unstored, stored], true);
  expect([draft.review().store, draft.groups()]).toMatchObject([[], [{ stores: 0, copies: 10 }]]);
});

test('unticking an upload unticks its offload, and ticking the offload brings the upload back', () => {
  const draft = new Draft(ACTIONS);
  const frees = () => draft.groups().find((group) => group.kind === 'offload').frees;
  draft.tick([upload], false);
  expect([draft.review().accept, frees()]).toEqual([[], 0]);
  draft.tick([offload], true);
  expect([draft.review().accept.sort(), frees()]).toEqual([['offload', 'upload'], 8]);
});

test('ticking an action never implies an approval', () => {
  const draft = new Draft(ACTIONS);
  draft.tick([afterReplace], true);
  expect(draft.review().accept).toEqual(['upload', 'offload']);
});

test('a selection kept as ranges holds the same rows as a set would', () => {
  const row = fc.nat(30);
  const property = fc.property(row, row, fc.array(row), (one, other, toggles) => {
    const rows = Array.from({ length: 31 }, (_, index) => index);
    const expected = new Set(rows.filter((index) => (index - one) * (index - other) <= 0));
    for (const index of toggles) if (!expected.delete(index)) expected.add(index);
    const ranges = toggles.reduce(
      (selected, index) => toggled(selected, [index, index + 1]),
      spanning(one, other),
    );
    expect(new Set(rows.filter((index) => includes(ranges, index)))).toEqual(expected);
    expect(countOf(ranges)).toBe(expected.size);
  });
  fc.assert(property, { seed: 1 });
});

test('the picture cache stays within its size across restarts, dropping the least recently used', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'albumen-pictures-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  await new PictureCache(dir, 250).set('a', new Uint8Array(100));
  const cache = new PictureCache(dir, 250);
  await cache.set('b', new Uint8Array(100));
  expect(await cache.get('a')).toHaveLength(100);
  await cache.set('c', new Uint8Array(100));
  await expect.poll(() => readdirSync(dir)).toEqual(['a', 'c']);
});
