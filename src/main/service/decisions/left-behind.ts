import { leftBehindSentence } from '../../../shared/reasons.ts';
import type { Engine } from '../../sync/engine.ts';

/** A sentence on what an edit would not take over from this version, if anything. */
export async function leftBehindBy({ library }: Engine, versionId: string): Promise<string | null> {
  const leftBehind = await library.leftBehind?.(versionId);
  return leftBehind ? leftBehindSentence(leftBehind) : null;
}
