import { posix } from 'node:path';
import { memoize } from '../../../src/common/memoize.ts';
import type { Engine, Plan, Run } from '../../../src/main/sync/engine.ts';
import type { Phone } from '../../../src/main/sync/phone.ts';
import type { PlannedAction, PlanRequest, Review } from '../../../src/shared/plan.ts';
import { sentenceOf } from '../../../src/shared/reasons.ts';
import { isUploadFault } from '../faults.ts';
import { COPY_EVENTS, type Event, PHONE_EVENTS } from '../history.ts';
import type { Permit } from '../oracle/permit.ts';
import { choose, chooseByName, LINKED, type World } from '../world.ts';

const jobsIn = memoize((sqlite) =>
  sqlite.prepare('select kind, path, outcome, reason from jobs where run_id = ?'),
);

type Play = (event: Event) => Promise<void> | void;

/** A person plugs a phone into a computer and uses the app. Resolves with the plan they saw, if any. */
export async function useApp(world: World, event: Event, play: Play, arrange = (plan: Plan) => plan) {
  const { type, phone: index, pick, fault, between, meanwhile } = event;
  world.narrator?.begin(event);
  const computer = world.computers[event.computer];
  const last = type === 'resume' ? computer.lastRuns.get(index) : undefined;
  const copiesAsked = computer.settings.copiesBeforeFreeing - 1;
  const permit = world.oracle.open(
    { phone: index, unreliable: isUploadFault(fault), copiesAsked, overMtp: !!world.overMtp[index] },
    last?.permit,
  );

  async function follow(run: Run) {
    computer.lastRuns.set(index, { id: run.id, permit });
    const summary = await run.finished;
    const raw = jobsIn(computer.index.sqlite);
    for (const { kind, path, outcome, reason: stored } of raw.all(run.id) as Record<string, string>[]) {
      const reason = sentenceOf(JSON.parse(stored));
      world.count(`${kind} ${outcome ?? 'left open'}`);
      if (kind === 'restore' && stored.includes('rescuedAs'))
        world.count(`restored over a saved file by ${type}`);
      if (stored.includes('"completes"')) world.count(`completion ${outcome}`);
      if (stored.includes('"sent-preview"')) world.count('preview sent');
      const extension = /\.(png|webp|dng)(\.jpg)?$/.exec(path)?.[1];
      if (extension && /"(offloaded|left-twin|twin-\w+|restored|sent-preview)"/.test(stored))
        world.count(`${path.endsWith('.jpg') ? 'preview of ' : ''}${extension} ${JSON.parse(stored).code}`);
      if (kind === 'offload' && copiesAsked > 0) world.count(`offload with copies ${outcome}`);
      world.narrator?.note(`${kind} ${path}: ${outcome ?? 'left open'}. ${reason}`);
      checkReason(world, outcome === 'failed' ? reason : null);
    }
    checkReason(world, summary.problem);
    return summary;
  }

  async function reviewAndApply(engine: Engine, phone: Phone) {
    if (event.confirmsMissing && fault?.kind !== 'emptyListing') {
      await engine.confirmMissing(phone, choose(world.confirmable, pick) ?? '');
    }
    const plan = arrange(await engine.plan(phone, requestFor(world, event)));
    checkOpenJobs(world, event, plan);
    world.oracle.phones[index].checkOffers(plan.actions, world.oracle.library);
    if (phone.info.kind === 'mtp') checkOnlyBacksUp(world, plan);
    permit.planning = false;
    const review = answer(event, plan.actions, permit);
    if (between) await play(between);
    const summary = await follow(engine.apply(phone, plan, review));
    // A use in the middle of another shares the library that the other's fault has filled.
    const faulty = fault || world.library.isFull;
    const undisturbed =
      phone.info.kind !== 'mtp' &&
      !faulty &&
      !between &&
      !meanwhile &&
      !event.unticks &&
      summary.outcomes.skipped.count === 0;
    if (type === 'sync' && undisturbed) world.oracle.synced(index);
    if (type === 'sync' && undisturbed && summary.outcomes.failed.count === 0) {
      const held = await Promise.all([engine.quarantine.list(), engine.quarantine.list('left-out')]);
      world.oracle.checkEditsStored(index, new Set(held.flat().map(({ sha256 }) => sha256)));
    }
    return plan;
  }

  async function resolveQuarantine(engine: Engine, phone: Phone) {
    const items = (await engine.quarantine.list()).filter(({ phoneId }) => phoneId === phone.info.id);
    const item = chooseByName(items, pick, ({ file }) => file.path);
    const choice =
      item &&
      (item.kind === 'retagged-preview' && pick & 4 ? 'keep' : choose(item.choices, pick >> 3)?.choice);
    if (!item || !choice) return;
    const { path } = item.file;
    if (choice === 'save' || choice === 'restore') permit.actions.push({ kind: 'upload', path });
    if (choice === 'restore' && item.kind !== 'deleted') permit.actions.push({ kind: 'restore', path });
    if (choice === 'keep' && !world.oracle.facts.isRated(item.sha256))
      world.oracle.facts.violate(`${path} was offered as a preview, and its picture has changed.`);
    permit.deliberate.add(path);
    permit.seen.set(path, new Set([item.sha256]));
    world.narrator?.note(`${choice} ${path}, held as ${item.kind}`);
    await engine.quarantine.resolve(item.id, choice, phone);
    world.count(`quarantine ${item.kind} ${choice}`);
  }

  const interruption = meanwhile && {
    ...meanwhile,
    atOnce: meanwhile.event.type in PHONE_EVENTS,
    happen() {
      world.oracle.inspect();
      permit.raced = true;
      if (meanwhile.event.type in COPY_EVENTS) permit.copiesAsked = undefined;
      world.count('interruption');
      return play(meanwhile.event);
    },
  };
  if (between && !(between.type in PHONE_EVENTS)) permit.raced = true;
  const plan = await computer.use(index, { fault, meanwhile: interruption }, async (engine, phone) => {
    if (type === 'resolveQuarantine') await resolveQuarantine(engine, phone);
    else if (last) await follow(await engine.resume(phone, last.id));
    else return reviewAndApply(engine, phone);
  });
  world.oracle.close(permit);
  return plan;
}

function requestFor(world: World, { type, phone, pick }: Event): PlanRequest {
  if (type !== 'freeUp' && type !== 'restore') return { goal: 'sync' };
  const files = world.phones[phone].files().map(({ path }) => path);
  const paths = [
    (pick & 1 ? choose(world.linked, pick >> 1) : chooseByName(files, pick, String)) ?? LINKED[0],
  ];
  return type === 'restore' ? { goal: 'restore', paths } : { goal: 'offload', paths, includeRestored: true };
}

/** Also tells the oracle what was ticked. */
function answer({ answer, unticks, pick }: Event, actions: readonly PlannedAction[], permit: Permit): Review {
  const review = { accept: [], decline: [], keepBoth: [], store: [] } as Required<Review>;
  for (const [position, { id, kind, path, versionId, needsApproval, because }] of actions.entries()) {
    if (needsApproval ? answer === 'approve' : !(unticks && (pick >> (position % 16)) & 1)) {
      review.accept.push(id);
      // A tick that the app put there itself is no approval.
      const approved = answer === 'approve' || (kind !== 'replace' && kind !== 'trash');
      if (approved)
        permit.actions.push({
          kind,
          path,
          versionId,
          completes: because.code === 'completes',
          asPreview: because.code === 'sends-preview',
          twin: because.code === 'frees-raw' ? `${posix.dirname(path)}/${because.twin}` : undefined,
        });
      // The review says that a rated preview is saved before it gives way.
      if ('retagged' in because) {
        permit.actions.push({ kind: 'upload', path });
        permit.deliberate.add(path);
      }
    } else if (kind === 'replace' && answer === 'keepBoth') {
      review.keepBoth.push(id);
      permit.actions.push({ kind: 'upload', path });
      permit.deliberate.add(path);
    } else if (needsApproval) {
      if (answer === 'refuse') review.decline.push(id);
      else if (kind === 'replace') review.store.push(id);
      if (kind === 'replace')
        permit.actions.push({ kind: answer === 'refuse' ? 'decline' : 'store', path, versionId });
    }
  }
  return review;
}

function checkOnlyBacksUp(world: World, { actions }: Plan) {
  for (const { kind, path } of actions) {
    if (['trash', 'offload', 'restore', 'download'].includes(kind))
      world.oracle.facts.violate(`Over MTP, ${kind} ${path} was planned.`);
  }
}

function checkOpenJobs(world: World, { computer, phone }: Event, plan: Plan) {
  const offloads = plan.actions.filter(({ kind, dependsOn }) => kind === 'offload' && !dependsOn);
  if (offloads.length === 0) return;
  const open = world.computers[computer].index.sqlite
    .prepare("select path from jobs where phone_id = ? and kind in ('upload', 'replace') and outcome is null")
    .pluck()
    .all(world.phones[phone].info.id);
  for (const { path } of offloads) {
    if (open.includes(path))
      world.oracle.facts.violate(`${path} is to be offloaded while its upload is open.`);
  }
}

/** The engine reports whatever a job throws. Only its own errors end in advice; any other is a bug. */
function checkReason(world: World, reason: string | null) {
  if (reason !== null && !/\. .*\.$/.test(reason)) world.oracle.facts.violate(`A job crashed: ${reason}`);
}
