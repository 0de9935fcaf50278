import { posix } from 'node:path';
import pMap from 'p-map';
import type { RepairPair } from '../../../shared/decisions.ts';
import { mediaKindOf } from '../../../shared/media-kind.ts';
import type { Copy } from '../../../shared/photo.ts';
import { type Catalogue, isReadable } from '../catalogue.ts';
import type { Context } from '../context.ts';
import { identityOf, readBack } from '../digest.ts';
import { unlessFatal, withRetries } from '../failures.ts';
import { sealedStampOf, stampOf } from '../marking.ts';
import { previewNameOf } from '../names.ts';

const AT_ONCE = 4;
/** A whole album copied at once can share one mtime. A trait of more live photos than this tells nothing. */
const MOST_SHARING = 20;

/** Each degraded copy with the original it displaced. With `among`, only the originals with those version ids. */
export async function findPairs(context: Context, among?: ReadonlySet<string>): Promise<RepairPair[]> {
  const catalogue = await context.follower.refresh();
  const found = suspects(catalogue);
  for (const [live, originals] of context.library.capabilities.phoneApp ? strayPreviews(catalogue) : []) {
    found.set(live, [...(found.get(live) ?? []), ...originals]);
  }
  const pairs: RepairPair[] = [];
  const look = async ([degraded, related]: [Copy, Copy[]]): Promise<void> => {
    const originals = related.filter(({ version }) => among?.has(version.id) ?? true);
    const pair = originals.length > 0 && (await pairUp(context, degraded, originals));
    if (pair) pairs.push(pair);
  };
  await pMap(found, (suspect) => unlessFatal(withRetries(context.sources, () => look(suspect))), {
    concurrency: AT_ONCE,
  });
  return pairs.sort(
    (a, b) => a.degraded.photo.name.localeCompare(b.degraded.photo.name) || a.id.localeCompare(b.id),
  );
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
  const current = [...catalogue.copies().filter(({ version }) => version.state === 'current')];
  const sharing = Map.groupBy(
    current.flatMap(traits).filter((trait) => byTrait.has(trait)),
    String,
  );
  const found = new Map<Copy, Copy[]>();
  for (const live of current) {
    const telling = traits(live).filter((trait) => (sharing.get(trait)?.length ?? 0) <= MOST_SHARING);
    const related = [`content ${live.version.sha256}`, ...telling].flatMap(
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

/** Decoding is slow. The likeliest come first. */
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
