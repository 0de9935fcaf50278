import type { Entry, Left, PlanRequest, Warning } from '../../../shared/plan.ts';
import type { Action } from '../../db/action.ts';
import { PHASES } from '../action.ts';
import { once } from '../once.ts';
import { planDownloads, planSending } from './downloads.ts';
import { diffEntries } from './entries.ts';
import { judge } from './judge.ts';
import { KEEP_NOTHING, planOffload } from './offload.ts';
import { originalPathOf, planRestore } from './restore.ts';
import { Scene } from './scene.ts';
import type { Snapshots } from './snapshot.ts';
import { planUpkeep, type Upkeep } from './upkeep.ts';
import { planVanished } from './vanished.ts';
import type { Judged } from './verdict.ts';
import { phoneAppWarnings, planWarnings } from './warnings.ts';

export interface Planned {
  actions: Action[];
  entries(): Entry[];
  left: Left[];
  warnings: Warning[];
  upkeep: Upkeep | null;
  /** Paths that were asked for and that name no scanned album or file. */
  unmatched: string[];
}

/** Pure: the same snapshots always give the same plan. Paths in the request are already normalised. */
export function plan(snapshots: Snapshots, request: PlanRequest): Planned {
  const scene = new Scene(snapshots);
  const judged = snapshots.phone.albums.flatMap(({ album, files }) =>
    files
      .filter(({ steadyOn }) => !steadyOn)
      .map(({ file, trusted, fingerprint, waiting }): Judged => {
        const verdict = judge(scene, { album, file, trusted, fingerprint }, waiting);
        return { album, file, trusted, fingerprint, verdict };
      }),
  );
  const draft = planGoal(scene, judged, request);
  const awaiting = snapshots.index.holds.filter((hold) => !hold.leftOut).length;
  const released = draft.upkeep?.release.filter((hold) => !hold.leftOut).length ?? 0;
  const warnings = [...draft.warnings, ...planWarnings(scene, judged, draft.left, awaiting - released)];
  const actions = PHASES.flatMap((kinds: readonly string[]) =>
    draft.actions.filter((action) => kinds.includes(action.kind)),
  );
  const whole = { ...draft, actions, warnings };
  const shown = request.goal === 'sync' && request.albums ? narrowed(whole, new Set(request.albums)) : whole;
  return { ...shown, warnings: [...shown.warnings, ...phoneAppWarnings(scene, shown.actions)] };
}

function planGoal(scene: Scene, judged: Judged[], request: PlanRequest): Planned {
  if (request.goal === 'sync') return planSync(scene, judged);
  if (request.goal === 'send')
    return { ...emptyPlan(), ...planSending(scene, request.folder, request.photoIds) };
  return planTargets(scene, judged, request);
}

function emptyPlan(): Planned {
  return { actions: [], entries: () => [], left: [], warnings: [], upkeep: null, unmatched: [] };
}

function planSync(scene: Scene, judged: Judged[]): Planned {
  const vanished = planVanished(scene);
  const draft: Planned = {
    actions: [...vanished.offers, ...planDownloads(scene)],
    entries: once(() => diffEntries(scene, judged)),
    left: scene.snapshots.phone.albums.flatMap(({ left }) => left),
    warnings: vanished.warnings,
    upkeep: planUpkeep(scene, judged, vanished),
    unmatched: [],
  };
  for (const item of judged) {
    const { album, verdict } = item;
    if (verdict.action) draft.actions.push(verdict.action);
    if (verdict.role === 'waiting') add(draft, item, verdict.note);
    if (verdict.role === 'original' && album.mode === 'move') {
      add(draft, item, planOffload(scene, item, { ...album, again: false }));
    }
  }
  return draft;
}

function planTargets(
  scene: Scene,
  judged: Judged[],
  request: Extract<PlanRequest, { paths: string[] }>,
): Planned {
  const draft = emptyPlan();
  const targets = new Set(request.paths);
  const unmatched = new Set(request.paths.filter((path) => !scene.album(path)?.exists));
  for (const item of judged) {
    const { album, file, verdict } = item;
    const names = [file.path, originalPathOf(item)].filter((path) => targets.has(path));
    for (const name of names) unmatched.delete(name);
    if (names.length === 0 && !targets.has(album.path)) continue;

    if (request.goal === 'offload' && verdict.role === 'original') {
      const { keepDays = album.keepDays, includeRestored = false } = request;
      const keeping = names.length > 0 ? KEEP_NOTHING : { ...album, keepDays, again: includeRestored };
      const offload = planOffload(scene, item, keeping);
      if (typeof offload !== 'string') add(draft, item, verdict.action);
      add(draft, item, offload);
    } else if (request.goal === 'restore' && verdict.role === 'preview') {
      add(draft, item, planRestore(scene, item));
    } else if (verdict.role === 'waiting' || verdict.role === 'undecided') {
      if (verdict.action?.kind === 'quarantine') draft.actions.push(verdict.action);
      add(draft, item, verdict.note ?? 'It was edited, and the edit awaits your approval.');
    }
  }
  return { ...draft, unmatched: [...unmatched] };
}

/** Adds an action, or the reason why the file is left. */
function add(draft: Planned, { album, file, verdict }: Judged, outcome: Action | string | undefined): void {
  if (typeof outcome === 'object') draft.actions.push(outcome);
  if (typeof outcome !== 'string') return;
  const kind = verdict.role === 'waiting' ? 'waiting' : 'kept';
  draft.left.push({ album: album.path, path: file.path, kind, reason: outcome });
}

/** Every linked album is always scanned, or a move between two would look like a deletion. */
function narrowed(whole: Planned, paths: Set<string>): Planned {
  const wanted = (item: { album: string; path: string }): boolean =>
    paths.has(item.album) || paths.has(item.path);
  return {
    ...whole,
    actions: whole.actions.filter(wanted),
    entries: once(() => whole.entries().filter(({ album, id }) => wanted({ album, path: id }))),
    left: whole.left.filter(wanted),
    warnings: whole.warnings.filter(({ album }) => album === undefined || paths.has(album)),
  };
}
