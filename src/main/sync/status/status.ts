import { AlbumenError, explain, hasCode } from '../../../shared/errors.ts';
import { isDeleted } from '../../../shared/photo.ts';
import type { Status } from '../../../shared/status.ts';
import type { VersionRow } from '../../db/photos.ts';
import { albumTest } from '../album-names.ts';
import type { Intake } from '../albums-folder/intake.ts';
import type { Runs } from '../apply/runs.ts';
import type { Catalogue } from '../catalogue.ts';
import type { Context } from '../context.ts';
import { knownAlbums } from '../links.ts';
import { surveyArchives } from './archives.ts';
import { freeableOn } from './freeable.ts';
import { judge, type SeenPhone } from './judge.ts';
import { filesOf, freedOn } from './look.ts';
import type { SizeCheck } from './sizes.ts';
import type { KnownPhone, StatusRequest } from './surroundings.ts';

/** Checks again the connected phones, the library and its copies. Rejects if the library is away. */
export async function statusOf(
  context: Context,
  { runs, sizes, albumsFolder }: { runs: Runs; sizes: SizeCheck; albumsFolder: Intake },
  request: StatusRequest,
): Promise<Status> {
  const { index, follower, library, sources } = context;
  const checkedAt = sources.now();

  async function see({ info, earlier, use, obstacle }: KnownPhone): Promise<SeenPhone> {
    const albums = { has: albumTest(knownAlbums(index, info)) };
    const phone = {
      info,
      albums,
      freeable: freeableOn(context, info),
      syncedAt: index.activity.lastFinished(info.id),
    };
    const asLastSeen = (why: string | undefined): SeenPhone => {
      const files = filesOf(index.assets.of(info.id), earlier, freedOn(follower.catalogue, info.id));
      return { ...phone, look: earlier, files, current: false, obstacle: why };
    };
    if (runs.isActive(info.id)) return asLastSeen('It is in the middle of a sync.');
    if (!use) return asLastSeen(obstacle);
    try {
      const { look, files } = (await use((connected) => runs.plan(connected, { goal: 'sync' }))).look(
        earlier,
      );
      request.onLook?.(info.id, look);
      return { ...phone, look, files, current: true, obstacle: undefined };
    } catch (error) {
      if (!(error instanceof AlbumenError) || hasCode(error, 'library-unavailable')) throw error;
      return asLastSeen(explain(error));
    }
  }

  // The storage is gone through while the phones are busy listing.
  const [phones, present, copies, archives, folder] = await Promise.all([
    Promise.all(request.phones.map(see)),
    sizes.present(),
    context.copies.look({ fresh: true }),
    surveyArchives(context, request.maxAge),
    albumsFolder.look(),
  ]);
  const catalogue = await follower.refresh();
  const versions = catalogue.versionRows();
  const archived = new Set([...archives.present, ...archives.unseen]);
  const whole = versions.filter(
    (version) => !isDeleted(version) && !version.damaged && !archived.has(version.id),
  );
  const lacking = present
    ? await sizes.check(whole.filter(({ id }) => !present.has(id)))
    : await sizes.check(behindPreviews(catalogue, whole, phones), request.maxAge);

  return judge({
    checkedAt,
    location: library.location,
    mendByHand: library.capabilities.mendByHand,
    verifiedAt: request.verifiedAt,
    catalogue: await follower.refresh(),
    versions,
    lacking,
    phones,
    holds: index.quarantine.all(),
    archives,
    folder,
    copies,
    unusedCopies: context.copies.unused(),
    settings: context.settings(),
  });
}

function behindPreviews(catalogue: Catalogue, versions: VersionRow[], phones: SeenPhone[]): VersionRow[] {
  const previews = phones.flatMap(({ files }) => files.filter(({ preview }) => preview));
  const identities = new Set(previews.map(({ identity }) => identity));
  return versions.filter(
    ({ id, sha256 }) => identities.has(sha256) || (catalogue.copy(id)?.version.pins.length ?? 0) > 0,
  );
}
