import { sha256Of } from '../../../common/sha256.ts';
import type { RepairPair, RepairResult } from '../../../shared/decisions.ts';
import { explain } from '../../../shared/errors.ts';
import { agreesWith } from '../../../shared/photo.ts';
import type { Context } from '../context.ts';
import type { Engine } from '../engine.ts';
import { stale, withRetries } from '../failures.ts';
import { damagedVersions, mend } from '../mend/mend.ts';
import { findPairs } from './pairs.ts';

export function repairOf(context: Context): Engine['repair'] {
  return {
    damaged: () => damagedVersions(context),
    mend: (versionIds, options) => mend(context, versionIds, options),
    find: (onUnchecked, onProgress) => findPairs(context, onUnchecked, onProgress),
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

/** The original is live and reread before the copy goes, and the copy goes only to the trash. */
async function heal(context: Context, pair: RepairPair): Promise<NonNullable<RepairResult['after']>> {
  const { library, follower, sources } = context;
  const catalogue = await follower.refresh();
  const degraded = catalogue.copy(pair.degraded.version.id);
  const original = catalogue.copy(pair.original.version.id);
  if (degraded?.version.state !== 'current' || !original) throw stale('pair-changed');
  const { id, size } = original.version;
  const samePhoto = original.photo.id === degraded.photo.id;
  const retrying = <T>(work: () => Promise<T>): Promise<T> => withRetries(sources, work);

  const inPlace = samePhoto || original.photo.versionId === id;
  await retrying(() => (inPlace ? library.promote(id, original.photo.versionId) : library.separate(id)));
  const sha256 = await retrying(() => sha256Of(library.read(id)));
  if (!agreesWith(original.version, sha256)) throw stale('original-mismatch');
  await retrying(() =>
    samePhoto
      ? library.retire(degraded.version.id, 'degraded')
      : library.trash(degraded.photo.id, degraded.version.id, 'degraded'),
  );
  return { sha256, size };
}
