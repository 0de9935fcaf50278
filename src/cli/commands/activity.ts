import type { CommandCall } from '../../shared/ipc/commands.ts';
import { positive } from '../arguments.ts';
import { when } from '../format.ts';
import { RUN_STATES, runLines } from '../run-report.ts';
import { type Answer, listed } from '../session.ts';
import type { Subcommand } from '../subcommand.ts';

export function addActivity(program: Subcommand): void {
  program
    .command('activity')
    .description('list past runs, newest first, or show one')
    .argument('[run]', "a run's id")
    .option('--limit <count>', 'how many to list', positive, 20)
    .onService('read', (call, id: string | undefined, { limit }: { limit: number }) =>
      id === undefined ? list(call, limit) : show(call, id),
    );
}

async function list(call: CommandCall, limit: number): Promise<Answer> {
  const runs = await call('runs.recent', limit);
  const rows = runs.map(({ summary: run, phoneName }) => [
    run.id,
    when(run.startedAt),
    RUN_STATES[run.state],
    String(run.total),
    String(run.outcomes.failed.count),
    phoneName,
  ]);
  return listed(
    runs.map(({ summary }) => summary),
    ['ID', 'STARTED', 'STATE', 'ACTIONS', 'FAILED', 'PHONE'],
    rows,
    'Nothing has run yet.',
  );
}

async function show(call: CommandCall, id: string): Promise<Answer> {
  const report = await call('runs.report', id);
  return { json: report, text: () => [...runLines(report), ...(report.problem ? [report.problem] : [])] };
}
