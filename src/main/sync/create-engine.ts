import { coalesce } from '../../common/coalesce.ts';
import { isFromComputer } from '../../shared/albums-folder.ts';
import type { Coverage } from '../../shared/coverage.ts';
import { misuse } from '../../shared/errors.ts';
import { livePhotos, treeContents } from './album-tree.ts';
import { notLinked } from './albums.ts';
import { intakeOf } from './albums-folder/intake.ts';
import { reviewed } from './apply/review.ts';
import { Runs } from './apply/runs.ts';
import { lostFiles, ownArchivesOf, recover } from './archives.ts';
import { arrangingOf } from './arrange.ts';
import type { Context } from './context.ts';
import { Copies } from './copies/copies.ts';
import type { CopyList } from './copies/copy-list.ts';
import { quarantineOf } from './decisions/quarantine.ts';
import { repairOf } from './decisions/repair.ts';
import { trashOf } from './decisions/trash.ts';
import {
  answerEdit,
  findPhoto,
  inConflict,
  revert,
  settleConflict,
  unapprovedEdits,
} from './decisions/versions.ts';
import type { Engine } from './engine.ts';
import { type CursorStore, Follower } from './follower.ts';
import { linksOf } from './links.ts';
import { moveSent } from './move-sent.ts';
import { folderOf, normaliseLinkPath } from './paths.ts';
import type { Phone } from './phone.ts';
import { forgetPhone, knownPhone, knownPhones } from './pins.ts';
import type { FullPlan } from './planning.ts';
import { linksOffer, saveProfiles, takeOffer } from './profiles/in-library.ts';
import { forecastHandover, replacePhone } from './profiles/replace.ts';
import { rescue } from './rescue.ts';
import { TrialCache } from './scan/trial-cache.ts';
import { lastOriginalsAmong, placesOf } from './status/places.ts';
import { recordingReads } from './status/read-backs.ts';
import { SizeCheck } from './status/sizes.ts';
import { statusOf } from './status/status.ts';

export type EngineParts = Omit<Context, 'follower' | 'copies' | 'trials'> & { copyList: CopyList };

export function createEngine(parts: EngineParts, cursors: CursorStore = parts.index.libraries): Engine {
  const { index, media, sources } = parts;
  const library = recordingReads(parts);
  const follower = new Follower(library, cursors, sources);
  const copies = new Copies({ ...parts, library, follower }, parts.copyList);
  const context: Context = { ...parts, library, follower, copies, trials: new TrialCache() };
  const runs = new Runs(context);
  const save = coalesce(() => saveProfiles(context));
  let saving = Promise.resolve();
  const sizes = new SizeCheck(context);
  const arrange = arrangingOf(context);
  const albumsFolder = intakeOf(context, arrange);
  const placesNow: Engine['placesOf'] = async (versions, surroundings) => {
    await follower.refresh();
    return placesOf(context, versions, surroundings, sizes);
  };

  return {
    library,
    media,
    copies,
    plan: (phone, request, headStart) => runs.plan(phone, request, { headStart }),
    coverage: async (phone) => (await runs.plan(phone, { goal: 'sync' })).coverage as Coverage,
    apply(phone, plan, review) {
      if (plan.phoneId !== phone.info.id) {
        throw misuse('That plan was made for another phone.', 'Review this phone’s own plan.');
      }
      return runs.start(phone, reviewed(index, plan as FullPlan, review));
    },
    resume: (phone, runId) => runs.resume(phone, runId),
    confirmMissing: (phone, album) => confirmMissing(context, runs, phone, normaliseLinkPath(album)),

    status: (request) => statusOf(context, { runs, sizes, albumsFolder }, request),
    placesOf: placesNow,
    lastOriginals: async (trashed, surroundings) =>
      lastOriginalsAmong(trashed, await placesNow(trashed, surroundings)),

    catalogue: () => follower.refresh(),
    photos: async (album) => livePhotos(await follower.refresh(), album),
    contents: async (album) => treeContents(await follower.refresh(), album),
    photo: async (photoId) => findPhoto(await follower.refresh(), photoId),
    copy: (versionId) => follower.catalogue.copy(versionId),
    revert: (versionId) => revert(context, versionId),
    rescue: (file) => rescue(context, file),
    edits: async () => unapprovedEdits(await follower.refresh()),
    async answerEdit(versionId, answer) {
      const edit = await answerEdit(context, versionId, answer);
      // The photo's own file comes back in the place of an edit that has not replaced it.
      if (isFromComputer(edit.version) && answer !== 'replace') await albumsFolder.takeIn();
      return edit;
    },
    conflicts: async () => inConflict(await follower.refresh()),
    settleConflict: (photoId, keep) => settleConflict(context, photoId, keep),

    phones: {
      known: () => knownPhones(context),
      record: (phoneId) => knownPhone(context, phoneId),
      // A save under way would bring its note back.
      forget: (phoneId) => saving.then(() => forgetPhone(context, phoneId)),
      saveProfiles() {
        saving = save().catch(() => {});
        return saving;
      },
      offer: (phone) => linksOffer(context, phone),
      takeOffer: (phone, key) => takeOffer(context, phone, key),
      handover: (phone, oldId) => forecastHandover({ ...context, phone }, oldId),
      replace: (phone, oldId, key) => saving.then(() => replacePhone({ ...context, phone }, oldId, key)),
    },
    arrange,
    albumsFolder,
    moveSent: (phone, path) => moveSent(context, phone, path),
    archives: {
      own: () => ownArchivesOf(library),
      losses: (which, limit) => lostFiles(context, which, limit),
      recover: (which, options) => recover(context, which, options),
    },
    trash: trashOf(context),
    quarantine: quarantineOf(context, runs),
    repair: repairOf(context),

    async close() {
      await runs.cancelAll();
      await saving;
      await copies.close();
      await Promise.all([library.close(), media.close()]);
    },
  };
}

async function confirmMissing({ index }: Context, runs: Runs, phone: Phone, album: string): Promise<void> {
  const link = linksOf(index, phone.info).of(album);
  if (!link) throw notLinked(album);
  // Only what a plan holds to be lost: a file that has merely moved is not missing.
  const { massMissing, unlisted } = await runs.plan(phone, { goal: 'sync' });
  const reason = unlisted.get(album);
  if (typeof reason === 'string') throw misuse(`${album} cannot be read.`, reason);
  // The guard may have stopped at the whole link, of which this is one folder.
  const missing =
    massMissing?.get(album) ?? massMissing?.get(link.path)?.filter(({ path }) => folderOf(path) === album);
  index.transaction(() => {
    for (const asset of missing ?? []) index.assets.put({ ...asset, missingConfirmed: true });
  });
}
