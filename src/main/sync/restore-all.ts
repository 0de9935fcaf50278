import { AlbumenError } from '../../shared/errors.ts';
import type { Left, PlanRequest } from '../../shared/plan.ts';
import { type Reason, sentenceOf, someOf, worded } from '../../shared/reasons.ts';
import type { PhoneContext } from './context.ts';
import { isEmptyPin } from './empty-pins.ts';
import { isJpeg } from './names.ts';
import { folderOf, volumeOf } from './paths.ts';
import { type FullPlan, makePlan } from './planning.ts';
import { findMarked, listEveryFile } from './scan/previews.ts';

/** Plans to restore every preview on the phone. Whatever may be one, and has no action, is a failure. */
export async function planRestoreAll(context: PhoneContext, options: { idle: boolean }): Promise<FullPlan> {
  const { index, follower, phone } = context;
  const phoneId = phone.info.id;
  const pins = [...(await follower.refresh()).pins()];
  const listing = await listEveryFile(context);
  const failure = listing.unlisted.find(({ path }) => path === '.');
  if (failure) throw new AlbumenError('phone-unavailable', failure.reason, 'Nothing was restored.');
  const registered = new Set(pins.map((pin) => pin.previewSha256));
  await findMarked(context, listing.files, (sha256) => registered.has(sha256));

  // A file that has lost its stamp is known only by where a preview was.
  const formerPaths = new Set(
    [...pins, ...index.assets.of(phoneId)].flatMap((each) =>
      each.phoneId === phoneId && each.previewSha256 ? each.path : [],
    ),
  );
  const suspects = listing.files.filter(
    ({ file, fingerprint }) => fingerprint?.marking || formerPaths.has(file.path),
  );
  const freed = pins.filter((pin) => pin.phoneId === phoneId && isEmptyPin(pin));
  const paths = [
    ...new Set([...suspects.map(({ file }) => file), ...freed].map(({ path }) => folderOf(path))),
  ];
  const plan = await makePlan(context, { goal: 'restore', paths }, options);

  const answered = new Set([...plan.actions, ...plan.left].map(({ path }) => path));
  const failed = new Set(plan.left.filter((each) => each.failed).map(({ path }) => path));
  const decided = new Set(index.quarantine.all().flatMap((hold) => (hold.leftOut ? hold.sha256 : [])));
  const more: Left[] = [];
  const fail = (path: string, because: Reason): void => {
    if (!failed.has(path))
      more.push(worded({ album: folderOf(path), path, kind: 'waiting', failed: true, because } as const));
  };
  for (const { file, fingerprint, waiting } of listing.files) {
    if (waiting && !plan.actions.some(({ path }) => path === file.path)) fail(file.path, waiting);
    else if (fingerprint?.marking && !answered.has(file.path) && !decided.has(fingerprint.sha256))
      fail(file.path, { code: 'preview-passed-over' });
  }
  for (const { path } of listing.unreadable) if (isJpeg(path)) fail(path, { code: 'unreadable' });

  const cards = new Set([...formerPaths].map(volumeOf)).difference(new Set(['', ...listing.cards]));
  const unread = [...plan.unlisted].flatMap(([path, why]) => (why === null ? [] : path));
  const unseen = [...listing.unlisted.map(({ path }) => path), ...cards, ...unread];
  const names = [...new Set([...unseen, ...failed, ...more.map(({ path }) => path)])];
  const because: Reason = { code: 'not-restored', ...someOf(names) };
  const added = new Set(more.map(({ path }) => path));
  const request: PlanRequest = { goal: 'restore', paths: [], wholePhone: true };
  return Object.assign(plan, {
    request,
    left: plan.left.filter(({ path }) => !added.has(path)).concat(more),
    warnings: [
      ...plan.warnings.filter(({ kind }) => kind !== 'not-restored'),
      ...(names.length > 0 ? [{ kind: 'not-restored' as const, because, message: sentenceOf(because) }] : []),
    ],
  });
}
