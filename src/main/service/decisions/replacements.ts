import pMap from 'p-map';
import { isFromComputer } from '../../../shared/albums-folder.ts';
import { AlbumenError, explain } from '../../../shared/errors.ts';
import type { HandlersOf, InputOf, OutputOf } from '../../../shared/ipc/contract.ts';
import type { ReplacementAnswer, Report } from '../../../shared/ipc/decisions.ts';
import { type Copy, headOf, rivalsOf, type UnapprovedState } from '../../../shared/photo.ts';
import type { IntakeOptions } from '../../sync/albums-folder/intake.ts';
import type { Plan } from '../../sync/engine.ts';
import { nameOf } from '../../sync/paths.ts';
import type { Service } from '../service.ts';
import { takeInWithPhones } from './albums-folder.ts';
import { KeyedList } from './keyed-list.ts';
import { leftBehindBy } from './left-behind.ts';
import { reportOf } from './report.ts';
import { fileSide, type OnPhone, versionSide } from './sides.ts';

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

async function replacementsIn(service: Service, state: UnapprovedState): Promise<KeyedList<Replacement>> {
  const plans = state === 'waiting' ? await service.plans.all() : [];
  const engine = await service.session.engine();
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
  return new KeyedList<Replacement>([...planned, ...others], (each) => [
    isPlanned(each) ? [each.phoneId, each.file] : [each.stored.version.id, state],
    each.base.photo.versionId,
  ]);
}

/** Edits that wait for an answer, in phones' plans and in the library. */
export function replacementHandlers(service: Service): HandlersOf<'replacements'> {
  const { events, session, phones, pictures } = service;
  return {
    'replacements.view': async ({ state }) => ({
      ...(await replacementsIn(service, state)).view(),
      waitingEdits: (await session.engine()).library.capabilities.waitingEdits,
    }),
    'replacements.list': async ({ state, ...paging }) => {
      const list = await replacementsIn(service, state);
      const names = new Map(phones.list().phones.map(({ id, name }) => [id, name]));
      const page = list.page(paging, (each) => {
        const { photo, version } = each.base;
        const [edit, phoneName] = isPlanned(each)
          ? [fileSide(pictures, each), names.get(each.phoneId) ?? 'the phone']
          : [versionSide(each.stored), each.stored.version.source];
        return {
          album: photo.album,
          name: edit.name,
          phoneName,
          conflicts: version.state !== 'current',
          keepsOld: version.pins.length > 0 || (!!each.stored && isFromComputer(each.stored.version)),
          stored: each.stored !== undefined,
          old: versionSide({ photo, version: headOf(photo) }),
          edit,
        };
      });
      const engine = await session.engine();
      const items = await pMap(
        page.items,
        async (row) => ({ ...row, leftBehind: await leftBehindBy(engine, row.old.id) }),
        { concurrency: 8 },
      );
      return { ...page, items };
    },
    'replacements.folder': async () => ({ ...(await takeInWithPhones(service)), done: [] }),
    'replacements.answerMoves': (moves) => answerInFolder(service, { moves }),
    'replacements.answerHeld': (held) => answerInFolder(service, { held }),
    'replacements.measure': async ({ key }) => {
      const each = (await replacementsIn(service, 'waiting')).one(key);
      if (isPlanned(each)) return pictures.measure(each.phoneId, each.file);
      const { width, height } = each.stored.version;
      return { width, height };
    },
    'replacements.answer': (input) =>
      answerChosen(service, input).finally(() => events.changed('replacements')),
  };
}

async function answerInFolder(service: Service, answer: IntakeOptions): Promise<void> {
  const { failed } = await takeInWithPhones(service, answer).finally(() =>
    service.events.changed('replacements'),
  );
  const asked = new Set([answer.held?.path, ...(answer.moves?.only?.map(({ to }) => to) ?? [])]);
  const failure = failed.find(({ path }) => asked.has(path));
  if (failure) throw new AlbumenError('stale', `${failure.path}: ${failure.reason}`, '');
}

async function answerChosen(
  service: Service,
  { state, chosen, answer }: InputOf<'replacements.answer'>,
): Promise<OutputOf<'replacements.answer'>> {
  const picked = (await replacementsIn(service, state)).pick(chosen);
  const byPlan = Map.groupBy(picked.filter(isPlanned), ({ plan }) => plan);
  for (const { phoneId } of byPlan.keys()) service.activeRuns.assertIdle(phoneId);

  const rivalsBefore = await countRivals(service, picked);
  let problems: Problems = [];
  for (const [plan, replacements] of byPlan) {
    problems = problems.concat(await answerByRun(service, plan, replacements, answer));
  }
  const inLibrary = picked.flatMap((each) => (isPlanned(each) ? [] : each.stored));
  if (inLibrary.length > 0) problems = problems.concat(await answerInLibrary(service, inLibrary, answer));
  const conflicts = (await countRivals(service, picked)) - rivalsBefore;
  // Until the next plan is made the window would still offer what was just answered.
  await service.plans.all();
  return { ...reportOf(picked.length - problems.length, problems), conflicts };
}

/** Runs the chosen replacements, and nothing else in their plan. */
async function answerByRun(
  service: Service,
  plan: Plan,
  replacements: Planned[],
  answer: ReplacementAnswer,
): Promise<Problems> {
  const actionIds = replacements.map(({ actionId }) => actionId);
  const run = await service.runs.apply(plan, {
    accept: [],
    [answer === 'reopen' ? 'store' : answer]: actionIds,
  });
  const { id, total, problem } = await run.finished;
  const jobs = service.session.home.activity.jobs(id, null, { offset: 0, limit: total }).items;
  return jobs
    .filter(({ outcome }) => outcome === null || outcome === 'failed' || outcome === 'skipped')
    .map(({ path, outcome, reason }) => ({
      name: nameOf(path),
      reason: outcome === null ? (problem ?? 'The run was cancelled.') : reason,
    }));
}

async function answerInLibrary(
  service: Service,
  edits: Copy[],
  answer: ReplacementAnswer,
): Promise<Problems> {
  const engine = await service.session.engine();
  const problems: Problems = [];
  for (const { photo, version } of edits) {
    await engine
      .answerEdit(version.id, answer === 'accept' ? 'replace' : answer)
      .catch((error: unknown) => problems.push({ name: photo.name, reason: explain(error) }));
  }
  service.events.libraryChanged();
  return problems;
}

async function countRivals(service: Service, replacements: Replacement[]): Promise<number> {
  const photoIds = new Set(replacements.map(({ base }) => base.photo.id));
  const conflicts = await (await service.session.engine()).conflicts();
  return conflicts.filter(({ id }) => photoIds.has(id)).flatMap(rivalsOf).length;
}
