import { posix } from 'node:path';
import { sha256Of } from '../../../common/sha256.ts';
import type { RepairPair, RepairResult } from '../../../shared/decisions.ts';
import { explain } from '../../../shared/errors.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import { agreesWith, type Copy } from '../../../shared/photo.ts';
import { type Catalogue, isReadable } from '../catalogue.ts';
import type { Context } from '../context.ts';
import { identityOf, readBack } from '../digest.ts';
import type { Engine } from '../engine.ts';
import { stale, unlessFatal, withRetries } from '../failures.ts';
import { sealedStampOf, stampOf } from '../marking.ts';
import { previewNameOf } from '../names.ts';

export function repairOf(context: Context): Engine['repair'] {
  return {
    async find() {
      const pairs: RepairPair[] = [];
      const catalogue = await context.follower.refresh();
      const found = suspects(catalogue);
      for (const [live, originals] of context.library.capabilities.phoneApp ? strayPreviews(catalogue) : []) {
        found.set(live, [...(found.get(live) ?? []), ...originals]);
      }
      for (const [degraded, originals] of found) {
        const look = async (): Promise<void> => {
          const pair = await pairUp(context, degraded, originals);
          if (pair) pairs.push(pair);
        };
        await unlessFatal(withRetries(context.sources, look));
      }
      return pairs.sort((a, b) => a.degraded.photo.name.localeCompare(b.degraded.photo.name));
    },
    async apply(pairs) {
      const results: RepairResult[] = [];
      for (const pair of pairs) {
        const { sha256, size } = pair.degraded.version;
        const result = { pair, before: { sha256, size } };
        try {
          results.push({ ...result, after: await heal(context, pair), problem: null });
        } catch (error) {
          results.push({ ...result, after: null, problem: explain(error) });
        }
      }
      return results;
    },
  };
}

/** A preview keeps its original's name, bar the extension, and its capture time and mtime. */
function traits({ photo, version }: Copy): string[] {
  const stem = posix.basename(photo.name).split('.')[0];
  return [`photo ${photo.id}`, `name ${stem}`, `taken ${photo.takenAt}`, `mtime ${version.mtime}`];
}

/** Each live photo with the larger versions, not themselves live, that it may have displaced. */
function suspects(catalogue: Catalogue): Map<Copy, Copy[]> {
  const displaced = catalogue
    .copies()
    .filter((copy) => isReadable(copy) && catalogue.best(copy.version.sha256) === copy)
    .filter(({ version }) => version.state === 'trashed' || version.state === 'previous')
    .flatMap((copy) => {
      const previews = copy.version.pins.map((pin) => `content ${pin.previewSha256}`);
      return [...traits(copy), ...previews].map((trait) => ({ trait, copy }));
    });
  const byTrait = Map.groupBy(displaced, ({ trait }) => trait);
  const found = new Map<Copy, Copy[]>();
  for (const live of catalogue.copies()) {
    if (live.version.state !== 'current') continue;
    const related = [`content ${live.version.sha256}`, ...traits(live)].flatMap(
      (trait) => byTrait.get(trait) ?? [],
    );
    const larger = related.map(({ copy }) => copy).filter(({ version }) => version.size > live.version.size);
    if (larger.length > 0) found.set(live, [...new Set(larger)]);
  }
  return found;
}

/** Each live photo with the live originals whose preview it may be, uploaded by another app. */
function* strayPreviews(catalogue: Catalogue): Iterable<[Copy, Copy[]]> {
  const live = [...catalogue.copies().filter((copy) => copy.version.state === 'current' && isReadable(copy))];
  const signs = live.flatMap((copy) => {
    const sizes = copy.version.pins.map(({ previewSize }) => `size ${previewSize}`);
    return [`name ${previewNameOf(copy.photo.name)}`, ...sizes].map((sign) => ({ sign, copy }));
  });
  const bySign = Map.groupBy(signs, ({ sign }) => sign);
  for (const suspect of live) {
    const { photo, version } = suspect;
    const related = [`size ${version.size}`, `name ${photo.name}`].flatMap((sign) => bySign.get(sign) ?? []);
    const larger = related.map(({ copy }) => copy).filter((copy) => copy.version.size > version.size);
    if (larger.length > 0) yield [suspect, [...new Set(larger)]];
  }
}

/** Decoding is slow, and a whole album copied at once can share one mtime. The likeliest come first. */
const MOST_COMPARISONS = 3;

/** Any still looks degraded beside a video, yet a motion photo's two halves share their name and time. */
function mayStandFor({ photo }: Copy, original: Copy): boolean {
  const { name } = original.photo;
  return mediaKindOf(photo.name) === mediaKindOf(name) || photo.name === previewNameOf(name);
}

function pairUp(
  { library, media }: Context,
  degraded: Copy,
  originals: Copy[],
): Promise<RepairPair | undefined> {
  const { id } = degraded.version;
  return library.borrow(id, async (content) => {
    const marking = await media.readMarking(content);
    const stamp = stampOf(marking);
    // Beside a live original, only an exact preview has nothing of its own.
    const displaced = originals.filter(({ version }) => version.state !== 'current');
    if (stamp) {
      for (const original of sealedStampOf(marking) ? originals : displaced) {
        if ((await identityOf(library, original.version)) !== stamp.hash) continue;
        return { id, degraded, original, evidence: `It is stamped as a preview of ${stamp.name}.` };
      }
      return undefined;
    }
    for (const original of displaced
      .filter((each) => mayStandFor(degraded, each))
      .slice(0, MOST_COMPARISONS)) {
      const { degraded: lesser, evidence } = await library.borrow(original.version.id, (fuller) =>
        media.compare({ content, name: degraded.photo.name }, { content: fuller, name: original.photo.name }),
      );
      if (!lesser) continue;
      // Bytes damaged in storage look degraded beside anything.
      await readBack(library, degraded.version);
      return { id, degraded, original, evidence };
    }
    return undefined;
  });
}

/** The original is live and reread before the copy goes, and the copy goes only to the trash. */
async function heal(context: Context, pair: RepairPair): Promise<NonNullable<RepairResult['after']>> {
  const { library, follower, sources } = context;
  const catalogue = await follower.refresh();
  const degraded = catalogue.copy(pair.degraded.version.id);
  const original = catalogue.copy(pair.original.version.id);
  if (degraded?.version.state !== 'current' || !original)
    throw stale('The photo has changed since it was found.');
  const { id, size } = original.version;
  const samePhoto = original.photo.id === degraded.photo.id;
  const retrying = <T>(work: () => Promise<T>): Promise<T> => withRetries(sources, work);

  const inPlace = samePhoto || original.photo.versionId === id;
  await retrying(() => (inPlace ? library.promote(id, original.photo.versionId) : library.separate(id)));
  const sha256 = await retrying(() => sha256Of(library.read(id)));
  if (!agreesWith(original.version, sha256)) throw stale('The original does not match its checksum.');
  await retrying(() =>
    samePhoto
      ? library.retire(degraded.version.id, 'degraded')
      : library.trash(degraded.photo.id, degraded.version.id, 'degraded'),
  );
  return { sha256, size };
}
