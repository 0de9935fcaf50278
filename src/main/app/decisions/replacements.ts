import type { Page, Paging } from '../../../shared/ipc/call.ts';
import type { OutputOf } from '../../../shared/ipc/contract.ts';
import type { Chosen, ReplacementAnswer, ReplacementRow, Report } from '../../../shared/ipc/decisions.ts';
import { type Copy, headOf, rivalsOf } from '../../../shared/photo.ts';
import type { Plan } from '../../sync/engine.ts';
import { nameOf } from '../../sync/paths.ts';
import type { App } from '../app.ts';
import { reportOf } from './report.ts';
import { Shown } from './shown.ts';
import { fileSide, type OnPhone, versionSide } from './sides.ts';

interface Replacement extends OnPhone {
  plan: Plan;
  actionId: string;
  /** The version that was edited. */
  base: Copy;
}

/** The edits that wait in connected phones' plans. */
export async function waitingReplacements(app: App): Promise<Shown<Replacement>> {
  const plans = await app.plans.all();
  const engine = await app.engine();
  const replacements = plans.flatMap(({ plan }) =>
    plan.actions.flatMap(({ kind, id, file, versionId }) => {
      const base = kind === 'replace' && versionId && engine.copy(versionId);
      return base && file ? [{ plan, phoneId: plan.phoneId, actionId: id, file, base }] : [];
    }),
  );
  return new Shown(replacements, ({ phoneId, file, base }) => [phoneId, file, base.photo.versionId]);
}

export async function viewReplacements(app: App): Promise<OutputOf<'replacements.view'>> {
  const planned = new Set((await app.plans.all()).map(({ plan }) => plan.phoneId));
  const unchecked = app.phones
    .list()
    .phones.filter(({ id, albums }) => albums.length > 0 && !planned.has(id));
  return { ...(await waitingReplacements(app)).view(), unchecked: unchecked.map(({ name }) => name) };
}

export async function listReplacements(app: App, paging: Paging): Promise<Page<ReplacementRow>> {
  const waiting = await waitingReplacements(app);
  const names = new Map(app.phones.list().phones.map(({ id, name }) => [id, name]));
  return waiting.page(paging, (replacement) => {
    const { photo, version } = replacement.base;
    const edit = fileSide(app, replacement);
    return {
      album: photo.album,
      name: edit.name,
      phoneName: names.get(replacement.phoneId) ?? 'the phone',
      conflicts: version.state !== 'current',
      old: versionSide({ photo, version: headOf(photo) }),
      edit,
    };
  });
}

/** One run for each phone, of the chosen replacements and nothing else in its plan. */
export async function answerReplacements(
  app: App,
  chosen: Chosen,
  answer: ReplacementAnswer,
): Promise<OutputOf<'replacements.answer'>> {
  const picked = (await waitingReplacements(app)).pick(chosen);
  const byPlan = Map.groupBy(picked, ({ plan }) => plan);
  for (const { phoneId } of byPlan.keys()) app.runs.assertIdle(phoneId);

  const rivalsBefore = await countRivals(app, picked);
  let problems: Report['problems'] = [];
  for (const [plan, replacements] of byPlan) {
    const actionIds = replacements.map(({ actionId }) => actionId);
    const run = await app.runs.apply(plan, { accept: [], [answer]: actionIds });
    const { id, total, problem } = await run.finished;
    const jobs = app.home.activity.jobs(id, null, { offset: 0, limit: total }).items;
    const undone = jobs.filter(
      ({ outcome }) => outcome === null || outcome === 'failed' || outcome === 'skipped',
    );
    problems = problems.concat(
      undone.map(({ path, outcome, reason }) => ({
        name: nameOf(path),
        reason: outcome === null ? (problem ?? 'The run was cancelled.') : reason,
      })),
    );
  }
  const conflicts = (await countRivals(app, picked)) - rivalsBefore;
  // Until the next plan is made the window would still offer what was just answered.
  await app.plans.all();
  return { ...reportOf(picked.length - problems.length, problems), conflicts };
}

async function countRivals(app: App, replacements: Replacement[]): Promise<number> {
  const photoIds = new Set(replacements.map(({ base }) => base.photo.id));
  const conflicts = await (await app.engine()).conflicts();
  return conflicts.filter(({ id }) => photoIds.has(id)).flatMap(rivalsOf).length;
}
