import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { filesOf, snapshotOf } from '../../src/main/service/status/snapshot.ts';
import { newAsset } from '../../src/main/sync/asset.ts';
import { rowAt, rowsOf, stepFrom } from '../../src/renderer/components/rows.ts';

test('a grid’s rows hold each item once, in its own section, and Down never leaves them', () => {
  const sections = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 });
  fc.assert(
    fc.property(sections, fc.integer({ min: 1, max: 8 }), (counts, columns) => {
      const rows = rowsOf(counts, columns);
      const owners = counts.flatMap((count, section) => Array(count).fill(section));
      expect(rows.flatMap(({ count, section }) => Array(count).fill(section))).toEqual(owners);
      for (const index of owners.keys()) {
        const next = stepFrom(rows, index, 'ArrowDown');
        expect(next).toBeLessThan(owners.length);
        expect(rowAt(rows, next)).toBe(Math.min(rowAt(rows, index) + 1, rows.length - 1));
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

describe('what is known of an unplugged phone', () => {
  const asset = (path: string, identity: string, previewSha256: string | null = null) => ({
    ...newAsset('phone', path, identity, 1),
    previewSha256,
  });
  const entry = (path: string, difference: string, versionId: string | null = null) => ({
    id: path,
    size: 1,
    file: { path },
    difference,
    state: difference === 'both' ? 'uploaded' : 'local',
    versionId,
  });
  const snapshot = (entries, assets, warnings = []) =>
    snapshotOf({
      plan: { phoneId: 'phone', entries, warnings, actions: [], left: [] },
      at: 0,
      linked: ['A'],
      albums: [],
      assets,
      copy: (versionId) => ({ version: { sha256: versionId } }),
    });
  const identities = (assets, seen) =>
    Object.fromEntries(filesOf(assets, seen).map(({ path, identity }) => [path, identity]));

  test('new, edited and vanished files correct the index, and nothing else is kept', () => {
    const assets = ['same', 'edited', 'gone'].map((name) => asset(`A/${name}.jpg`, name));
    const seen = snapshot(
      [
        entry('A/same.jpg', 'both', 'same'),
        entry('A/edited.jpg', 'changed', 'edited'),
        entry('A/new.jpg', 'phone-only'),
      ],
      assets,
    );
    expect(identities(assets, seen)).toEqual({
      'A/same.jpg': 'same',
      'A/edited.jpg': null,
      'A/new.jpg': null,
    });
    expect(seen.differences).toHaveLength(3);
  });

  test('a later run by the command line overrules the snapshot', () => {
    const before = [asset('A/edited.jpg', 'old')];
    const seen = snapshot(
      [
        entry('A/edited.jpg', 'changed', 'old'),
        entry('A/new.jpg', 'phone-only'),
        entry('A/clip.mp4', 'phone-only'),
      ],
      before,
    );
    const after = [
      asset('A/edited.jpg', 'edit'),
      asset('A/new.jpg', 'new'),
      asset('A/clip.mp4.jpg', 'clip', 'poster'),
    ];
    expect(identities(after, seen)).toEqual({
      'A/edited.jpg': 'edit',
      'A/new.jpg': 'new',
      'A/clip.mp4.jpg': 'clip',
    });
  });

  test('an old poster does not vouch for a new video of the same name', () => {
    const assets = [asset('A/clip.mp4.jpg', 'old', 'poster')];
    const poster = { ...entry('A/clip.mp4.jpg', 'both', 'old'), state: 'preview' };
    const seen = snapshot([poster, entry('A/clip.mp4', 'phone-only')], assets);
    expect(identities(assets, seen)).toEqual({ 'A/clip.mp4.jpg': 'old', 'A/clip.mp4': null });
  });

  test('an album that could not be read is unchecked, and has lost nothing', () => {
    const assets = [asset('A/a.jpg', 'a')];
    const seen = snapshot([], assets, [{ kind: 'unlisted', album: 'A' }]);
    expect(seen.checked).toEqual([]);
    expect(identities(assets, seen)).toEqual({ 'A/a.jpg': 'a' });
  });
});
