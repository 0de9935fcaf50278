import { type Command, Option } from 'commander';
import type { CopyReport } from '../../store/backup/copy.ts';
import { listWorkspaces } from '../../store/sql/workspaces.ts';
import type { Storage } from '../../store/storage.ts';
import { positiveDays } from '../arguments.ts';
import { sparedLine } from '../copies.ts';
import { FAILED } from '../exit.ts';
import { bytes, columns, count, placeOf, section, verifiedLine } from '../format.ts';
import { type Answer, printAnswer } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';
import { showProgress, showStatus, tell } from '../terminal.ts';
import { openBackupAt, openRestoreTarget } from './serve-storage.ts';

const HOUR = 3_600_000;

export function historyOption(): Option {
  return new Option('--history-days <days>', 'how long tombstones and cursors last')
    .argParser(positiveDays)
    .default(365);
}

export function addMaintenance(server: Subcommand): void {
  const onProgress = showProgress('Copying and checking');

  server
    .command('backup <dir>')
    .description('bring a backup up to date, and prove its records and bytes')
    .option('--quick', 'check only the presence and size of what was copied before')
    .option('--new', 'begin again in a folder whose backup is gone for good')
    .onStorage({}, async (storage, dir: string, flags: { quick?: boolean; new?: boolean }) => {
      const { backUp } = await import('../../store/backup/backup.ts');
      const report = await backUp(storage, dir, { anew: flags.new, thorough: !flags.quick, onProgress });
      return copyAnswer('backup', report);
    });

  server
    .command('restore <dir>')
    .description(
      'add or mend whatever a backup, a library folder or a second copy at s3://BUCKET has and the server lacks',
    )
    .action(async (dir: string, _options, command: Command) => {
      const { restore } = await import('../../store/backup/backup.ts');
      const source = await openBackupAt(command, dir);
      const report = await restore(source, (first) => openRestoreTarget(command, dir, first), { onProgress });
      printAnswer(command, copyAnswer('restore', report));
    });

  server.command('scrub').description('reread and hash everything in every workspace').onStorage({}, scrub);

  server
    .command('cleanup')
    .description(
      'purge expired trash, forget old tombstones, and reclaim orphans, as "serve" does twice a day',
    )
    .addOption(historyOption())
    .onStorage({}, async (storage, { historyDays }: { historyDays: number }) => {
      const { cleanUpWorkspace } = await import('../../server/maintenance.ts');
      for (const workspace of await storage.database.read(listWorkspaces)) {
        const spared = await cleanUpWorkspace(storage, storage.workspace(workspace), historyDays);
        tell(spared.map((each) => `Warning: in ${workspace.name}, ${sparedLine(placeOf(each), each)}`));
      }
      return status(storage);
    });

  server
    .command('status')
    .description('conflicts, the oldest cursor, orphan bytes and failed checks')
    .onStorage({}, status);
}

function failureLines(failures: CopyReport['failed']): string[] {
  return columns(failures.map((each) => [each.workspace, placeOf(each), each.reason]));
}

function copyAnswer(kind: 'backup' | 'restore', report: CopyReport): Answer {
  const { checked, copied, copiedSize, failed } = report;
  const ok = failed.length === 0;
  if (!ok) process.exitCode = FAILED;
  return {
    json: { ok, ...report },
    text: () => [
      `The ${kind} ${ok ? 'is complete' : 'FAILED'}: ${count(checked, 'version')} sound, of which ${copied} copied (${bytes(copiedSize)}).`,
      ...section('Not copied:', failureLines(failed)),
    ],
  };
}

async function scrub(storage: Storage): Promise<Answer> {
  const { verify } = await import('../../store/core/verify.ts');
  const total = { checked: 0, size: 0, damaged: [] as CopyReport['failed'] };
  for (const row of await storage.database.read(listWorkspaces)) {
    const { checked, size, damaged } = await verify(storage.workspace(row), (done, all) =>
      showStatus(`Verifying ${row.name} ${done}/${all}`),
    );
    total.checked += checked;
    total.size += size;
    for (const version of damaged) total.damaged.push({ workspace: row.name, ...version });
  }
  if (total.damaged.length > 0) process.exitCode = FAILED;
  return {
    json: total,
    text: () => [
      verifiedLine(total),
      ...section(
        'Damaged ("albumen server restore" mends these from a backup):',
        failureLines(total.damaged),
      ),
    ],
  };
}

async function status(storage: Storage): Promise<Answer> {
  const { healthOf } = await import('../../server/health.ts');
  const health = await healthOf(storage);
  const { commits, conflicts, oldestCursor: oldest, orphanBytes, failedChecks } = health;
  const behind = oldest && `${oldest.device}, ${count(Math.floor(oldest.behindMs / HOUR), 'hour')} behind`;
  return {
    json: health,
    text: () =>
      columns([
        ['Conflicts', `${conflicts} in ${count(commits, 'commit')}`],
        ['Oldest cursor', behind ?? 'every device is up to date'],
        ['Orphan bytes', bytes(orphanBytes)],
        ['Failed checks', String(failedChecks)],
      ]),
  };
}
