import { expect, test } from 'vitest';
import { isQuick } from '../../support/extent.ts';
import { simulateArchive } from './simulate.ts';

const SEEDS = Number(process.env.ARCHIVE_SEEDS ?? (isQuick ? 10 : 40));

test('an archive whose owner edits, moves, deletes and unmounts at any moment loses no freed original', async () => {
  const tally = new Map<string, number>();
  for (let seed = 1; seed <= SEEDS; seed++)
    await expect(simulateArchive(seed, tally), `seed ${seed}`).resolves.toBeUndefined();
  if (isQuick) return;
  const moments = ['list', 'examine', 'stat', 'read', 'read-end', 'phone place'].map(
    (call) => `owner acts at ${call}`,
  );
  const jobs = ['link already-there', 'offload freed', 'offload failed', 'restore copied'];
  const findings = [
    'moved',
    'edited',
    'vanished',
    'altered',
    'away',
    'recovered',
    'safe',
    'not safe',
    'scan refused',
  ];
  expect([...moments, ...jobs, ...findings].filter((what) => !tally.has(what))).toEqual([]);
}, 600_000);
