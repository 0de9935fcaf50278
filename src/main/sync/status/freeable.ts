import { isRaw, mediaKindOf } from '../../../shared/media-kind.ts';
import { shotOf } from '../../../shared/pairs.ts';
import type { PhoneInfo } from '../../../shared/phone.ts';
import type { Context } from '../context.ts';
import { whyKindStays } from '../kinds.ts';
import { linksOf } from '../links.ts';
import { isJpeg } from '../names.ts';
import { once } from '../once.ts';
import { folderOf } from '../paths.ts';
import { estimator } from '../plan/estimate.ts';
import { isRecent } from '../recency.ts';
import type { KnownFile } from './look.ts';

const DAY = 86_400_000;

/**
 * What freeing space would gain from each stored original, under its link's keep rules. Favourites are not
 * allowed for, since only a review asks the gallery.
 */
export function freeableOn(
  context: Context,
  phone: PhoneInfo,
): (file: KnownFile, versionId: string) => number {
  const { index, follower, media, sources } = context;
  const { previewEdge, ...kinds } = context.settings();
  const links = linksOf(index, phone);
  const estimate = estimator(context.trials.of(phone.id, previewEdge), previewEdge);
  const shots = once(
    () => new Set(index.assets.of(phone.id).flatMap(({ path }) => (isJpeg(path) ? shotOf(path) : []))),
  );
  const hasTwin = (path: string): boolean =>
    kinds.freeRaws === 'twin' &&
    context.library.capabilities.pins &&
    isRaw(path) &&
    shots().has(shotOf(path));
  const staying = new Set(
    index.assets
      .keptOrRefused(phone.id)
      .filter(({ path, kept, refusal }) => kept || (refusal?.edge === previewEdge && !hasTwin(path)))
      .map(({ path }) => path),
  );
  const now = sources.now();
  return (file, versionId) => {
    const { path, mtime } = file;
    const link = links.of(folderOf(path));
    const kind = mediaKindOf(path);
    if (!link || staying.has(path) || whyKindStays(path, kinds)) return 0;
    if (link.offloads !== 'all' && link.offloads !== `${kind}s`) return 0;
    if (kind === 'video' && !media.makesPosters) return 0;
    // A photo is not taken after its file was written, so most need not be read.
    if (mtime !== undefined && mtime * 1000 > now - (link.keepDays + 1) * DAY && link.keepDays > 0) {
      const photo = follower.catalogue.copy(versionId)?.photo;
      if (photo && isRecent(photo, mtime, link.keepDays, now)) return 0;
    }
    return hasTwin(path) ? file.size : estimate(file);
  };
}
