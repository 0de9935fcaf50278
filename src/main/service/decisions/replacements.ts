import { explain } from '../../../shared/errors.ts';
import type { Page, Paging } from '../../../shared/ipc/call.ts';
import type { OutputOf } from '../../../shared/ipc/contract.ts';
import type {
  Chosen,
  ReplacementAnswer,
  ReplacementRow,
  ReplacementsView,
  Report,
} from '../../../shared/ipc/decisions.ts';
import { type Copy, headOf, rivalsOf, type UnapprovedState } from '../../../shared/photo.ts';
import type { Plan } from '../../sync/engine.ts';
import { nameOf } from '../../sync/paths.ts';
import type { App } from '../service.ts';
import { Shown } from './keyed-list.ts';
import { reportOf } from './report.ts';
import { fileSide, measure, type OnPhone, versionSide } from './sides.ts';

/** An edit in a connected phone's plan. It is answered by a run, which keeps that phone's index up to date. */
interface Planned extends OnPhone {
  plan: Plan;
  actionId: string;
  /** The version that was edited. */
  base: Copy;
  stored: Copy | undefined;
}

/** An edit that the library has and no plan offers: it was declined, or its phone or file is gone. */
interface InLibrary {
  base: Copy;
  stored: Copy;
}

type Replacement = Planned | InLibrary;

type Problems = Report['problems'];

function isPlanned(replacement: Replacement): replacement is Planned {
  return 'plan' in replacement;
}

async function replacementsIn(app: App, state: UnapprovedState): Promise<Shown<Replacement>> {
  const plans = state === 'waiting' ? await app.plans.all() : [];
  const engine = await app.engine();
  const planned = plans.flatMap(({ plan }) =>
    plan.actions.flatMap(({ kind, id, file, versionId, storedAs }): Planned[] => {
      const base = kind === 'replace' && versionId && engine.copy(versionId);
      if (!base || !file) return [];
      const stored = storedAs ? engine.copy(storedAs) : undefined;
      return [{ plan, phoneId: plan.phoneId, actionId: id, file, base, stored }];
    }),
  );
  const offered = new Set(
    plans.flatMap(({ plan }) => plan.actions.flatMap(({ storedAs }) => storedAs ?? [])),
  );
  const others = (await engine.edits())
    .filter(({ version }) => version.state === state && !offered.has(version.id))
    .map((stored): InLibrary => {
      const { photo, version } = stored;
      const base = photo.versions.find(({ id }) => id === version.editOf) ?? version;
      return { stored, base: { photo, version: base } };
    });
  return new Shown<Replacement>([...planned, ...others], (each) => [
    isPlanned(each) ? [each.phoneId, each.file] : [each.stored.version.id, state],
    each.base.photo.versionId,
  ]);
}

export async function viewReplacements(app: App, state: UnapprovedState): Promise<ReplacementsView> {
  const planned = new Set((await app.plans.all()).map(({ plan }) => plan.phoneId));
  const unchecked = app.phones
    .list()
    .phones.filter(({ id, albums }) => albums.length > 0 && !planned.has(id));
  return {
    ...(await replacementsIn(app, state)).view(),
    unchecked: unchecked.map(({ name }) => name),
    waitingEdits: (await app.engine()).library.capabilities.waitingEdits,
  };
}

export async function listReplacements(
  app: App,
  state: UnapprovedState,
  paging: Paging,
): Promise<Page<ReplacementRow>> {
  const shown = await replacementsIn(app, state);
  const names = new Map(app.phones.list().phones.map(({ id, name }) => [id, name]));
  return shown.page(paging, (each) => {
    const { photo, version } = each.base;
    const [edit, phoneName] = isPlanned(each)
      ? [fileSide(app, each), names.get(each.phoneId) ?? 'the phone']
      : [versionSide(each.stored), each.stored.version.source];
    return {
      album: photo.album,
      name: edit.name,
      phoneName,
      conflicts: version.state !== 'current',
      stored: each.stored !== undefined,
      old: versionSide({ photo, version: headOf(photo) }),
      edit,
    };
  });
}

export async function measureReplacement(app: App, key: string): Promise<OutputOf<'replacements.measure'>> {
  const each = (await replacementsIn(app, 'waiting')).one(key);
  if (isPlanned(each)) return measure(app, each);
  const { width, height } = each.stored.version;
  return { width, height };
}

export async function answerReplacements(
  app: App,
  state: UnapprovedState,
  chosen: Chosen,
  answer: ReplacementAnswer,
): Promise<OutputOf<'replacements.answer'>> {
  const picked = (await replacementsIn(app, state)).pick(chosen);
  const byPlan = Map.groupBy(picked.filter(isPlanned), ({ plan }) => plan);
  for (const { phoneId } of byPlan.keys()) app.runs.assertIdle(phoneId);

  const rivalsBefore = await countRivals(app, picked);
  let problems: Problems = [];
  for (const [plan, replacements] of byPlan) {
    problems = problems.concat(await answerByRun(app, plan, replacements, answer));
  }
  const inLibrary = picked.flatMap((each) => (isPlanned(each) ? [] : each.stored));
  if (inLibrary.length > 0) problems = problems.concat(await answerInLibrary(app, inLibrary, answer));
  const conflicts = (await countRivals(app, picked)) - rivalsBefore;
  // Until the next plan is made the window would still offer what was just answered.
  await app.plans.all();
  return { ...reportOf(picked.length - problems.length, problems), conflicts };
}

/** Runs the chosen replacements, and nothing else in their plan. */
async function answerByRun(
  app: App,
  plan: Plan,
  replacements: Planned[],
  answer: ReplacementAnswer,
): Promise<Problems> {
  const actionIds = replacements.map(({ actionId }) => actionId);
  const run = await app.runs.apply(plan, { accept: [], [answer === 'reopen' ? 'store' : answer]: actionIds });
  const { id, total, problem } = await run.finished;
  const jobs = app.home.activity.jobs(id, null, { offset: 0, limit: total }).items;
  return jobs
    .filter(({ outcome }) => outcome === null || outcome === 'failed' || outcome === 'skipped')
    .map(({ path, outcome, reason }) => ({
      name: nameOf(path),
      reason: outcome === null ? (problem ?? 'The run was cancelled.') : reason,
    }));
}

async function answerInLibrary(app: App, edits: Copy[], answer: ReplacementAnswer): Promise<Problems> {
  const engine = await app.engine();
  const problems: Problems = [];
  for (const { photo, version } of edits) {
    await engine
      .answerEdit(version.id, answer === 'accept' ? 'replace' : answer)
      .catch((error: unknown) => problems.push({ name: photo.name, reason: explain(error) }));
  }
  app.libraryChanged();
  return problems;
}

async function countRivals(app: App, replacements: Replacement[]): Promise<number> {
  const photoIds = new Set(replacements.map(({ base }) => base.photo.id));
  const conflicts = await (await app.engine()).conflicts();
  return conflicts.filter(({ id }) => photoIds.has(id)).flatMap(rivalsOf).length;
}
