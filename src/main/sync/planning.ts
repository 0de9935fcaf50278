import { misuse } from '../../shared/errors.ts';
import type { Left, PlanRequest, Unworded } from '../../shared/plan.ts';
import { sentenceOf, worded } from '../../shared/reasons.ts';
import type { Action } from '../db/action.ts';
import type { Index } from '../db/index.ts';
import { FreeSpace } from './apply/free-space.ts';
import type { PhoneContext } from './context.ts';
import { withCopying } from './copies/before-freeing.ts';
import { noteDetected } from './decisions/detected.ts';
import type { Plan } from './engine.ts';
import { galleryWarnings, withStars } from './gallery.ts';
import { addLibraryNotes } from './library-notes.ts';
import { once } from './once.ts';
import { otherAppWarnings } from './other-apps.ts';
import { folderOf } from './paths.ts';
import { testWarnings } from './phone-tests.ts';
import { coverageOf, coverageWarnings } from './plan/coverage.ts';
import { withoutLikelyRefusals } from './plan/estimate.ts';
import type { IndexUpdates } from './plan/index-updates.ts';
import { originalsOffPhone } from './plan/off-phone.ts';
import { plan } from './plan/planner.ts';
import { protectLater } from './protect-later.ts';
import { addProtectionCosts } from './protection.ts';
import { readOnlyWarnings } from './read-only.ts';
import { normalised } from './request.ts';
import { type Circumstances, takeSnapshots } from './scan/snapshots.ts';
import { tryPreviews } from './scan/trials.ts';
import { spellRequest } from './spelling.ts';
import { lookOf } from './status/look.ts';

export interface FullPlan extends Plan {
  request: PlanRequest;
  actions: (Action & { reason: string })[];
  strays: string[];
  /** By album: why it has no completed listing. */
  unlisted: Map<string, string | null>;
  massMissing: IndexUpdates['massMissing'] | undefined;
}

/** Plans from fresh snapshots, and words the result. */
export async function makePlan(
  context: PhoneContext,
  asked: PlanRequest,
  options: Circumstances,
): Promise<FullPlan> {
  const { index, phone } = context;
  // The request is stored with its run, which must not try previews whenever it plans again.
  const { tryPreviews: tries, ...wanted } = asked;
  const request = await spellRequest(context, normalised(wanted));

  const snapshots = await takeSnapshots(context, request, options);
  if (tries && options.idle)
    await tryPreviews(context, snapshots.previewEdge, () => plan(snapshots, request).actions);
  const { indexUpdates, unmatched, entries, settled, ...proposed } = plan(snapshots, request);
  if (indexUpdates && options.idle) {
    // First, so that the updates outdate whatever they touch.
    snapshots.keep?.(settled());
    updateIndex(index, indexUpdates);
    noteDetected(context, indexUpdates.detected);
    // Forgetting a deleted preview can change how the file at its path is classified, so plan again.
    const holds = proposed.actions.some(({ kind }) => kind === 'quarantine');
    if (holds && indexUpdates.forget.length > 0) return makePlan(context, asked, options);
  }
  if ('paths' in request && request.paths.length > 0 && unmatched.length === request.paths.length) {
    const cause = `${phone.info.name} has no album or photo ${unmatched[0]}.`;
    throw misuse(cause, 'Give an album as its list shows it, or a file in one.');
  }
  if (options.idle && request.goal === 'sync' && context.library.protectLater) {
    await protectLater(context.library, originalsOffPhone(snapshots, phone.info.name));
  }
  const { outside, favourites } = snapshots.phone;
  const coverage = outside && coverageOf(snapshots, outside);
  const trials = context.trials.of(phone.info.id, snapshots.previewEdge);
  const planned = await withCopying(context, tries ? withoutLikelyRefusals(proposed, trials) : proposed);
  const notFound = (path: string): Unworded<Left> => ({
    album: folderOf(path),
    path,
    kind: 'ignored',
    because: { code: 'not-found' },
  });
  const warnings = [
    ...planned.warnings,
    ...readOnlyWarnings(context),
    ...(await otherAppWarnings(phone, planned.actions, snapshots.shared)),
    ...galleryWarnings(context, planned, { favourites, ...options }),
    ...(coverage && request.goal === 'sync' && !request.albums ? coverageWarnings(snapshots, coverage) : []),
    ...(await new FreeSpace(phone).warnings(planned.actions)),
    ...(await addProtectionCosts(context, planned.actions)),
    ...(await addLibraryNotes(context, planned.actions)),
    ...testWarnings(context, planned.actions),
  ];
  const whole: FullPlan = {
    look(earlier) {
      if (!coverage) throw new Error('Only a sync plan looks at the whole phone');
      return lookOf(index.assets, snapshots, { ...planned, warnings: whole.warnings, coverage }, earlier);
    },
    get entries() {
      return entries();
    },
    phoneId: phone.info.id,
    request,
    coverage,
    left: planned.left.concat(unmatched.map(notFound)).map((each) => worded(each, phone.info.id)),
    actions: withStars(planned.actions, favourites).map((each) => worded(each, phone.info.id)),
    warnings: warnings.map((warning) => ({
      ...warning,
      message: sentenceOf(warning.because, phone.info.id),
    })),
    unlisted: new Map(snapshots.phone.albums.map(({ album, unlisted }) => [album.path, unlisted])),
    massMissing: indexUpdates?.massMissing,
    strays: snapshots.phone.albums.flatMap((album) => album.strays),
  };
  return whole;
}

function updateIndex(index: Index, indexUpdates: IndexUpdates): void {
  index.transaction(() => {
    for (const asset of indexUpdates.forget) index.assets.forget(asset);
    for (const asset of indexUpdates.update) index.assets.put(asset);
    // An answer that was given during the scan stands.
    const leftOut = once(() => new Map(index.quarantine.all().map((hold) => [hold.id, hold.leftOut])));
    for (const hold of indexUpdates.release)
      if (leftOut().get(hold.id) === hold.leftOut) index.quarantine.remove(hold.id);
    for (const hold of indexUpdates.follow) index.quarantine.follow(hold);
  });
}
