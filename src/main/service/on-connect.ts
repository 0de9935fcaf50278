import { explain, hasCode } from '../../shared/errors.ts';
import { type ActionKind, type PlannedAction, type Review, unstoredEdits } from '../../shared/plan.ts';
import type { App } from './service.ts';

/** These add to the library. They change nothing that is there, and nothing on the phone. */
const ADDING: ActionKind[] = ['upload', 'link'];

/** Declines nothing, so whatever else the plan holds is still there to review. */
export function onlyAdding(actions: readonly PlannedAction[]): Required<Pick<Review, 'accept' | 'store'>> {
  const accepted = new Set<string>();
  for (const { id, kind, needsApproval, dependsOn } of actions) {
    if (ADDING.includes(kind) && !needsApproval && (!dependsOn || accepted.has(dependsOn))) accepted.add(id);
  }
  return { accept: [...accepted], store: unstoredEdits(actions).map(({ id }) => id) };
}

/** When a phone with linked albums is ready: backs it up if so set, and says what is left to review. */
export function greetPhones(app: App): void {
  app.events.on('phoneReady', (phoneId) => {
    if (app.home.albums.linked(phoneId).length === 0) return;
    greet(app, phoneId).catch((error: unknown) => {
      app.log.write('warn', 'On connecting:', explain(error));
      // Unplugged again, or the person has started a run themselves.
      if (!app.isOpen || hasCode(error, 'phone-unavailable', 'busy')) return;
      if (!app.home.settings().backUpOnConnect) return;
      const title = `${app.phones.nameOf(phoneId)} was not backed up`;
      app.notify({ title, body: explain(error), leadsTo: { screen: 'phone', phoneId } });
    });
  });
}

async function greet(app: App, phoneId: string): Promise<void> {
  await app.runs.idle(phoneId);
  let { plan } = await app.plans.current(phoneId);
  const review = onlyAdding(plan.actions);
  if (app.home.settings().backUpOnConnect && review.accept.length + review.store.length > 0) {
    const { state } = await (await app.runs.apply(plan, review)).finished;
    if (state !== 'finished') return;
    ({ plan } = await app.plans.current(phoneId));
  }
  const waiting = plan.actions.length > 0 && `Changes waiting: ${plan.actions.length.toLocaleString('en')}.`;
  const body = waiting || plan.warnings.find(({ kind }) => kind !== 'no-ffmpeg')?.message;
  const title = `${app.phones.nameOf(phoneId)} needs your review`;
  if (body) app.notify({ title, body, leadsTo: { screen: 'phone', phoneId } });
}
