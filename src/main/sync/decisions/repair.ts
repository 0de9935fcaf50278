import { posix } from 'node:path';
import type { RepairPair, RepairResult } from '../../../shared/decisions.ts';
import { explain } from '../../../shared/errors.ts';
import type { Copy } from '../../../shared/photo.ts';
import { type Catalogue, isReadable } from '../catalogue.ts';
import type { Context } from '../context.ts';
import { sha256Of } from '../digest.ts';
import type { Engine } from '../engine.ts';
import { stale, unlessFatal, withRetries } from '../failures.ts';
import { stampOf } from '../marking.ts';

export function repairOf(context: Context): Engine['repair'] {
  return {
    async find() {
      const pairs: RepairPair[] = [];
      for (const [degraded, originals] of suspects(await context.follower.refresh())) {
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

/** Decoding is slow, and a whole album copied at once can share one mtime. The likeliest come first. */
const MOST_COMPARISONS = 3;

function pairUp(
  { library, media }: Context,
  degraded: Copy,
  originals: Copy[],
): Promise<RepairPair | undefined> {
  const { id } = degraded.version;
  return library.borrow(id, async (content) => {
    const stamp = stampOf(await media.readMarking(content));
    const named = stamp && originals.find(({ version }) => version.sha256 === stamp.hash);
    if (named)
      return { id, degraded, original: named, evidence: `It is stamped as a preview of ${stamp.name}.` };
    for (const original of stamp ? [] : originals.slice(0, MOST_COMPARISONS)) {
      const { degraded: lesser, evidence } = await library.borrow(original.version.id, (fuller) =>
        media.compare({ content, name: degraded.photo.name }, { content: fuller, name: original.photo.name }),
      );
      if (lesser) return { id, degraded, original, evidence };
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
  if (sha256 !== original.version.sha256) throw stale('The original does not match its checksum.');
  await retrying(() =>
    samePhoto
      ? library.retire(degraded.version.id, 'degraded')
      : library.trash(degraded.photo.id, degraded.version.id, 'degraded'),
  );
  return { sha256, size };
}
