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
import type { ActiveRuns } from '../active-runs.ts';
import type { Events } from '../events.ts';
import type { Phones } from '../phones.ts';
import type { Pictures } from '../pictures/pictures.ts';
import type { Plans } from '../plans.ts';
import type { Runs } from '../runs.ts';
import type { Session } from '../session.ts';
import { KeyedList } from './keyed-list.ts';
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

async function replacementsIn(parts: Parts, state: UnapprovedState): Promise<KeyedList<Replacement>> {
  const plans = state === 'waiting' ? await parts.plans.all() : [];
  const engine = await parts.session.engine();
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

interface Parts {
  events: Events;
  session: Session;
  activeRuns: ActiveRuns;
  phones: Phones;
  plans: Plans;
  runs: Runs;
  pictures: Pictures;
}

/** Edits that wait for an answer, in phones' plans and in the library. */
export class Replacements {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async view(state: UnapprovedState): Promise<ReplacementsView> {
    const planned = new Set((await this.#parts.plans.all()).map(({ plan }) => plan.phoneId));
    const unchecked = this.#parts.phones
      .list()
      .phones.filter(({ id, albums }) => albums.length > 0 && !planned.has(id));
    return {
      ...(await replacementsIn(this.#parts, state)).view(),
      unchecked: unchecked.map(({ name }) => name),
      waitingEdits: (await this.#parts.session.engine()).library.capabilities.waitingEdits,
    };
  }

  async list(state: UnapprovedState, paging: Paging): Promise<Page<ReplacementRow>> {
    const list = await replacementsIn(this.#parts, state);
    const names = new Map(this.#parts.phones.list().phones.map(({ id, name }) => [id, name]));
    return list.page(paging, (each) => {
      const { photo, version } = each.base;
      const [edit, phoneName] = isPlanned(each)
        ? [fileSide(this.#parts.pictures, each), names.get(each.phoneId) ?? 'the phone']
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

  async measure(key: string): Promise<OutputOf<'replacements.measure'>> {
    const each = (await replacementsIn(this.#parts, 'waiting')).one(key);
    if (isPlanned(each)) return this.#parts.pictures.measure(each.phoneId, each.file);
    const { width, height } = each.stored.version;
    return { width, height };
  }

  answer(
    state: UnapprovedState,
    chosen: Chosen,
    answer: ReplacementAnswer,
  ): Promise<OutputOf<'replacements.answer'>> {
    return this.#answer(state, chosen, answer).finally(() => this.#parts.events.changed('replacements'));
  }

  async #answer(
    state: UnapprovedState,
    chosen: Chosen,
    answer: ReplacementAnswer,
  ): Promise<OutputOf<'replacements.answer'>> {
    const picked = (await replacementsIn(this.#parts, state)).pick(chosen);
    const byPlan = Map.groupBy(picked.filter(isPlanned), ({ plan }) => plan);
    for (const { phoneId } of byPlan.keys()) this.#parts.activeRuns.assertIdle(phoneId);

    const rivalsBefore = await countRivals(this.#parts, picked);
    let problems: Problems = [];
    for (const [plan, replacements] of byPlan) {
      problems = problems.concat(await answerByRun(this.#parts, plan, replacements, answer));
    }
    const inLibrary = picked.flatMap((each) => (isPlanned(each) ? [] : each.stored));
    if (inLibrary.length > 0)
      problems = problems.concat(await answerInLibrary(this.#parts, inLibrary, answer));
    const conflicts = (await countRivals(this.#parts, picked)) - rivalsBefore;
    // Until the next plan is made the window would still offer what was just answered.
    await this.#parts.plans.all();
    return { ...reportOf(picked.length - problems.length, problems), conflicts };
  }
}

/** Runs the chosen replacements, and nothing else in their plan. */
async function answerByRun(
  parts: Parts,
  plan: Plan,
  replacements: Planned[],
  answer: ReplacementAnswer,
): Promise<Problems> {
  const actionIds = replacements.map(({ actionId }) => actionId);
  const run = await parts.runs.apply(plan, {
    accept: [],
    [answer === 'reopen' ? 'store' : answer]: actionIds,
  });
  const { id, total, problem } = await run.finished;
  const jobs = parts.session.home.activity.jobs(id, null, { offset: 0, limit: total }).items;
  return jobs
    .filter(({ outcome }) => outcome === null || outcome === 'failed' || outcome === 'skipped')
    .map(({ path, outcome, reason }) => ({
      name: nameOf(path),
      reason: outcome === null ? (problem ?? 'The run was cancelled.') : reason,
    }));
}

async function answerInLibrary(parts: Parts, edits: Copy[], answer: ReplacementAnswer): Promise<Problems> {
  const engine = await parts.session.engine();
  const problems: Problems = [];
  for (const { photo, version } of edits) {
    await engine
      .answerEdit(version.id, answer === 'accept' ? 'replace' : answer)
      .catch((error: unknown) => problems.push({ name: photo.name, reason: explain(error) }));
  }
  parts.events.libraryChanged();
  return problems;
}

async function countRivals(parts: Parts, replacements: Replacement[]): Promise<number> {
  const photoIds = new Set(replacements.map(({ base }) => base.photo.id));
  const conflicts = await (await parts.session.engine()).conflicts();
  return conflicts.filter(({ id }) => photoIds.has(id)).flatMap(rivalsOf).length;
}
