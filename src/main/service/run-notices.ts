import { countsOf, titleOf } from '../../shared/run-words.ts';
import type { Service } from './service.ts';

/** Logs how each run ended, and notifies the person. */
export function reportEndedRuns({
  events,
  log,
  session,
  phones,
}: Pick<Service, 'events' | 'log' | 'session' | 'phones'>): void {
  events.on('runEnded', (summary) => {
    if (!session.isOpen) return;
    const title = `${phones.nameOf(summary.phoneId)}: ${titleOf(summary)}`;
    const counts = countsOf(summary).map(({ label, count }) => `${label}: ${count.toLocaleString('en')}.`);
    const body = [...counts, summary.problem ?? ''].join(' ').trim();
    log.write('info', `${title}.`, body);
    if (summary.state !== 'cancelled')
      events.emit('notice', { title, body, leadsTo: { screen: 'run', runId: summary.id } });
  });
}
