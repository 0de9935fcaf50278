import type { Command } from 'commander';
import type { RepairPair, RepairResult } from '../../shared/decisions.ts';
import type { Verification } from '../../shared/library.ts';
import { copyJson, pixelsOf } from '../copies.ts';
import { FAILED } from '../exit.ts';
import { bytes, columns, placeOf, problemLines, section, verifiedLine } from '../format.ts';
import { mendAll, mendedLines, verifyAll } from '../mending.ts';
import { type Answer, inSession, said } from '../session.ts';
import { tell } from '../terminal.ts';

interface Options {
  apply?: boolean;
  quick?: boolean;
}

export function addRepair(program: Command): void {
  program
    .command('repair')
    .description('find originals that are damaged, missing, or displaced by a degraded copy')
    .option('--apply', 'mend the damage, swap the originals back, and send the copies to the trash')
    .option('--quick', 'do not reread the library: take only the damage that is already known')
    .action(({ apply, quick }: Options, command: Command) =>
      inSession(command, apply ? 'write' : 'read', async (call) => {
        const verification = quick ? null : await verifyAll(call);
        const damaged = verification?.damaged ?? (await call('library.knownDamage'));
        const damage = [
          verification
            ? verifiedLine(verification)
            : 'The library was not reread, so there may be unknown damage.',
          // Mending comes first, since a damaged file cannot be compared.
          ...(apply ? mendedLines(await mendAll(call, damaged)) : unmended(damaged, verification?.advice)),
        ];
        const { pairs, unchecked } = await call('repair.findAll');
        tell(
          unchecked.map(
            ({ photo }) => `Warning: ${placeOf(photo)} may be a degraded copy, and could not be checked.`,
          ),
        );
        // The JSON is the list of pairs, which has no room for damage.
        if (damaged.length > 0 && command.optsWithGlobals().json) tell(damage);
        const { json, text } =
          apply && pairs.length > 0 ? repaired(await call('repair.applyAll')) : found(pairs);
        return { json, text: () => [...damage, ...text()] };
      }),
    );
}

function unmended(
  damaged: Verification['damaged'],
  advice = 'Mend them with "albumen repair --apply".',
): string[] {
  if (damaged.length === 0) return [];
  process.exitCode = FAILED;
  return [...problemLines('Damaged:', damaged), advice];
}

function found(pairs: RepairPair[]): Answer {
  if (pairs.length === 0) return said([], 'No degraded copies were found.');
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
