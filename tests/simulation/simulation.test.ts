import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isLong, isQuick } from '../support/extent.ts';
import { FAULTS, generateHistory, generateMtpHistory } from './history.ts';
import { ARRANGING } from './oracle/album-watch.ts';
import { Oracle } from './oracle/oracle.ts';
import { simulate } from './simulate.ts';

const SCENARIOS = join(import.meta.dirname, 'scenarios');
const [BATCHES, BATCH] = isQuick ? [1, 30] : [isLong ? 10 : 3, 100];

describe('a history that once found a bug', () => {
  test.each(readdirSync(SCENARIOS))('%s', async (name) => {
    expect(await simulate(JSON.parse(readFileSync(join(SCENARIOS, name), 'utf8')))).toBeUndefined();
  });
});

describe('seeded histories', () => {
  const tally = new Map<string, number>();

  test.each(Array.from({ length: BATCHES }, (_, batch) => batch * BATCH + 1))(
    'lose nothing, from seed %i',
    async (first) => {
      for (let seed = first; seed < first + BATCH; seed++) {
        const hint = `npm run simulate -- --from ${seed} --seeds 1`;
        expect(await simulate(generateHistory(seed), tally), hint).toBeUndefined();
      }
    },
  );

  test.skipIf(isQuick)('reach every action and every fault', () => {
    const actions = ['upload', 'replace', 'restore', 'download'].map((kind) => `${kind} copied`);
    const records = ['rename', 'markPreview', 'markOrphaned', 'quarantine', 'trash'].map(
      (kind) => `${kind} updated`,
    );
    const faults = Object.keys(FAULTS).map((kind) => `fault ${kind}`);
    const answers = ['approve', 'separate', 'decline', 'reopen'].map((answer) => `decision ${answer}Edit`);
    const wanted = [
      ...actions,
      ...answers,
      ...records,
      ...Object.keys(ARRANGING).map((type) => `decision ${type}`),
      'link already-there',
      'offload freed',
      'preview sent',
      ...['png', 'webp', 'dng'].flatMap((kind) => [`${kind} offloaded`, `preview of ${kind} restored`]),
      'dng left-twin',
      'dng twin-changed',
      'dng restored',
      'quarantine retagged-preview keep',
      'restored over a saved file by restore',
      'offload with copies freed',
      'offload with copies failed',
      'copy updated',
      'save stored',
      ...faults,
      'interruption',
      'folder renamed',
      'save into a link',
      'save into a copy',
      'degraded copy lost',
      'mended from phone',
      'not mended',
    ];
    expect(wanted.filter((what) => !tally.has(what))).toEqual([]);
  });

  test.skipIf(isQuick)(
    'lose nothing, and see no false change, as phones go between ADB and MTP',
    async () => {
      const reached = new Map<string, number>();
      for (let seed = 1; seed <= (isLong ? 250 : 25); seed++) {
        const hint = `npm run simulate -- --mtp --from ${seed} --seeds 1`;
        expect(await simulate(generateMtpHistory(seed), reached), hint).toBeUndefined();
      }
      expect([...reached.keys()]).toEqual(
        expect.arrayContaining(['switched to ADB', 'switched to MTP', 'completion copied']),
      );
    },
  );

  test('fail when the oracle throws inside a call of the app', async () => {
    const { inspect } = Oracle.prototype;
    const spy = vi.spyOn(Oracle.prototype, 'inspect').mockImplementation(function (this: Oracle) {
      if (!new Error().stack?.includes('#call')) return inspect.call(this);
      spy.mockRestore();
      throw new TypeError('A slip');
    });
    onTestFinished(() => spy.mockRestore());
    expect(await simulate(generateHistory(7))).toContain('The simulation threw TypeError: A slip');
  });

  test('replay exactly', async () => {
    const tell = async () => {
      const lines: string[] = [];
      await simulate(generateHistory(7), undefined, (line) => lines.push(line));
      return lines;
    };
    const first = await tell();
    expect(first.length).toBeGreaterThan(50);
    expect(await tell()).toEqual(first);
  });
});
