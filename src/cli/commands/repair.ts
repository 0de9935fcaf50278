import type { Command } from 'commander';
import type { RepairPair, RepairResult } from '../../shared/decisions.ts';
import { copyJson, pixelsOf } from '../copies.ts';
import { FAILED } from '../exit.ts';
import { bytes, columns, placeOf, section } from '../format.ts';
import { type Answer, inSession } from '../session.ts';
import { tell } from '../terminal.ts';

const NOTHING = 'No degraded copies were found.';

export function addRepair(program: Command): void {
  program
    .command('repair')
    .description('find degraded copies whose originals are in the trash or history')
    .option('--apply', 'swap the originals back, and send the copies to the trash')
    .action(({ apply }: { apply?: boolean }, command: Command) =>
      inSession(command, apply ? 'write' : 'read', async (call) => {
        const { pairs, unchecked } = await call('repair.findAll');
        tell(
          unchecked.map(
            ({ photo }) =>
              `Warning: ${placeOf(photo)} may be a degraded copy, and could not be checked. See: albumen verify`,
          ),
        );
        if (pairs.length === 0) return { json: [], text: () => [NOTHING] };
        return apply ? repaired(await call('repair.applyAll')) : found(pairs);
      }),
    );
}

function found(pairs: RepairPair[]): Answer {
  const linesOf = ({ degraded, original, evidence }: RepairPair): string[] =>
    section(placeOf(degraded.photo), [
      evidence,
      ...columns([
        ['live', bytes(degraded.version.size), pixelsOf(degraded.version)],
        ['original', bytes(original.version.size), pixelsOf(original.version)],
      ]),
    ]);
  return {
    json: pairs.map(pairJson),
    text: () => [...pairs.flatMap(linesOf), 'Swap the originals back with "albumen repair --apply".'],
  };
}

function repaired(results: RepairResult[]): Answer {
  if (results.some(({ problem }) => problem !== null)) process.exitCode = FAILED;
  const linesOf = ({ pair, before, after, problem }: RepairResult): string[] =>
    section(
      `${placeOf(pair.degraded.photo)}: ${problem ?? 'repaired'}`,
      columns([
        ['before', bytes(before.size), before.sha256],
        ...(after ? [['after', bytes(after.size), after.sha256]] : []),
      ]),
    );
  return {
    json: results.map(({ pair, ...result }) => ({ ...pairJson(pair), ...result })),
    text: () => results.flatMap(linesOf),
  };
}

function pairJson({ id, degraded, original, evidence }: RepairPair): object {
  const { album, name } = degraded.photo;
  return { id, album, name, reason: evidence, degraded: copyJson(degraded), original: copyJson(original) };
}
