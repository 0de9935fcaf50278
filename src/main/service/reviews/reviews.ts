import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { AlbumenError, misuse } from '../../../shared/errors.ts';
import { pageOf } from '../../../shared/ipc/call.ts';
import type { HandlersOf } from '../../../shared/ipc/contract.ts';
import type { Scope } from '../../../shared/ipc/plans.ts';
import { distinctNames } from '../../../shared/names.ts';
import type { ActionKind, Left, Warning } from '../../../shared/plan.ts';
import type { Plan } from '../../sync/engine.ts';
import { puttingBack } from '../decisions/put-back.ts';
import { within } from '../diff.ts';
import type { Service } from '../service.ts';
import { recordOffloadNotice } from './answers.ts';
import { Ticks } from './ticks.ts';

/** Actions whose phone file may show something other than the library version they name. */
const DIFFERING: ActionKind[] = ['upload', 'replace', 'quarantine', 'markOrphaned'];

interface OpenReview {
  goal: Scope['goal'];
  plan: Plan;
  ticks: Ticks;
  stillUnticked: number;
  left: Left[];
  warnings: Warning[];
  /** What each folder is called in the rows. */
  folders: Map<string, string>;
}

function outOfDate(what: string, advice: string): AlbumenError {
  return new AlbumenError('stale', `${what} is out of date.`, `${advice} Nothing was changed.`);
}

/** Plans that a person is reviewing. Each is applied as it was shown, and at most once. */
export function reviewHandlers(service: Service): HandlersOf<'review'> {
  const { events, session, activeRuns, runs, pictures } = service;
  const open = new LRUCache<string, OpenReview>({ max: 2 });
  /** A second press of Apply gets the run that the first began. */
  let applied: { reviewId: string; runId: Promise<string> } | undefined;
  events.on('libraryClosing', () => open.clear());

  function get(reviewId: string): OpenReview {
    const review = open.get(reviewId);
    if (!review) throw outOfDate('This review', 'Go back and start it again.');
    return review;
  }

  async function apply(reviewId: string): Promise<string> {
    const { plan, ticks } = get(reviewId);
    const review = ticks.review();
    recordOffloadNotice(session, plan.actions, review);
    const { id: runId } = await runs.apply(plan, review);
    open.delete(reviewId);
    session.home.activity.saveUnticked({ phoneId: plan.phoneId, runId, actionIds: ticks.unticked() });
    return runId;
  }

  return {
    'review.start': async (scope) => {
      activeRuns.assertIdle(scope.phoneId);
      const plan = await planFor(service, scope);
      const id = randomUUID();
      const [actions, left] = [within(plan.actions, scope.album), within(plan.left, scope.album)];
      const folders = new Set([...actions, ...left].map(({ album }) => album));
      // Photos that a person has just picked are what they want now.
      const unticked = new Set(scope.selection || scope.send ? [] : runs.stillUnticked(plan.phoneId));
      open.set(id, {
        goal: scope.goal,
        plan,
        ticks: new Ticks(actions, unticked),
        stillUnticked: actions.filter((action) => unticked.has(action.id)).length,
        left,
        folders: labelsOf(folders, session.home.albums.known(plan.phoneId)),
        warnings: within(plan.warnings, scope.album),
      });
      return id;
    },
    'review.view': ({ reviewId }) => {
      const { goal, plan, ticks, stillUnticked, left, warnings } = get(reviewId);
      return {
        phoneId: plan.phoneId,
        goal,
        groups: ticks.groups(),
        stillUnticked,
        left: left.length,
        warnings,
      };
    },
    'review.actions': ({ reviewId, kind, ...paging }) => {
      const { plan, ticks, folders } = get(reviewId);
      return pageOf(ticks.actions(kind), paging, (action) => {
        // The engine's actions have private fields too.
        const { id, kind, album, path, reason, needsApproval, size, frees } = action;
        const fields = { id, kind, album, path, reason, needsApproval, size, frees };
        const picture = pictures.of(plan.phoneId, action, !DIFFERING.includes(kind));
        return { ...fields, folder: folders.get(album), picture, ticked: ticks.isTicked(action) };
      });
    },
    'review.left': ({ reviewId, ...paging }) => {
      const { left, folders } = get(reviewId);
      return pageOf(left, paging, (each) => ({ ...each, folder: folders.get(each.album) }));
    },
    'review.tick': ({ reviewId, kind, between, ticked }) => {
      const { ticks } = get(reviewId);
      ticks.tick(between ? ticks.between(kind, between) : ticks.actions(kind), ticked);
      events.changed('review');
    },
    'review.apply': ({ reviewId }) => {
      if (applied?.reviewId === reviewId) return applied.runId;
      const runId = apply(reviewId);
      applied = { reviewId, runId };
      runId.catch(() => {
        applied = undefined;
      });
      return runId;
    },
  };
}

/** None where every row is from one folder whose name no other linked folder has. */
function labelsOf(shown: Set<string>, linked: { path: string }[]): Map<string, string> {
  const labels = distinctNames([...shown, ...linked.map(({ path }) => path)]);
  labels.delete('.');
  const needed = shown.size > 1 || [...shown].some((path) => labels.get(path)?.includes('/'));
  return needed ? labels : new Map();
}

async function planFor(service: Service, scope: Scope): Promise<Plan> {
  const { phoneId, goal, keepDays, includeRestored, untilFree, keepRules, send } = scope;
  const { plans, gallery } = service;
  if (goal === 'sync') {
    const { warnings, actions } = (await plans.current(phoneId)).plan;
    if (actions.some(({ kind }) => kind === 'offload')) {
      const plan = await plans.make(phoneId, { goal, tryPreviews: true });
      // The phone's page must not go on counting what has turned out to stay.
      if (plan.actions.length !== actions.length) plans.forget(phoneId);
      return plan;
    }
    // Nothing announces that the disk of a second copy has been plugged in.
    if (warnings.some(({ because }) => because.code === 'copies-away')) plans.forget(phoneId);
    return (await plans.current(phoneId)).plan;
  }
  if (goal === 'send') {
    if (!send) throw misuse('No photos were chosen.', 'Select some in Photos first.');
    const photoIds = (await gallery.pick(send.photos)).map(({ id }) => id);
    if (send.folder === undefined) return plans.make(phoneId, await puttingBack(service, phoneId, photoIds));
    return plans.make(phoneId, { goal, folder: send.folder, photoIds, previews: send.previews });
  }
  if (goal === 'restore' && scope.album === undefined)
    return plans.make(phoneId, { goal, paths: [], wholePhone: true });
  const paths = await pathsIn(service, scope);
  return plans.make(
    phoneId,
    goal === 'restore'
      ? { goal, paths }
      : { goal, paths, keepDays, includeRestored, untilFree, keepRules, tryPreviews: true },
  );
}

async function pathsIn(
  { session, phones, plans }: Service,
  { phoneId, album, selection, goal }: Scope,
): Promise<string[]> {
  if (album === undefined)
    return (await phones.use(phoneId, (phone) => session.home.albums.covered(phone))).map(({ path }) => path);
  if (!selection) return [album];
  const { picked } = await plans.selected(phoneId, album, selection);
  if (picked.length === 0) throw outOfDate('The selection', 'Go back and select the photos again.');
  return picked.flatMap(
    ({ file, freedFrom }) => file?.path ?? (goal === 'restore' && freedFrom ? freedFrom : []),
  );
}
