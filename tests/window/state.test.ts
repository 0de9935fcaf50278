import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { PictureCache } from '../../src/main/service/pictures/cache.ts';
import { Ticks } from '../../src/main/service/reviews/ticks.ts';
import { countOf, includes, spanning, toggled } from '../../src/renderer/lib/ranges.ts';

const action = (id, kind, more = {}) => ({
  id,
  kind,
  album: 'A',
  path: id,
  because: { code: 'other', text: '' },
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
  expect(new Ticks(ACTIONS).review()).toEqual({
    accept: ['upload', 'offload'],
    decline: ['trash'],
    keepBoth: [],
    store: [],
  });
});

test('an edit that the library lacks is stored when unticked, and counted once either way', () => {
  const [unstored, stored] = [false, true].map((each) => ({ ...replace, id: String(each), stored: each }));
  const ticks = new Ticks([unstored, stored]);
  expect([ticks.review().store, ticks.groups()]).toMatchObject([[unstored.id], [{ stores: 1, copies: 10 }]]);
  ticks.tick([unstored, stored], true);
  expect([ticks.review().store, ticks.groups()]).toMatchObject([[], [{ stores: 0, copies: 10 }]]);
});

test('unticking an upload unticks its offload, and ticking the offload brings the upload back', () => {
  const ticks = new Ticks(ACTIONS);
  const frees = () => ticks.groups().find((group) => group.kind === 'offload').frees;
  ticks.tick([upload], false);
  expect([ticks.review().accept, frees()]).toEqual([[], 0]);
  ticks.tick([offload], true);
  expect([ticks.review().accept.sort(), frees()]).toEqual([['offload', 'upload'], 8]);
});

test('ticking an action never implies an approval', () => {
  const ticks = new Ticks(ACTIONS);
  ticks.tick([afterReplace], true);
  expect(ticks.review().accept).toEqual(['upload', 'offload']);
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
