import type { Command } from 'commander';
import type { Home } from '../../main/service/home/home.ts';
import { positive } from '../arguments.ts';
import { table, when } from '../format.ts';
import { RUN_STATES, runAnswer } from '../run-report.ts';
import { type Answer, inSession } from '../session.ts';

export function addActivity(program: Command): void {
  program
    .command('activity')
    .description('list past runs, newest first, or show one')
    .argument('[run]', "a run's id")
    .option('--limit <count>', 'how many to list', positive, 20)
    .action((id: string | undefined, { limit }: { limit: number }, command: Command) =>
      inSession(command, 'read', async ({ home }) => (id === undefined ? list(home, limit) : show(home, id))),
    );
}

function list(home: Home, limit: number): Answer {
  const { items } = home.activity.runs({ offset: 0, limit });
  const names = new Map(home.albums.phones().map(({ id, name }) => [id, name]));
  const rows = items.map((run) => [
    run.id,
    when(run.startedAt),
    RUN_STATES[run.state],
    String(run.total),
    String(run.outcomes.failed.count),
    names.get(run.phoneId) ?? run.phoneId,
  ]);
  return {
    json: items,
    text: () => table(['ID', 'STARTED', 'STATE', 'ACTIONS', 'FAILED', 'PHONE'], rows, 'Nothing has run yet.'),
  };
}

function show(home: Home, id: string): Answer {
  const summary = home.activity.run(id);
  const { json, text } = runAnswer(home, summary);
  return { json, text: () => (summary.problem ? [...text(), summary.problem] : text()) };
}
