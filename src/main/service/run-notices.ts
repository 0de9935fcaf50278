import { countsOf, titleOf } from '../../shared/run-words.ts';
import type { App } from './service.ts';

/** Logs how each run ended, and tells a person who has turned to something else. */
export function announceRuns(app: App): void {
  app.events.on('runEnded', (summary) => {
    if (!app.isOpen) return;
    const title = `${app.phones.nameOf(summary.phoneId)}: ${titleOf(summary)}`;
    const counts = countsOf(summary).map(({ label, count }) => `${label}: ${count.toLocaleString('en')}.`);
    const body = [...counts, summary.problem ?? ''].join(' ').trim();
    app.log.write('info', `${title}.`, body);
    if (summary.state !== 'cancelled')
      app.notify({ title, body, leadsTo: { screen: 'run', runId: summary.id } });
  });
}
