import type { Entry, Left, PlanRequest, Unworded, Warning } from '../../../shared/plan.ts';
import type { Reason } from '../../../shared/reasons.ts';
import type { Action, OffloadAction } from '../../db/action.ts';
import { PHASES } from '../action.ts';
import { once } from '../once.ts';
import { classify } from './classify.ts';
import { planDownloads, planSending, planUpdate } from './downloads.ts';
import { diffEntries } from './entries.ts';
import { restoreWarnings, withFailures } from './failed-restores.ts';
import { type IndexUpdates, planIndexUpdates } from './index-updates.ts';
import { Lookup } from './lookup.ts';
import { KEEP_NOTHING, planOffload } from './offload.ts';
import { originalPathOf, planRestore } from './restore.ts';
import { planSidecars } from './sidecars.ts';
import type { Snapshots } from './snapshot.ts';
import type { Classified, FileStatus } from './status.ts';
import { planFreedRestores } from './twins.ts';
import { findSettled, type Settled } from './unchanged.ts';
import { type Candidate, chooseOldest, isShort } from './until-free.ts';
import { planVanished } from './vanished.ts';
import { phoneAppWarnings, planWarnings } from './warnings.ts';

export interface Planned {
  actions: Action[];
  entries(): Entry[];
  left: Unworded<Left>[];
  warnings: Unworded<Warning>[];
  indexUpdates: IndexUpdates | null;
  /** Paths that were asked for and that name no scanned album or file. */
  unmatched: string[];
  /** The classified files that the next plan may pass over. */
  settled(): Settled[];
}

const LEFT_OUT: FileStatus = {
  role: 'undecided',
  difference: 'phone-only',
  state: 'local',
  note: { code: 'left-out' },
};

/** Pure: the same snapshots always give the same plan. Paths in the request are already normalised. */
export function plan(snapshots: Snapshots, request: PlanRequest): Planned {
  const lookup = new Lookup(snapshots);
  const classified = classifyAll(lookup);
  const draft = planGoal(lookup, classified, request);
  const awaiting = snapshots.index.holds.filter((hold) => !hold.leftOut).length;
  const released = draft.indexUpdates?.release.filter((hold) => !hold.leftOut).length ?? 0;
  const warnings = [...draft.warnings, ...planWarnings(lookup, classified, draft, awaiting - released)];
  const actions = PHASES.flatMap((kinds: readonly string[]) =>
    draft.actions.filter((action) => kinds.includes(action.kind)),
  );
  const whole = { ...draft, actions, warnings, settled: () => findSettled(lookup, classified, draft) };
  const shown = request.goal === 'sync' && request.albums ? narrowed(lookup, whole, request.albums) : whole;
  return { ...shown, warnings: [...shown.warnings, ...phoneAppWarnings(lookup, shown.actions)] };
}

/** What a sync plan from these snapshots would find settled, without the cost of its warnings. */
export function settledIn(snapshots: Snapshots): Settled[] {
  const lookup = new Lookup(snapshots);
  const classified = classifyAll(lookup);
  return findSettled(lookup, classified, planSync(lookup, classified));
}

function classifyAll(lookup: Lookup): Classified[] {
  const { snapshots } = lookup;
  return snapshots.phone.albums.flatMap(({ album, files }) =>
    files
      .filter(({ unchangedVersion }) => !unchangedVersion)
      .map(({ file, trusted, fingerprint, waiting }): Classified => {
        const found = classify(lookup, { album, file, trusted, fingerprint }, waiting);
        const isLeftOut = found.action?.kind === 'upload' && snapshots.index.exclusions.hasFile(file);
        const status = isLeftOut ? LEFT_OUT : found;
        return { album, file, trusted, fingerprint, status };
      }),
  );
}

function planGoal(lookup: Lookup, classified: Classified[], request: PlanRequest): Planned {
  if (request.goal === 'sync') return planSync(lookup, classified);
  if (request.goal === 'send') return { ...emptyPlan(), ...planSending(lookup, request) };
  return planTargets(lookup, classified, request);
}

function emptyPlan(): Planned {
  return {
    actions: [],
    entries: () => [],
    left: [],
    warnings: [],
    indexUpdates: null,
    unmatched: [],
    settled: () => [],
  };
}

function planSync(lookup: Lookup, classified: Classified[]): Planned {
  const vanished = planVanished(lookup);
  const downloads = planDownloads(lookup);
  const draft: Planned = {
    ...emptyPlan(),
    actions: [...vanished.offers, ...downloads.actions],
    entries: once(() => diffEntries(lookup, classified)),
    left: lookup.snapshots.phone.albums.flatMap(({ left }) => left).concat(downloads.left),
    warnings: vanished.warnings,
    indexUpdates: planIndexUpdates(lookup, classified, vanished),
  };
  const { room } = lookup.snapshots;
  const candidates: Candidate[] = [];
  for (const item of classified) {
    const { album, status } = item;
    if (status.action) draft.actions.push(status.action);
    if (status.role === 'waiting') add(draft, item, status.note);
    add(draft, item, planUpdate(lookup, item));
    if (status.role !== 'original') continue;
    const isMoved = album.mode === 'move';
    if (!isMoved && !isShort(room, album.path)) continue;
    // Or one sync would bring an original, and the next take it away.
    const isMirrored = album.mode === 'mirror' && status.asset?.origin === 'download';
    const offload: OffloadAction | Reason = isMirrored
      ? { code: 'kept-mirrored' }
      : planOffload(lookup, item, { ...album, again: false });
    if (isMoved || 'code' in offload) add(draft, item, offload);
    else candidates.push({ item, offload });
  }
  if (room) {
    const { chosen, warnings } = chooseOldest(lookup, room, candidates, draft.actions);
    for (const { offload } of chosen) draft.actions.push(offload);
    draft.warnings = [...draft.warnings, ...warnings];
  }
  const { actions, left, warnings } = planSidecars(lookup, classified);
  return {
    ...draft,
    actions: draft.actions.concat(actions),
    left: draft.left.concat(left),
    warnings: draft.warnings.concat(warnings),
  };
}

function planTargets(
  lookup: Lookup,
  classified: Classified[],
  request: Extract<PlanRequest, { paths: string[] }>,
): Planned {
  const draft = emptyPlan();
  const { room } = lookup.snapshots;
  const candidates: Candidate[] = [];
  const targets = new Set(request.paths);
  const unmatched = new Set(request.paths.filter((path) => !lookup.album(path)?.exists));
  for (const item of classified) {
    const { album, file, status } = item;
    const names = [file.path, originalPathOf(item)].filter((path) => targets.has(path));
    for (const name of names) unmatched.delete(name);
    if (names.length === 0 && !targets.has(album.path)) continue;

    if (request.goal === 'offload' && status.role === 'original') {
      const { keepDays = album.keepDays, includeRestored = false } = request;
      const rules =
        names.length > 0 && !request.keepRules
          ? KEEP_NOTHING
          : { ...album, keepDays, again: includeRestored };
      const offload = planOffload(lookup, item, rules);
      if ('code' in offload) add(draft, item, offload);
      else candidates.push({ item, offload });
    } else if (request.goal === 'restore' && status.role === 'preview') {
      add(draft, item, planRestore(lookup, item));
    } else if (status.role === 'waiting' || status.role === 'undecided') {
      if (status.action?.kind === 'quarantine') draft.actions.push(status.action);
      add(draft, item, status.note ?? { code: 'awaits-approval' });
    }
  }
  const { chosen, spared, warnings } = room
    ? chooseOldest(lookup, room, candidates, [])
    : { chosen: candidates, spared: [], warnings: [] };
  for (const { item, offload } of chosen) {
    add(draft, item, item.status.action);
    add(draft, item, offload);
  }
  // A twin must be recorded before its raw file goes, even if it is not to be freed itself.
  const twins = new Set(chosen.map(({ offload }) => offload.twin?.path));
  for (const { item } of chosen) twins.delete(item.file.path);
  for (const item of classified) if (twins.has(item.file.path)) add(draft, item, item.status.action);
  for (const { item, because } of spared) add(draft, item, because);
  draft.warnings = warnings;
  if (request.goal === 'restore') {
    const raws = planFreedRestores(lookup, targets, draft.actions);
    for (const name of raws.matched) unmatched.delete(name);
    draft.actions = draft.actions.concat(raws.actions);
    draft.left = withFailures(lookup, classified, draft.left, targets).concat(raws.left);
    draft.warnings = restoreWarnings(lookup, draft.left);
  }
  return { ...draft, unmatched: [...unmatched] };
}

/** Adds an action, or the reason why the file is left. */
function add(
  draft: Planned,
  { album, file, status }: Classified,
  outcome: Action | Reason | undefined,
): void {
  if (!outcome) return;
  const kind = status.role === 'waiting' ? 'waiting' : 'kept';
  if ('code' in outcome) draft.left.push({ album: album.path, path: file.path, kind, because: outcome });
  else draft.actions.push(outcome);
}

/** Every linked album is always scanned, or a move between two would look like a deletion. */
function narrowed(lookup: Lookup, whole: Planned, asked: string[]): Planned {
  const paths = new Set(asked);
  const rules = new Set(asked.map((path) => lookup.album(path)?.album.rule));
  const wanted = (item: { album: string; path: string }): boolean =>
    paths.has(item.album) || paths.has(item.path);
  return {
    ...whole,
    actions: whole.actions.filter(wanted),
    entries: once(() => whole.entries().filter(({ album, id }) => wanted({ album, path: id }))),
    left: whole.left.filter(wanted),
    warnings: whole.warnings.filter(
      ({ album }) => album === undefined || paths.has(album) || rules.has(album),
    ),
  };
}
