import { explain, hasCode } from '../../shared/errors.ts';
import { onlyAdding } from './reviews/answers.ts';
import type { Service } from './service.ts';

type Parts = Pick<Service, 'events' | 'log' | 'session' | 'activeRuns' | 'phones' | 'plans' | 'runs'>;

/** When a phone with linked albums is ready: backs it up if so set, and says what is left to review. */
export function backUpOnConnect({ events, log, session, activeRuns, phones, plans, runs }: Parts): void {
  function notify(phoneId: string, what: string, body: string): void {
    const title = `${phones.nameOf(phoneId)} ${what}`;
    events.emit('notice', { title, body, leadsTo: { screen: 'phone', phoneId } });
  }

  async function backUp(phoneId: string): Promise<void> {
    await activeRuns.idle(phoneId);
    let { plan } = await plans.current(phoneId);
    const review = onlyAdding(plan.actions);
    if (session.home.settings().backUpOnConnect && review.accept.length + review.store.length > 0) {
      const { state } = await (await runs.apply(plan, review)).finished;
      if (state !== 'finished') return;
      ({ plan } = await plans.current(phoneId));
    }
    const waiting =
      plan.actions.length > 0 && `Changes waiting: ${plan.actions.length.toLocaleString('en')}.`;
    const body =
      waiting ||
      plan.warnings.find(({ kind }) => kind !== 'no-ffmpeg' && kind !== 'needs-debugging')?.message;
    if (body) notify(phoneId, 'needs your review', body);
  }

  events.on('phoneReady', (phoneId) => {
    if (session.home.albums.linked(phoneId).length === 0) return;
    backUp(phoneId).catch((error: unknown) => {
      log.write('warn', 'On connecting:', explain(error));
      // Unplugged again, or the person has started a run themselves.
      if (!session.isOpen || hasCode(error, 'phone-unavailable', 'busy')) return;
      if (session.home.settings().backUpOnConnect) notify(phoneId, 'was not backed up', explain(error));
    });
  });
}
